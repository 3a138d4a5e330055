"""The tests that any backend should pass."""

from collections.abc import Callable, MutableSequence
from itertools import islice
from operator import methodcaller
from random import Random
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Backend, Layout, StructuralCheck, Subject

ROUNDS, STEPS = 200, 25
LARGE = 100_003  # past what 16 bits can index


class BackendConformance:
    """Tests for a backend: subclass it, and set `backend`, which need not be registered.

    class TestDeque(BackendConformance):
        backend = sf.Backend("deque", collections.deque)
    """

    backend: Backend

    def test_it_makes_a_mutable_sequence_of_what_it_is_given(self) -> None:
        for values in [], [0], [2, 0, 1], list(range(257)), [LARGE, 0, 2**16, 255, 256]:
            stored = self.backend.factory(values.copy())
            assert isinstance(stored, MutableSequence), f"{type(stored)} is no MutableSequence"
            assert _read(stored) == values, f"given {values[:9]}, it holds {_read(stored)[:9]}"
            assert len(stored) == len(values), f"len is {len(stored)}, not {len(values)}"

    def test_it_shares_nothing(self) -> None:
        values = [0, 1, 2]
        first, second = self.backend.factory(values), self.backend.factory(values)
        second[0] = 2
        assert values == [0, 1, 2], "writing to it changed the list that it was made from"
        assert _read(first) == [0, 1, 2], "writing to one sequence changed another"

    def test_it_behaves_as_a_list_does(self) -> None:
        rng = Random(1)
        for _ in range(ROUNDS):
            model = [rng.randrange(6) for _ in range(rng.randrange(9))]
            stored, history = self.backend.factory(model.copy()), f"from {model}"
            for name, *arguments in (_step(rng) for _ in range(STEPS)):
                history += f", {name}({', '.join(map(str, arguments))})"
                step = methodcaller(name, *arguments)
                got, expected = _outcome(step, stored), _outcome(step, model)
                assert got == expected, f"{history} gave {got!r}, where a list gives {expected!r}"
                assert _state(stored) == _state(model), (
                    f"{history} left the length, order and reverse {_state(stored)}, "
                    f"where a list has {_state(model)}"
                )

    def test_decks_and_grids_pass_the_structural_checks_on_it(self) -> None:
        checks = [each for each in registry.checks if isinstance(each, StructuralCheck)]
        for layout in Layout(2), Layout(52), Layout(12, shape=(3, 4)), Layout(300):
            subject = Subject("random.shuffle", layout, lambda cards, rng: rng.shuffle(cards), 1)
            for check in checks:
                for finding in check.inspect(subject, self.backend):
                    assert not finding.broken, f"{check.name}, at {layout.size}: {finding.summary}"


def _step(rng: Random) -> tuple[Any, ...]:
    """Choose a method and its arguments, which may be out of range."""
    index, value = rng.randint(-9, 9), rng.randrange(6)
    steps: list[tuple[Any, ...]] = [
        *((name, index) for name in ("__getitem__", "__delitem__")),
        *((name, index, value) for name in ("__setitem__", "insert")),
        *((name, value) for name in ("append", "remove", "index", "count", "__contains__")),
        ("extend", [value, 0]),
        ("pop",),
        ("reverse",),
    ]
    return rng.choice(steps)


def _outcome(step: Callable[[Any], Any], sequence: MutableSequence[int]) -> Any:
    try:
        return step(sequence)
    except IndexError:
        return IndexError
    except ValueError:
        return ValueError


def _read(stored: MutableSequence[int]) -> list[int]:
    """Read a sequence to just past its length, since a broken one may never end."""
    return list(islice(stored, len(stored) + 1))


def _state(stored: MutableSequence[int]) -> tuple[int, list[int], list[int]]:
    return len(stored), _read(stored), list(islice(reversed(stored), len(stored) + 1))
