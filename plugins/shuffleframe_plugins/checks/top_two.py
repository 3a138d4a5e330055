"""The first two cards, which are what most games deal, and cards of equal rank."""

import functools
from dataclasses import replace

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import TABLE_LIMIT, rate
from shuffleframe_plugins.checks import views
from shuffleframe_plugins.checks.counts import judge_mean
from shuffleframe_plugins.checks.tables import PairTable


class TopTwo(PairTable):
    """The table of first card by second: a plain multinomial, as one shuffle fills one cell."""

    name = "top-two"
    description = "A first and second card that come together too often or too rarely."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.hands and look.layout.hands[:2] == (1, 1):  # the rest is not read
            look = replace(look, layout=replace(look.layout, hands=None))
        return "needs 4 items" if look.layout.size < 4 else super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        return {"table": batch.view(views.top_two)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        first, second = np.nonzero(~np.eye(look.layout.size, dtype=bool))
        counts, label = tally["table"][first, second], look.layout.label
        cell, p_value = stats.worst_cell(counts, look.samples, 1 / len(counts))
        often = rate(counts[cell] / look.samples, 1 / len(counts))
        seen = f"deck began with {label(first[cell])} and then {label(second[cell])} {often}."
        worst = sf.Finding(f"The {seen}", p_value, part="cell", statistic=counts[cell])
        if look.samples < 20 * len(counts):
            return [worst]
        statistic, df, p_value = stats.g_test(counts, np.full(len(counts), counts.mean()))
        summary = f"The furthest from fair: the {seen}"
        return [sf.Finding(summary, p_value, statistic=statistic, df=df), worst]


@functools.lru_cache(8)
def _ranks(layout: sf.Layout) -> Array:
    """Return the rank of each value in a record. Items that are not cards each have their own."""
    try:
        return np.array([sf.Card.parse(label).rank - 1 for label in layout.labels or ("",)])
    except sf.UsageError:
        return np.arange(len(layout.copies()))


def _rank_sizes(layout: sf.Layout) -> Array:
    sizes = np.bincount(_ranks(layout), layout.copies()).astype(int)
    return sizes[sizes > 0]


class EqualRank(sf.Check):
    name = "equal-rank"
    lifts = False
    description = "Cards of one rank, or identical items, that meet too often or too rarely."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.hands is not None or look.layout.binned:
            return f"needs whole orders of at most {TABLE_LIMIT} items"
        if not 1 < _rank_sizes(look.layout).max() < look.layout.size:
            return "needs cards of several ranks, or identical items"
        return None

    def tally(self, batch: sf.Batch) -> Tally:
        ranks = _ranks(batch.layout)
        equal = ranks[:, None] == ranks
        tables = batch.view(views.top_two), batch.view(views.successors)[:-1, :-1]
        return {"pairs": np.array([table[equal].sum() for table in tables])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        (on_top, anywhere), layout = tally["pairs"].tolist(), look.layout
        law = stats.equal_neighbours(tuple(_rank_sizes(layout).tolist()))
        chance = law.mean / (layout.size - 1)
        alike = "identical" if len(_rank_sizes(layout)) == len(layout.copies()) else "of equal rank"
        summary = f"The first two were {alike} {rate(on_top / look.samples, chance)}."
        p_value = float(stats.binomial_tails(on_top, look.samples, chance))
        return [
            sf.Finding(summary, p_value, statistic=on_top),
            judge_mean(anywhere, look.samples, law, f"neighbours that were {alike}", "anywhere"),
        ]
