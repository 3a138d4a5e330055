"""Rules: every order that a rule allows is equally likely, and no other occurs."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

import shuffleframe as sf
from shuffleframe import Array
from shuffleframe.toolkit import describe
from shuffleframe_plugins.checks import views
from shuffleframe_plugins.expectations import events
from shuffleframe_plugins.expectations.law import (
    EVIDENCE,
    LISTED,
    PIECE,
    TABLED,
    Law,
    Support,
    as_seen,
    fair_orders,
    per_layout,
    pieces,
)

# Calls of a predicate: to learn how many orders it accepts, in a run by default, and at the most
# for the sake of a verdict.
SURVEY, USUAL, MOST = 2**15, 2**19, 2**21
HITS = 256  # valid orders, after which their share is known well enough


class Rule(Law):
    """A law that is uniform among the records that it allows."""

    meant: str  # what a pass says that every result was

    @abstractmethod
    def share(self, layout: sf.Layout) -> float:
        """Return about what share of all orders is allowed: at worst, twice the truth."""

    def checks(self) -> list[sf.Check]:
        tables = events.Position, events.Successor, events.Pairwise
        counts = events.Cycles, events.Descents, events.Orders, events.Serial, events.Duplicates
        return [kind(self) for kind in (events.Allowed, *tables, *counts)]

    def enough(self, layout: sf.Layout) -> int:
        rarest = np.bincount(self.rows(layout), layout.copies()).min() / layout.size
        rarest *= 1 if layout.ordered else min(layout.hands or ())
        needed = math.ceil(EVIDENCE * (1 / min(rarest, 0.5) - 1))
        simulated = events.Position(self).chances(layout) is None
        return 2 * needed if simulated else needed

    def passed(self, drawn: str, sizes: int) -> str:
        where = f" at {sizes} sizes" if sizes > 1 else ""
        return f"In {drawn}{where}, {self.meant}, and no bias was found among such orders."

    def likeliest(self, layout: sf.Layout) -> float | None:
        if support := self.support(layout):
            return math.log(support.chances.max())
        if not (share := self.share(layout)) or (layout.kinds and layout.hands):
            return None
        records = layout.log_orders()
        if layout.hands:
            records -= sum(math.lgamma(place + 1) for place in layout.places().tolist())
        return min(math.log(2 / share) - records, 0)

    def chances(self, layout: sf.Layout) -> dict[tuple[int, ...], Fraction]:
        orders = np.array(list(itertools.permutations(range(layout.size))), layout.dtype)
        allowed = orders[self.allowed(orders, layout)].tolist()
        return dict.fromkeys(map(tuple, allowed), Fraction(1, len(allowed) or 1))

    @per_layout
    def support(self, layout: sf.Layout) -> Support | None:
        if layout.width > 8 or math.perm(layout.size, layout.width) > LISTED:
            return None
        starts = np.array(list(itertools.permutations(range(layout.size), layout.width)))
        records, ways = as_seen(starts, layout), np.ones(len(starts), np.intp)
        if layout.kinds or not layout.ordered:  # several starts look alike
            records, ways = np.unique(records, axis=0, return_counts=True)
        allowed = self.allowed(records, layout)
        return Support(records[allowed], ways[allowed] / max(ways[allowed].sum(), 1))

    def sample(self, layout: sf.Layout, count: int, rng: np.random.Generator) -> Array:
        if support := self.support(layout):
            return rng.choice(support.records, count, p=support.chances)
        found = []
        while count > 0:
            tries = min(math.ceil(count / self.share(layout)), max(PIECE // layout.size, 1))
            records = as_seen(fair_orders(layout.size, tries, rng), layout)
            found.append(records[self.allowed(records, layout)][:count])
            count -= len(found[-1])
        return np.vstack(found)


class Moved(Rule):
    """A rule under which every item moves, and is as likely in one other place as in another."""

    def given(self, value: Any) -> "Moved":
        return type(self)()  # which keeps the tables of one run

    def require(self, layout: sf.Layout) -> None:
        if not layout.whole:
            raise sf.UsageError(f"--expect {self.name} needs whole orders of items that all differ")
        numbered = all(label.isdecimal() for label in layout.labels or ())
        if not (layout.start_known or numbered):
            raise sf.UsageError(
                f"--expect {self.name} needs the order before the shuffle: give it with --start"
            )

    def known(self, check: str, layout: sf.Layout) -> Array | None:
        if check == "position" and layout.size <= TABLED:
            return (1 - np.eye(layout.size)) / (layout.size - 1)
        return None

    def objection(self, record: Array, layout: sf.Layout) -> str:
        if len(stayed := np.flatnonzero(record == np.arange(layout.size))):
            return f"{layout.label(stayed[0])} stayed where it was"
        return f"its items form {_cycles(record[None], layout)[0]:,} separate rings, not one"


def _cycles(records: Array, layout: sf.Layout) -> Array:
    return sf.Batch(records, layout).view(views.cycles)


class Derangement(Moved):
    name = "derangement"
    description = "No item stays where it was, and all such orders are equally likely."
    hint = "If nobody may draw themselves, use --expect derangement."
    meant = "no item stayed where it was"

    def share(self, layout: sf.Layout) -> float:
        return 1 / 3

    def allowed(self, records: Array, layout: sf.Layout) -> Array:
        allowed: Array = (records != np.arange(layout.size)).all(axis=1)
        return allowed


class SingleCycle(Moved):
    name = "single-cycle"
    description = "The items form one ring, and all such orders are equally likely."
    hint = "If the items are meant to form one ring, use --expect single-cycle."
    meant = "the items always formed one ring"

    def share(self, layout: sf.Layout) -> float:
        return 1 / layout.size

    def allowed(self, records: Array, layout: sf.Layout) -> Array:
        allowed: Array = _cycles(records, layout) == 1
        return allowed

    def sample(self, layout: sf.Layout, count: int, rng: np.random.Generator) -> Array:
        records = np.empty((count, layout.size), layout.dtype)
        for piece in pieces(count, layout.size):
            rings = fair_orders(layout.size, len(records[piece]), rng)
            np.put_along_axis(records[piece], rings, np.roll(rings, -1, axis=1), axis=1)
        return records


class Valid(Rule):
    name = "valid"
    description = "Each order that a predicate accepts is equally likely. Give --valid."
    meant = "every result was valid"

    def __init__(self, predicate: Callable[[list[Any]], object] = bool) -> None:
        super().__init__()
        self._predicate = predicate
        self._name = getattr(predicate, "__name__", "the predicate")

    def given(self, value: Any) -> "Valid":
        if value is None:
            raise sf.UsageError("name the predicate with --valid, in place of --expect")
        return Valid(value)

    def require(self, layout: sf.Layout) -> None:
        if (support := self.support(layout)) and not len(support.records):
            raise sf.UsageError(
                f"{self._name} accepts no order of {layout.size:,} items. {self._how(layout)}"
            )
        self.share(layout)

    @per_layout
    def share(self, layout: sf.Layout) -> float:
        """Measure it, always on the same orders. It is 0 if they are too few to tell."""
        if self.support(layout):
            return 1  # none need be sought
        hits, tries = self._survey(layout)
        return hits / tries if hits >= HITS // 4 else 0

    @per_layout
    def _survey(self, layout: sf.Layout) -> tuple[int, int]:
        """Count the fair orders that are accepted, and those that were tried."""
        rng, hits, tries = np.random.default_rng(0), 0, 0
        step = max(min(HITS, PIECE // layout.size), 1)
        while hits < HITS and tries < min(SURVEY, max(4 * PIECE // layout.size, HITS)):
            records = as_seen(fair_orders(layout.size, step, rng), layout)
            hits, tries = hits + int(self.allowed(records, layout).sum()), tries + step
        return hits, tries

    def doubt(self, layout: sf.Layout) -> str | None:
        if self.enough(layout) <= MOST * self.share(layout):
            return None
        hits, tries = self._survey(layout)
        return (
            "Every result was valid, but valid orders are too rare to tell whether they are "
            f"equally likely: {self._name} accepted {hits:,} of {tries:,} random orders. Try "
            "fewer items, or compare with a shuffle that you trust: verify --like SUBJECT."
        )

    def affordable(self, layout: sf.Layout, samples: int) -> int:
        usual = 2 ** int(USUAL * self.share(layout)).bit_length() // 2
        return min(samples, max(usual, self.enough(layout)))

    def reference_size(self, batch: sf.Batch) -> int:
        affordable = int(USUAL / 16 * self.share(batch.layout))
        return max(len(batch), min(super().reference_size(batch) // 2, affordable))

    def allowed(self, records: Array, layout: sf.Layout) -> Array:
        allowed = np.array([self._accepts(each, layout) for each in records.tolist()], bool)
        if allowed.any():
            self.kept["accepted", layout] = True
        return allowed

    def objection(self, record: Array, layout: sf.Layout) -> str:
        if not self._witness(layout):
            raise sf.UsageError(
                f"{self._name} accepts nothing that was tried: none of the first results, and none "
                f"of {self._survey(layout)[1]:,} random orders. So there is no telling whether it "
                f"or the shuffle is at fault. {self._how(layout)}"
            )
        return f"{self._name} does not accept it"

    def _witness(self, layout: sf.Layout) -> bool:
        """Whether any order is known to be valid: a result, the start, or the start reversed."""
        start = np.arange(layout.size)
        self.allowed(as_seen(np.array([start, start[::-1]]), layout), layout)
        return ("accepted", layout) in self.kept

    def _accepts(self, record: list[int], layout: sf.Layout) -> bool:
        try:
            return bool(self._predicate(_handed(record, layout)))
        except (Exception, SystemExit) as error:
            raise sf.UsageError(
                f"the predicate {self._name} raised {describe(error)}, when given "
                f"{_handed(record, layout)!r:.200}"
            ) from error

    def _how(self, layout: sf.Layout) -> str:
        example = _handed(as_seen(np.arange(layout.size)[None], layout)[0].tolist(), layout)
        return f"It is given a list such as {example!r:.200}, and must return True or False"


def _handed(record: list[int], layout: sf.Layout) -> list[Any]:
    """Return a record as a predicate gets it: as the subject's own items, and a board in rows."""
    items = [layout.items[value] for value in record] if layout.items else record.copy()
    if not layout.shape:
        return items
    return [items[at : at + layout.shape[1]] for at in range(0, len(items), layout.shape[1])]
