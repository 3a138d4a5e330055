"""The loop of every command that judges: a report for each subject, and one exit status for all."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from shuffleframe.cli import status, streams
from shuffleframe.cli.output import Output
from shuffleframe.engine.plan import Progress
from shuffleframe.report.model import Report

Judge = Callable[[str, Progress], Report]


def run_each(judge: Judge, subjects: Iterable[str], unit: str, output: Output) -> NoReturn:
    """Judge the subjects in turn, show their reports, and exit. Progress is counted in `unit`."""
    waiting, statuses = list(dict.fromkeys(subjects)), []
    while waiting:
        try:
            with _stoppable(), streams.progress(waiting[0], unit) as progress, streams.muted():
                report = judge(waiting[0], progress)
        except KeyboardInterrupt:
            break
        except Exception as error:
            statuses.append(status.explain(error))
            del waiting[0]
            continue
        output.add(report)
        statuses.append(status.of_report(report))
        del waiting[0]
        if report.interrupted:
            break
    if waiting:
        status.say(f"Stopped before {', '.join(waiting)}.")
        statuses.append(status.INCONCLUSIVE)
    output.finish()
    raise click.exceptions.Exit(status.overall(statuses))


@contextmanager
def _stoppable() -> Iterator[None]:
    """Take being told to stop as Ctrl-C, so that the processes that we started are ended too."""
    names = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    usual = [name for name in names if signal.getsignal(name) == signal.SIG_DFL]
    for name in usual:
        signal.signal(name, signal.default_int_handler)
    try:
        yield
    finally:
        for name in usual:
            signal.signal(name, signal.SIG_DFL)
