import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.shuffling.conservation import as_order


@given(st.permutations(range(3)) | st.lists(st.integers(-1, 3), max_size=4))
def test_just_the_permutations_are_accepted(result):
    if sorted(result) == [0, 1, 2]:
        assert as_order(range(3), result, str) == list(result)
    else:
        with pytest.raises(sf.BrokenShuffleError):
            as_order(range(3), result, str)


def test_equal_values_are_the_same_card():
    assert repr(as_order(range(3), [2.0, np.int8(0), 1], str)) == "[2, 0, 1]"


def test_the_error_names_each_fault_and_gives_the_evidence():
    with pytest.raises(sf.BrokenShuffleError) as caught:
        as_order(range(3), [0, 0, [1]], "abc".__getitem__)
    assert str(caught.value) == "The shuffle lost b, c and duplicated a and invented [1]."
    assert caught.value.details == {"input": "[0, 1, 2]", "output": "[0, 0, [1]]"}


def test_a_long_list_is_held_to_the_same():
    given = list(range(5000))
    assert as_order(given, given[::-1], str) == as_order(given, [*given[:0:-1], 0.0], str)
    for last in 1, -1, "0", 2**70:
        with pytest.raises(sf.BrokenShuffleError, match="lost 0"):
            as_order(given, [*given[1:], last], str)
