"""Asking the diagnoses why a shuffle failed."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TypeVar

from shuffleframe import registry
from shuffleframe.contracts import Batch, BrokenShuffleError, Case, Cause
from shuffleframe.contracts.text import counted, describe
from shuffleframe.sources.base import Source
from shuffleframe.verification import schedule
from shuffleframe.verification.executor import in_order, threads
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.trial import Progress, Trial

T = TypeVar("T")

PATIENCE = 20  # seconds that a survey may take, or thrice the failed run if that is longer


class _SourceCase(Case):
    def __init__(
        self, trial: Trial, source: Source, settings: Settings, progress: Progress
    ) -> None:
        failed = frozenset(failure.check for failure in trial.failures)
        first = min(failure.samples for failure in trial.failures)
        super().__init__(source.layout, failed, first)
        self._source, self._settings, self._progress = source, settings, progress
        self._seconds = max(PATIENCE, 3 * trial.seconds)
        self.drawn = 0

    def survey(self, work: Callable[[Batch], T], samples: int) -> Iterator[T]:
        deadline, source = time.monotonic() + self._seconds, self._source
        results = in_order(
            lambda chunk: (chunk, work(Batch(source.draw(chunk), self.layout, chunk.start))),
            schedule.chunks(self.layout.size, samples, self._settings.seed),
            threads(source, self._settings.jobs),
        )
        with closing(results):
            for chunk, result in results:
                self.drawn = max(self.drawn, chunk.start + chunk.count)
                self._progress(chunk.start + chunk.count, samples)
                yield result
                if time.monotonic() > deadline:
                    return


def diagnose(trial: Trial, settings: Settings, progress: Progress) -> tuple[list[Cause], list[str]]:
    """The causes of a failure, and notes on the search. Nothing here can change the verdict."""
    case = _SourceCase(trial, trial.source.distinct(), settings, progress)
    causes: list[Cause] = []
    notes = []
    for diagnosis in sorted(registry.diagnoses, key=lambda each: each.rank):
        try:
            if causes := list(diagnosis.explain(case)):
                break
        except KeyboardInterrupt:
            trial.interrupted = True
            break
        except BrokenShuffleError as fault:
            notes.append(f"Drawing more shuffles showed another fault. {fault}")
            break
        except Exception as error:
            notes.append(f"The diagnosis {diagnosis.name!r} crashed with {describe(error)}")
    if case.drawn:
        found = "The diagnosis rests on" if causes else "No known bug fits what was seen in"
        notes.append(f"{found} {counted(case.drawn, 'shuffle')}.")
    return causes, notes
