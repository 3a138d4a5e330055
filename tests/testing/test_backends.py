import array
import collections

import pytest

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.testing import BackendConformance


def failed(factory):
    suite = BackendConformance()
    suite.backend = factory if isinstance(factory, sf.Backend) else sf.Backend("mine", factory)
    names = []
    for name in (name for name in dir(suite) if name.startswith("test_")):
        try:
            getattr(suite, name)()
        except AssertionError:
            names.append(name)
    return " ".join(names)


@pytest.mark.parametrize("backend", [*registry.backends, sf.Backend("deque", collections.deque)])
def test_a_sound_backend_conforms(backend):
    assert not failed(backend)


class Forgiving(list):
    def __delitem__(self, index):
        if -len(self) <= index < len(self):
            super().__delitem__(index)


class Appending(list):
    def insert(self, index, value):
        self.append(value)


@pytest.mark.parametrize(
    ("factory", "test"),
    [
        (lambda values: array.array("H", [value % 2**16 for value in values]), "what_it_is_given"),
        (sorted, "what_it_is_given"),
        (lambda values: values, "shares_nothing"),
        (Forgiving, "as_a_list_does"),
        (Appending, "structural_checks"),
    ],
)
def test_a_fault_is_found(factory, test):
    assert test in failed(factory)
