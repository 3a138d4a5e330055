"""The verdict on a log, and what a log of its size could have shown."""

import math

import numpy as np

from shuffleframe.contracts import Layout
from shuffleframe.contracts.layout import bin_edges
from shuffleframe.report.model import Result, Verdict
from shuffleframe.stats import budget
from shuffleframe.util.text import percent, pluralize


def conclude(results: list[Result], layout: Layout, records: int) -> tuple[Verdict, str]:
    if failures := [each for each in results if each.status == "fail"]:
        # One count states the very thing that failed; a whole table only gives an example.
        return "fail", min(failures, key=lambda each: each.df is not None).summary
    seen, needed = pluralize(records, "record"), budget.enough(layout)
    named = {each.name: each for each in results if each.p_value is not None}
    cell = named.get("frequency:cell") or named.get("position:cell")
    if cell is None:
        return "inconclusive", "No statistical check applies to these records."
    if records < needed:
        return "inconclusive", (
            f"No bias showed in {seen}, but that is too few to tell: a pass needs {needed:,}, "
            f"which is {needed - records:,} more. {_detectable(named, cell, layout, records)}"
        )
    return "pass", (
        f"No bias was found in {seen}. A small one could have been missed: the chance that "
        f"{_event(cell, layout)} may still be off by up to {percent(cell.bound or 0, 2)} of its "
        "fair value."
    )


def avoids_the_last(results: list[Result]) -> bool:
    return any(
        each.name == "serial-overlap" and each.status == "fail" and (each.statistic or 0) < 0
        for each in results
    )


def _event(cell: Result, layout: Layout) -> str:
    if layout.binned:
        then = "are drawn" if cell.check == "frequency" else "land in another"
        return f"items from one stretch of the pool {then}"
    if cell.check == "frequency":
        return "a given item is drawn"
    return (
        f"a given item {'lands in a given position' if layout.ordered else 'goes to a given hand'}"
    )


def _detectable(named: dict[str, Result], cell: Result, layout: Layout, records: int) -> str:
    """The size of bias that would have been caught about half of the time."""
    from scipy import special, stats

    if (trend := named.get("trend")) and trend.threshold:
        least = -special.ndtri(trend.threshold / 2) / math.sqrt(records * (layout.size - 1))
        if least < 1:
            return (
                "So far it would have taken a correlation of about "
                f"{least:.2g} between where items start and where they end to show."
            )
    drawn = cell.check == "frequency"
    places = np.array([layout.width] if drawn else layout.hands or layout.places())
    rows, columns = (
        np.add.reduceat(each, bin_edges(len(each))[:-1]) for each in (layout.copies(), places)
    )
    cells, row, column = len(rows) * len(columns), int(rows.min()), int(columns.min())
    trials, chance = records * min(row, column), max(row, column) / layout.size
    count = stats.binom.isf((cell.threshold or 0) / 2 / cells, trials, chance) + 1
    if count > trials:
        return "So few records could not have shown even an item that is favoured every time."
    return (
        f"So far, the chance that {_event(cell, layout)} would have had to be about "
        f"{count / trials / chance:,.1f} times its fair value to show."
    )
