"""`verify`: run a shuffle, judge it, and report."""

import hashlib
import secrets

from shuffleframe import registry
from shuffleframe.cards.layouts import Shape, layout_for
from shuffleframe.contracts.values import whole
from shuffleframe.report import Report
from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.sources.target import Target, resolve
from shuffleframe.verification import settings as options
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.trial import Progress, Trial, run_trial
from shuffleframe.verification.verdict import conclude


def verify(
    subject: RoutineLike,
    *,
    size: int | None = None,
    max_rank: int | None = None,
    shape: Shape | None = None,
    expect: str | None = None,
    backend: str | None = None,
    samples: int | None = None,
    seed: int | None = None,
    alpha: float = options.ALPHA,
    jobs: int | None = None,
    keep_going: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Run a shuffle many times and say whether it is fair.

    subject: a function, a Strategy, a routine such as "riffle*7,cut", or "file.py:function".
    size, max_rank, shape: what it shuffles: 52 items unless one of these says otherwise.
    expect: "uniform", or "deterministic" (the default for a strategy declared so).
    backend: the one to run the structural checks with, instead of all.
    samples: the most shuffles to draw; 2^20 by default, and fewer for long lists.
    seed: for the `rng` that the subject is handed; random by default, and reported.
    alpha: the most that the chance of failing a fair shuffle may be, all checks together.
    jobs: threads for a compiled strategy; every core by default. The report does not depend on it.
    keep_going: draw all the samples, even after a check has failed.
    progress: called with the shuffles done and the shuffles planned.

    Ctrl-C ends the run early, with a report on what was seen. Wrong usage raises UsageError.
    """
    with resolve(subject) as target:
        settings = Settings(
            layout=layout_for(target.routine, size, max_rank, shape),
            max_rank=max_rank,
            expect=options.expectation(target, expect),
            backend=None if backend is None else registry.backends[backend].name,
            samples=None if samples is None else whole("samples", samples, 1, options.MAX_SAMPLES),
            seed=options.checked_seed(seed),
            alpha=options.checked_alpha(alpha),
            jobs=options.checked_jobs(jobs),
            keep_going=bool(keep_going),
        )
        return _report(target, settings, run_trial(target, settings, progress or _quietly))


def _quietly(done: int, planned: int) -> None:
    pass


def _report(target: Target, settings: Settings, trial: Trial) -> Report:
    verdict, summary = conclude(trial, settings.expect)
    shape = settings.layout.shape
    return Report(
        subject=target.name,
        key=_key(target, settings),
        expectation=settings.expect,
        verdict=verdict,
        summary=summary,
        notes=_notes(target, settings, trial),
        sizes=[settings.layout.size],
        shape=list(shape) if shape else None,
        samples=trial.samples,
        alpha=settings.alpha,
        seed=settings.seed if trial.seeded else None,
        replay=settings.replay(target, trial.seeded),
        reproducible=trial.reproducible and not trial.interrupted,
        interrupted=trial.interrupted,
        checks=trial.results,
    )


def _key(target: Target, settings: Settings) -> str:
    """The same for a rerun, so that its files replace the last ones, and for nothing else."""
    if target.argument is None:  # two lambdas or closures may look alike in every way
        return secrets.token_hex(4)
    layout = settings.layout
    identity = (
        target.name,
        target.files,
        layout.size,
        layout.shape,
        settings.expect,
        settings.backend,
    )
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:8]


def _notes(target: Target, settings: Settings, trial: Trial) -> list[str]:
    notes = []
    if trial.interrupted:
        notes.append("The run was stopped early; this report covers what was seen until then.")
    if trial.samples and not trial.reproducible:
        notes.append("No seed decides this shuffle's orders, so a rerun will give other figures.")
    if trial.samples and trial.reproducible and not target.routine:
        notes.append(
            "The function drew from the rng that shuffleframe handed it. "
            "The generator that your program gives it, and how that is seeded, were not tested."
        )
    return notes
