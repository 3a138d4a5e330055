"""`audit`: read a log, judge it, and report."""

import hashlib
import os
import secrets
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from shuffleframe import registry
from shuffleframe.auditing.conclusion import avoids_the_last, conclude
from shuffleframe.contracts import Batch, Case, Cause, Check, UsageError
from shuffleframe.engine.completion import worth_completing
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.parallel.threads import in_order
from shuffleframe.items.lists import Pack as Items
from shuffleframe.logs.files import is_path
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.source import LogSource, open_log
from shuffleframe.report.model import Report, Result
from shuffleframe.report.provenance import digests, stamped
from shuffleframe.util.text import UNPREDICTABLE, describe
from shuffleframe.verification import settings

T = TypeVar("T")


def audit(
    log: Any,
    *,
    columns: str | int | Iterable[str | int] | None = None,
    sheet: str | None = None,
    rows: int | None = None,
    group_by: str | int | None = None,
    take: int | None = None,
    pool: int | None = None,
    pack: Items | None = None,
    packs: int | None = None,
    start: Items | None = None,
    records: str | tuple[int, int] | None = None,
    where: str | Iterable[str] = (),
    order_by: str | int | None = None,
    dates: str | None = None,
    one_order: bool = False,
    ranks: bool = False,
    ordered: bool | None = None,
    skip_bad: bool = False,
    alpha: float = settings.ALPHA,
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Judge recorded shuffles, deals or draws: luck, or a bug?

    log: a path, "-" for standard input, or an array or list with a record in each row.
    columns: those that hold a record: names or numbers from 1, with ranges such as "2-7".
    sheet: the sheet of a workbook, or the key of a JSON list.
    rows, group_by: a record is so many rows, or the successive rows that agree in this column.
    take: judge only so many items from the start of each record.
    pool, pack, packs: what is drawn from: 1 to `pool`, or a pack (a name, a file or the items),
        or so many packs together.
    start: the order before the shuffle, given as a pack is; sorted by default.
    records, where: judge only these, as in "580:1170" (from 1, inclusive) and "Date>=2015-10-07".
    order_by: a column of numbers or dates that puts the records in sequence, or "random".
    dates: "dmy" or "mdy", where the dates themselves do not tell.
    one_order: a single order runs down a column.
    ranks: the values are each item's position, not the item at each position.
    ordered: whether the order within a record is that of the draw; by default the data decide.
    skip_bad: leave malformed records out, and count them in the report.
    alpha: the most that the chance of failing a fair log may be, for all checks together.
    progress: called with the records judged and the records in all.

    A log that is unreadable or ambiguous, or that holds a trap, raises UsageError.
    """
    request = LogOptions(
        columns=_joined(columns, ","),
        sheet=sheet,
        rows=rows,
        group_by=_joined(group_by, ","),
        take=take,
        pool=pool,
        pack=pack if pack is None or is_path(pack) else tuple(pack),  # type: ignore[arg-type]
        packs=packs,
        start=start if start is None or is_path(start) else tuple(start),  # type: ignore[arg-type]
        records=_joined(records, ":"),
        where=(where,) if isinstance(where, str) else tuple(where or ()),
        order_by=_joined(order_by, ","),
        dates=dates,
        one_order=bool(one_order),
        ranks=bool(ranks),
        ordered=None if ordered is None else bool(ordered),
        skip_bad=bool(skip_bad),
    )
    alpha = settings.checked_alpha(alpha)
    path = os.fspath(log) if is_path(log) and log != "-" else None
    name = path or ("standard input" if is_path(log) else "array")
    try:
        found = open_log(log, request)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
    results = _judge(found, alpha, progress)
    verdict, summary = conclude(results, found.layout, found.count)
    causes, notes = _diagnose(found, results) if verdict == "fail" else ([], [])
    if worth_completing(found.layout):
        notes.append(
            "Checks on whole orders ran with what the log does not show filled in at random."
        )
    if verdict == "fail" and not request.rows and avoids_the_last(results):
        notes.append(
            "Warning: the records avoid the one before. So do hands from one deck or shoe, and "
            "tracks from one playlist: if these are such, join them with --group-by or --rows."
        )
    notes += [UNPREDICTABLE] * (verdict == "pass")
    replay = path and _replay(path, request, alpha)
    report = Report(
        subject=name,
        key=_key(path, replay),
        expectation="uniform",
        verdict=verdict,
        summary=summary,
        reading=found.spec.lines(),
        notes=notes,
        sizes=[found.layout.size],
        samples=found.count,
        alpha=alpha,
        seed=None,
        replay=replay,
        reproducible=True,
        diagnosis=causes,
        checks=results,
    )
    lists = digests(each for each in (pack, start) if isinstance(each, str | Path))
    return stamped(report, ({name: found.sha256} if found.sha256 else {}) | lists)


def _joined(value: Any, separator: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return separator.join(map(str, value)) if isinstance(value, Iterable) else str(value)


def _batches(log: LogSource) -> Iterator[Batch]:
    return (Batch(log.draw(chunk), log.layout, chunk.start) for chunk in log.chunks(log.count, 0))


def _judge(
    log: LogSource, alpha: float, progress: Callable[[int, int], object] | None
) -> list[Result]:
    """A finished log gets one look, at its end."""
    checks = [check for check in registry.checks if isinstance(check, Check)]
    ledger, count = Ledger(checks, log.layout, [log.count], alpha), log.count
    entries = in_order(
        lambda batch: ledger.tally(batch, np.random.SeedSequence(0, spawn_key=(batch.start,))),
        _batches(log),
        min(settings.checked_jobs(None), 2) if log.parallel else 0,
    )
    with closing(entries):
        for entry in entries:
            ledger.add(entry)
            if progress:
                progress(ledger.samples, count)
    return ledger.results()


class _LogCase(Case):
    """A survey ends with the log: no record is ever used twice to fill it."""

    def __init__(self, log: LogSource, failed: frozenset[str]) -> None:
        super().__init__(log.layout, failed, log.count)
        self._log = log

    def survey(self, work: Callable[[Batch], T], samples: int) -> Iterator[T]:
        for batch in _batches(self._log):
            if batch.start >= samples:
                return
            yield work(batch)


def _diagnose(log: LogSource, results: list[Result]) -> tuple[list[Cause], list[str]]:
    if not log.layout.whole:
        return [], ["Naming a cause takes whole orders of distinct items."]
    case = _LogCase(log, frozenset(each.check for each in results if each.status == "fail"))
    notes: list[str] = []
    for diagnosis in sorted(registry.diagnoses, key=lambda each: each.rank):
        try:
            if causes := list(diagnosis.explain(case)):
                return causes, notes
        except Exception as error:
            notes.append(f"The diagnosis {diagnosis.name!r} crashed with {describe(error)}")
    return [], [*notes, "These records do not point to any one known bug."]


def _replay(path: str, request: LogOptions, alpha: float) -> str | None:
    """None where a pack or a start was given as items, which no command can name."""
    options: Mapping[str, Any] = {
        **{each.name.replace("_", "-"): getattr(request, each.name) for each in fields(request)},
        "unordered": request.ordered is False,
        "alpha": None if alpha == settings.ALPHA else alpha,
        "plugin": tuple(registry.plugin_arguments()),
    }
    if isinstance(request.pack, list) or isinstance(request.start, list):
        return None
    words = ["shuffleframe", "audit", f"./{path}" if path.startswith("-") else path]
    for name, given in options.items():
        for value in given if isinstance(given, tuple) else [given]:
            if value is not None and value is not False:
                words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return shlex.join(words)


def _key(path: str | None, replay: str | None) -> str:
    """The same for a rerun, so that its files replace the last ones, and for nothing else."""
    if not (path and replay):
        return secrets.token_hex(4)
    return hashlib.sha256(ascii((Path(path).resolve(), replay)).encode()).hexdigest()[:8]
