"""Checks that count events in the records as they are, and hold the counts to a law.

An event happens at most once in a record, so its count is binomial. Where its chance is known,
the tails are exact. Elsewhere the same event is counted in records drawn from the law: given
the sum of the two counts, ours is hypergeometric, whose tails are lighter than the binomial's
that is used. The least p-value is multiplied by the number of events.

Each check bears the name of the one that asks the same of a uniform shuffle.
"""

import math
from abc import abstractmethod

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import about, abridged, ordinal, pluralize, rate, sentence
from shuffleframe_plugins.checks import duplicates, views
from shuffleframe_plugins.expectations.law import TABLED, Law, canonical, spelt

LEAST, MOST = 1e-300, 1 - 1e-14  # between which a chance is kept, where rounding would end it
SPREAD = 64  # positions that are looked at, of a record too long for a column each


def should(seen: float, meant: float, exact: bool = True) -> str:
    """Format a rate beside the one that is meant: '1.2% of the time; it should be 4.76%'."""
    said = rate(seen, max(meant, 1e-11) if meant else 0)
    roughly = "under " if 0 < meant < 1e-11 else "" if exact else "about "
    return said.replace("fair is ", f"it should be {roughly}")


def limits(counts: Array, trials: float, alpha: float) -> tuple[Array, Array]:
    """Return the Clopper-Pearson limits of some chances."""
    from scipy import special

    k, n = counts.astype(float), float(trials)
    lower = np.where(k > 0, special.betaincinv(np.maximum(k, 1), n - k + 1, alpha / 2), 0)
    return lower, np.where(k < n, special.betainccinv(k + 1, np.maximum(n - k, 1), alpha / 2), 1)


