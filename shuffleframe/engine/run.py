"""Filling a ledger until it fails, is full or runs out of time, and saving it on the way."""

import hashlib
import logging
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from shuffleframe.contracts import Array, UsageError
from shuffleframe.engine import schedule
from shuffleframe.engine.checkpoint import Checkpoint, Stage
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.parallel.dispatcher import Dispatcher
from shuffleframe.engine.parallel.workers import Cluster
from shuffleframe.stats import budget
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.verification.settings import Settings

Progress = Callable[[int, int], object]  # told the shuffles done, and those planned
Cut = Literal["slow", "time"]  # why a run drew fewer shuffles than it might have

OVERTIME = 5  # times its allowance that a subject may take, if it is still short of a verdict
SAVING = 1.0, 60.0  # seconds between saves: a tenth of the run so far, within these


@dataclass(frozen=True)
class Resources:
    """What the runs at all sizes share."""

    cluster: Cluster | None = None
    checkpoint: Checkpoint | None = None

    def stage(self, index: int) -> Stage:
        """Where the run at the `index`th size stands."""
        stages = self.checkpoint.stages if self.checkpoint else []
        stages += [Stage() for _ in range(len(stages), index + 1)]
        return stages[index]


class Sampler:
    def __init__(
        self,
        source: SubjectSource,
        ledger: Ledger,
        stage: Stage,
        settings: Settings,
        means: Resources,
    ) -> None:
        self._source, self._ledger, self._stage, self._settings = source, ledger, stage, settings
        self._budget = (settings.time or math.inf) / len(settings.layouts)
        self._began, self._due = time.monotonic() - stage.seconds, 0.0
        self._dispatcher = Dispatcher(
            source, ledger, settings, means.cluster, self._began + self._budget
        )
        self._file = means.checkpoint

    def run(self, advance: Progress) -> Cut | None:
        self._source.begin(self._stage.planned)
        if self._file:
            self._resume(self._file)
        try:
            self._fill(advance)
        except (KeyboardInterrupt, UsageError):
            self._save()
            raise
        self._save()
        if self._ended():
            return None
        if self._slow():
            return "slow"
        for entry in self._dispatcher.last_entries():  # never saved: a run resumes between chunks
            self._ledger.add(entry)
        return "time"

    def _fill(self, advance: Progress) -> None:
        ledger, feed = self._ledger, self._dispatcher
        with closing(feed.entries()) as entries:
            while not (self._ended() or self._slow() or (ledger.samples and feed.out_of_time())):
                if (entry := next(entries, None)) is None:
                    return
                ledger.add(entry)
                advance(ledger.samples, self._expected())
                if self._seconds >= self._due:
                    self._save()

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _ended(self) -> bool:
        failed = self._ledger.failed and not self._settings.keep_going
        return failed or self._ledger.samples == self._stage.planned

    def _slow(self) -> bool:
        return self._dispatcher.spent > self._allowance()

    def _allowance(self) -> float:
        """The seconds that a slow subject may take. A count or a time that was named is kept to."""
        settings, source = self._settings, self._source
        if settings.samples or settings.time or source.parallel:
            return math.inf
        seconds = (settings.form.timeout or source.patience or math.inf) / len(settings.layouts)
        return seconds * (1 if self._ledger.samples >= budget.enough(source.layout) else OVERTIME)

    def _expected(self) -> int:
        """The shuffles that there will be in the end."""
        done, seconds = self._ledger.samples, max(self._seconds, 1e-3)
        return int(min(self._stage.planned, done * max(self._budget / seconds, 1)))

    def _resume(self, file: Checkpoint) -> None:
        """Take up the saved tallies, unless the shuffles to come would not belong with them."""
        source, stage = self._source, self._stage
        if self._settings.reproducible and not source.reproducible:
            raise UsageError("a shuffle with a fixed seed of its own cannot be resumed part way")
        if not stage.samples:
            return
        first = next(schedule.chunks(source.layout.size, stage.planned, self._settings.seed))
        same = _digest(source.draw(first)) == stage.opening
        if source.reproducible and not same:
            raise file.refusal("the same seed now gives other shuffles")
        if same and not source.reproducible:
            raise file.refusal("it begins the same way at every launch, so shuffles would repeat")
        self._ledger.restore((stage.samples, stage.tallies), stage.judged, stage.results)
        self._dispatcher.pace = stage.seconds / stage.samples
        logging.getLogger("shuffleframe").info("Resuming after %s shuffles.", f"{stage.samples:,}")

    def _save(self) -> None:
        stage, ledger = self._stage, self._ledger
        if self._file is None or ledger.samples == stage.samples:
            return
        if self._dispatcher.opening is not None:
            stage.opening = _digest(self._dispatcher.opening)
        (stage.samples, stage.tallies), stage.judged, stage.results = ledger.state()
        stage.seconds = self._seconds
        self._file.save()
        self._due = self._seconds + min(max(self._seconds / 10, SAVING[0]), SAVING[1])


def _digest(orders: Array) -> str:
    return hashlib.sha256(orders.astype("<u4").tobytes()).hexdigest()
