"""What comes together in a hand, and in what order, where a record is not a whole order.

Each count has an exact mean and a simulated law. Items drawn one by one make a single hand.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import TABLE_LIMIT, rate, sentence
from shuffleframe_plugins.checks.counts import judge_mean
from shuffleframe_plugins.checks.simulated import LEAST_RECORDS, fair_records, simulated_law
from shuffleframe_plugins.checks.tables import MARGIN

MOST_PAIRS = 2048  # in a record


@dataclass(frozen=True, eq=False)
class Link:
    """A count of the pairs of `places` whose values a, b have `linked[a, b]`."""

    part: str
    words: str
    places: Array
    linked: Array

    def count(self, records: Array) -> Array:
        counts = np.zeros(len(records), np.int64)
        _count_links(records, self.places, self.linked.astype(np.int32), counts)
        return counts

    def mean(self, layout: sf.Layout) -> float:
        copies = layout.copies()
        pairs = np.outer(copies, copies) - np.diag(copies)
        return float(len(self.places) * (pairs * self.linked).sum() / pairs.sum())


Links = Callable[[sf.Layout], Iterator[Link]]


def cards_of(layout: sf.Layout) -> list[sf.Card]:
    """Return the card that each value stands for; none if the items are not cards."""
    try:
        return [sf.Card.parse(label) for label in layout.labels or ()]
    except sf.UsageError:
        return []


def _hands(layout: sf.Layout) -> tuple[int, ...]:
    return (layout.width,) if layout.ordered else layout.hands or ()


@functools.lru_cache(8)
def _pairs_in_a_hand(layout: sf.Layout) -> Array:
    """Return the pairs of places that lie in one hand."""
    hand = np.repeat(np.arange(len(_hands(layout))), _hands(layout))
    return np.ascontiguousarray(np.argwhere(np.triu(hand[:, None] == hand, 1)))


def _in_one_hand(layout: sf.Layout) -> Iterator[Link]:
    values, cards = np.arange(len(layout.copies())), cards_of(layout)
    pairs = _pairs_in_a_hand(layout)
    among = "among those drawn" if len(_hands(layout)) == 1 else "within a hand"
    if layout.kinds:
        yield Link("identical", f"identical pairs {among}", pairs, values[:, None] == values)
    near = abs(values[:, None] - values) == 1
    yield Link("neighbours", f"pairs {among} that are neighbours in the pool", pairs, near)
    for part in ("rank", "suit") if cards else ():
        faces = np.array([str(getattr(card, part)) for card in cards])
        yield Link(part, f"pairs of one {part} {among}", pairs, faces[:, None] == faces)


def _leanings(layout: sf.Layout) -> Iterator[Link]:
    values = np.arange(len(layout.copies()))
    steps = values - values[:, None]
    if layout.width < layout.size:
        places = np.arange(layout.width).repeat(2).reshape(-1, 2)
        low = np.broadcast_to(2 * values < len(values), steps.shape)
        yield Link("low", "items drawn from the first half of the pool", places, low)
    if layout.ordered and layout.width > 1:
        turns = np.arange(layout.width - 1)[:, None] + np.arange(2)
        yield Link("rises", "items that lie later in the pool than the last one", turns, steps > 0)
        yield Link("next", "items that follow the last one in the pool too", turns, steps == 1)


@functools.lru_cache(8)
def _laws(links: Links, layout: sf.Layout) -> list[tuple[Link, stats.Law]]:
    laws = [
        (link, simulated_law(link.count(fair_records(layout)), link.mean(layout)))
        for link in links(layout)
    ]
    return [(link, law) for link, law in laws if law]


class _LinkCheck(sf.Check):
    lifts = False

    def __init__(self, links: Links) -> None:
        self._links = links

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.hands is None:
            return "needs hands or draws, not whole orders"
        if look.layout.binned:
            return f"needs a pool of at most {TABLE_LIMIT} items"
        if look.samples < LEAST_RECORDS:
            return f"needs {LEAST_RECORDS} records"
        return self._layout_skip_reason(look.layout)

    def _layout_skip_reason(self, layout: sf.Layout) -> str | None:
        return None if _laws(self._links, layout) else "what it counts cannot vary here"

    def tally(self, batch: sf.Batch) -> Tally:
        laws = _laws(self._links, batch.layout)
        return {"totals": np.array([link.count(batch.orders).sum() for link, _ in laws])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        laws, totals = _laws(self._links, look.layout), tally["totals"].tolist()
        return [
            replace(judge_mean(total, look.samples, law, link.words, link.part), margin=MARGIN)
            for (link, law), total in zip(laws, totals, strict=True)
        ]


class Leaning(_LinkCheck):
    name = "leaning"
    description = "Draws that favour one end of the pool, or that come out in the pool's order."

    def __init__(self) -> None:
        super().__init__(_leanings)


class Together(_LinkCheck):
    name = "together"
    description = "Items that share a hand too often or too rarely, as clumps in a deck do."

    def __init__(self) -> None:
        super().__init__(_in_one_hand)

    def _layout_skip_reason(self, layout: sf.Layout) -> str | None:
        if not 0 < sum(math.comb(hand, 2) for hand in _hands(layout)) <= MOST_PAIRS:
            return "needs hands of 2 to 64 items"
        return super()._layout_skip_reason(layout)

    def tally(self, batch: sf.Batch) -> Tally:
        table = np.zeros((len(batch.layout.copies()),) * 2, np.int64)
        _count_pairs(batch.orders, _pairs_in_a_hand(batch.layout), table)
        totals = [(table * link.linked).sum() for link, _ in _laws(self._links, batch.layout)]
        return {"totals": np.array(totals), "table": table}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        findings, layout = super().judge(tally, look), look.layout
        if layout.kinds:  # the count of a pair of classes is not binomial
            return findings
        first, second = np.triu_indices(layout.size, 1)
        counts = (tally["table"] + tally["table"].T)[first, second]
        chance = len(_pairs_in_a_hand(layout)) / len(counts)
        cell, p_value = stats.worst_cell(counts, look.samples, chance)
        pair = f"{layout.label(first[cell])} and {layout.label(second[cell])}"
        summary = sentence(f"{pair} came together {rate(counts[cell] / look.samples, chance)}.")
        return [*findings, sf.Finding(summary, p_value, part="cell", statistic=counts[cell])]


@sf.kernel
def _count_links(records: Array, places: Array, linked: Array, counts: Array) -> None:
    for r in range(len(records)):
        for k in range(len(places)):
            counts[r] += linked[records[r, places[k, 0]], records[r, places[k, 1]]]


@sf.kernel
def _count_pairs(records: Array, places: Array, table: Array) -> None:
    for r in range(len(records)):
        for k in range(len(places)):
            table[records[r, places[k, 0]], records[r, places[k, 1]]] += 1
