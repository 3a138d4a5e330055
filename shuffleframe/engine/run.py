"""The run loop: fill a ledger until it fails, is full or runs out of time."""

import hashlib
import logging
import time
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

from shuffleframe.contracts import Array, BrokenShuffleError, Check, Expectation, Layout, UsageError
from shuffleframe.engine.checkpoint import Checkpoint, Stage
from shuffleframe.engine.expectation import UNIFORM, Wrapping, enough
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.parallel.dispatcher import Dispatcher
from shuffleframe.engine.parallel.workers import Cluster
from shuffleframe.engine.plan import Plan, Progress
from shuffleframe.engine.results import skipped
from shuffleframe.engine.source import Source
from shuffleframe.report.model import Result

Cut = Literal["slow", "time"]  # why a run drew fewer shuffles than it might have
OVERTIME = 5  # times its patience that a source may take, if it is still short of a verdict
SAVING = 1.0, 60.0  # seconds between saves: a tenth of the run so far, within these


@dataclass(frozen=True)
class Resources:
    """Where a run draws, and where it is saved: as this `stage` of a `checkpoint`."""

    cluster: Cluster | None = None
    checkpoint: Checkpoint | None = None
    stage: Stage = field(default_factory=Stage)


@dataclass
class Run:
    """What came of one source: its `results`, and how the run ended."""

    source: Source
    expectation: Expectation = UNIFORM
    checks: list[Check] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    samples: int = 0
    seconds: float = 0
    interrupted: bool = False
    cut: Cut | None = None
    fault: BrokenShuffleError | None = None
    closer_look: list[Result] = field(default_factory=list)  # from the diagnosis's larger sample

    @property
    def layout(self) -> Layout:
        return self.source.layout

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status == "fail"]


def run(
    source: Source,
    expectation: Expectation,
    plan: Plan,
    progress: Progress | None = None,
    resources: Resources | None = None,
) -> Run:
    """Draw from a source and judge it. Ctrl-C or a broken shuffle ends the run where it is."""
    expectation.require(source.layout)
    if isinstance(expectation, Wrapping):
        with closing(expectation.wrap(source)) as wrapped:
            return _run(Run(wrapped, expectation), plan, progress, resources or Resources())
    return _run(Run(source, expectation), plan, progress, resources or Resources())


def _run(done: Run, plan: Plan, progress: Progress | None, resources: Resources) -> Run:
    source, expectation = done.source, done.expectation
    done.checks = chosen_checks(expectation, plan)
    ledger = Ledger(done.checks, source.layout, plan.looks, plan.alpha)
    loop = _Loop(source, ledger, plan, resources, enough(expectation, source.layout))
    try:
        done.cut = loop.run(progress)
    except BrokenShuffleError as fault:
        done.fault = fault
    except KeyboardInterrupt:
        done.interrupted = True
    done.samples, done.seconds = ledger.samples, loop.seconds
    if done.samples:
        done.results = ledger.results() + [
            skipped(check, source.layout, "left out on request")
            for check in checks_for(expectation, plan.checks)
            if check.name in plan.left_out
        ]
    if resources.checkpoint and done.cut == "time":  # its last shuffles are in no saved tally
        resources.checkpoint.remember(resources.stage, done.results)
    remembered = {each.name for each in resources.stage.failures}  # which take their rows' place
    done.results = [each for each in done.results if each.name not in remembered]
    return done


def chosen_checks(expectation: Expectation, plan: Plan) -> list[Check]:
    """List the checks that can judge an expectation, and that the plan does not leave out."""
    checks = checks_for(expectation, plan.checks)
    return [check for check in checks if check.name not in plan.left_out]


def checks_for(expectation: Expectation, checks: list[Check]) -> list[Check]:
    """List the checks that an expectation brings, and then those others that can judge it."""
    able = [check for check in checks if expectation.kind in check.expectations]
    return [*expectation.checks(), *able]


class _Loop:
    """Adds a source's chunks to a ledger, and saves it on the way."""

    def __init__(
        self, source: Source, ledger: Ledger, plan: Plan, resources: Resources, enough: int
    ) -> None:
        self._enough = enough
        self._source, self._ledger, self._plan = source, ledger, plan
        self._file, self._stage = resources.checkpoint, resources.stage
        self._began, self._next_save = time.monotonic() - self._stage.seconds, 0.0
        deadline = self._began + plan.seconds
        self._dispatcher = Dispatcher(source, ledger, plan, resources.cluster, deadline)

    @property
    def seconds(self) -> float:
        """The time so far, that before a resumption included."""
        return time.monotonic() - self._began

    def run(self, progress: Progress | None) -> Cut | None:
        self._source.begin(self._plan.samples)
        if self._file and self._stage.samples:
            self._resume(self._file)
        try:
            self._fill(progress)
        except (KeyboardInterrupt, UsageError, BrokenShuffleError):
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

    def _fill(self, progress: Progress | None) -> None:
        ledger, dispatcher = self._ledger, self._dispatcher
        with closing(dispatcher.entries()) as entries:
            while not (self._ended() or self._slow() or dispatcher.out_of_time()):
                if (entry := next(entries, None)) is None:
                    return
                ledger.add(entry)
                if progress:
                    progress(ledger.samples, self._forecast())
                if self.seconds >= self._next_save:
                    self._save()

    def _ended(self) -> bool:
        failed = bool(self._ledger.failed or self._stage.failures) and not self._plan.keep_going
        return failed or self._ledger.samples == self._plan.samples

    def _slow(self) -> bool:
        could_pass = self._ledger.samples >= self._enough
        return self._dispatcher.spent > self._plan.patience * (1 if could_pass else OVERTIME)

    def _forecast(self) -> int:
        """Estimate how many shuffles there will be in the end."""
        stretch = max(self._plan.seconds / max(self.seconds, 1e-3), 1)
        return int(min(self._plan.samples, self._ledger.samples * stretch))

    def _resume(self, file: Checkpoint) -> None:
        """Take up the saved tallies, unless the shuffles to come would not belong with them."""
        source, stage = self._source, self._stage
        first = next(source.chunks(self._plan.samples, self._plan.seed))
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
        stage.seconds = self.seconds
        self._file.save()
        self._next_save = self.seconds + min(max(self.seconds / 10, SAVING[0]), SAVING[1])


def _digest(orders: Array) -> str:
    return hashlib.sha256(orders.astype("<u4").tobytes()).hexdigest()
