"""The exact distribution of a function or a routine at one size, with the guards around it."""

import dis
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from random import Random
from types import ModuleType
from typing import NoReturn

import numpy as np

from shuffleframe.contracts import BrokenShuffleError, Expectation, Layout, UsageError
from shuffleframe.contracts.exact import MAX_SIZE
from shuffleframe.engine.expectation import UNIFORM
from shuffleframe.exact.budget import Budget, OutOfBudgetError
from shuffleframe.exact.distribution import Distribution, Order
from shuffleframe.exact.symbolic.object_graph import Place, is_users
from shuffleframe.exact.symbolic.state import Memory
from shuffleframe.exact.symbolic.tree import UnfollowableError
from shuffleframe.exact.symbolic.walk import Shuffle, Walk
from shuffleframe.items.weights import Weights
from shuffleframe.report.spec import explaining
from shuffleframe.shuffling.conservation import as_order
from shuffleframe.shuffling.routine import Routine, Step
from shuffleframe.subjects.first_k import first_of
from shuffleframe.subjects.options import CallOptions, SubjectOptions
from shuffleframe.subjects.python.blame import PartialDrawError, with_adapter
from shuffleframe.subjects.python.sources import (
    CodeSource,
    ProducerSource,
    code_source,
    strategy_source,
)
from shuffleframe.subjects.target import Target
from shuffleframe.util.options import narrowed
from shuffleframe.verification.expectations import weighted_options

SAMPLING_SECONDS = 1  # after which a slow function has been sampled enough
LEAST_SAMPLES = 64


@dataclass(frozen=True)
class Request:
    """A subject, how to call it, and the seed for its real runs.

    Unless it is `sized`, code with items of its own decides how many there are.
    """

    target: Target
    seed: int
    options: CallOptions = field(default_factory=CallOptions)
    sized: bool = True
    expectation: Expectation = UNIFORM
    weights: Weights | None = None

    def with_rng(self, kind: str) -> "Request":
        return replace(self, options=replace(self.options, rng=kind))

    def fixes_its_size(self, layout: Layout) -> bool:
        """Whether the code takes neither a list nor a size."""
        spec = replace(self, sized=True).source(layout).caller.spec
        return not (spec.parameter("cards") or spec.parameter("size"))

    def source(self, layout: Layout) -> CodeSource:
        """Make the source that `verify` would, but never a compiled one."""
        target = self.target
        size = layout.size if self.sized else None
        options = SubjectOptions(
            **asdict(narrowed(self.options, CallOptions)),
            size=size,
            ordered=True,
            weights=self.weights,
            take=getattr(self.options, "take", None),
        )
        options = weighted_options(options, target.routine)
        if routine := target.routine:
            options.refuse(f"the strategy {target.name}", "items", "setup", "reuse", "key", "rng")
            routine = routine.on_board(layout.shape[1]) if layout.shape else routine
            routine = routine.with_weights(self.weights.values) if self.weights else routine
            layout = first_of(layout, options.take)
            return strategy_source(routine.function(), layout, options.container)
        assert callable(target.shuffle)
        source = code_source(target.shuffle, target.owner, target.name, layout, options, False)
        assert isinstance(source, CodeSource)
        if seed := source.caller.spec.parameter("seed"):
            problem = f"{target.name} needs a {seed}, so that decides its order, and not chance"
            raise UsageError(with_adapter(f"{problem}. `verify` takes it as it is"))
        return source


