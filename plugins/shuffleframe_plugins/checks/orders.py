"""All n! orders: the whole distribution, for decks small enough to count it."""

import itertools
import math

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Histogram, Tally, stats
from shuffleframe.toolkit import rate

LARGEST = 9  # 362,880 orders
LEAST_EXPECTED = 20
PLOTTED = 4


class Orders(sf.Check):
    name = "orders"
    description = "Any order that comes up more or less often than the others (small decks)."
    weight = 2  # nothing about a single shuffle can hide from it

    def skip_reason(self, look: sf.Look) -> str | None:
        size = look.layout.size
        if size > LARGEST:
            return f"all orders are counted for at most {LARGEST} items"
        if look.samples < (needed := LEAST_EXPECTED * math.factorial(size)):
            return f"needs {needed:,} shuffles"
        return super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        ranks = _ranks(batch.columns)
        return {"counts": np.bincount(ranks, minlength=math.factorial(batch.layout.size))}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        counts, layout = tally["counts"], look.layout
        expected = np.full(len(counts), look.samples / len(counts))
        statistic, df, p_value = stats.g_test(counts, expected)
        worst, worst_p = stats.worst_cell(counts, look.samples, 1 / len(counts))
        order = next(itertools.islice(itertools.permutations(_names(layout)), worst, None))
        often = rate(counts[worst] / look.samples, 1 / len(counts))
        seen = f"order {' '.join(order)} came up {often}."
        example = f"The furthest from fair: the {seen}"
        return [
            sf.Finding(example, p_value, statistic=statistic, df=df),
            sf.Finding(f"The {seen}", worst_p, part="cell", statistic=counts[worst]),
        ]

    def figure(self, tally: Tally, look: sf.Look) -> Histogram | None:
        if look.layout.size > PLOTTED:
            return None
        labels = [" ".join(each) for each in itertools.permutations(_names(look.layout))]
        expected = [look.samples / len(labels)] * len(labels)
        return Histogram("All orders", "order", labels, tally["counts"].tolist(), expected)


def _names(layout: sf.Layout) -> list[str]:
    return list(layout.labels or map(str, range(layout.size)))


def _ranks(columns: Array) -> Array:
    """Return each order's place in lexicographic order, from its Lehmer code."""
    ranks = np.zeros(columns.shape[1], np.int64)
    for i, column in enumerate(columns):
        ranks = ranks * (len(columns) - i) + (columns[i:] < column).sum(axis=0, dtype=np.uint8)
    return ranks