class Allowed(sf.Check):
    name = "valid"
    description = "A result that must never occur."
    weight = 1e-9  # it never fails by chance

    def __init__(self, law: Law) -> None:
        self.law = law

    def skip_reason(self, look: sf.Look) -> str | None:
        return None

    def tally(self, batch: sf.Batch) -> Tally:
        allowed = self.law.allowed(canonical(batch).orders, batch.layout)
        if not allowed.all():
            record = batch.orders[first := int(allowed.argmin())]
            objection = self.law.objection(record, batch.layout)
            raise sf.BrokenShuffleError(
                f"The {ordinal(batch.start + first + 1)} result is invalid: {objection}.",
                self.name,
                output=abridged(spelt(record, batch.layout)),
            )
        return {"records": np.array([len(batch)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        return [sf.Finding(f"None of the first {look.samples:,} results was invalid.", 1)]


class Events(sf.Check):
    """Counts a table of events. They are `exclusive` if just one happens in each record."""

    lifts = False
    exclusive = False

    def __init__(self, law: Law) -> None:
        self.law = law

    @abstractmethod
    def count(self, batch: sf.Batch) -> Array:
        """Count how often each event happened."""

    @abstractmethod
    def event(self, layout: sf.Layout, *cell: int) -> str:
        """Say that one event happened, as in "item 3 came first"."""

    def trials(self, records: int) -> int:
        return records

    def unfit(self, layout: sf.Layout) -> str | None:
        """Say why such records do not show these events, if they do not."""
        return None

    def skip_reason(self, look: sf.Look) -> str | None:
        if self.law.doubt(look.layout):
            return "there is nothing to compare with"
        return self.unfit(look.layout)

    def chances(self, layout: sf.Layout) -> Array | None:
        """Return the chance of each event, if that is known."""
        if (key := (f"chances of {self.name}", layout)) not in self.law.kept:
            chances, support = self.law.known(self.name, layout), self.law.support(layout)
            alike = support and support.records.shape[1] == layout.width
            if chances is None and support and alike and np.ptp(support.chances) == 0:
                chances = self.count(sf.Batch(support.records, layout)) / len(support.records)
            self.law.kept[key] = None if chances is None else chances.clip(LEAST, MOST)
        kept: Array | None = self.law.kept[key]
        return kept

    def tally(self, batch: sf.Batch) -> Tally:
        tally = {
            "seen": self.count(canonical(batch)),
            "trials": np.array([self.trials(len(batch))]),
        }
        if self.chances(batch.layout) is None:
            reference = batch.view(self.law.reference)
            tally["reference"] = self.count(reference)
            tally["references"] = np.array([self.trials(len(reference))])
        return tally

    def binomials(self, tally: Tally, layout: sf.Layout) -> tuple[Array, Array, Array]:
        """Return the trials and the chance of each count, and the rate that is meant."""
        seen, trials = tally["seen"], float(tally["trials"][0])
        if (chances := self.chances(layout)) is not None:
            return np.full(seen.shape, trials), chances, chances
        others, references = tally["reference"], max(float(tally["references"][0]), 1)
        return (
            seen + others,
            np.full(seen.shape, trials / (trials + references)),
            others / references,
        )

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        seen, (trials, chances, _) = tally["seen"], self.binomials(tally, look.layout)
        cells = np.flatnonzero(~np.isnan(chances))
        worst, p_value = stats.worst_cell(seen.flat[cells], trials.flat[cells], chances.flat[cells])
        summary = self.summary(tally, look.layout, cells[worst])
        bound, event = self.bound(tally, look)
        count = seen.flat[cells[worst]]
        finding = sf.Finding(
            summary, p_value, part="cell", statistic=count, bound=bound, bound_on=event
        )
        return [*self.together(tally, look, summary), finding]

    def summary(self, tally: Tally, layout: sf.Layout, cell: int) -> str:
        seen, meant = tally["seen"], self.binomials(tally, layout)[2].flat[cell]
        event = self.event(layout, *map(int, np.unravel_index(cell, seen.shape)))
        share = seen.flat[cell] / max(tally["trials"][0], 1)
        often = should(share, meant if meant > LEAST else 0, "reference" not in tally)
        return sentence(f"{event} {often}.")

    def together(self, tally: Tally, look: sf.Look, example: str) -> list[sf.Finding]:
        """Test exclusive events as one histogram, in which the rare ones are pooled."""
        if not self.exclusive or (chances := self.chances(look.layout)) is None:
            return []
        ranked = np.argsort(chances, kind="stable")
        expected = chances[ranked] * look.samples
        if len(starts := stats.pool(expected)) < 2:
            return []
        pooled = (np.add.reduceat(each, starts) for each in (tally["seen"][ranked], expected))
        statistic, df, p_value = stats.g_test(*pooled)
        return [sf.Finding(f"The furthest off: {example}", p_value, statistic=statistic, df=df)]

    def bound(self, tally: Tally, look: sf.Look) -> tuple[float | None, str]:
        """Return the largest relative error that the counts allow, and in the chance of what."""
        return None, ""


def columns(law: Law, layout: sf.Layout) -> Array:
    """Choose the positions to look at: all that are judged, or some from end to end."""
    judged = law.judged(layout)
    return np.linspace(0, judged - 1, judged if judged <= TABLED else SPREAD).round().astype(int)


def came(layout: sf.Layout, place: int) -> str:
    if layout.width == 1:
        return "was drawn"
    return "came " + {0: "first", layout.size - 1: "last"}.get(place, ordinal(place + 1))


class Position(Events):
    """A row for each item, and a column for each position or hand.

    Where a hand may hold several items of one row, the event is that it holds any.
    """

    name, weight = "position", 2
    description = "An item that lands in some position more or less often than it should."

    def count(self, batch: sf.Batch) -> Array:
        layout, rows = batch.layout, self.law.rows(batch.layout)
        height, counts = rows.max() + 1, []
        if layout.ordered:
            for place in columns(self.law, layout):
                counts.append(np.bincount(rows[batch.orders[:, place]], minlength=height))
        else:
            for hand in np.split(batch.orders, np.cumsum(layout.hands or ())[:-1], axis=1):
                held = np.zeros((len(batch), height), bool)
                np.put_along_axis(held, rows[hand], True, axis=1)
                counts.append(held.sum(axis=0))
        return np.transpose(counts)

    def event(self, layout: sf.Layout, *cell: int) -> str:
        items, column = np.flatnonzero(self.law.rows(layout) == cell[0]), cell[1]
        who = self.law.row(layout, items) if len(items) > 1 else self.law.item(layout, items[0])
        if layout.ordered:
            return f"{who} {came(layout, columns(self.law, layout)[column])}"
        several = len(layout.hands or ()) > 1
        return f"{who} went to {layout.hand(column)}" if several else f"{who} was drawn"

    def bound(self, tally: Tally, look: sf.Look) -> tuple[float | None, str]:
        layout, seen = look.layout, tally["seen"]
        if layout.ordered and self.law.known("frequency", layout) is not None:
            return None, ""  # that check bounds each item's chance
        meant = self.binomials(tally, layout)[2]
        usual = meant >= 0.5 / len(seen)
        lower, upper = limits(seen[usual], look.samples, look.alpha)
        least = most = meant[usual]
        if "reference" in tally:
            least, most = limits(tally["reference"][usual], tally["references"][0], look.alpha)
        bound = float(np.maximum(upper / least - 1, 1 - lower / most).max(initial=0))
        place = "lands in a given position" if layout.ordered else "is in a given hand"
        which = "a given item" if usual.sum() == (meant > LEAST).sum() else "a likely item"
        return bound, f"{which} {'is drawn' if len(layout.hands or ()) == 1 else place}"

    def figure(self, tally: Tally, look: sf.Look) -> sf.HeatMap:
        layout, seen, rows = look.layout, tally["seen"], self.law.rows(look.layout)
        trials, chances, _ = self.binomials(tally, layout)
        firsts = np.unique(rows, return_index=True)[1]
        names = [f"{place + 1:,}" for place in columns(self.law, layout)]
        return sf.HeatMap(
            title="Where each item ended up, against where it should",
            row_axis="item" if len(firsts) == len(rows) else "group of items, by one of them",
            column_axis="position after the shuffle (1 is the top)" if layout.ordered else "hand",
            rows=[spelt(firsts[row : row + 1], layout) for row in range(len(firsts))],
            columns=names if layout.ordered else list(map(layout.hand, range(seen.shape[1]))),
            observed=seen.tolist(),
            scores=np.nan_to_num(scores(seen, trials, chances)).round(2).tolist(),
            limit=stats.noise_limit(seen.size),
        )


def scores(counts: Array, trials: Array | float, chances: Array | float) -> Array:
    """Return how far binomial counts are from their means, as signed roots of the deviance."""
    from scipy.special import kl_div

    expected = np.multiply(trials, chances)
    half = kl_div(counts, expected) + kl_div(trials - counts, trials - expected)
    roots: Array = np.sign(counts - expected) * np.sqrt(2 * half.clip(0, 1e300))
    return roots


class Pairs(Events):
    """A cell for each two items."""

    def unfit(self, layout: sf.Layout) -> str | None:
        if not layout.whole or layout.size > TABLED:
            return f"needs whole orders of at most {TABLED} distinct items"
        return None


class Pairwise(Pairs):
    name = "pairwise"
    description = "An item that comes before another more or less often than it should."

    def count(self, batch: sf.Batch) -> Array:
        above: Array = batch.view(views.above)[np.triu_indices(batch.layout.size, 1)]
        return above.astype(np.int64)

    def event(self, layout: sf.Layout, *cell: int) -> str:
        a, b = (self.law.item(layout, each[cell[0]]) for each in np.triu_indices(layout.size, 1))
        return f"{a} came before {b}"


class Successor(Pairs):
    name = "successor"
    description = "An item that directly follows another more or less often than it should."

    def count(self, batch: sf.Batch) -> Array:
        size = batch.layout.size
        table: Array = batch.view(views.successors)[:size, :size].astype(np.int64)
        return table

    def event(self, layout: sf.Layout, *cell: int) -> str:
        return f"{layout.label(cell[1])} came right after {layout.label(cell[0])}"


class Cycles(Events):
    name, exclusive = "cycles", True
    description = "Too many or too few rings of items that took each other's places."
    CELLS = 32

    def unfit(self, layout: sf.Layout) -> str | None:
        return None if layout.whole else "needs whole orders of distinct items"

    def count(self, batch: sf.Batch) -> Array:
        cycles = np.minimum(batch.view(views.cycles).astype(int), self.CELLS) - 1
        return np.bincount(cycles, minlength=self.CELLS)

    def event(self, layout: sf.Layout, *cell: int) -> str:
        rings = pluralize(cell[0] + 1, "ring") + (" or more" if cell[0] + 1 == self.CELLS else "")
        return f"Following each item to the one that took its place gave {rings}"


class Descents(Events):
    name = "descents"
    description = "Neighbours that keep their starting order too often, or too seldom."

    def unfit(self, layout: sf.Layout) -> str | None:
        return None if layout.ordered and layout.width > 2 else "needs three items in order"

    def count(self, batch: sf.Batch) -> Array:
        descents = (batch.orders[:, 1:] < batch.orders[:, :-1]).sum(axis=1)
        return np.bincount(descents, minlength=batch.layout.width).cumsum()

    def event(self, layout: sf.Layout, *cell: int) -> str:
        return f"At most {cell[0]:,} of the neighbours stood in reverse of their starting order"


class Serial(Events):
    """Takes the records two by two, so that the trials are independent."""

    name = "serial"
    description = "A result that repeats the one before too often, or too seldom."

    def trials(self, records: int) -> int:
        return records // 2

    def chances(self, layout: sf.Layout) -> None:
        return None

    def unfit(self, layout: sf.Layout) -> str | None:
        if layout.ordered or self.law.judged(layout) == layout.width:
            return None
        return "needs records that are random throughout"

    def count(self, batch: sf.Batch) -> Array:
        records = batch.orders[: len(batch) // 2 * 2, columns(self.law, batch.layout)]
        same: Array = (records[::2] == records[1::2]).sum(axis=0)
        return same

    def event(self, layout: sf.Layout, *cell: int) -> str:
        place = columns(self.law, layout)[cell[0]]
        where = came(layout, place) if layout.ordered else f"was {ordinal(place + 1)} when sorted"
        return f"The same item {where} in two results in a row"


class Orders(Events):
    name, weight, exclusive = "orders", 2, True
    description = "Any one result that comes up more or less often than it should (few items)."

    def unfit(self, layout: sf.Layout) -> str | None:
        support = self.law.support(layout)
        return None if support else "there are too many results to count each"

    def chances(self, layout: sf.Layout) -> Array | None:
        support = self.law.support(layout)
        return support.chances.clip(LEAST, MOST) if support else None

    def count(self, batch: sf.Batch) -> Array:
        support = self.law.support(batch.layout)
        assert support
        digits = batch.layout.size ** np.arange(support.records.shape[1])[::-1]
        found = np.searchsorted(support.records @ digits, batch.orders[:, : len(digits)] @ digits)
        return np.bincount(found, minlength=len(support.records))

    def event(self, layout: sf.Layout, *cell: int) -> str:
        support = self.law.support(layout)
        assert support
        return f"The result {spelt(support.records[cell[0]], layout)} came up"


class Duplicates(duplicates.Duplicates):
    """Two records are the same with no more than the likeliest record's chance."""

    def __init__(self, law: Law) -> None:
        super().__init__()
        self.law = law

    def _chance(self, layout: sf.Layout) -> float:
        return max(math.exp(self.law.likeliest(layout) or 0), 1 / duplicates.MOST_ORDERS)

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.samples < 2 or look.samples * self._chance(look.layout) > 1 / 4:
            return "repeats say nothing here"
        return None

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        repeats, share = duplicates.count_repeats(tally["hashes"]), 0.5 ** int(tally["level"][0])
        most = share * math.comb(look.samples, 2) * self._chance(look.layout)
        summary = (
            f"Of {pluralize(tally['hashes'].shape[1], 'result')}, {repeats:,} repeated an earlier "
            f"one; chance explains {about(most).replace('about', 'at most about')}."
        )
        return [sf.Finding(summary, stats.poisson_tail(repeats, most), statistic=repeats)]
