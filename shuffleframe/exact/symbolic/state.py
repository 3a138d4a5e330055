"""Noticing that a function remembers something from one call to the next."""

import array
import io
import numbers
import random
from collections import Counter, deque
from collections.abc import Iterator
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from shuffleframe.exact.symbolic import generators
from shuffleframe.exact.symbolic.object_graph import SCALARS, Place, is_flat, is_open, places
from shuffleframe.exact.symbolic.tree import UnfollowableError
from shuffleframe.util.text import abridged

OPAQUE = object()  # stands for contents that cannot be read

SHARED: tuple[Any, Any] = random._inst, np.random.mtrand._rand
_NUMPY = (np.random.Generator, np.random.RandomState, np.random.BitGenerator)


def contents(value: Any) -> Any:
    """Return what a value holds, apart from the places inside it, in a comparable form."""
    kind = type(value)
    if kind in SCALARS or issubclass(kind, numbers.Number | np.generic | Enum):
        return kind, repr(value) if kind is not int else value  # a NaN is unequal to itself
    if _is_followed(value) or issubclass(kind, type | ModuleType | np.ufunc):
        return kind, id(value)
    if issubclass(kind, (random.Random, *_NUMPY)):
        return generator_state(value)
    if issubclass(kind, np.ndarray) and not value.dtype.hasobject:
        return value.shape, value.tobytes()
    if issubclass(kind, bytearray | array.array):
        return bytes(value)
    if issubclass(kind, list | tuple | deque | set | frozenset | dict):
        return kind, len(value), is_flat(value) and tuple(value)
    attributes = tuple(vars(value)) if kind.__dictoffset__ else ()
    return (kind, attributes) if kind is FunctionType or is_open(kind) else OPAQUE


def generator_state(rng: Any) -> Any:
    if isinstance(rng, random.Random):
        return random.Random.getstate(rng)
    state = rng.get_state(legacy=False) if isinstance(rng, np.random.RandomState) else None
    with np.printoptions(threshold=10_000):
        return repr(state or getattr(rng, "bit_generator", rng).state)


def _is_followed(value: Any) -> bool:
    ours = type(value).__module__ == generators.__name__
    return ours or type(value) is random.SystemRandom or any(value is rng for rng in SHARED)


class Memory:
    """Watches what some functions can reach."""

    def __init__(self, roots: list[Place]) -> None:
        self._roots = roots
        self._last = self._snapshot()

    def check(self) -> None:
        """Raise UnfollowableError if anything has changed since the last look."""
        before, self._last = self._last, self._snapshot()
        for key, (value, now) in self._last.items():
            name, kind = abridged(key[0], 100), type(value)
            if issubclass(kind, Iterator) and not issubclass(kind, io.IOBase):
                raise UnfollowableError(f"it reads the iterator `{name}`, which is hidden state")
            if key in before and before[key][1] != now:
                if issubclass(kind, (random.Random, *_NUMPY)):
                    raise UnfollowableError(generators.PRIVATE.replace(",", f" (`{name}`),", 1))
                raise UnfollowableError(
                    f"it has hidden state: `{name}` changes from one call to the next"
                )

    def _snapshot(self) -> dict[tuple[str, int], tuple[Any, Any]]:
        seen: Counter[str] = Counter()  # two functions may each have a variable of one name
        snapshot = {}
        for name, value, _ in places(self._roots):
            seen[name] += 1
            snapshot[name, seen[name]] = value, contents(value)
        return snapshot
