"""One subject at one size: the structural checks, and then the run."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from shuffleframe import registry
from shuffleframe.contracts import (
    Batch,
    BrokenShuffleError,
    Check,
    Layout,
    StructuralCheck,
    UsageError,
)
from shuffleframe.report import Result
from shuffleframe.sources.base import Chunk, Source
from shuffleframe.sources.target import Target
from shuffleframe.stats import budget
from shuffleframe.verification import reference, schedule
from shuffleframe.verification.executor import in_order, threads
from shuffleframe.verification.launches import Launcher
from shuffleframe.verification.ledger import Entry, Ledger
from shuffleframe.verification.results import GUARDS, broken, conserved, skipped
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.structure import Inspection

Progress = Callable[[int, int], object]  # told the shuffles done, and those planned

OVERTIME = 5  # times its allowance that a subject may take, if it is still short of a verdict
# A longer list is no deck, and storing it in every backend would take longer than judging it.
LARGEST_DECK = 4097


@dataclass
class Trial:
    source: Source
    results: list[Result] = field(default_factory=list)
    samples: int = 0
    seconds: float = 0
    interrupted: bool = False
    hurried: bool = False  # whether it drew fewer than planned, because they came slowly
    expected: list[int] | None = None
    launcher: Launcher | None = None
    closer_look: list[Result] = field(default_factory=list)

    @property
    def layout(self) -> Layout:
        return self.source.layout

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status == "fail"]


def run_trials(target: Target, settings: Settings, progress: Progress) -> list[Trial]:
    """Try every size, even after one fails, so that the report can name all that do."""
    plans = [settings.samples_for(layout) for layout in settings.layouts]
    usual = min(settings.layouts, key=lambda layout: abs(math.log(layout.size / 52)))
    trials: list[Trial] = []

    def advance(done: int, planned: int) -> None:
        plans[len(trials)] = planned
        progress(sum(plans[: len(trials)]) + done, sum(plans))

    for layout in settings.layouts:
        with closing(target.source(layout, settings.form)) as source:
            launched = layout if layout is usual else None
            trials.append(_run(target, source, settings, advance, launched))
        if trials[-1].interrupted:
            break
    return trials


def _run(
    target: Target, source: Source, settings: Settings, advance: Progress, launched: Layout | None
) -> Trial:
    """`launched` is the layout that was asked for, at the one size where launches are compared."""
    trial, started = Trial(source), time.monotonic()
    checks = [check for check in registry.checks if isinstance(check, Check)]
    chosen = [check for check in checks if check.name not in settings.left_out]
    ledger, alpha = None, settings.alpha / len(settings.layouts)
    try:
        source.prepare(settings.seed)
        trial.results += _compare(trial, settings) + _inspect(target, source, settings)
        if settings.random and (settings.keep_going or not trial.failures):
            trial.launcher = Launcher(target, source, launched, settings) if launched else None
            planned = settings.samples or source.affordable(settings.samples_for(source.layout))
            looks = budget.looks(schedule.first_look(source.layout.size), planned)
            left = alpha * (1 - (trial.launcher.share if trial.launcher else 0))
            ledger = Ledger(chosen, source.layout, looks, left)
            _sample(trial, ledger, planned, settings, advance)
            source.close()
            trial.results += trial.launcher.results(alpha) if trial.launcher else []
    except BrokenShuffleError as fault:
        trial.results.insert(0, broken(fault, source.layout))
    except KeyboardInterrupt:
        trial.interrupted = True
    trial.samples, trial.seconds = ledger.samples if ledger else 0, time.monotonic() - started
    _record(trial, ledger, checks, chosen)
    return trial


def _record(trial: Trial, ledger: Ledger | None, checks: list[Check], chosen: list[Check]) -> None:
    """Give every statistical check its rows."""
    layout = trial.layout
    if ledger is None or not trial.samples:
        trial.results += [skipped(check, layout, _why_unsampled(trial)) for check in checks]
        return
    if not any(failure.name in GUARDS for failure in trial.failures):
        trial.results.append(conserved(layout, trial.samples))
    trial.results += ledger.results()
    trial.results += [
        skipped(each, layout, "left out on request") for each in checks if each not in chosen
    ]


def _compare(trial: Trial, settings: Settings) -> list[Result]:
    if settings.reference is None:
        return []
    reference.check_comparable(trial.layout)
    trial.expected = reference.expected_order(settings.reference, trial.layout)
    return [reference.compared(trial.source, settings.reference, trial.expected, settings.seed)]


def _inspect(target: Target, source: Source, settings: Settings) -> list[Result]:
    deterministic = settings.expect == "deterministic"
    if source.layout.hands is not None and deterministic:
        raise UsageError("an order is compared whole, so --take cannot go with --expect")
    if source.layout.hands is not None or not (deterministic or source.inspected):
        return []
    checks = [
        check
        for check in registry.checks
        if isinstance(check, StructuralCheck) and check.name not in settings.left_out
    ]
    named = settings.backend
    if source.layout.size > LARGEST_DECK and named is None and settings.expect == "uniform":
        return []
    backends = list(registry.backends) if named is None else [registry.backends[named]]
    return list(Inspection(target, source, settings.seed, deterministic).results(checks, backends))


def _sample(
    trial: Trial, ledger: Ledger, planned: int, settings: Settings, advance: Progress
) -> None:
    source, spent = trial.source, [0.0]

    def work(chunk: Chunk) -> Entry:
        started = time.monotonic()
        orders = source.draw(chunk)
        spent[0] += (time.monotonic() - started) * bool(chunk.index)  # the first may compile
        return ledger.tally(Batch(orders, source.layout, chunk.start), chunk.seed)

    source.begin(planned)
    chunks = schedule.chunks(source.layout.size, planned, settings.seed)
    with closing(in_order(work, chunks, threads(source, settings.jobs))) as entries:
        for entry in entries:
            ledger.add(entry)
            advance(ledger.samples, planned)
            if ledger.failed and not settings.keep_going:
                return
            if ledger.samples < planned and spent[0] > _allowance(source, ledger, settings):
                trial.hurried = True
                return


def _allowance(source: Source, ledger: Ledger, settings: Settings) -> float:
    """The seconds that a slow subject may take at one size. A count that was named is kept to."""
    if settings.samples or source.parallel:
        return math.inf
    seconds = (settings.form.timeout or source.patience or math.inf) / len(settings.layouts)
    return seconds * (1 if ledger.samples >= budget.enough(source.layout) else OVERTIME)


def _why_unsampled(trial: Trial) -> str:
    if trial.failures:
        return "a structural check failed first"
    if trial.interrupted:
        return "the run was stopped first"
    return "the shuffle is not meant to be random"
