"""Exact distance from uniform against repeats: by formula, or by convolution on a tiny deck."""

import bisect
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational

from shuffleframe.contracts import Layout, PluginError
from shuffleframe.exact import crosscheck
from shuffleframe.exact.budget import Budget, OutOfBudgetError
from shuffleframe.exact.distribution import Distribution
from shuffleframe.exact.subjects import Request, Subject
from shuffleframe.exact.symbolic.tree import UnfollowableError
from shuffleframe.shuffling.routine import MAX_SHUFFLES, Step

TINY = 8  # items
TINY_DRAWS = 3_000_000

Distances = tuple[Fraction, Fraction]  # total variation and separation


@dataclass(frozen=True)
class Curve:
    """Distance against repeats, known up to `reach`. It never rises, nor falls below `floor`."""

    at: Callable[[int], Distances]
    reach: int
    floor: Fraction = Fraction(0)

    def first_within(self, distance: Fraction, limit: int = MAX_SHUFFLES) -> int | None:
        """Double, then bisect: the fractions grow with the repeats."""
        high, limit = 1, min(limit, self.reach)
        while self.at(high)[0] > distance:
            if high == limit:
                return None
            high = min(2 * high, limit)
        return bisect.bisect_left(
            range(high), True, high // 2 + 1, key=lambda repeats: self.at(repeats)[0] <= distance
        )


def exact_curve(
    request: Request, layout: Layout, within: Fraction, goal: Fraction, repeats: int
) -> Curve | None:
    """One that settles `within`, if there is any, and goes on to `goal` and `repeats` if it can."""
    routine = request.target.routine
    if routine and routine.deterministic:
        stuck = 1 - Fraction(1, math.factorial(layout.size))
        return Curve(lambda _: (stuck, Fraction(1)), MAX_SHUFFLES, stuck)
    if routine and len(routine.steps) == 1 and routine.steps[0].strategy.formula:
        step = (routine.on_board(layout.shape[1]) if layout.shape else routine).steps[0]
        at = functools.cache(functools.partial(_by_formula, step, layout.size))
        return Curve(at, MAX_SHUFFLES // step.repeats)
    if layout.size > TINY:
        return None
    budget = Budget(TINY_DRAWS, seconds=20)
    once = _proved(Subject(request, layout).prepared(), budget)
    curve = once and _by_convolution(once, budget, goal, repeats)
    return curve if curve and (curve.floor > within or curve.first_within(within)) else None


def _by_formula(step: Step, size: int, repeats: int) -> Distances:
    assert step.strategy.formula
    given = step.strategy.formula(size, repeats * step.repeats, **step.arguments())
    classes, orders = [each for each in given if each[0]], math.factorial(size)
    sound = all(isinstance(each, Rational) and each >= 0 for pair in classes for each in pair)
    total = sum(count * weight for count, weight in classes)
    if not (sound and total and sum(count for count, _ in classes) == orders):
        raise PluginError(
            f"the formula of {step.strategy.name} is wrong at {size} items: its classes must hold "
            "every order once, with chances that are fractions or whole numbers"
        )
    excess = sum(count * max(0, weight * orders - total) for count, weight in classes)
    rarest = min(weight for _, weight in classes)
    return Fraction(excess, total * orders), 1 - Fraction(rarest * orders, total)


def _proved(subject: Subject, budget: Budget) -> Distribution | None:
    seen = subject.sample(crosscheck.SAMPLES)
    try:
        once = subject.blind_distribution(budget)
    except (UnfollowableError, OutOfBudgetError):
        return None
    sound = once and not once.unexplored and crosscheck.agreement(once, seen) >= crosscheck.ALPHA
    return once if sound else None


def _by_convolution(once: Distribution, budget: Budget, goal: Fraction, repeats: int) -> Curve:
    deck, floor, points = once, Fraction(0), [(once.bounds[0], once.separation)]
    while len(points) < MAX_SHUFFLES and (points[-1][0] > floor + goal or len(points) < repeats):
        try:
            before, deck = deck, deck.then(once, budget)
        except OutOfBudgetError:
            break
        points.append((deck.bounds[0], deck.separation))
        if len(deck.weights) == len(before.weights):  # a coset, so it never reaches more at once
            floor = 1 - Fraction(len(deck.weights), math.factorial(deck.size))
    return Curve(lambda repeats: points[repeats - 1], len(points), floor)
