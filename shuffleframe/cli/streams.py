"""Keeping standard output for the report alone, and showing progress beside it."""

import ctypes
import errno
import functools
import io
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from shuffleframe.cli import status
from shuffleframe.util.text import abridged, printable

C_LIBRARY = "ucrtbase" if sys.platform == "win32" else None
LOG_SECONDS = 10  # between lines of progress, where there is no terminal to redraw


def prepare() -> None:
    """Make the output fit for any text: UTF-8 in a file or pipe, as `audit` reads it."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            keep = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        from shuffleframe.util.windows import prepare_console

        prepare_console()


def is_closed_pipe(error: Exception) -> bool:
    """Tell whether an error means that nobody reads our output. Windows calls that EINVAL."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and stat.S_ISFIFO(os.fstat(1).st_mode)
    return isinstance(error, BrokenPipeError)


@contextmanager
def muted() -> Iterator[None]:
    """Discard what users' code prints, be it through Python, C or a child process.

    Nor may that code end the program, with a status that would read as a verdict.
    """
    sys.stdout.flush()
    saved = os.dup(1)
    # Left open: a logger that was set up meanwhile may hold on to it.
    sink = os.fdopen(_nowhere(), "w", encoding="utf-8", errors="replace", closefd=False)
    os.dup2(_nowhere(), 1)
    try:
        with redirect_stdout(sink):
            yield
    except SystemExit as stop:
        raise RuntimeError("a plugin called sys.exit()") from stop
    finally:
        sys.stdout.flush()
        ctypes.CDLL(C_LIBRARY).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)


def hang_up() -> None:
    """End the output: users' code may print at exit, and flushing a closed pipe sets status 120."""
    with suppress(OSError):
        sys.stdout.flush()
    os.dup2(_nowhere(), 1)
    try:
        sys.stderr.flush()
    except OSError:
        os.dup2(_nowhere(), 2)


@functools.cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)


@contextmanager
def progress(subject: str, unit: str = "shuffles") -> Iterator[Callable[[int, int], None]]:
    """Show progress on standard error, through a function of the work done and planned."""
    subject = printable(abridged(subject, 80))
    with _bar(subject) if sys.stderr.isatty() else _log(subject, unit) as advance:
        yield advance


@contextmanager
def _bar(subject: str) -> Iterator[Callable[[int, int], None]]:
    from rich import progress as columns
    from rich.console import Console

    with columns.Progress(
        columns.SpinnerColumn(),
        columns.TextColumn("{task.description}", markup=False),
        columns.BarColumn(bar_width=20),
        columns.TextColumn("{task.fields[state]}"),
        columns.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task(subject, total=None, state="starting")
        yield lambda done, planned: bar.update(
            task, completed=done, total=planned, state=f"{done:,} of {planned:,}"
        )


@contextmanager
def _log(subject: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    last = time.monotonic()

    def advance(done: int, planned: int) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            status.say(f"{subject}: {done:,} of {planned:,} {unit}")

    yield advance
