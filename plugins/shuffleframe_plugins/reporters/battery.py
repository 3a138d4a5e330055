"""What every format for people says of a battery: its rules, and what was tested."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

from shuffleframe.toolkit import percent
from shuffleframe_plugins.reporters import wording

if TYPE_CHECKING:
    from shuffleframe import Report

HEADINGS = ["rule", "check", "result", "p-value", "fails below"]


def by_source(report: Report) -> list[list[Any]]:
    rules = report.battery.rules if report.battery else []
    return [list(group) for _, group in itertools.groupby(rules, lambda rule: rule.source)]


def status(rule: Any) -> str:
    return "not tested" if rule.status == "skipped" else str(rule.status)


def tables(report: Report) -> list[list[list[str]]]:
    """Tabulate the rules of each source, which heads the first column."""
    return [[[rules[0].source, *HEADINGS[1:]], *map(_row, rules)] for rules in by_source(report)]


def record(report: Report) -> list[tuple[str, str]]:
    """List what a lab needs in order to know which code or log this was."""
    if report.battery is None:
        return []
    return [
        ("Date", report.battery.date),
        ("Sample", f"{wording.scope(report)}, judged at {percent(1 - report.alpha)}"),
        ("Commit", report.battery.commit or "none: no git repository holds it"),
        ("Generator", report.generator[:1].upper() + report.generator[1:]),
        *((f"SHA-256 of {name}", digest) for name, digest in report.sha256.items()),
    ]


def _row(rule: Any) -> list[str]:
    figures = map(wording.chance, (rule.p_value, rule.threshold))
    return [rule.rule, rule.check, status(rule), *figures]
