"""The tests of each position, or each two, that state gaming rules define.

An item's value is its place in the starting order. Each check tests its most extreme position or
pair, and multiplies that p-value by the number of them.
"""

from __future__ import annotations

import functools
import itertools
import math

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import TABLE_LIMIT, ordinal
from shuffleframe_plugins.checks.position import Position
from shuffleframe_plugins.checks.tables import MARGIN

LEAST_EXPECTED = 20  # of each item in each position
LEAST_GAMES = 64


class EachPosition(sf.Check):
    """A check that needs to know which item came in each position."""

    lifts = False

    def skip_reason(self, look: sf.Look) -> str | None:
        if not look.layout.ordered:
            return "needs the order in which the items were drawn"
        if look.layout.binned:
            return f"needs a pool of at most {TABLE_LIMIT} items"
        if len(look.layout.copies()) < 2:
            return "needs items that differ"
        return f"needs {LEAST_GAMES} games" if look.samples < LEAST_GAMES else None


class PositionChiSquare(EachPosition):
    name = "position-chi-square"
    description = "A position that holds some items more often than others."

    def skip_reason(self, look: sf.Look) -> str | None:
        needed = math.ceil(LEAST_EXPECTED * look.layout.size / look.layout.copies().min())
        few = f"needs {needed:,} games" if look.samples < needed else None
        return super().skip_reason(look) or few

    def tally(self, batch: sf.Batch) -> Tally:
        return Position().tally(batch)

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        layout = look.layout
        expected = layout.copies()[:, None] * (look.samples / layout.size)
        sums = ((tally["table"][:, : layout.width] - expected) ** 2 / expected).sum(axis=0)
        at, df = int(sums.argmax()), len(expected) - 1
        summary = (
            f"The largest chi-square, {sums[at]:,.1f}, was that of the {ordinal(at + 1)} position; "
            f"a fair one averages {df}."
        )
        p_value = min(stats.chi2_tail(sums[at], df) * layout.width, 1)
        return [sf.Finding(summary, p_value, statistic=sums[at], df=df, margin=MARGIN)]


