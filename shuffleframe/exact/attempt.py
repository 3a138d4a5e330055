"""Trying for a proof at one size, and what came of it."""

import heapq
import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

from shuffleframe.contracts import BrokenShuffleError, Layout
from shuffleframe.contracts.exact import Extreme, Proof
from shuffleframe.engine.expectation import UNIFORM
from shuffleframe.exact import crosscheck, laws
from shuffleframe.exact.budget import Budget
from shuffleframe.exact.distribution import Distribution, Order
from shuffleframe.exact.subjects import Request, Subject
from shuffleframe.exact.symbolic.tree import UnfollowableError
from shuffleframe.report.spec import Spec

EXAMPLES = 6  # of the likeliest, the rarest and the impossible orders
LISTED_IF_UNIFORM = 720  # orders
ROUNDING = 1e-12  # a bias this small may be no more than the last digits of a float


@dataclass
class Attempt:
    """What came of trying for a proof at one size.

    `fault` is how the shuffle broke, and `refusal` why nothing exact can be said of it.
    `declined` says that the fault was on purpose, as with "the deck must be even".
    """

    layout: Layout
    proof: Proof
    samples: int = 0
    p_value: float | None = None
    fault: BrokenShuffleError | None = None
    declined: bool = False
    refusal: str | None = None
    reproducible: bool = False
    spec: Spec | None = None
    labels: tuple[str, ...] | None = None  # of the code's own items
    departure: str | None = None  # from the law, if that is not uniform; empty if there is none

    @classmethod
    def refused(cls, layout: Layout, reason: str) -> "Attempt":
        return cls(layout, Proof(size=layout.size, result="unknown"), refusal=reason)

    @property
    def failed(self) -> bool:
        return self.proof.result in ("biased", "broken")

    @property
    def partial(self) -> bool:
        """Whether the budget ran out."""
        return self.proof.total_variation is None and not (self.fault or self.refusal)


def attempt(request: Request, layout: Layout, budget: Budget) -> Attempt:
    """Try for a proof at one size, or at the size of the code's own items."""
    done = Attempt(layout, Proof(size=layout.size, result="unknown"))
    subject = Subject(request, layout)
    try:
        seen = subject.prepared().sample(crosscheck.SAMPLES)  # first, so that it does its imports
        done.proof, meant = Proof(size=subject.layout.size, result="unknown"), None
        if request.expectation is not UNIFORM:
            subject.source.name_items()
            meant = laws.chances_of(request.expectation, subject.source.layout)
        done.samples = seen.total()
        done.reproducible = subject.reproducible and done.samples == crosscheck.SAMPLES
        distribution = subject.distribution(budget.restarted())
        if distribution.weights:
            done.p_value = crosscheck.agreement(distribution, seen)
        _check(distribution, done.p_value)
        done.proof = proof_of(distribution)
        if meant:
            done.proof, done.departure = laws.against(done.proof, distribution, meant)
    except BrokenShuffleError as fault:
        done.proof, done.fault = Proof(size=subject.layout.size, result="broken"), fault
        done.declined = request.sized and subject.declines()
    except UnfollowableError as refusal:
        done.refusal = str(refusal)
    done.layout, done.spec = subject.layout, subject.source.spec
    done.labels = subject.source.layout.labels
    done.reproducible &= not budget.late
    return done


def _check(distribution: Distribution, p_value: float | None) -> None:
    if p_value is not None and p_value < crosscheck.ALPHA:
        raise UnfollowableError(
            "run for real, it does not give the chances that its branches add up to, "
            "so something besides its draws is at work"
        )
    if distribution.rounded and 0 < distribution.bounds[0] < ROUNDING:
        raise UnfollowableError(
            "it is uniform to 12 decimal places, and the rest may be the rounding of its floats"
        )


def proof_of(distribution: Distribution) -> Proof:
    size, weights, total = distribution.size, distribution.weights, distribution.total
    (least, most), whole = distribution.bounds, not distribution.unexplored
    listed = whole and (least or len(weights) <= LISTED_IF_UNIFORM)
    fractions = {weight: str(Fraction(weight, total)) for weight in set(weights.values())}

    def extreme(weight: int) -> Extreme:
        orders = [order for order in weights if weights[order] == weight]
        first = heapq.nsmallest(EXAMPLES, orders)
        return Extreme(fractions[weight], len(orders), list(map(_text, first)))

    return Proof(
        size=size,
        result="biased" if least else "uniform" if whole else "unknown",
        branches=distribution.branches,
        unexplored=_outward(distribution.unexplored, 1),
        total_variation=str(least) if whole else None,
        total_variation_bounds=[_outward(least, 0), _outward(most, 1)],
        likeliest=extreme(max(fractions)) if whole or least else None,
        rarest=extreme(min(fractions)) if whole else None,
        impossible=_impossible(distribution) if whole else None,
        chances={
            _text(each): fractions[weights[each]] for each in sorted(weights if listed else ())
        },
    )


def _impossible(distribution: Distribution) -> Extreme:
    count = math.factorial(distribution.size) - len(distribution.weights)
    first = itertools.islice(distribution.unreached(), min(count, EXAMPLES))
    return Extreme("0", count, list(map(_text, first)))


def _text(order: Order) -> str:
    return " ".join(map(str, order))


def _outward(bound: Fraction, towards: int) -> float:
    """Round a bound to a float, outward so that it still holds."""
    near = float(bound)
    return near if (near >= bound if towards else near <= bound) else math.nextafter(near, towards)
