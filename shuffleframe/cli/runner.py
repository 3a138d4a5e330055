"""The loop of every command that judges: a report for each subject, and one exit status for all."""

import signal
from collections.abc import Callable, Iterable
from dataclasses import replace
from types import FrameType
from typing import NoReturn, Self

import click

from shuffleframe.cli import status, streams
from shuffleframe.cli.output import Output
from shuffleframe.engine.plan import Progress
from shuffleframe.report.model import Report
from shuffleframe.util.text import UNPREDICTABLE

Judge = Callable[[str, Progress], Report]


def run_each(judge: Judge, subjects: Iterable[str], unit: str, output: Output) -> NoReturn:
    """Judge the subjects in turn, show their reports, and exit. Progress is counted in `unit`."""
    waiting, statuses = list(dict.fromkeys(subjects)), []
    with _Termination() as termination:
        while waiting:
            try:
                with streams.progress(waiting[0], unit) as progress, streams.muted():
                    report = termination.judged(judge, waiting[0], progress)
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
    if termination.signal:
        raise click.exceptions.Exit(status.SIGNALLED + termination.signal)
    raise click.exceptions.Exit(status.overall(statuses))


class _Termination:
    """Takes SIGTERM and SIGHUP as Ctrl-C, so that a run is saved, reported and cleaned up.

    But nobody chose to stop just there, so what was seen until then is never a pass.
    """

    def __init__(self) -> None:
        names = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
        self._taken = [name for name in names if signal.getsignal(name) == signal.SIG_DFL]
        self._judging = False
        self.signal: signal.Signals | None = None

    def __enter__(self) -> Self:
        for name in self._taken:
            signal.signal(name, self._receive)
        return self

    def __exit__(self, *error: object) -> None:
        for name in self._taken:
            signal.signal(name, signal.SIG_DFL)

    def judged(self, judge: Judge, subject: str, progress: Progress) -> Report:
        """Judge one subject, unless the signal has come."""

        def advance(done: int, planned: int) -> None:
            if self.signal:  # it may have struck where exceptions are swallowed
                raise KeyboardInterrupt
            progress(done, planned)

        try:
            self._judging = True
            if self.signal:
                raise KeyboardInterrupt
            report = judge(subject, advance)
        finally:
            self._judging = False
        if not (self.signal and report.interrupted and report.verdict == "pass"):
            return report
        return replace(
            report,
            verdict="inconclusive",
            summary=f"{self.signal.name} ended the run early. No fault had shown until then.",
            notes=[note for note in report.notes if note != UNPREDICTABLE],
        )

    def _receive(self, number: int, frame: FrameType | None) -> None:
        """Cut the judging short, but not the saving or the reporting that follow."""
        if not self.signal:
            self.signal = signal.Signals(number)
            if self._judging:
                raise KeyboardInterrupt