class PositionCorrelation(EachPosition):
    name = "position-correlation"
    description = "Two positions of a game whose values rise and fall together."

    def skip_reason(self, look: sf.Look) -> str | None:
        if reason := super().skip_reason(look):
            return reason
        varies = look.layout.width > 1 and _product_law(look.layout, same_game=True).variance > 0
        return None if varies else "needs two positions that do not decide each other"

    def tally(self, batch: sf.Batch) -> Tally:
        values = batch.view(_centred).astype(float)  # whole numbers, so the sums are exact
        return {"products": (values.T @ values).astype(np.int64)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        layout, law = look.layout, _product_law(look.layout, same_game=True)
        first, second = np.triu_indices(layout.width, 1)
        sums = tally["products"][first, second]
        at, z, p_value = most_extreme(sums, look.samples, law)
        seen, fair = (_correlation(each, layout) for each in (sums[at] / look.samples, law.mean))
        summary = (
            f"The furthest from fair: the {ordinal(first[at] + 1)} and {ordinal(second[at] + 1)} "
            f"positions had a correlation of {seen:.4f}; fair is {fair:.4f}."
        )
        return [sf.Finding(summary, p_value, statistic=z)]


class Consecutive(EachPosition):
    """A check that sums something over each game and the next, in each position.

    Row 0 of "sums" is for the pairs of games that begin with the 1st, 3rd, ... and row 1 the rest.
    """

    def between(self, before: Array, after: Array) -> Array:
        """Give what is summed, from the centred values of two games."""
        raise NotImplementedError

    def tally(self, batch: sf.Batch) -> Tally:
        values = batch.view(_centred)
        return {
            "sums": self._sums(values, batch.start),
            "high": (values > 0).sum(axis=0),
            "ends": values[[0, -1]],
            "start": np.array([batch.start]),
        }

    def merge(self, *tallies: Tally) -> Tally:
        seams = [
            self._sums(np.array([a["ends"][1], b["ends"][0]]), int(b["start"][0]) - 1)
            for a, b in itertools.pairwise(tallies)
        ]
        return {
            "sums": np.sum([*(each["sums"] for each in tallies), *seams], axis=0),
            "high": np.sum([each["high"] for each in tallies], axis=0),
            "ends": np.array([tallies[0]["ends"][0], tallies[-1]["ends"][1]]),
            "start": tallies[0]["start"],
        }

    def _sums(self, values: Array, start: int) -> Array:
        terms = self.between(values[:-1], values[1:])
        return np.array([terms[(start + half) % 2 :: 2].sum(0, np.int64) for half in (0, 1)])


class SerialCorrelation(Consecutive):
    name = "serial-correlation"
    description = "A position whose value follows that of the game before."

    def between(self, before: Array, after: Array) -> Array:
        products: Array = before * after
        return products

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        """Test the two halves apart: within each no game is used twice, so the law is exact."""
        layout, law = look.layout, _product_law(look.layout, same_game=False)
        pairs = look.samples // 2, (look.samples - 1) // 2
        halves = (most_extreme(*each, law) for each in zip(tally["sums"], pairs, strict=True))
        at, z, p_value = min(halves, key=lambda half: (half[2], -abs(half[1])))
        seen = _correlation(tally["sums"][:, at].sum() / (look.samples - 1), layout)
        summary = (
            f"The furthest from fair: the {ordinal(at + 1)} position had a correlation of "
            f"{seen:.4f} with itself in the game before; fair is 0."
        )
        return [sf.Finding(summary, min(2 * p_value, 1), statistic=z)]


class PositionRuns(Consecutive):
    name = "position-runs"
    description = "A position that stays high or low from game to game, or that alternates."

    def between(self, before: Array, after: Array) -> Array:
        changes: Array = (before > 0) != (after > 0)
        return changes

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        games, runs, high = look.samples, tally["sums"].sum(axis=0) + 1, tally["high"]
        means = 1 + 2 * high * (1 - high / games)
        scores = (runs - means) / np.sqrt(((means - 1) * (means - 2) / (games - 1)).clip(1e-9))
        at = int(np.abs(scores).argmax())
        p_value = runs_tails(int(runs[at]), int(high[at]), games - int(high[at]))
        summary = (
            f"The furthest from fair: the {ordinal(at + 1)} position had {runs[at]:,} runs of high "
            f"and of low values; fair is about {means[at]:,.0f}."
        )
        return [sf.Finding(summary, min(p_value * len(runs), 1), statistic=scores[at])]


def runs_tails(runs: int, high: int, low: int) -> float:
    """Return the exact two-sided p-value of so many runs in a row of high and low values.

    This is the law of Wald and Wolfowitz (1940), summed until its terms vanish.
    """
    from scipy.special import gammaln

    if not (high and low):
        return 1.0

    def log_choose(n: int, k: Array | int) -> Array:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))  # -inf past n

    side = 1 if runs > 1 + 2 * high * low / (high + low) else -1
    further = runs + side * np.arange(20 + 6 * math.isqrt(high + low))
    further = further[further >= 2]
    more, fewer, whole = (further + 1) // 2 - 1, further // 2 - 1, log_choose(high + low, high)
    tail = sum(
        np.exp(log_choose(first - 1, more) + log_choose(second - 1, fewer) - whole).sum()
        for first, second in ((high, low), (low, high))
    )
    return min(2 * float(tail), 1)


def most_extreme(sums: Array, terms: int, law: stats.Law) -> tuple[int, float, float]:
    """Find the least likely of some sums: its index, z, and p-value times their number."""
    tried = [
        (at, *stats.sum_tails(int(sums[at]), terms, law))
        for at in (int(sums.argmax()), int(sums.argmin()))
    ]
    at, z, p_value = min(tried, key=lambda each: (each[2], -abs(each[1])))
    return at, z, min(p_value * len(sums), 1)


def _values(layout: sf.Layout) -> Array:
    """Give each class its value, doubled and centred so that it is a whole number."""
    kinds = len(layout.copies())
    return 2 * np.arange(kinds, dtype=np.int32) - (kinds - 1)


def _centred(batch: sf.Batch) -> Array:
    return _values(batch.layout).take(batch.orders)


def _correlation(product: float, layout: sf.Layout) -> float:
    """Turn the mean product of two values into their correlation, by the pool's own moments."""
    values, chances = _values(layout), layout.copies() / layout.size
    mean = chances @ values
    return float((product - mean**2) / (chances @ (values - mean) ** 2))


@functools.lru_cache(4)
def _product_law(layout: sf.Layout, same_game: bool) -> stats.Law:
    """Return the law of the product of two values. In one game, no item comes twice."""
    copies, values = layout.copies(), _values(layout)
    ways = np.outer(copies, copies) - (np.diag(copies) if same_game else 0)
    products = np.outer(values, values)
    least = int(products.min())
    return stats.Law(np.bincount((products - least).ravel(), ways.ravel()) / ways.sum(), least)
