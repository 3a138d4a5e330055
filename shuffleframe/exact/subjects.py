"""The exact distribution of a function or a routine at one size, with the guards around it."""

import dis
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import Random
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from shuffleframe.contracts import BrokenShuffleError, Layout
from shuffleframe.exact.budget import Budget, OutOfBudgetError
from shuffleframe.exact.distribution import Distribution, Order
from shuffleframe.exact.symbolic.object_graph import Place, is_users
from shuffleframe.exact.symbolic.state import Memory
from shuffleframe.exact.symbolic.tree import UnfollowableError
from shuffleframe.exact.symbolic.walk import Walk
from shuffleframe.shuffling.routine import Routine, Step, is_result
from shuffleframe.subjects.python.function import FunctionSource
from shuffleframe.subjects.python.signature import adapt, standard_rng
from shuffleframe.subjects.target import Target

SAMPLING_SECONDS = 1  # after which a slow function has been sampled enough
LEAST_SAMPLES = 64


class Subject:
    """A shuffle at one size, to be run for real and to be walked.

    Its methods raise BrokenShuffleError if it breaks, and UnfollowableError if nothing exact can
    be said of it.
    """

    def __init__(self, target: Target, layout: Layout, seed: int) -> None:
        self.layout, self._routine = layout, target.routine
        if self._routine:
            if layout.shape:
                self._routine = self._routine.on_board(layout.shape[1])
            self._call = self._routine.function()
            rngs: list[Any] = [standard_rng]
            self._roots = [Place(s.strategy.name, s.strategy.function) for s in self._routine.steps]
        else:
            assert callable(target.shuffle)
            self._call, rngs = adapt(target.shuffle, target.name)
            self._roots = [Place(target.name.rpartition(":")[2].partition(".")[0], target.shuffle)]
        self._memory = Memory(self._roots)
        self.source = FunctionSource(self._call, layout, rngs, rows=not self._routine)
        self._seed = seed
        self.rng = self.source.new_rng(np.random.SeedSequence(seed))

    def prepared(self) -> "Subject":
        """Try a function out, to find the kind of rng that it takes."""
        if not self._routine:
            self.source.prepare(self._seed)
            self.rng = self.source.new_rng(np.random.SeedSequence(self._seed))
        return self

    @property
    def reproducible(self) -> bool:
        """Whether the seed is known to decide its real runs."""
        return self._routine.compiled if self._routine else self.source.reproducible

    def declines(self) -> bool:
        """Whether it turns this size down, with a ValueError or `assert` before its first draw."""
        walk = Walk(self._call, self.layout, self.rng, self._roots, rows=not self._routine)
        try:
            walk.distribution(Budget(1))
        except BrokenShuffleError as fault:
            return not walk.dice.drawn and _is_deliberate(fault.__cause__)
        except UnfollowableError:
            pass
        return False

    def sample(self, count: int) -> Counter[Order]:
        """Run it for real, as `verify` does."""
        start, deadline = list(range(self.layout.size)), time.monotonic() + SAMPLING_SECONDS
        seen: Counter[Order] = Counter()
        for done in range(count):
            if done >= LEAST_SAMPLES and time.monotonic() > deadline:
                break
            seen[tuple(self.source.reordered(start, self.rng))] += 1
        return seen

    def distribution(self, budget: Budget) -> Distribution:
        with self._watching_memory(), suppress(OutOfBudgetError):
            return self._convolved(budget) or self._walk(self._call, budget)
        return Distribution(self.layout.size, {}, 1)

    def blind_distribution(self, budget: Budget) -> Distribution | None:
        """The same, if it moves cards without looking at them, so that repeats can be convolved."""
        with self._watching_memory():
            return self._convolved(budget) or self._blindly(self._call, budget)

    @contextmanager
    def _watching_memory(self) -> Iterator[None]:
        for _ in range(2):  # single calls, because an even number would hide a toggle
            self.sample(1)
            self._memory.check()
        try:
            yield
        except UnfollowableError:
            self._memory.check()  # the better reason, if it holds
            raise
        self._memory.check()

    def _walk(self, call: Any, budget: Budget) -> Distribution:
        walk = Walk(call, self.layout, self.rng, self._roots, rows=not self._routine)
        return walk.distribution(budget)

    def _convolved(self, budget: Budget) -> Distribution | None:
        """A routine's, from those of its steps; None unless it has several, and all are blind."""
        steps = self._routine.steps if self._routine else ()
        if sum(step.repeats for step in steps) < 2:
            return None
        singles: dict[str, Distribution] = {}
        for step in steps:
            if (name := str(_once(step))) not in singles:
                if (single := self._blindly(_once(step).function(), budget)) is None:
                    return None
                singles[name] = single
        result, *rest = [singles[str(_once(step))] for step in steps for _ in range(step.repeats)]
        for single in rest:
            result = result.then(single, budget)
        return replace(result, branches=sum(each.branches for each in singles.values()))

    def _blindly(self, call: Any, budget: Budget) -> Distribution | None:
        """Walk a shuffle of cards that lie face down. None if it looks at one."""
        looks: list[object] = []

        def shuffle(cards: list[Any], rng: Random) -> list[Any]:
            hidden = _turned(cards, lambda card: _FaceDown(card, looks))
            result = call(hidden, rng)
            return _turned(result if is_result(result) else hidden, lambda card: card.face)

        try:
            distribution = self._walk(shuffle, budget)
        except (BrokenShuffleError, UnfollowableError):  # face up, it may do better
            return None
        return None if looks else distribution


def _is_deliberate(error: BaseException | None) -> bool:
    """Whether the user's own code raised it, and not Python or a library on its behalf."""
    last = error.__traceback__ if isinstance(error, ValueError | AssertionError) else None
    while last and last.tb_next:
        last = last.tb_next
    if not last or not is_users(ModuleType(str(last.tb_frame.f_globals.get("__name__")))):
        return False
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def _once(step: Step) -> Routine:
    return Routine((replace(step, repeats=1),))


def _turned(cards: Any, turn: Any) -> list[Any]:
    return [_turned(each, turn) if isinstance(each, list) else turn(each) for each in cards]


class _FaceDown:
    """A card that can be moved, and told from the others, but not read."""

    def __init__(self, face: int, looks: list[object]) -> None:
        self.face, self._looks = face, looks

    def _look(self, *operands: object) -> NoReturn:
        self._looks.append(self)
        raise TypeError("the card is face down")

    def __eq__(self, other: object) -> bool:
        return self.face == other.face if isinstance(other, _FaceDown) else self._look()

    __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __index__ = __hash__ = __repr__ = _look
