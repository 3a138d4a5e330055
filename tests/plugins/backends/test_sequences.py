from operator import methodcaller

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe_plugins.backends.array import ArraySequence
from shuffleframe_plugins.backends.linked import LinkedList
from shuffleframe_plugins.backends.ndarray import NumpySequence

each_kind = pytest.mark.parametrize("kind", [ArraySequence, LinkedList, NumpySequence])
indices, values = st.integers(-8, 8), st.integers(0, 5)
operations = st.one_of(
    st.builds(methodcaller, st.sampled_from(["__getitem__", "__delitem__", "pop"]), indices),
    st.builds(methodcaller, st.sampled_from(["__setitem__", "insert"]), indices, values),
    st.builds(methodcaller, st.sampled_from(["append", "remove", "index", "count"]), values),
    st.builds(methodcaller, st.sampled_from(["reverse", "clear"])),
)


def outcome(operation, sequence):
    try:
        return operation(sequence)
    except (IndexError, ValueError) as error:
        return type(error)


@each_kind
@given(st.lists(values, max_size=8), st.lists(operations, min_size=5, max_size=30))
def test_it_behaves_as_a_list_does(kind, model, steps):
    stored = kind(model)
    for step in steps:
        assert outcome(step, stored) == outcome(step, model)
        assert (list(stored), len(stored)) == (model, len(model))
        assert list(reversed(stored)) == model[::-1]


@each_kind
def test_it_gives_plain_integers(kind):
    stored = kind([3, 70000])
    assert [type(value) for value in (*stored, stored[1])] == [int] * 3
