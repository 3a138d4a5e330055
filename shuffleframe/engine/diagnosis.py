"""Asking the diagnoses why a shuffle failed."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TypeVar

from shuffleframe import registry
from shuffleframe.contracts import Batch, BrokenShuffleError, Case, Cause, Check, UsageError
from shuffleframe.engine import schedule
from shuffleframe.engine.ledger import Entry, Ledger
from shuffleframe.engine.parallel.threads import in_order, threads
from shuffleframe.engine.run import Progress
from shuffleframe.engine.schedule import Chunk
from shuffleframe.report.model import Result
from shuffleframe.util.text import describe, pluralize
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.trial import Trial

T = TypeVar("T")

PATIENCE = 20  # seconds that a survey may take, or thrice the failed run if that is longer


class _SourceCase(Case):
    def __init__(
        self, trial: Trial, failures: list[Result], settings: Settings, progress: Progress
    ) -> None:
        source, failed = trial.source.distinct(), frozenset(each.check for each in failures)
        super().__init__(source.layout, failed, min(each.samples for each in failures))
        self.expected, self.counted = trial.expected, source.counted
        self._source, self._settings, self._progress = source, settings, progress
        left = (settings.time or math.inf) - trial.seconds
        self._seconds = max(PATIENCE, min(3 * trial.seconds, left))
        self._trial, self.drawn = trial, 0
        self.closer: Ledger | None = None

    def survey(self, work: Callable[[Batch], T], samples: int) -> Iterator[T]:
        deadline, source = time.monotonic() + self._seconds, self._source
        source.begin(samples)
        ledger = self._closer_ledger(samples)

        def draw(chunk: Chunk) -> tuple[Entry, T]:
            batch = Batch(source.draw(chunk), self.layout, chunk.start)
            return ledger.tally(batch, chunk.seed), work(batch)

        chunks = schedule.chunks(self.layout.size, samples, self._settings.seed)
        results = in_order(draw, chunks, threads(source, self._settings.jobs))
        with closing(source), closing(results):
            for entry, result in results:
                ledger.add(entry)
                self.drawn = max(self.drawn, ledger.samples)
                self._progress(ledger.samples, samples)
                yield result
                if time.monotonic() > deadline:
                    return

    def _closer_ledger(self, samples: int) -> Ledger:
        """Run the checks on the largest survey too.

        The few shuffles that prove a bias make a blurred picture, and overstate its size.
        """
        trial, left_out = self._trial, self._settings.left_out
        closer = samples > max(self.drawn, trial.samples) and self.layout == trial.layout
        checks = [
            check
            for check in registry.checks
            if closer and isinstance(check, Check) and check.name not in left_out
        ]
        ledger = Ledger(checks, self.layout, [samples], self._settings.alpha)
        self.closer = ledger if closer else self.closer
        return ledger

    def closer_look(self) -> list[Result]:
        """What failed in that survey, and what can be pictured."""
        if self.closer is None or self.closer.samples <= self._trial.samples:
            return []
        results = self.closer.results()
        pictured = {each.check for each in results if each.histogram or each.heat_map}
        return [each for each in results if each.status == "fail" or each.check in pictured]


def diagnose(trial: Trial, settings: Settings, progress: Progress) -> tuple[list[Cause], list[str]]:
    """The causes of a failure, and notes on the search. Nothing here can change the verdict."""
    # How a subject is seeded and how it shuffles are two faults, each with its own cause.
    seeding = [each for each in trial.failures if each.kind == "statistical" and not each.samples]
    shuffling = [each for each in trial.failures if each not in seeding]
    causes: list[Cause] = []
    notes: list[str] = []
    if seeding and trial.launcher:
        case = _SourceCase(trial, seeding, settings, progress)
        with suppress(KeyboardInterrupt):
            case.launches = trial.launcher.with_later()
        causes, notes = _explained(case, trial)
    # If each shuffle is a launch, the one fault explains everything.
    if shuffling and not (causes and trial.source.once):
        more, said = _explained(_SourceCase(trial, shuffling, settings, progress), trial)
        causes, notes = causes + more, notes + said
    return causes, notes


def _explained(case: _SourceCase, trial: Trial) -> tuple[list[Cause], list[str]]:
    causes: list[Cause] = []
    notes = []
    for diagnosis in sorted(registry.diagnoses, key=lambda each: each.rank):
        try:
            if causes := list(diagnosis.explain(case)):
                break
        except KeyboardInterrupt:
            trial.interrupted = True
            break
        except (BrokenShuffleError, UsageError) as fault:
            notes.append(f"Drawing more shuffles showed another fault. {fault}")
            break
        except Exception as error:
            notes.append(f"The diagnosis {diagnosis.name!r} crashed with {describe(error)}")
    if case.drawn and case.samples:
        trial.closer_look = case.closer_look()
        found = "The diagnosis rests on" if causes else "No known bug fits what was seen in"
        quoted = ", from which the quoted figures also come" * bool(trial.closer_look)
        notes.append(f"{found} {pluralize(case.drawn, 'shuffle')}{quoted}.")
    return causes, notes
