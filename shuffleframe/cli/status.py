"""Exit statuses, and saying what went wrong."""

import logging
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress

import click

from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.report.model import Report
from shuffleframe.util.machine import plainly
from shuffleframe.util.text import printable

PASS, FAIL, USAGE, INCONCLUSIVE, OUR_ERROR = range(5)
SIGNALLED = 128  # plus the number of the signal that told us to stop, as a shell reports it


def of_report(report: Report) -> int:
    if report.uncallable:
        return USAGE
    return {"pass": PASS, "fail": FAIL, "inconclusive": INCONCLUSIVE}[report.verdict]


def overall(statuses: Iterable[int]) -> int:
    """Return the most serious of several statuses."""
    return min(statuses, key=[OUR_ERROR, USAGE, FAIL, INCONCLUSIVE, PASS].index)


def say(message: object) -> None:
    with suppress(OSError):  # with nobody listening, the exit status must still be right
        click.echo(printable(str(message)), err=True)


class NoticeHandler(logging.Handler):
    """Says what the library logs, in place of any progress bar on the line."""

    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", err=True, nl=False)
        say(record.getMessage())


def explain(error: BaseException) -> int:
    """Tell the user of an error, and return its status. Ours must never read as "biased"."""
    if isinstance(error := plainly(error), UsageError | BrokenShuffleError):
        say(f"Error: {error}")
        return USAGE if isinstance(error, UsageError) else FAIL
    say("".join(traceback.format_exception(error)))
    say("This is a fault in shuffleframe or one of its plugins. It says nothing about the shuffle.")
    return OUR_ERROR
