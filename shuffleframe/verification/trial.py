"""One subject at one size: the structural checks, and then the run."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from shuffleframe import registry
from shuffleframe.contracts import Batch, BrokenShuffleError, Check, Layout, StructuralCheck
from shuffleframe.report import Result
from shuffleframe.sources.base import Chunk, Source
from shuffleframe.sources.target import Target
from shuffleframe.stats import budget
from shuffleframe.verification import schedule
from shuffleframe.verification.executor import in_order, threads
from shuffleframe.verification.ledger import Entry, Ledger
from shuffleframe.verification.results import GUARDS, broken, conserved, skipped
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.structure import Inspection

Progress = Callable[[int, int], object]  # told the shuffles done, and those planned


@dataclass
class Trial:
    source: Source
    results: list[Result] = field(default_factory=list)
    samples: int = 0
    seconds: float = 0
    interrupted: bool = False

    @property
    def layout(self) -> Layout:
        return self.source.layout

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status == "fail"]


def run_trials(target: Target, settings: Settings, progress: Progress) -> list[Trial]:
    """Try every size, even after one fails, so that the report can name all that do."""
    plans = [settings.samples_for(layout) for layout in settings.layouts]
    trials: list[Trial] = []

    def advance(done: int) -> None:
        progress(sum(plans[: len(trials)]) + done, sum(plans))

    for layout in settings.layouts:
        trials.append(_run(target, target.source(layout), settings, advance))
        if trials[-1].interrupted:
            break
    return trials


def _run(
    target: Target, source: Source, settings: Settings, advance: Callable[[int], None]
) -> Trial:
    trial, layout, started = Trial(source), source.layout, time.monotonic()
    checks = [check for check in registry.checks if isinstance(check, Check)]
    looks = budget.looks(schedule.first_look(layout.size), settings.samples_for(layout))
    chosen = [check for check in checks if check.name not in settings.left_out]
    ledger = Ledger(chosen, layout, looks, settings.alpha / len(settings.layouts))
    try:
        source.prepare(settings.seed)
        trial.results += _inspect(target, source, settings)
        if settings.expect == "uniform" and (settings.keep_going or not trial.failures):
            _sample(source, ledger, settings, advance)
    except BrokenShuffleError as fault:
        trial.results.insert(0, broken(fault, layout))
    except KeyboardInterrupt:
        trial.interrupted = True
    trial.samples, trial.seconds = ledger.samples, time.monotonic() - started
    if not trial.samples:
        trial.results += [skipped(check, layout, _why_unsampled(trial)) for check in checks]
        return trial
    if not any(failure.name in GUARDS for failure in trial.failures):
        trial.results.append(conserved(layout, trial.samples))
    trial.results += ledger.results()
    trial.results += [
        skipped(each, layout, "left out on request") for each in checks if each not in chosen
    ]
    return trial


def _inspect(target: Target, source: Source, settings: Settings) -> list[Result]:
    checks = [
        check
        for check in registry.checks
        if isinstance(check, StructuralCheck) and check.name not in settings.left_out
    ]
    named = settings.backend
    backends = list(registry.backends) if named is None else [registry.backends[named]]
    inspection = Inspection(target, source, settings.seed, settings.expect == "deterministic")
    return list(inspection.results(checks, backends))


def _sample(
    source: Source, ledger: Ledger, settings: Settings, advance: Callable[[int], None]
) -> None:
    def work(chunk: Chunk) -> Entry:
        return ledger.tally(Batch(source.draw(chunk), source.layout, chunk.start), chunk.seed)

    chunks = schedule.chunks(source.layout.size, settings.samples_for(source.layout), settings.seed)
    with closing(in_order(work, chunks, threads(source, settings.jobs))) as entries:
        for entry in entries:
            ledger.add(entry)
            advance(ledger.samples)
            if ledger.failed and not settings.keep_going:
                return


def _why_unsampled(trial: Trial) -> str:
    if trial.failures:
        return "a structural check failed first"
    if trial.interrupted:
        return "the run was stopped first"
    return "the shuffle is not meant to be random"
