"""Verifying several subjects in turn, so that none can spoil the run for the others."""

import glob
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.engine.plan import Progress
from shuffleframe.report.model import Report
from shuffleframe.subjects.options import TIMEOUT
from shuffleframe.verification.isolation import isolated, warm_up
from shuffleframe.verification.options import VerifyOptions
from shuffleframe.verification.reporting import error_report
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.verify import verify_with


def verify_many(subjects: str | Iterable[str], **options: Any) -> list[Report]:
    """Verify each subject in a process of its own, as when grading a class, and list the reports.

    Subjects are named as on the command line, and a file's name may hold wildcards. The options
    are those of `verify`. Code that does not import, or that hangs or exits, gets a report that
    fails; code that cannot be called gets one that is `uncallable`. Ctrl-C ends the list early.
    """
    grader, reports = Grader(VerifyOptions(**options), several=True), []
    for subject in expanded([subjects] if isinstance(subjects, str) else subjects):
        reports.append(grader.report(subject, options.get("progress")))
        if reports[-1].interrupted:
            break
    return reports


class Grader:
    """Verifies subjects with the same options. If those are wrong, it refuses them at once.

    Among `several`, each has a time limit, and wrong usage gives a report and not an error.
    """

    def __init__(self, options: VerifyOptions, several: bool) -> None:
        if several and options.checkpoint:
            raise UsageError("a checkpoint holds the run of one subject, so name just one")
        self._several, self._settings = several, Settings(options)
        if several:
            self._settings.expectation.order(self._settings.layouts[0])

    def report(self, subject: str, progress: Progress | None) -> Report:
        """Verify one subject, in isolation if it is a user's code."""
        options = replace(self._settings.options, subject=subject, progress=progress)
        if ":" not in subject:  # a registered strategy is trusted, as its plugin was
            return verify_with(options)
        if self._several:
            warm_up()
            options = replace(options, timeout=options.timeout or TIMEOUT)
        try:
            return isolated(options, among_others=self._several)
        except (BrokenShuffleError, UsageError) as error:
            if isinstance(error, UsageError) and not self._several:
                raise
            return error_report(subject, self._settings, error)


def expanded(subjects: Iterable[str]) -> list[str]:
    """Fill in wildcards. A shell cannot: `submissions/*/deck.py:shuffle` matches no file."""
    return list(dict.fromkeys(match for subject in subjects for match in _matches(subject)))


def _matches(subject: str) -> list[str]:
    if not isinstance(subject, str):
        raise UsageError(f'name each subject, as in "deck.py:shuffle", not {subject!r:.80}')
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
