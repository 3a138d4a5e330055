"""Do things that started together stay together? In a list, and on a board.

Each sum here has an exact mean and variance, and is tested once it is smooth enough to be normal.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import apart, rate, sentence
from shuffleframe_plugins.checks import views
from shuffleframe_plugins.checks.tables import MARGIN

LEAST_TERMS = 1024  # in a sum of distances; and the least variance of a sum of rare events


def _normal(
    summary: str, total: int, samples: int, moments: tuple[float, float], part: str = ""
) -> sf.Finding:
    z = (total - samples * moments[0]) / math.sqrt(samples * moments[1])
    return sf.Finding(summary, stats.normal_tails(z), part=part, statistic=z, margin=MARGIN)


@functools.lru_cache(8)
def _distance_moments(size: int) -> tuple[float, float]:
    place = np.arange(size)
    chain = stats.Graph.plain(2 - (place == 0) - (place == size - 1))
    sums = (place * (place + 1) + (size - place) * (size - place - 1)) // 2
    return stats.overlap_moments(chain, stats.Graph(sums, size**2 * (size**2 - 1) // 6))


class Neighbours(sf.Check):
    name = "neighbours"
    description = "Neighbours that started close together, as when whole blocks are moved."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.size < 3:
            return "needs 3 items"
        if look.samples * look.layout.size < LEAST_TERMS:
            return "needs more shuffles"
        return super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        if batch.layout.binned:
            distances = np.abs(np.diff(batch.orders.astype(np.int32)))
        else:
            items = np.arange(batch.layout.size)
            distances = batch.view(views.successors)[:-1, :-1] * np.abs(items[:, None] - items)
        return {"total": np.array([distances.sum(dtype=np.int64)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        size, total = look.layout.size, int(tally["total"][0])
        seen, fair = apart(total / look.samples / (size - 1), (size + 1) / 3)
        summary = f"Neighbours had started {seen} positions apart on average; fair is {fair}."
        return [_normal(summary, total, look.samples, _distance_moments(size))]


@dataclass(frozen=True, eq=False)
class _Closeness:
    """Pairs of cells that start side by side, and a way in which they may stay together."""

    part: str
    words: str
    pairs: Array
    moments: tuple[float, float]


@functools.lru_cache(8)
def _kinds_of_closeness(rows: int, columns: int) -> list[_Closeness]:
    size = rows * columns
    cells = np.arange(size).reshape(rows, columns)
    across = np.array([cells[:, :-1].ravel(), cells[:, 1:].ravel()])
    down = np.array([cells[:-1].ravel(), cells[1:].ravel()])
    both = np.hstack([across, down])

    def graph(pairs: Array) -> stats.Graph:
        return stats.Graph.plain(np.bincount(pairs.ravel(), minlength=size))

    ways = [
        ("row", "in one row", across, stats.Graph.plain(np.full(size, columns - 1))),
        ("column", "in one column", down, stats.Graph.plain(np.full(size, rows - 1))),
        ("touching", "side by side", both, graph(both)),
    ]
    return [
        _Closeness(part, words, pairs, stats.overlap_moments(graph(pairs), after))
        for part, words, pairs, after in ways
    ]


class GridTogether(sf.Check):
    name = "grid-together"
    description = "Cells of a board that stay in one row, in one column, or side by side."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.shape is None or min(look.layout.shape) < 2:
            return "needs a board with several rows and columns"
        return super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        assert batch.layout.shape
        row, column = np.divmod(batch.positions.astype(np.int32), batch.layout.shape[1])
        tally = {}
        for kind in _kinds_of_closeness(*batch.layout.shape):
            rise, run = (abs(axis[kind.pairs[0]] - axis[kind.pairs[1]]) for axis in (row, column))
            together = (
                rise + run == 1
                if kind.part == "touching"
                else (rise if kind.part == "row" else run) == 0
            )
            tally[kind.part] = together.sum(axis=1)
        return tally

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        assert look.layout.shape
        findings = []
        for kind in _kinds_of_closeness(*look.layout.shape):
            counts = tally[kind.part]
            chance = kind.moments[0] / len(counts)
            if look.samples * kind.moments[1] >= LEAST_TERMS:
                often = rate(counts.mean() / look.samples, chance)
                summary = f"Cells that started side by side ended {kind.words} {often}."
                findings.append(
                    _normal(summary, counts.sum(), look.samples, kind.moments, kind.part)
                )
            cell, p_value = stats.worst_cell(counts, look.samples, chance)
            pair = " and ".join(map(look.layout.label, kind.pairs[:, cell]))
            summary = f"{pair} ended {kind.words} {rate(counts[cell] / look.samples, chance)}."
            findings.append(
                sf.Finding(
                    sentence(summary), p_value, part=f"{kind.part}-pair", statistic=counts[cell]
                )
            )
        return findings
