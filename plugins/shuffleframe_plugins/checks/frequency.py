"""Frequency: where part of the pool is drawn, is every item drawn equally often?

This is the position table with two columns, drawn and not drawn, and has the same null law.
"""

import functools
from dataclasses import replace

import numpy as np

import shuffleframe as sf
from shuffleframe import Histogram, Tally
from shuffleframe_plugins.checks.position import Position, axes, judge_table


@functools.lru_cache(8)
def _one_hand(layout: sf.Layout) -> sf.Layout:
    return replace(layout, hands=(layout.width,))


class Frequency(sf.Check):
    name = "frequency"
    weight = 2
    lifts = False
    description = "An item that is drawn more or less often than the others."

    def skip_reason(self, look: sf.Look) -> str | None:
        return None if look.layout.width < look.layout.size else "needs a draw from a larger pool"

    def tally(self, batch: sf.Batch) -> Tally:
        return Position().tally(sf.Batch(batch.orders, _one_hand(batch.layout)))

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        return judge_table(tally["table"], replace(look, layout=_one_hand(look.layout)))

    def sensitivity(self, result: sf.Result, look: sf.Look) -> str | None:
        return Position().sensitivity(result, replace(look, layout=_one_hand(look.layout)))

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        layout = look.layout
        rows, starts = axes(layout)[0].coarser()
        return Histogram(
            title="How often each was drawn",
            axis="item" if len(rows.sizes) == rows.edges[-1] else "items, in runs from this one",
            labels=[layout.label(edge).removeprefix("item ") for edge in rows.edges[:-1]],
            observed=np.add.reduceat(tally["table"][:, 0], starts).tolist(),
            expected=(rows.sizes * (look.samples * layout.width / layout.size)).tolist(),
        )
