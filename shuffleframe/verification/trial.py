"""One subject at one size: the structural checks, and then the run."""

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
from shuffleframe.verification.executor import in_order
from shuffleframe.verification.ledger import Entry, Ledger
from shuffleframe.verification.results import GUARDS, broken, conserved, skipped
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.structure import Inspection

Progress = Callable[[int, int], object]  # told the shuffles done, and those planned


@dataclass
class Trial:
    """What came of it. `seeded` and `reproducible` are as for its source."""

    layout: Layout
    results: list[Result] = field(default_factory=list)
    samples: int = 0
    seeded: bool = False
    reproducible: bool = False
    interrupted: bool = False

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status == "fail"]


def run_trial(target: Target, settings: Settings, progress: Progress) -> Trial:
    layout = settings.layout
    source = target.source(layout)
    trial = Trial(layout, seeded=source.seeded)
    checks = [check for check in registry.checks if isinstance(check, Check)]
    samples = settings.samples or schedule.default_samples(layout)
    looks = budget.looks(schedule.first_look(layout.size), samples)
    ledger = Ledger(checks, layout, looks, settings.alpha)
    try:
        source.prepare(settings.seed)
        trial.results += _inspect(target, source, settings)
        if settings.expect == "uniform" and (settings.keep_going or not trial.failures):
            _sample(source, ledger, samples, settings, progress)
    except BrokenShuffleError as fault:
        trial.results.insert(0, broken(fault, layout))
    except KeyboardInterrupt:
        trial.interrupted = True
    if ledger.samples and not any(failure.name in GUARDS for failure in trial.failures):
        trial.results.append(conserved(layout, ledger.samples))
    trial.samples, trial.reproducible = ledger.samples, source.reproducible
    if ledger.samples:
        trial.results += ledger.results()
    else:
        trial.results += [skipped(check, layout, _why_unsampled(trial)) for check in checks]
    return trial


def _inspect(target: Target, source: Source, settings: Settings) -> list[Result]:
    checks = [check for check in registry.checks if isinstance(check, StructuralCheck)]
    named = settings.backend
    backends = list(registry.backends) if named is None else [registry.backends[named]]
    inspection = Inspection(target, source, settings.seed, settings.expect == "deterministic")
    return list(inspection.results(checks, backends))


def _sample(
    source: Source, ledger: Ledger, samples: int, settings: Settings, progress: Progress
) -> None:
    def work(chunk: Chunk) -> Entry:
        return ledger.tally(Batch(source.draw(chunk), source.layout, chunk.start))

    chunks = schedule.chunks(source.layout.size, samples, settings.seed)
    threads = settings.jobs if source.parallel and settings.jobs > 1 else 0
    with closing(in_order(work, chunks, threads)) as entries:
        for entry in entries:
            ledger.add(entry)
            progress(ledger.samples, samples)
            if ledger.failed and not settings.keep_going:
                return


def _why_unsampled(trial: Trial) -> str:
    if trial.failures:
        return "a structural check failed first"
    return (
        "the run was stopped first"
        if trial.interrupted
        else "the shuffle is not meant to be random"
    )
