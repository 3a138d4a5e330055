"""Stand-ins for generators, whose every draw is a choice of the walker's."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NoReturn

import numpy as np

from shuffleframe.exact.symbolic.integers import Span, Wide
from shuffleframe.exact.symbolic.reals import Real, Unit
from shuffleframe.exact.symbolic.tree import UNREPEATABLE, Walker

WIDE = 100  # a draw with this many values is left undecided
MAX_BYTES = 2  # at once; bytes cannot be left undecided

PRIVATE = "it uses a generator of its own, whose draws cannot be followed; take an rng parameter"


class Dice:
    """Makes the two basic draws, a whole number and a real one, as choices of the walker."""

    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.drawn: list[int | Span | Unit] = []
        self.undecided = 0  # how many of those are lazy values
        self._script: Iterator[Any] | None = None

    def below(self, count: int) -> Any:
        if self._script:
            return self._scripted(int, count)
        if 0 < count < WIDE:
            self.drawn.append(option := self.walker.choose(count))
            return option
        if count < 1:
            raise ValueError("empty range for a draw")
        self.drawn.append(span := Span(self.walker, int(count)))
        self.undecided += 1
        return Wide(span)

    def random(self) -> Any:
        if self._script:
            return self._scripted(float, 1)
        self.drawn.append(unit := Unit(self.walker))
        self.undecided += 1
        return Real(unit)

    def getrandbits(self, k: int) -> Any:
        return self.below(1 << k)

    def randbytes(self, n: int) -> bytes:
        if n > MAX_BYTES:
            self.walker.refuse(
                f"it takes {n} random bytes at once, perhaps to seed a generator of its own, "
                "and they have too many values to follow"
            )
        return bytes([self.below(256) for _ in range(n)])

    def seed(self, a: object = None, *more: object, **options: object) -> None:
        if a is not None or any(options.values()):  # seeding from the system changes nothing
            self.walker.refuse("it seeds its generator, so the seed decides the draws, not chance")

    def getstate(self, *state: object) -> NoReturn:
        self.walker.refuse("it saves or restores its generator, so its draws are not independent")

    setstate = getstate

    @contextmanager
    def replaying(self) -> Iterator[None]:
        """Give the last run's draws again, as ordinary numbers."""
        self._script = iter(
            [each if isinstance(each, int) else each.witness() for each in self.drawn]
        )
        try:
            yield
        finally:
            self._script = None

    def _scripted(self, kind: Any, limit: int) -> Any:
        assert self._script
        value: Any = next(self._script, None)
        if type(value) is not kind or value >= limit:
            self.walker.refuse(self.discrepancy)
        return value

    @property
    def discrepancy(self) -> str:
        """The reason to give if the replay of a run goes another way."""
        if self.undecided:
            return f"{UNREPEATABLE}; or it uses a draw in a way that cannot be followed"
        return UNREPEATABLE

    def methods(self) -> dict[str, Callable[..., Any]]:
        """Return stand-ins for the methods of `random.Random` that all its others call."""
        names = "random", "getrandbits", "randbytes", "seed", "getstate", "setstate"
        return {"_randbelow": self.below} | {name: getattr(self, name) for name in names}


class StandardRng(Random):
    def __init__(self, dice: Dice) -> None:
        vars(self).update(dice.methods(), gauss_next=None)


class _NumpyRng:
    """The base of the stand-ins for NumPy's generators. Any other method ends the proof."""

    real: type

    def __init__(self, dice: Dice) -> None:
        self._dice = dice

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.real  # for isinstance alone

    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        getattr(self.real, name)
        return lambda *arguments, **options: self._refuse(name)

    def _refuse(self, name: str) -> NoReturn:
        self._dice.walker.refuse(
            f"it calls NumPy's {name}, which draws in compiled code where a proof cannot follow"
        )

    def _integers(self, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if size is None and isinstance(low, int) and isinstance(high, int):
            value = low + self._dice.below(high + endpoint - low)
            return value if dtype is int else np.dtype(dtype).type(int(value))
        lows, highs = np.broadcast_arrays(np.asarray(low, object), np.asarray(high, object))
        if size is not None:
            lows, highs = np.broadcast_to(lows, size), np.broadcast_to(highs, size)
        values = [
            int(int(start) + self._dice.below(int(stop) + endpoint - int(start)))
            for start, stop in zip(lows.flat, highs.flat, strict=True)
        ]
        return np.array(values, dtype).reshape(lows.shape)[()]

    def random(self, size: Any = None, dtype: Any = float, out: Any = None) -> Any:
        if out is not None or np.dtype(dtype) != float:
            self._refuse("random with a dtype or an out")
        if size is None:
            return self._dice.random()
        draws = [self._dice.random() for _ in range(math.prod(np.atleast_1d(size)))]
        lazy = any(type(draw) is Real for draw in draws)
        return np.fromiter(draws, object if lazy else float).reshape(size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        if np.ndim(low) or np.ndim(high):
            self._refuse("uniform with arrays of limits")
        return self.random(size) * float(high - low) + float(low)

    def choice(
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, **more: Any
    ) -> Any:
        if more or p is not None or not replace:
            self._refuse("choice with weights or without replacement")
        if isinstance(a, int):
            return self._integers(a, None, size, int, False)
        return np.asarray(a)[self._integers(len(a), None, size, int, False)]


class GeneratorRng(_NumpyRng):
    real = np.random.Generator

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        return self._integers(low, high, size, dtype, endpoint)


class LegacyRng(_NumpyRng):
    real = np.random.RandomState

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._integers(low, high, size, dtype, False)

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def seed(self, seed: object = None) -> None:
        self._dice.seed(seed)

    random_sample = _NumpyRng.random


def stand_in(rng: object, dice: Dice) -> Any:
    """Make the stand-in for a generator of this kind."""
    if isinstance(rng, Random):
        return StandardRng(dice)
    if isinstance(rng, np.random.Generator):
        return GeneratorRng(dice)
    if isinstance(rng, np.random.RandomState):
        return LegacyRng(dice)
    return rng and dice.random
