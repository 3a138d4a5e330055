"""Overlaps and the coupon collector: two tests across games, for hands as well as orders."""

from __future__ import annotations

import functools
from dataclasses import replace

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import TABLE_LIMIT, apart, ordinal
from shuffleframe_plugins.checks.counts import judge_mean
from shuffleframe_plugins.checks.gaming.positions import most_extreme
from shuffleframe_plugins.checks.overlap import SerialOverlap

COUPONS = 13  # the most; for a pack in factory order they are its ranks
BLOCK = 128  # games in which to collect them: all 13 ranks come in 41, on average
LEAST_BLOCKS = 8


class Overlaps(SerialOverlap):
    """`serial-overlap`, for whole orders too: those overlap where an item keeps its position."""

    name = "overlaps"
    description = "A game that shares too much, or too little, with the one before."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.whole:
            return "needs two games" if look.samples < 2 else None
        return super().skip_reason(replace(look, layout=_in_hands(look.layout)))

    def tally(self, batch: sf.Batch) -> Tally:
        return super().tally(sf.Batch(batch.orders, _in_hands(batch.layout), batch.start))

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        if not look.layout.whole:
            return super().judge(tally, replace(look, layout=_in_hands(look.layout)))
        kept, law = int(tally["totals"][1].sum()), stats.rencontres(look.layout.size)
        what = "items in the same position as in the game before"
        return [judge_mean(kept, look.samples - 1, law, what)]


@functools.lru_cache(8)
def _in_hands(layout: sf.Layout) -> sf.Layout:
    return replace(layout, hands=layout.hands or (1,) * layout.size)


class CouponCollector(sf.Check):
    """The games are cut into blocks. In each, how soon does a position show every coupon?

    A tally keeps the games of the unfinished blocks at its two ends, as "head" and "tail".
    """

    name = "coupon-collector"
    description = "A position or a hand that takes too long, or too little, to show every rank."
    lifts = False

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.binned:
            return f"needs a pool of at most {TABLE_LIMIT} items"
        if look.samples < LEAST_BLOCKS * BLOCK:
            return f"needs {LEAST_BLOCKS * BLOCK:,} games"
        return None if _laws(look.layout) else "every game shows every coupon"

    def tally(self, batch: sf.Batch) -> Tally:
        layout = _in_hands(batch.layout)
        coupons = _coupon_of(layout)
        held = (1 << coupons).astype(np.uint16).take(batch.orders)
        if not layout.ordered:
            held = np.bitwise_or.reduceat(held, np.cumsum([0, *(layout.hands or ())[:-1]]), axis=1)
        return _tally(held, batch.start, 2 ** (int(coupons.max()) + 1) - 1)

    def merge(self, *tallies: Tally) -> Tally:
        # Whole blocks are already counted, so what is left of them lines up as if they were not.
        games = np.concatenate([each[end] for each in tallies for end in ("head", "tail")])
        merged = _tally(games, *tallies[0]["start and all"].tolist())
        return merged | {"waits": np.sum([each["waits"] for each in (merged, *tallies)], axis=0)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        layout, blocks, tried = _in_hands(look.layout), look.samples // BLOCK, []
        for hand, law in _laws(look.layout).items():
            places = np.flatnonzero(np.equal(layout.hands or (), hand))
            at, z, p_value = most_extreme(tally["waits"][places], blocks, law)
            tried.append((p_value, z, int(places[at]), law.mean))
        p_value, z, at, mean = min(tried)
        place = f"the {ordinal(at + 1)} position" if layout.ordered else layout.hand(at)
        seen, fair = apart(tally["waits"][at] / blocks, mean)
        summary = (
            f"The furthest from fair: {place} took {seen} games on average to show all "
            f"{_coupon_of(layout).max() + 1} groups of items; fair is {fair}."
        )
        return [sf.Finding(summary, min(p_value * len(tried), 1), statistic=z)]


def _coupon_of(layout: sf.Layout) -> Array:
    return np.arange(len(layout.copies())) % COUPONS


def _tally(held: Array, start: int, every: int) -> Tally:
    """Sum the waits of the whole blocks. `held` has a bit for each coupon that a place showed."""
    first = min(-start % BLOCK, len(held))
    last = len(held) - (len(held) - first) % BLOCK
    blocks = held[first:last].reshape(-1, BLOCK, held.shape[1])
    lacking = np.bitwise_or.accumulate(blocks, axis=1)[:, :-1] != every
    return {
        "waits": lacking.sum(axis=(0, 1)) + len(blocks),
        "head": held[:first].copy(),
        "tail": held[last:].copy(),
        "start and all": np.array([start, every]),
    }


@functools.lru_cache(4)
def _laws(layout: sf.Layout) -> dict[int, stats.Law]:
    """Return the law of the wait, cut off at a block, for each size of hand at which it varies."""
    from scipy.stats import hypergeom

    # signs[m]: the sets of coupons that stand for m items, with inclusion and exclusion's signs.
    signs = np.ones(1)
    for items in np.bincount(_coupon_of(layout), layout.copies()).astype(int):
        signs = np.convolve(signs, [1, *[0] * (items - 1), -1])
    laws = {}
    for hand in set(_in_hands(layout).hands or ()):
        missed = hypergeom.pmf(0, layout.size, np.arange(1, layout.size + 1), hand)
        lacking = -(signs[1:] * missed ** np.arange(BLOCK)[:, None]).sum(axis=1)
        chances = -np.diff([*lacking, 0])
        chances[: (int(_coupon_of(layout).max()) // hand)] = 0  # rounding leaves dust here
        if np.count_nonzero(chances > 1e-9) > 1:
            laws[hand] = stats.Law(chances.clip(0), start=1)
    return laws
