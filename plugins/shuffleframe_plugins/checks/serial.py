"""Serial: is each shuffle independent of the one before?

For independent fair shuffles, the permutations that lead from each to the next are themselves
independent and uniform.
"""

import itertools

import numpy as np

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.contracts import Array, Tally
from shuffleframe_plugins.checks.counts import judge_counts, judge_mean, tally_counts


class Serial(sf.Check):
    name = "serial"
    description = "A shuffle that resembles the one before, as when the last deck is carried over."

    def skip_reason(self, look: sf.Look) -> str | None:
        return "needs two shuffles" if look.samples < 2 else super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        rising, kept = np.empty(len(batch) - 1, np.uint32), np.zeros(1, np.int64)
        _count_threads(batch.orders, rising)
        _count_kept(batch.columns, kept)
        counts = tally_counts(rising, stats.rising_sequences(batch.layout.size))
        return {**counts, "kept": kept, "ends": batch.orders[[0, -1]]}

    def merge(self, *tallies: Tally) -> Tally:
        ends = [each["ends"] for each in tallies]
        seams = [
            self.tally(sf.Batch(np.array([before[-1], after[0]]), sf.Layout(before.shape[1])))
            for before, after in itertools.pairwise(ends)
        ]
        sums = {
            key: sum(each[key] for each in (*tallies, *seams))
            for key in ("histogram", "total", "kept")
        }
        return {**sums, "ends": np.array([ends[0][0], ends[-1][-1]])}  # type: ignore[dict-item]

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        size = look.layout.size
        threads = "unbroken threads of the previous shuffle's order"
        kept = "cards in the same position as in the previous shuffle"
        return [
            *judge_counts(tally, stats.rising_sequences(size), threads),
            judge_mean(
                int(tally["kept"][0]), look.samples - 1, stats.rencontres(size), kept, "kept"
            ),
        ]


@sf.kernel
def _count_threads(orders: Array, rising: Array) -> None:
    """Follow the cards of each record, in turn, into the next record."""
    position = np.empty(orders.shape[1], np.uint32)
    for r in range(len(rising)):
        before, after = orders[r], orders[r + 1]
        for i in range(len(after)):
            position[after[i]] = i
        threads, last = 1, np.uint32(0)
        for i in range(len(before)):
            threads += position[before[i]] < last
            last = position[before[i]]
        rising[r] = threads


@sf.kernel
def _count_kept(columns: Array, kept: Array) -> None:
    for i in range(len(columns)):
        before, after, same = columns[i, :-1], columns[i, 1:], np.uint32(0)
        for r in range(len(before)):
            same = np.uint32(same + (before[r] == after[r]))
        kept[0] += same
