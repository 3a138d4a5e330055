"""The phrases, tables and plots of `measure`, for every format that people read."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shuffleframe.toolkit import percent, pluralize

if TYPE_CHECKING:
    from shuffleframe import Measure, Report

# They differ in lightness and in dashes too, for the colour-blind.
INKS = ("#1f5fa8", "#1c2430", "#2a9d8f", "#a23b9b", "#8a8f00", "#6f9fd8")
DASHES = ("none", "none", "7 2", "2 2", "7 2 2 2", "none")
BLOCKS = "▁▂▃▄▅▆▇█"


def headline(report: Report) -> str:
    if report.expectation == "none":
        distance = max((each.distance for each in report.measures), default=0)
        return f"distance {distance:.3f} from fair"
    return {"pass": "mixed well enough", "fail": "not mixed well enough"}.get(
        report.verdict, "too little evidence"
    )


def scope(report: Report) -> str:
    return f"{pluralize(report.samples, 'epoch')} of {pluralize(max(report.sizes), 'item')}"


def are_all(reports: Sequence[Report]) -> bool:
    """Whether these reports can be shown side by side."""
    return all(report.measures for report in reports)


def shown(measure: Measure, value: float) -> str:
    """Format a value of this measure."""
    if measure.is_share:
        return percent(value)
    if measure.name == "correlation":
        return f"{value:.3f}" if value else "0"
    return f"{value:,.{0 if value >= 1000 else 2}f}"


def table(report: Report) -> list[list[str]]:
    """Tabulate one subject's measures."""
    rows = [
        ["measure", "value", "fair \N{PLUS-MINUS SIGN} chance", "unshuffled", "distance", "limit"]
    ]
    for each in report.measures:
        value, unshuffled = shown(each, each.value), shown(each, each.unshuffled)
        limit = f"{each.limit:g}" if each.limit else ""
        rows.append([each.title, value, _fair(each), unshuffled, f"{each.distance:.3f}", limit])
    return rows if any(each.limit for each in report.measures) else [row[:-1] for row in rows]


def comparison(reports: Sequence[Report], names: Sequence[str]) -> list[list[str]]:
    """Tabulate several subjects side by side. Those with other fair values get other rows."""
    rows = [["measure", *names, "fair"]]
    for first, found in groups(reports):
        cells = [shown(first, found[at].value) if at in found else "" for at in range(len(names))]
        rows.append([first.title, *cells, shown(first, first.fair)])
    worst = [f"{max(each.distance for each in report.measures):.3f}" for report in reports]
    rows.append(["largest distance", *worst, "0"])
    if any(report.expectation != "none" for report in reports):
        rows.append(["verdict", *(report.verdict for report in reports), ""])
    return rows


def groups(reports: Sequence[Report]) -> list[tuple[Measure, dict[int, Measure]]]:
    """Gather the measures that can be compared: the first, and each by the place of its report."""
    found: dict[object, dict[int, Measure]] = {}
    for at, report in enumerate(reports):
        for each in report.measures:
            found.setdefault((each.title, shown(each, each.fair)), {})[at] = each
    titles = [each.name for report in reports for each in report.measures]
    gathered = [(next(iter(group.values())), group) for group in found.values()]
    return sorted(gathered, key=lambda pair: titles.index(pair[0].name))


def sparklines(report: Report, encoding: str) -> list[list[str]]:
    """Draw each measure along the epoch in a line of text, from 0 to its greatest."""
    blocks = BLOCKS if "utf" in encoding.lower() else "_.-:=+*#"
    rows = [["along the epoch", "start to end", "least", "most"]]
    for each in report.measures:
        top = max(*each.along, *each.fair_along) or 1
        line = "".join(blocks[round(7 * max(value, 0) / top)] for value in each.along)
        ends = [_along(each, value) for value in (min(each.along), max(each.along))]
        rows.append([each.axis, line, *ends])
    return rows


def plot(first: Measure, found: dict[int, Measure]) -> str:
    """Draw one measure along the epoch: a line for each subject, and a dashed one for fair."""
    from shuffleframe_plugins.reporters import figures

    lines = [(first.fair_along, figures.ORANGE, "4 2")]
    lines += [(each.along, *style(at)) for at, each in found.items()]
    ticks = [(share / 100, f"{share}%") for share in (0, 25, 50, 75, 100)]
    label = percent if first.is_share else "{:,.8g}".format
    return figures.curves("of the epoch", first.axis, ticks, lines, label)


def style(at: int) -> tuple[str, str]:
    """Return the colour and the dashes of the `at`th subject's line."""
    return INKS[at % len(INKS)], DASHES[(at + at // len(INKS)) % len(DASHES)]


def _fair(measure: Measure) -> str:
    digits = 1 - math.floor(math.log10(measure.noise)) if measure.noise > 0 else 0
    noise = round(measure.noise, digits)
    spread = percent(noise) if measure.is_share else f"{noise:,.{max(digits, 0)}f}"
    return f"{shown(measure, measure.fair)} \N{PLUS-MINUS SIGN} {spread}"


def _along(measure: Measure, value: float) -> str:
    return percent(value) if measure.is_share else f"{value:,.{0 if value >= 100 else 2}f}"
