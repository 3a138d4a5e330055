"""Simulations of the usual bugs. Each yields its variants, as functions that draw records."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

import shuffleframe as sf
from shuffleframe import Array
from shuffleframe_plugins.expectations.law import Law, Support, as_seen, fair_orders
from shuffleframe_plugins.expectations.weighted import Weighted

Draw = Callable[[int, np.random.Generator], Array]  # about so many records; fewer, if some fail
Variants = Iterator[tuple[str, Draw]]  # each with the words for what it does


def weights_ignored(law: Weighted, layout: sf.Layout) -> Variants:
    def draw(count: int, rng: np.random.Generator) -> Array:
        keys = rng.random((count, layout.size)) - law.positive
        return as_seen(np.argsort(keys), layout)

    yield "a plain shuffle, in which the weights play no part", draw


def scaled_keys(law: Weighted, layout: sf.Layout) -> Variants:
    def draw(power: int, direction: int, count: int, rng: np.random.Generator) -> Array:
        keys = power * law.logs - rng.exponential(size=(count, layout.size))
        return as_seen(np.argsort(direction * keys), layout)

    for power, how in (1, "times"), (-1, "over"):
        for direction, end in (-1, "largest"), (1, "smallest"):
            words = f"sorting on a uniform number {how} the weight, {end} first"
            yield words, functools.partial(draw, power, direction)


def stale_total(law: Weighted, layout: sf.Layout) -> Variants:
    def draw(to_last: bool, count: int, rng: np.random.Generator) -> Array:
        left, picks = np.ones((count, layout.size), bool), []
        for _ in range(layout.width):
            reached = (left * law.shares).cumsum(axis=1) > rng.random((count, 1))
            spare = layout.size - 1 - left[:, ::-1].argmax(axis=1) if to_last else left.argmax(1)
            picks.append(np.where(reached[:, -1], reached.argmax(axis=1), spare))
            left[np.arange(count), picks[-1]] = False
        return as_seen(np.transpose(picks), layout)

    for end in "last", "first":
        words = (
            "a draw whose total still counts the items already taken, so that the "
            f"{end} item left gets their weight"
        )
        yield words, functools.partial(draw, end == "last")


def drawn_in_turn(law: Law, layout: sf.Layout) -> Variants:
    if not layout.ordered:
        return
    lead = "drawing in turn among what is still allowed"
    support = law.support(layout)
    valid = support.records if support else law.sample(layout, 2**12, np.random.default_rng(0))
    hat = _Hat(law, layout, valid)
    for turns in "from the top", "from the bottom", "in a random order":
        yield f"{lead}, {turns}, and starting again when stuck", functools.partial(hat.draw, turns)
    for partner in "anyone", "the one before", "the first":
        words = f"{lead}, where the last, if stuck, swaps with {partner}"
        yield words, functools.partial(hat.draw_and_swap, partner)
    if support:
        yield f"{lead}, looking ahead so as never to be stuck", _looking_ahead(support)


class _Hat:
    """Draws each position among the items that some valid record has there, and after the last."""

    def __init__(self, law: Law, layout: sf.Layout, valid: Array) -> None:
        self._law, self._layout = law, layout
        self._kinds = np.array(layout.kinds or range(layout.size))
        self._fits = np.zeros((layout.width, self._kinds.max() + 1), bool)
        self._fits[np.arange(layout.width), valid] = True
        self._follows = np.zeros((self._kinds.max() + 1,) * 2, bool)
        self._follows[valid[:, :-1], valid[:, 1:]] = True

    def draw(self, turns: str, count: int, rng: np.random.Generator) -> Array:
        return self._valid(self._drawn(turns, count, rng))

    def draw_and_swap(self, partner: str, count: int, rng: np.random.Generator) -> Array:
        records, last = self._drawn("from the top", count, rng), self._layout.width - 1
        stuck = np.flatnonzero(~self._fits[last, records[:, last]])
        anyone = rng.integers(max(last, 1), size=len(stuck))
        other = {"the one before": last - 1, "the first": 0}.get(partner, anyone)
        records[stuck, last], records[stuck, other] = records[stuck, other], records[stuck, last]
        return self._valid(records)

    def _valid(self, records: Array) -> Array:
        valid: Array = records[self._law.allowed(records, self._layout)]
        return valid

    def _drawn(self, turns: str, count: int, rng: np.random.Generator) -> Array:
        """Draw records. One that is stuck takes any item that is left, and so is invalid."""
        layout, rows = self._layout, np.arange(count)
        places = np.tile(np.arange(layout.width), (count, 1))
        if turns == "in a random order":
            places = fair_orders(layout.width, count, rng)
        records = np.zeros((count, layout.width), layout.dtype)
        left = np.ones((count, layout.size), bool)
        for place in places.T[::-1] if turns == "from the bottom" else places.T:
            allowed = self._fits[place]
            if turns == "from the top" and place[0]:
                allowed &= self._follows[records[:, place[0] - 1]]
            keys = left * (1 + rng.random(left.shape, np.float32) + 2 * allowed[:, self._kinds])
            items = keys.argmax(axis=1)
            records[rows, place], left[rows, items] = self._kinds[items], False
        return records


def _looking_ahead(support: Support) -> Draw:
    """Choose each item evenly among those with which a valid record can go on."""
    records = support.records
    chances, starts = np.ones(len(records)), np.arange(len(records)) == 0
    for column in records.T:
        parents = starts.cumsum() - 1
        starts[1:] |= column[1:] != column[:-1]
        chances /= np.bincount(parents, starts)[parents]
    return lambda count, rng: rng.choice(records, count, p=chances)
