"""Running one function down every branch of its random choices."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from shuffleframe.contracts import BrokenShuffleError
from shuffleframe.exact.budget import Budget
from shuffleframe.exact.distribution import Distribution, Order
from shuffleframe.exact.symbolic.generators import Dice, stand_in
from shuffleframe.exact.symbolic.object_graph import Place
from shuffleframe.exact.symbolic.patching import following
from shuffleframe.exact.symbolic.retries import Retries
from shuffleframe.exact.symbolic.tree import Abandon, Path, UnfollowableError, Walker

PILOT = 64  # runs that are watched for retries; if none shows, the rest go at full speed
WATCHED_COST = 4  # how many times dearer a draw is while it is watched
UNDECIDED_COST = 2  # what a lazy value costs besides its draw
REPLAYED, THEN_EVERY = 256, 32  # the runs that are repeated with ordinary numbers
LEAST_RUNS = 256  # from which to tell that a walk cannot finish

Shuffle = Callable[[list[int], Any], list[int]]  # of (order, rng); raises BrokenShuffleError
Leaf = tuple[Order, Path, int, int]  # with the numerator and denominator of its chance
Outcome = Order | BrokenShuffleError | None  # None is a branch that was left unexplored


class Walk:
    """Follows every branch of a shuffle of `size` items.

    `rng` is a generator of the kind that it takes, and `roots` lead to all the code that may draw.
    """

    def __init__(self, shuffle: Shuffle, size: int, rng: object, roots: list[Place]) -> None:
        self.walker = Walker()
        self.dice, self._retries = Dice(self.walker), Retries(self.walker)
        self._shuffle, self._rng, self._roots = shuffle, stand_in(rng, self.dice), roots
        self._start = list(range(size))

    def distribution(self, budget: Budget) -> Distribution:
        """Walk as far as the budget allows. A branch that breaks raises BrokenShuffleError."""
        with following(self.dice, self._roots):
            leaves, runs = self._leaves(budget)
        parts: dict[tuple[Order, int], int] = defaultdict(int)
        for order, path, numerator, denominator in leaves:
            factor = self._retries.factor(path) if self._retries.found else 1
            parts[order, denominator * factor.denominator] += numerator * factor.numerator
        return Distribution.of(len(self._start), parts, runs, self.walker.rounded)

    def _leaves(self, budget: Budget) -> tuple[list[Leaf], int]:
        leaves: list[Leaf] = []
        walker, dice, explored, run, start = self.walker, self.dice, 0.0, 0, budget.used
        for run, _ in enumerate(walker.runs(), 1):
            if run > 1 and budget.used >= 1:
                return leaves, run - 1
            dice.drawn, dice.undecided = [], 0
            retried = bool(self._retries.found)
            outcome = self._outcome(watched=retried or run <= PILOT)
            explored += walker.numerator / walker.denominator
            cost = max(walker.depth, len(dice.drawn), 1) + dice.undecided * UNDECIDED_COST
            budget.spent += cost * WATCHED_COST if retried else cost
            if outcome and (run <= REPLAYED or run % THEN_EVERY == 0 or type(outcome) is not tuple):
                self._confirm(outcome)
            if isinstance(outcome, tuple):
                leaves.append((outcome, tuple(walker.path), walker.numerator, walker.denominator))
            if run % LEAST_RUNS == 0:
                budget.tell()
                # The likeliest branches came first, so the rest will not go any faster.
                if explored * (1 - start) < (budget.used - start) / 4:
                    break
        return leaves, run

    def _outcome(self, watched: bool = False) -> Outcome:
        try:
            with self._retries.watching() if watched else nullcontext():
                outcome: Outcome = tuple(self._shuffle(self._start, self._rng))
        except Abandon:
            outcome = None
        except BrokenShuffleError as fault:
            outcome = None if isinstance(fault.__cause__, RecursionError) else fault
        if self.walker.refusal:
            raise UnfollowableError(self.walker.refusal)
        return None if self.walker.abandoned else outcome

    def _confirm(self, outcome: Order | BrokenShuffleError) -> None:
        """Run the branch again with ordinary numbers, in case our stand-ins changed its course."""
        with self.dice.replaying():
            again = self._outcome()
        if isinstance(again, BrokenShuffleError) and isinstance(outcome, BrokenShuffleError):
            raise again
        if again is not None and again != outcome:
            reason = self.dice.discrepancy
            if isinstance(outcome, BrokenShuffleError) and outcome.__cause__:
                reason = f"it uses a draw in a way that cannot be followed ({outcome})"
            raise UnfollowableError(reason)
