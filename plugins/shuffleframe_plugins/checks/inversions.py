"""Inversions: how many pairs of cards have changed order?"""

import math

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import rate
from shuffleframe_plugins.checks import views


class Inversions(sf.Check):
    name = "inversions"
    description = "A deck that still leans towards its starting order, or towards the reverse."

    def tally(self, batch: sf.Batch) -> Tally:
        if batch.layout.binned:
            smaller_above(batch.columns, in_order := np.zeros_like(batch.columns))
        else:
            in_order = batch.view(views.above)
        pairs = len(batch) * math.comb(batch.layout.size, 2)
        return {"total": np.array([pairs - in_order.sum(dtype=np.int64)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        n, total = look.layout.size, int(tally["total"][0])
        pairs = look.samples * math.comb(n, 2)
        if law := stats.mahonian(n):
            z, p_value = stats.sum_tails(total, look.samples, law)
        else:  # a sum of uniform draws, whose tails are lighter than the normal's
            z = (total - pairs / 2) / math.sqrt(pairs * (2 * n + 5) / 36)
            p_value = stats.normal_tails(z)
        summary = (
            f"Two cards ended in the reverse of their starting order {rate(total / pairs, 0.5)}."
        )
        return [sf.Finding(summary, p_value, statistic=z)]


@sf.kernel
def smaller_above(columns: Array, counts: Array) -> None:
    """Add to `counts[i, r]` the smaller items above position i, kept in a Fenwick tree."""
    size = len(columns)
    for r in range(columns.shape[1]):
        seen = np.zeros(size + 1, np.uint32)
        for i in range(size):
            node = np.int64(columns[i, r])
            while node:
                counts[i, r] += seen[node]
                node &= node - 1
            node = np.int64(columns[i, r]) + 1
            while node <= size:
                seen[node] += 1
                node += node & -node
