"""The phrases and groupings that every format for people uses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from shuffleframe.toolkit import UNPREDICTABLE, listed, pluralize
from shuffleframe_plugins.reporters import exact_wording

if TYPE_CHECKING:
    from shuffleframe import Report, Result

_STATUSES = ("fail", "pass", "skipped")


def headline(report: Report) -> str:
    """The verdict in a few words."""
    if report.kind in exact_wording.KINDS:
        return exact_wording.headline(report)
    exact = [each.status for each in report.checks if each.name == "reference"]
    if "fail" in exact or (exact and report.verdict == "pass"):
        return "not the expected order" if "fail" in exact else "the expected order"
    if report.uncallable:
        return "could not be run"
    if report.verdict == "fail":
        broken = any(each.kind == "structural" for each in failures(report))
        return "broken" if broken else "not fair"
    if report.verdict == "inconclusive":
        return "too little evidence"
    return "correct, but not random" if report.expectation == "deterministic" else "no bias found"


def cause_label(report: Report, rank: int) -> str:
    """Poor seeding is a fault beside any other, and not a rival explanation."""
    beside = rank == 1 and report.diagnosis[0].cause in ("same-every-launch", "in-out-swapped")
    return "Also" if beside else "Or else" if rank else "Likely cause"


def short_names(reports: Sequence[Report]) -> tuple[str, list[str]]:
    """The pattern that some subjects share, if they differ in one folder; and what fills it."""
    paths = [report.subject.split("/") for report in reports]
    columns = list(zip(*paths, strict=False))
    varied = [at for at, parts in enumerate(columns) if len(set(parts)) > 1]
    if len(varied) != 1 or len(columns) == 1 or len(set(map(len, paths))) > 1:
        return "subject", [report.subject for report in reports]
    (at,) = varied
    return "/".join([*paths[0][:at], "*", *paths[0][at + 1 :]]), list(columns[at])


def gist(report: Report) -> str:
    """What a table of many subjects says of one."""
    if report.verdict == "pass":
        return headline(report)
    if report.diagnosis and report.diagnosis[0].cause != "not-a-permutation":
        return f"{headline(report)}: {report.diagnosis[0].cause}"
    return report.summary.partition("\n")[0]


def score(reports: Sequence[Report]) -> str:
    """The title of an index. A table of mixing that was asked no question has no verdict."""
    verdicts = [each.verdict for each in reports if each.expectation != "none"]
    if not verdicts:
        return pluralize(len(reports), "shuffle")
    return f"{verdicts.count('pass')} of {pluralize(len(verdicts), 'shuffle')} passed"


def caveats(reports: Sequence[Report]) -> list[str]:
    """What an index must say of its passes."""
    return [UNPREDICTABLE] * any(UNPREDICTABLE in each.notes for each in reports)


def maker(report: Report) -> str:
    """A report that is older than these fields has only its version."""
    others = [f"{name} {version}" for name, version in report.versions.items()]
    tools = f" with {listed(others)}" if others else ""
    place = report.platform and f" on {report.platform}"
    return f"Made by shuffleframe {report.version}{tools}{place}."


def origins(report: Report) -> list[str]:
    digests = [f"SHA-256 of {name}: {digest}" for name, digest in report.sha256.items()]
    return [maker(report), *digests]


def scope(report: Report) -> str:
    """What was run."""
    if report.kind in exact_wording.KINDS:
        return exact_wording.scope(report)
    if report.kind == "audit":
        return pluralize(report.samples, "record")
    sizes = report.sizes
    if report.shape:
        deck = f"a {'x'.join(map(str, report.shape))} grid"
    elif len(sizes) > 5:
        deck = f"{len(sizes)} sizes from {min(sizes):,} to {max(sizes):,} items"
    else:
        deck = f"{listed(list(map(str, sizes)) or ['no'])} items"
    return f"{pluralize(report.samples, 'shuffle')} of {deck}" if report.samples else deck


def fix(report: Report) -> str:
    """Whoever audits a log seldom has the code."""
    return "Fix, for whoever runs the shuffle" if report.kind == "audit" else "Fix"


def failures(report: Report) -> list[Result]:
    """The failed results, with those that repeat another's words left out."""
    failed = [each for each in report.checks if each.status == "fail"]
    return [group[0] for group in grouped(failed, lambda each: (each.size, each.summary))]


def failed_checks(report: Report) -> list[str]:
    return list(dict.fromkeys(each.check for each in report.checks if each.status == "fail"))


def failed_share(report: Report) -> str:
    """Such as "3 of 23", among the checks that ran; nothing if none did."""
    ran = {each.check for each in report.checks if each.status != "skipped"}
    return f"{len(failed_checks(report))} of {len(ran)}" if ran else ""


def pictured_scope(report: Report, result: Result) -> str:
    """What one figure rests on."""
    return scope(replace(report, sizes=[result.size], samples=result.samples))


def pictured(report: Report) -> list[Result]:
    """The results to illustrate with: those of the diagnosis's larger sample, if it drew one."""
    return report.closer_look or report.checks


def detailed(report: Report) -> list[Result]:
    """The one result whose evidence is shown in full, if any."""
    return (failures(report) or [each for each in report.checks if each.details])[:1]


def symptoms(report: Report) -> list[Result]:
    """One failure of each check, at the size that the report pictures if it failed there."""
    sizes = [each.size for each in report.checks if each.heat_map]
    failed = failures(replace(report, checks=report.closer_look + report.checks))
    ranked = sorted(failed, key=lambda each: (each.size not in sizes, each.df is not None))
    lead = [each for each in ranked if each.size == ranked[0].size]
    return [group[0] for group in grouped(lead, lambda each: each.check)]


def by_size(report: Report) -> list[tuple[int, str, Report]]:
    """Each size, its status, and a report of its results alone."""
    parts = []
    for results in grouped(report.checks, lambda each: each.size):
        status = "fail" if any(each.status == "fail" for each in results) else "pass"
        samples = max(each.samples for each in results)
        parts.append((results[0].size, status, replace(report, checks=results, samples=samples)))
    return parts


def worst_of_each(results: Iterable[Result]) -> list[Result]:
    """For each check, the result that is nearest to failing, or furthest past it."""

    def rank(result: Result) -> tuple[int, float]:
        ratio = result.p_value / result.threshold if result.p_value and result.threshold else 0
        return _STATUSES.index(result.status), ratio

    return [min(group, key=rank) for group in grouped(results, lambda each: each.check)]


def structural(report: Report) -> list[Result]:
    """The structural results, one row serving all the backends that agree."""
    results = [each for each in report.checks if each.kind == "structural"]
    return [
        replace(group[0], backend=", ".join(each.backend for each in group if each.backend))
        for group in grouped(results, lambda each: (each.name, each.size, each.summary))
    ]


def statistical(report: Report) -> list[Result]:
    """The statistical results: failures first, and skipped ones last."""
    results = [each for each in report.checks if each.kind == "statistical"]
    return sorted(results, key=lambda each: _STATUSES.index(each.status))


def grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return list(groups.values())


def chance(value: float | None) -> str:
    """A p-value or a threshold."""
    if value is None:
        return ""
    if value < 1e-300:
        return "<1e-300"
    return f"{value:.2g}" if value >= 0.001 else f"{value:.1e}".replace("e-0", "e-")


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 1e4 or value == int(value) else f"{value:,.2f}"
