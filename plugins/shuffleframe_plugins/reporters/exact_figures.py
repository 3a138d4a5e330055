"""The charts of proofs and of mixing. Each has a dashed line at the level to compare with."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from shuffleframe import Mixing, Proof
from shuffleframe_plugins.reporters.exact_wording import BARS, outcomes
from shuffleframe_plugins.reporters.figures import BLUE, Ticks, plot, round_numbers, side_by_side

SLIVER = 0.008  # of an axis: added to a bar, so that the narrowest shows


def chances(proof: Proof) -> str:
    """Draw a bar for each order if they are few, or else for each chance, sized by its count."""
    count = outcomes(proof)
    if count <= BARS:
        every = (" ".join(map(str, each)) for each in itertools.permutations(range(proof.size)))
        meant = proof.expected or dict.fromkeys(every, f"1/{count}")
        orders = list(meant)
        bars = side_by_side(
            [float(Fraction(proof.chances.get(o, 0)) / (Fraction(meant[o]) or 1)) for o in orders]
        )
        ticks = [((at + 0.5) / len(orders), order) for at, order in enumerate(orders)]
        axis = "order"
    else:
        shared = Counter(map(Fraction, proof.chances.values()))
        ranked = sorted(shared, reverse=True)
        starts = itertools.accumulate((shared[chance] for chance in ranked), initial=0)
        bars = [
            (start / count, shared[chance] / count + SLIVER, float(chance * count))
            for start, chance in zip(starts, ranked, strict=False)
        ]
        ticks = [(share / 100, f"{share}%") for share in (0, 25, 50, 75, 100)]
        axis = f"the {count:,} orders, likeliest first"
    return plot(
        axis, "times its fair chance", ticks, bars, level=(1, "fair"), upright=6 < count <= BARS
    )


def distances(mixing: Mixing) -> str:
    axis = "total variation" if mixing.exact else "total variation, at least"
    values = {stage.repeats: stage.distance for stage in mixing.stages}
    return _against_repeats(mixing, values, axis, (mixing.within, f"within {mixing.within:g}"))


def guesses(mixing: Mixing) -> str:
    values = {stage.repeats: stage.guesses for stage in mixing.stages if stage.guesses}
    fair = mixing.fair_guesses
    return _against_repeats(mixing, values, "cards right", (fair, f"fair deck: {fair:.2f}"))


def _against_repeats(
    mixing: Mixing, values: dict[int, float], axis: str, level: tuple[float, str]
) -> str:
    place, ticks = _repeats_axis(mixing)
    points = [(place(repeats), value) for repeats, value in values.items()]
    return plot("repeats", axis, ticks, points=points, level=level, ink=BLUE)


def _repeats_axis(mixing: Mixing) -> tuple[Callable[[float], float], Ticks]:
    """Lay out the axis of repeats: logarithmic for a long measured table, whose gaps widen."""
    last = max(1, *(stage.repeats for stage in mixing.stages))
    spread = not mixing.exact and last > 30

    def place(repeats: float) -> float:
        return math.log(1.2 * max(repeats, 1), 1.5 * last) if spread else repeats / (1.05 * last)

    powers = [times * 10**power for power in range(len(str(last))) for times in (1, 3)]
    marks = powers if spread else round_numbers(last, max(last / 7, 1))
    return place, [(place(mark), f"{mark:,.0f}") for mark in marks if mark <= last]
