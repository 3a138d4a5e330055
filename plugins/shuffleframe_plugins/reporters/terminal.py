"""The report on a terminal. Users' text goes through `_text`, so it stays text."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import shuffleframe as sf
from shuffleframe.toolkit import abridged, pluralize, printable
from shuffleframe_plugins.reporters import battery, exact_wording, measures, wording

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

    from shuffleframe import Result

_COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow", "skipped": "dim"}
MORE_FAILURES = 3  # listed after the headline's


class TerminalReporter(sf.Reporter):
    name = "terminal"
    suffix = ".txt"
    description = "What the terminal shows, as plain text."

    def render(self, report: sf.Report) -> str:
        made = _text("\n".join(["", *wording.provenance(report)]), no_wrap=True)
        return _rendered([*_report(report), made], plain=True)

    def render_index(self, reports: Sequence[sf.Report]) -> str:
        return _rendered([_index(reports)], plain=True)

    def show(self, report: sf.Report) -> None:
        print(_rendered(_report(report)), end="", flush=True)

    def show_index(self, reports: Sequence[sf.Report]) -> None:
        print(_rendered([_index(reports)]), end="", flush=True)


def _rendered(parts: Iterable[RenderableType], plain: bool = False) -> str:
    from rich.console import Console

    console = Console(file=io.StringIO(), width=100, color_system=None) if plain else Console()
    with console.capture() as capture:
        for part in parts:
            console.print(part, soft_wrap=getattr(part, "no_wrap", None))
    return "".join(f"{line.rstrip()}\n" for line in capture.get().splitlines())


def _text(text: str, style: str = "", no_wrap: bool | None = None) -> Text:
    from rich.text import Text

    return Text(printable(text), style, no_wrap=no_wrap)


def _report(report: sf.Report) -> Iterator[RenderableType]:
    from rich.padding import Padding

    from shuffleframe_plugins.reporters import exact_terminal

    word, tone = exact_wording.badge(report)
    verdict = _text(f" {word.upper()} ", f"bold reverse {_COLOURS[tone]}")
    title = _text(f" {report.subject}: {wording.headline(report)}", "bold")
    yield _text("") + verdict + title + _text(f" ({wording.scope(report)})", "dim")
    reading = [_text("\n".join(report.reading))] if report.reading else []
    blocks = exact_terminal.blocks if report.kind in exact_wording.KINDS else _blocks
    for block in [*reading, *blocks(report)]:
        yield ""
        yield Padding(block, (0, 0, 0, 2), expand=False)
    if report.replay:
        yield ""
        yield _text(f"  Replay: {report.replay}", no_wrap=True)  # in one piece, to be copied


def _blocks(report: sf.Report) -> Iterator[RenderableType]:
    yield _text(report.summary, "bold")
    if report.measures:
        yield _figures(measures.table(report))
        yield _figures(measures.sparklines(report, sys.stdout.encoding or ""))
    for rank, cause in enumerate(report.diagnosis):
        named = _text(f"{wording.cause_label(report, rank)}: {cause.cause}. ", "bold yellow")
        yield (
            _text("")
            + named
            + _text(f"{cause.evidence}\n")
            + _text(f"{wording.fix_label(report)}: ", "bold")
            + _text(cause.fix)
        )
    for result in wording.detailed(report):
        for name, detail in result.details.items():
            yield _text("") + _text(f"{name.capitalize()}:\n", "dim") + _text(detail)
    others = [each for each in wording.symptoms(report) if each.summary not in report.summary]
    if others:
        yield _text("\n".join(f"- {each.summary}" for each in others[:MORE_FAILURES]))
    ran = [each for each in wording.statistical(report) if each.p_value is not None]
    rows = wording.worst_of_each(ran)
    if report.battery:
        yield from map(_rules, battery.tables(report))
        yield _text("\n".join(f"{name}: {value}" for name, value in battery.record(report)[:3]))
    elif failed := [each for each in rows if each.status == "fail"]:
        yield _statistics(failed, sizes=len(report.sizes) > 1)
        yield _text(f"{len(failed)} of {pluralize(len(rows), 'statistical check')} failed.")
    elif rows:
        yield _statistics(rows, sizes=len(report.sizes) > 1)
    if report.kind == "verify":
        yield _structure(report)
    yield from (_text(note, "yellow") for note in report.warnings)
    if notes := [note for note in report.notes if note not in report.warnings]:
        yield _text("\n".join(notes), "dim")


def _table(*headings: str) -> Table:
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        figures = heading in ("size", "statistic", "df", "p-value", "fails below")
        table.add_column(heading, justify="right" if figures else "left", overflow="fold")
    return table


def _figures(rows: list[list[str]]) -> Table:
    """Make a table whose first row holds headings, and first column names."""
    table = _table(rows[0][0])
    for heading in rows[0][1:]:
        table.add_column(_text(heading), justify="right", overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(_text, row))
    return table


def _statistics(results: list[Result], sizes: bool) -> Table:
    first = ["check", "size"] if sizes else ["check"]
    table = _table(*first, "result", "statistic", "df", "p-value", "fails below")
    for each in results:
        figures = (
            *map(wording.number, (each.statistic, each.df)),
            *map(wording.chance, (each.p_value, each.threshold)),
        )
        status = _text(each.status, _COLOURS[each.status])
        size = [f"{each.size:,}"] if sizes else []
        table.add_row(_text(each.name), *size, status, *figures)
    return table


def _rules(rows: list[list[str]]) -> Table:
    table = _table(*map(printable, rows[0]))
    for rule, check, status, *figures in rows[1:]:
        table.add_row(
            _text(rule), _text(check), _text(status, _COLOURS.get(status, "dim")), *figures
        )
    return table


def _structure(report: sf.Report) -> Text:
    results = [each for each in report.checks if each.kind == "structural"]
    backends = ", ".join(dict.fromkeys(each.backend for each in results if each.backend))
    lines = []
    for status, verb in ("fail", "failed"), ("pass", "passed"):
        if names := [
            each.check for each in wording.worst_of_each(results) if each.status == status
        ]:
            lines.append(f"Structural checks {verb}: {', '.join(names)}.")
    if backends:
        lines.append(f"Backends: {backends}.")
    return _text(" ".join(lines))


def _index(reports: Sequence[sf.Report]) -> Table:
    table = _table("subject", "verdict", "meaning")
    pattern, names = wording.short_names(reports)
    if measures.are_all(reports):
        return _figures(measures.comparison(reports, names))
    if pattern:
        table.title, table.title_justify = _text(pattern, "bold"), "left"
    for name, report in zip(names, reports, strict=True):
        word, tone = exact_wording.badge(report)
        verdict = _text(word, _COLOURS[tone])
        table.add_row(_text(name), verdict, _text(abridged(wording.index_summary(report), 200)))
    return table