class Subject:
    """A shuffle at one size, to be run for real and to be walked.

    Its methods raise BrokenShuffleError if it breaks, and UnfollowableError if nothing exact can
    be said of it. Its `layout` is final after `prepared`.
    """

    def __init__(self, request: Request, layout: Layout) -> None:
        self.source, target = request.source(layout), request.target
        self.layout, self._routine, self._seed = layout, target.routine, request.seed
        if self._routine:
            if layout.shape:
                self._routine = self._routine.on_board(layout.shape[1])
            if request.weights:
                self._routine = self._routine.with_weights(request.weights.values)
            self._roots = [Place(s.strategy.name, s.strategy.function) for s in self._routine.steps]
        else:
            name, caller = self.source.caller.spec.name.partition(".")[0], self.source.caller
            self._roots = [Place(name, target.shuffle)]
            if caller.spec.owner:
                self._roots.append(Place(name, caller.owner))
        self._memory = Memory(self._roots)
        self.rng = self.source.new_rng(np.random.SeedSequence(self._seed))

    def prepared(self) -> "Subject":
        """Run the pilot of a user's code, which completes its spec."""
        if self._routine:
            return self
        source = self.source
        with explaining(lambda: source.spec), _advising_verify():
            source.prepare(self._seed)
            if source.layout.kinds:
                raise UsageError("some of its items are equal, and only `verify` can judge that")
            if (size := source.layout.size) > MAX_SIZE:
                raise UsageError(f"its {size:,} items are too many for all but `verify`")
        self.layout = replace(self.layout, size=source.layout.size)
        self.rng = source.new_rng(np.random.SeedSequence(self._seed))
        if isinstance(source, ProducerSource) and source.caller.spec.reuse:
            # The pilot has moved the items of the object that is kept. No later call does.
            self._roots.append(Place("the object", source.caller.holder))
            self._memory = Memory(self._roots)
        return self

    @property
    def reproducible(self) -> bool:
        """Whether the seed is known to decide its real runs."""
        return self._routine.compiled if self._routine else self.source.reproducible

    def declines(self) -> bool:
        """Whether it turns this size down, with a ValueError or `assert` before its first draw."""
        walk = Walk(self.source.reordered, self.layout.size, self.rng, self._roots)
        try:
            walk.distribution(Budget(1))
        except BrokenShuffleError as fault:
            return not walk.dice.drawn and _is_deliberate(fault.__cause__)
        except (UnfollowableError, UsageError):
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
            return self._convolved(budget) or self._walk(self.source.reordered, budget)
        return Distribution(self.layout.size, {}, 1)

    def blind_distribution(self, budget: Budget) -> Distribution | None:
        """Return the distribution if it moves cards without looking, so that repeats convolve."""
        with self._watching_memory():
            return self._convolved(budget) or self._blindly(self.source, budget)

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

    def _walk(self, shuffle: Shuffle, budget: Budget) -> Distribution:
        return Walk(shuffle, self.layout.size, self.rng, self._roots).distribution(budget)

    def _convolved(self, budget: Budget) -> Distribution | None:
        """Convolve a routine's steps. Return None unless it has several, and all are blind."""
        steps = self._routine.steps if self._routine else ()
        if sum(step.repeats for step in steps) < 2:
            return None
        singles: dict[str, Distribution] = {}
        for step in steps:
            if (name := str(_once(step))) not in singles:
                source = strategy_source(_once(step).function(), self.layout)
                if (single := self._blindly(source, budget)) is None:
                    return None
                singles[name] = single
        result, *rest = [singles[str(_once(step))] for step in steps for _ in range(step.repeats)]
        for single in rest:
            result = result.then(single, budget)
        return replace(result, branches=sum(each.branches for each in singles.values()))

    def _blindly(self, source: CodeSource, budget: Budget) -> Distribution | None:
        """Walk a shuffle of cards that lie face down. None if it looks at one."""
        looks: list[object] = []

        def shuffle(order: list[int], rng: Random) -> list[int]:
            cards = source.shuffled([_FaceDown(card, looks) for card in order], rng)
            return as_order(order, [getattr(card, "face", None) for card in cards], str)

        try:
            distribution = self._walk(shuffle, budget)
        except (BrokenShuffleError, UnfollowableError, UsageError, TypeError):  # it looked
            return None
        return None if looks else distribution


@contextmanager
def _advising_verify() -> Iterator[None]:
    """Reword advice that only `verify` can follow."""
    try:
        yield
    except PartialDrawError as error:
        raise PartialDrawError(
            f"it draws only {error.count:,} of its items, and an exact answer needs them all. "
            f"Judge it with `verify --take {error.count}`"
        ) from None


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
