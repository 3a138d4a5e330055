"""One subject at one size: the structural checks, and then the run."""

import math
import time
from contextlib import closing
from dataclasses import dataclass, field

from shuffleframe import registry
from shuffleframe.contracts import BrokenShuffleError, Check, Layout, StructuralCheck, UsageError
from shuffleframe.engine import schedule
from shuffleframe.engine.checkpoint import Stage
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.results import GUARDS, broken, conserved, skipped
from shuffleframe.engine.run import Cut, Progress, Resources, Sampler
from shuffleframe.report.model import Result
from shuffleframe.stats import budget
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import Target
from shuffleframe.verification import reference
from shuffleframe.verification.launches import Launcher
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.structure import Inspection

# A longer list is no deck, and storing it in every backend would take longer than judging it.
LARGEST_DECK = 4097


@dataclass
class Trial:
    source: SubjectSource
    results: list[Result] = field(default_factory=list)
    samples: int = 0
    seconds: float = 0
    interrupted: bool = False
    cut: Cut | None = None
    expected: list[int] | None = None
    launcher: Launcher | None = None
    closer_look: list[Result] = field(default_factory=list)

    @property
    def layout(self) -> Layout:
        return self.source.layout

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status == "fail"]


def run_trials(
    target: Target, settings: Settings, means: Resources, progress: Progress
) -> list[Trial]:
    """Try every size, even after one fails, so that the report can name all that do."""
    plans = [settings.samples_for(layout) for layout in settings.layouts]
    usual = min(settings.layouts, key=lambda layout: abs(math.log(layout.size / 52)))
    trials: list[Trial] = []

    def advance(done: int, planned: int) -> None:
        plans[len(trials)] = planned
        if settings.time:  # the sizes to come are a guess
            plans[len(trials) :] = [planned] * (len(plans) - len(trials))
        progress(sum(plans[: len(trials)]) + done, sum(plans))

    for layout in settings.layouts:
        with closing(target.source(layout, settings.form)) as source:
            launched = layout if layout is usual else None
            stage = means.stage(len(trials))
            trials.append(_run(target, source, stage, settings, means, advance, launched))
        if trials[-1].interrupted:
            break
    return trials


def _run(
    target: Target,
    source: SubjectSource,
    stage: Stage,
    settings: Settings,
    means: Resources,
    advance: Progress,
    launched: Layout | None,
) -> Trial:
    """`launched` is the layout that was asked for, at the one size where launches are compared."""
    trial, started = Trial(source), time.monotonic() - stage.seconds
    checks = [check for check in registry.checks if isinstance(check, Check)]
    chosen = [check for check in checks if check.name not in settings.left_out]
    ledger, alpha = None, settings.alpha / len(settings.layouts)
    try:
        source.prepare(settings.seed)
        trial.results += _compare(trial, settings) + _inspect(target, source, settings)
        if settings.random and (settings.keep_going or not trial.failures):
            trial.launcher = Launcher(target, source, launched, settings) if launched else None
            stage.planned = stage.planned or _planned(source, settings)
            looks = budget.looks(schedule.first_look(source.layout.size), stage.planned)
            left = alpha * (1 - (trial.launcher.share if trial.launcher else 0))
            ledger = Ledger(chosen, source.layout, looks, left)
            trial.cut = Sampler(source, ledger, stage, settings, means).run(advance)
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


def _inspect(target: Target, source: SubjectSource, settings: Settings) -> list[Result]:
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


def _planned(source: SubjectSource, settings: Settings) -> int:
    samples = settings.samples_for(source.layout)
    return samples if settings.samples or settings.time else source.affordable(samples)


def _why_unsampled(trial: Trial) -> str:
    if trial.failures:
        return "a structural check failed first"
    if trial.interrupted:
        return "the run was stopped first"
    return "the shuffle is not meant to be random"
