"""Running the subjects of `verify` in turn, so that none can spoil the run for the others."""

import glob
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import shuffleframe as sf
from shuffleframe.cli import status, streams
from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.loading import UnloadableError
from shuffleframe.util.text import abridged


def expanded(subjects: Iterable[str]) -> list[str]:
    """`submissions/*/deck.py:shuffle` matches no file, so the shell leaves it to us."""
    return list(dict.fromkeys(match for subject in subjects for match in _matches(subject)))


def _matches(subject: str) -> list[str]:
    place, _, name = subject.rpartition(":")
    if place == glob.escape(place) or Path(place).is_file():
        return [subject]
    pattern = Path(place).expanduser()
    files = set(glob.glob(str(pattern), recursive=True))  # noqa: PTH207 (it may be absolute)
    if not files:
        raise UsageError(f"no file matches {place}")
    if pattern.name == glob.escape(pattern.name) and "**" not in place:
        # Whoever handed in no such file still gets a row.
        folders = glob.glob(f"{pattern.parent}/")  # noqa: PTH207
        files |= {str(Path(each, pattern.name)) for each in folders if "__pycache__" not in each}
    return [f"{file}:{name}" for file in sorted(files)]


class Grader:
    """Gives each subject's report and exit status. Wrong options are refused at once."""

    def __init__(self, options: Mapping[str, Any], several: bool) -> None:
        from shuffleframe.subjects.options import TIMEOUT
        from shuffleframe.verification.reference import expected_order
        from shuffleframe.verification.settings import settings_for

        self._several, self._options = several, dict(options)
        self._settings = settings_for(None, options)
        if several and self._settings.reference:
            with streams.muted():
                expected_order(self._settings.reference, self._settings.layouts[0])
        self._timeout = options["timeout"] or (TIMEOUT if several else None)

    def program(self, command: str) -> tuple[sf.Report, int]:
        with streams.progress(abridged(command, 80)) as progress, streams.muted():
            return _with_status(sf.verify(exec=command, progress=progress, **self._options))

    def subject(self, subject: str) -> tuple[sf.Report, int]:
        from shuffleframe.verification.error_report import error_report
        from shuffleframe.verification.isolation import isolated, warm_up

        options = self._options
        if ":" not in subject:  # a registered strategy is trusted, as its plugin was
            with streams.progress(subject) as progress, streams.muted():
                return _with_status(sf.verify(subject, progress=progress, **options))
        if self._several:
            warm_up()
        try:
            with streams.progress(subject) as progress:
                options = options | {"timeout": self._timeout}
                report = isolated(subject, options, self._timeout, self._several, progress)
        except (BrokenShuffleError, UsageError) as error:
            if isinstance(error, UsageError) and not self._several:
                raise
            judged = isinstance(error, BrokenShuffleError | UnloadableError)
            return error_report(
                subject, self._settings, error
            ), status.FAIL if judged else status.USAGE
        return _with_status(report)


def _with_status(report: sf.Report) -> tuple[sf.Report, int]:
    return report, status.OF_VERDICT[report.verdict]


@contextmanager
def stoppable() -> Iterator[None]:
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
