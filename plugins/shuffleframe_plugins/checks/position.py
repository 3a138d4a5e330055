"""Card x position: does every card reach every position equally often?"""

import functools
from dataclasses import dataclass

import numpy as np

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.contracts import Array, HeatMap, Tally
from shuffleframe.contracts.layout import BINS, TABLE_LIMIT, bin_edges
from shuffleframe.contracts.text import ordinal, rate, sentence
from shuffleframe_plugins.checks.tables import chi_square, chi_square_applies

DRAWN_LIMIT = 128  # the most rows or columns that a heat map shows one by one


@dataclass(frozen=True, eq=False)
class Axis:
    """One side of the table: things of the given `sizes`, gathered in bins between `edges`."""

    edges: Array
    sizes: Array

    @classmethod
    def over(cls, sizes: Array, limit: int) -> "Axis":
        edges = bin_edges(len(sizes), limit)
        return cls(edges, np.add.reduceat(sizes, edges[:-1]))

    def bins(self) -> Array:
        """The bin of each thing."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.uint32), np.diff(self.edges))

    def span(self, index: int) -> tuple[int, int]:
        return int(self.edges[index]), int(self.edges[index + 1]) - 1

    def coarser(self) -> tuple["Axis", Array]:
        """The axis as it is drawn, and where its bins start among these."""
        drawn = Axis.over(self.sizes, DRAWN_LIMIT)
        return Axis(self.edges[drawn.edges], drawn.sizes), drawn.edges[:-1]


@functools.lru_cache(8)
def _axes(layout: sf.Layout) -> tuple[Axis, Axis, Array, Array]:
    """The rows and columns, the row of each value in a record, and the column of each place."""
    places = layout.places()
    rows, columns = Axis.over(layout.copies(), TABLE_LIMIT), Axis.over(places, TABLE_LIMIT)
    return rows, columns, rows.bins(), np.repeat(columns.bins(), places)


class Position(sf.Check):
    name = "position"
    weight = 2
    description = "A card that lands in some positions more often than in others."

    def skip_reason(self, look: sf.Look) -> str | None:
        return None

    def tally(self, batch: sf.Batch) -> Tally:
        rows, columns, row_of, column_of = _axes(batch.layout)
        table = np.zeros((len(columns.sizes), len(rows.sizes)), np.int64)
        values = batch.columns if len(row_of) == len(rows.sizes) else row_of[batch.columns]
        _count(values, column_of, table)
        if batch.layout.width < batch.layout.size:  # the rest were not drawn
            table[-1] += rows.sizes * len(batch) - table.sum(axis=0)
        return {"table": table.T}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        rows, columns, _, _ = _axes(look.layout)
        table, margins = tally["table"], (rows.sizes, columns.sizes, look.samples)
        trials, chances = stats.binomials(*margins)
        cell, p_value = stats.worst_cell(table, trials, chances)
        row, column = divmod(cell, table.shape[1])
        summary = (
            f"{_items(look.layout, *rows.span(row))} {_landed(look.layout, *columns.span(column))} "
            f"{_rate(table[row, column], rows.sizes[row], columns.sizes[column], look)}."
        )
        worst = sf.Finding(
            sentence(summary),
            p_value,
            part="cell",
            statistic=table[row, column],
            bound=stats.error_bound(table, *margins, look.alpha),
        )
        filled = look.samples * look.layout.size >= 20 * BINS**2
        if not (filled if look.layout.binned else chi_square_applies(look)):
            return [worst]
        return [*chi_square("", *stats.pearson(table, *margins), summary), worst]

    def figure(self, tally: Tally, look: sf.Look) -> HeatMap:
        rows, columns, _, _ = _axes(look.layout)
        return _heat_map(tally["table"], rows, columns, look)


def _items(layout: sf.Layout, first: int, last: int) -> str:
    return layout.label(first) if first == last else f"items {first:,} to {last:,}"


def _landed(layout: sf.Layout, first: int, last: int) -> str:
    if layout.hands is not None:
        return "was not drawn" if first == len(layout.hands) else f"fell in hand {first + 1}"
    if first != last:
        return f"came {ordinal(first + 1)} to {ordinal(last + 1)}"
    if layout.shape:
        row, column = divmod(first, layout.shape[1])
        return f"landed in row {row + 1}, column {column + 1}"
    return "came " + {0: "first", layout.size - 1: "last"}.get(first, ordinal(first + 1))


def _rate(count: int, items: int, places: int, look: sf.Look) -> str:
    """How often one position held such an item, or else how often such an item got there."""
    per, fair = (1, items) if places == 1 else (items, places)
    return rate(count / (per * look.samples), fair / look.layout.size)


def _heat_map(table: Array, rows: Axis, columns: Axis, look: sf.Look) -> HeatMap:
    (rows, row_starts), (columns, column_starts) = rows.coarser(), columns.coarser()
    table = np.add.reduceat(np.add.reduceat(table, row_starts), column_starts, axis=1)
    labels = look.layout.labels
    single = len(rows.sizes) == rows.edges[-1] == len(labels or ())
    return HeatMap(
        title="Where each card ended up" if labels else "Where each item ended up",
        row_axis="card, in starting order" if single else "item, in starting order",
        column_axis="cell, row by row"
        if look.layout.shape
        else "position after the shuffle (1 is the top)",
        rows=list(labels) if labels and single else [f"{edge:,}" for edge in rows.edges[:-1]],
        columns=[f"{edge + 1:,}" for edge in columns.edges[:-1]],
        observed=table.tolist(),
        scores=stats.cell_scores(table, rows.sizes, columns.sizes, look.samples).round(2).tolist(),
        limit=stats.noise_limit(table.size),
    )


@sf.kernel
def _count(values: Array, column_of: Array, table: Array) -> None:
    for i in range(len(values)):
        counts, column = table[column_of[i]], values[i]
        for r in range(len(column)):
            counts[column[r]] += 1
