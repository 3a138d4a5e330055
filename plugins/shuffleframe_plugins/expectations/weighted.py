"""Weights: each next item is drawn in proportion to its weight among those left.

That is the order in which clocks ring, if each item has one that rings after an exponential time
with its weight as the rate. Weights are kept as logarithms, so no ratio is too large.

References
----------
Plackett, "The analysis of permutations", Applied Statistics 24 (1975).
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import bin_edges, listed, pluralize, sentence
from shuffleframe_plugins.expectations import events
from shuffleframe_plugins.expectations.law import (
    EVIDENCE,
    LISTED,
    TABLED,
    Law,
    Support,
    as_seen,
    per_layout,
    pieces,
    spelt,
)

MEASURABLE = 2**-20  # a chance below this hardly shows in a run, so a pass does not wait for it
MOST_NEEDED = 2**20  # records that a pass may ask for
ONE_BY_ONE = 6  # the most items whose bounds a pass states each
FIRST_PICKS = 64  # the most items whose rarity is measured by the first pick alone


class Weighted(Law):
    name = "weighted"
    description = "Each next item is drawn in proportion to its weight. Give --weights."

    def __init__(self, weights: Sequence[float] = ()) -> None:
        super().__init__()
        self.weights = tuple(weights)
        self.logs = np.array([math.log(each) if each else -math.inf for each in weights])
        self.positive = self.logs > -math.inf
        self.shares = np.exp(self.logs - np.logaddexp.reduce(self.logs))

    def given(self, value: Any) -> "Weighted":
        if value is None:
            raise sf.UsageError("say what the weights are with --weights, in place of --expect")
        return Weighted(value)

    def require(self, layout: sf.Layout) -> None:
        if layout.kinds:
            raise sf.UsageError(
                "weights need items that all differ: list each once, with its whole weight"
            )
        if layout.size != len(self.weights):
            raise sf.UsageError(
                f"there are {layout.size:,} items, but {pluralize(len(self.weights), 'weight')}"
            )

    def checks(self) -> list[sf.Check]:
        kinds = events.Allowed, Frequency, events.Position, Clocks, events.Pairwise, events.Orders
        return [kind(self) for kind in (*kinds, events.Serial, events.Duplicates)]

    def enough(self, layout: sf.Layout) -> int:
        """Ask for 50 sightings of the rarest item that can be measured."""
        picks = 1 if layout.size <= FIRST_PICKS else layout.width
        chances = np.minimum(self.shares * picks, 0.5 if layout.size <= FIRST_PICKS else 1 / 32)
        rarest = chances[chances >= MEASURABLE].min(initial=0.5)
        return min(math.ceil(round(EVIDENCE * (1 / rarest - 1), 6)), MOST_NEEDED)

    def passed(self, drawn: str, sizes: int) -> str:
        said = f"No departure from the weights was found in {drawn}."
        rare = np.flatnonzero(self.positive & (self.shares < MEASURABLE))
        if not len(rare):
            return said
        weights = list(dict.fromkeys(f"{self.weights[item]:g}" for item in rare[:100]))
        which = listed([*weights[:3], "others"] if len(weights) > 3 else weights)
        return (
            f"{said} An item of weight {which} should come first under once in a million, so "
            "only an excess of it could have shown."
        )

    def likeliest(self, layout: sf.Layout) -> float:
        """The likeliest order is the heaviest first, and a hand has only so many orders."""
        ranked = np.sort(self.logs[self.positive])
        steps = (ranked - np.logaddexp.accumulate(ranked))[::-1][: layout.width]
        orders = sum(math.lgamma(hand + 1) for hand in layout.hands or ())
        return min(float(steps.sum()) + orders, 0)

    def chances(self, layout: sf.Layout) -> dict[tuple[int, ...], Fraction]:
        weights = [Fraction(str(each)) for each in self.weights]
        chances: dict[tuple[int, ...], Fraction] = {(): Fraction(1)}
        for _ in range(self.judged(layout)):
            longer: dict[tuple[int, ...], Fraction] = {}
            for start, chance in chances.items():
                left = {item: w for item, w in enumerate(weights) if w and item not in start}
                total = sum(left.values())
                longer |= {(*start, item): chance * w / total for item, w in left.items()}
            chances = longer
        return chances

    def sample(self, layout: sf.Layout, count: int, rng: np.random.Generator) -> Array:
        if layout.width == 1:
            return rng.choice(layout.size, (count, 1), p=self.shares)
        sizes = [(each.stop - each.start, layout.size) for each in pieces(count, layout.size)]
        return np.vstack(
            [as_seen(np.argsort(-self.logs - rng.gumbel(size=size)), layout) for size in sizes]
        )

    def allowed(self, records: Array, layout: sf.Layout) -> Array:
        """An item of weight 0 may come only once no other is left, and then in any order."""
        ends = np.cumsum(layout.hands) if layout.hands else np.arange(1, layout.size + 1)
        drawn = self.positive[records].cumsum(axis=1)[:, ends - 1]
        allowed: Array = (drawn == np.minimum(ends, self.positive.sum())).all(axis=1)
        return allowed

    def objection(self, record: Array, layout: sf.Layout) -> str:
        item = record[self.positive[record].argmin()]
        return f"{self.item(layout, item)} was drawn while an item with some weight was left"

    def judged(self, layout: sf.Layout) -> int:
        return min(layout.width, int(self.positive.sum()))

    @per_layout
    def rows(self, layout: sf.Layout) -> Array:
        if layout.size <= TABLED:
            return np.arange(layout.size)
        # Items of weight 0 get a row apart, since their order is not judged.
        ranked = np.argsort(self.logs, kind="stable")[np.count_nonzero(~self.positive) :]
        edges = bin_edges(len(ranked), TABLED)
        rows = np.full(layout.size, len(edges) - 1)
        rows[ranked] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        return rows

    def item(self, layout: sf.Layout, item: int) -> str:
        return f"{layout.label(item)}, with weight {self.weights[item]:g},"

    def row(self, layout: sf.Layout, items: Array) -> str:
        weights = [self.weights[item] for item in items]
        return f"One of {len(items):,} items with weights from {min(weights):g} to {max(weights):g}"

    @per_layout
    def support(self, layout: sf.Layout) -> Support | None:
        items, width = np.flatnonzero(self.positive), self.judged(layout)
        if not layout.ordered or not 1 < width <= 8 or math.perm(len(items), width) > LISTED:
            return None
        if layout.size**width >= 2**63:  # too many to number
            return None
        records = np.array(list(itertools.permutations(items, width)))
        logs = self.logs[records] - self.left(records)
        return Support(records, np.exp(logs.sum(axis=1)))

    def left(self, records: Array) -> Array:
        """Return the log of the weight that was left before each pick, of items that have some."""
        undrawn = np.full((len(records), 1), -math.inf)
        if records.shape[1] < self.positive.sum():
            logs = np.tile(self.logs, (len(records), 1))
            np.put_along_axis(logs, records, -math.inf, axis=1)
            most = logs.max(axis=1, keepdims=True)
            undrawn = most + np.log(np.exp(logs - most).sum(axis=1, keepdims=True))
        backwards = np.hstack([undrawn, self.logs[records[:, ::-1]]])
        return np.logaddexp.accumulate(backwards, axis=1)[:, :0:-1]

    def known(self, check: str, layout: sf.Layout) -> Array | None:
        if check == "frequency":
            return np.asarray(self.shares)
        if check == "pairwise":
            a, b = (self.logs[each] for each in np.triu_indices(layout.size, 1))
            with np.errstate(invalid="ignore"):  # two zeros, whose order is not judged
                return np.asarray(np.exp(a - np.logaddexp(a, b)))
        if check != "position" or layout.size > TABLED:
            return None
        judged, table = self.judged(layout), np.zeros((layout.size, layout.width))
        table[self.positive, :judged] = position_chances(self.logs[self.positive], judged)
        table[~self.positive, judged:] = math.nan
        if layout.ordered:
            return table[:, :judged]
        return np.add.reduceat(table, np.cumsum([0, *(layout.hands or ())[:-1]]), axis=1)


def position_chances(logs: Array, width: int) -> Array:
    """Return the chance of each item in each of the first positions, from its log weight.

    An item comes (k + 1)th if k other clocks have rung before its own. That is integrated over
    the log of the time, in which the trapezoid rule converges exponentially.
    """
    step = min(0.2, 0.5 / math.sqrt(len(logs)))
    # Only times near the ringing of some clock count, however far apart the weights are.
    near = np.arange(int(-45 / step), int(5 / step))
    times = np.unique(np.round(-logs / step)[:, None] + near) * step
    rates = np.exp(np.minimum(logs[:, None] + times, 700))
    silent, rung = np.exp(-rates), -np.expm1(-rates)

    def joined(counts: Array, items: range) -> Array:
        for item in items:
            before, counts = counts, counts * silent[item]
            counts[1:] += before[:-1] * rung[item]
        return counts

    def each_apart(counts: Array, items: range) -> Iterator[Array]:
        """Yield each item's row. `counts` is the law of how many other items have rung."""
        if len(items) == 1:
            yield counts @ (rates[items[0]] * silent[items[0]]) * step
            return
        first, second = items[: len(items) // 2], items[len(items) // 2 :]
        yield from each_apart(joined(counts, second), first)
        yield from each_apart(joined(counts, first), second)

    none = np.zeros((width, len(times)))
    none[0] = 1
    return np.array(list(each_apart(none, range(len(logs)))))


class Frequency(events.Events):
    name, weight, exclusive = "frequency", 2, True
    description = "An item that is drawn first more or less often than its weight says."
    law: Weighted

    def unfit(self, layout: sf.Layout) -> str | None:
        return None if layout.ordered else "needs to know which item came first"

    def count(self, batch: sf.Batch) -> Array:
        return np.bincount(batch.orders[:, 0], minlength=batch.layout.size)

    def event(self, layout: sf.Layout, *cell: int) -> str:
        return f"{self.law.item(layout, cell[0])} {events.came(layout, 0)}"

    def _bounds(self, tally: Tally, look: sf.Look) -> Array:
        """Return each item's largest relative error, or 0 if it is too rare to measure."""
        lower, upper = events.limits(tally["seen"], look.samples, look.alpha)
        shares = np.maximum(self.law.shares, MEASURABLE)
        errors = np.maximum(upper / shares - 1, 1 - lower / shares)
        return np.where(self.law.shares >= MEASURABLE, errors, 0)

    def bound(self, tally: Tally, look: sf.Look) -> tuple[float | None, str]:
        return self._bounds(tally, look).max(), f"a given item {_comes(look.layout)}"

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        layout, seen, items = look.layout, tally["seen"], np.flatnonzero(self.law.positive)
        if len(items) > ONE_BY_ONE:
            return super().judge(tally, look)
        p_values = stats.binomial_tails(seen, *self.binomials(tally, layout)[:2])
        bounds = self._bounds(tally, look)
        return [
            sf.Finding(
                self.summary(tally, layout, item),
                p_values[item],
                part=str(item),
                statistic=seen[item],
                bound=bounds[item] or None,
                bound_on=f"{layout.label(item)} {_comes(layout)}",
            )
            for item in items.tolist()
        ]

    def figure(self, tally: Tally, look: sf.Look) -> sf.Histogram:
        rows = self.law.rows(look.layout)
        firsts = np.unique(rows, return_index=True)[1]
        names = [spelt(firsts[at : at + 1], look.layout) for at in range(len(firsts))]
        grouped = len(firsts) < len(rows)
        return sf.Histogram(
            title=f"Which item {events.came(look.layout, 0)}",
            axis="group of items, by the weight of one" if grouped else "item",
            labels=[f"{self.law.weights[item]:g}" for item in firsts] if grouped else names,
            observed=np.bincount(rows, tally["seen"]).astype(int).tolist(),
            expected=np.bincount(rows, self.law.shares * look.samples).tolist(),
        )


def _comes(layout: sf.Layout) -> str:
    return "is drawn" if layout.width == 1 else "comes first"


class Clocks(sf.Check):
    """Uses every pick to weigh each item.

    Each pick is given a time: the one before, plus Exp(1) over the weight that was left. An
    item's time, times its weight, is then Exp(1); one that was not drawn rings Exp(1) after the
    last pick. Summed over N records, that is exactly Gamma(N).
    """

    name, weight, lifts = "weights", 2, False
    description = "An item that is drawn as if it had another weight."
    UNIT = 2**10  # tallies are whole numbers of so many parts, so that they merge exactly
    LONGEST = 4  # the log of a time beyond which it is not counted

    def __init__(self, law: Weighted) -> None:
        self.law = law

    def skip_reason(self, look: sf.Look) -> str | None:
        if not look.layout.ordered or self.law.judged(look.layout) < 2:
            return "needs several items in order"
        return None

    def tally(self, batch: sf.Batch) -> Tally:
        law, rng, size = self.law, batch.rng(self.name), batch.layout.size
        records = batch.orders[:, : law.judged(batch.layout)].astype(np.intp)
        waited = np.zeros(size)
        for piece in pieces(len(records), size):
            picks = records[piece]
            gaps = -rng.gumbel(size=picks.shape) - law.left(picks)
            times = np.logaddexp.accumulate(gaps, axis=1)
            ends = np.repeat(times[:, -1:], size, axis=1)
            np.put_along_axis(ends, picks, times, axis=1)
            waited += np.exp(np.minimum(ends + law.logs, self.LONGEST)).sum(axis=0)
        drawn = np.bincount(records.ravel(), minlength=size)
        times = np.array([waited, waited + rng.gamma(len(records) - drawn)])
        return {"drawn": drawn, "times": np.rint(times * self.UNIT).astype(np.int64)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        from scipy import special

        items = np.flatnonzero(self.law.positive)
        waited, total = (tally["times"][:, items] + 0.5) / self.UNIT
        tails = np.minimum(*(f(look.samples, total) for f in (special.gammainc, special.gammaincc)))
        worst = int(tails.argmin())
        item, p_value = items[worst], min(2 * tails[worst] * len(items), 1)
        ratio = tally["drawn"][item] / waited[worst]
        summary = (
            f"{self.law.item(look.layout, item)} was drawn as if its weight were "
            f"{ratio * self.law.weights[item]:.3g}."
        )
        return [sf.Finding(sentence(summary), p_value, statistic=ratio)]
