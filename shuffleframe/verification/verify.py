"""`verify`: run a shuffle, judge it, and report."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from shuffleframe import registry
from shuffleframe.cards.layouts import Shape, layout_for
from shuffleframe.contracts import Cause, UsageError
from shuffleframe.contracts.values import whole
from shuffleframe.report import Report, Result
from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.sources.target import Target, resolve
from shuffleframe.verification import settings as options
from shuffleframe.verification.diagnosis import diagnose as find_causes
from shuffleframe.verification.settings import Names, Settings
from shuffleframe.verification.sizes import Sizes, chosen_sizes
from shuffleframe.verification.trial import Progress, Trial, run_trials
from shuffleframe.verification.verdict import conclude, featured


def verify(
    subject: RoutineLike,
    *,
    size: Sizes | None = None,
    sweep: bool = False,
    max_rank: int | None = None,
    shape: Shape | None = None,
    packs: int | None = None,
    pairs: bool = False,
    expect: str | None = None,
    backend: str | None = None,
    checks: Names | None = None,
    skip: Names | None = None,
    samples: int | None = None,
    seed: int | None = None,
    alpha: float = options.ALPHA,
    jobs: int | None = None,
    keep_going: bool = False,
    diagnose: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Run a shuffle many times and say whether it is fair and, if not, why.

    subject: a function, a Strategy, a routine such as "riffle*7,cut", or "file.py:function".
    size, max_rank, shape: what it shuffles: 52 items unless one of these says otherwise.
        `size` may be several sizes, and `sweep` tries 38, from 2 to past 65,536.
    packs, pairs: so many identical packs together, or every item twice.
    expect: "uniform", or "deterministic" (the default for a strategy declared so).
    backend: the one to run the structural checks with, instead of all.
    checks, skip: the only statistical checks to run, and checks not to run.
    samples: the most shuffles to judge at each size; 2^20 by default, and fewer for long lists.
    seed: for the `rng` that the subject is handed; random by default, and reported.
    alpha: the most that the chance of failing a fair shuffle may be, for all checks and sizes.
    jobs: threads for a compiled strategy; every core by default. The report does not depend on it.
    keep_going: draw all the samples, even after a check has failed.
    diagnose: after a failure, draw more shuffles to find the cause.
    progress: called with the shuffles done and the shuffles planned.

    Ctrl-C ends the run early, with a report on what was seen. Wrong usage raises UsageError.
    """
    sizes, chosen, skipped = chosen_sizes(size, sweep), *map(options.check_names, (checks, skip))
    if len(sizes) > 1 and (shape or max_rank):
        raise UsageError("a shape or a max rank fixes the size, so it cannot go with several")
    with resolve(subject) as target:
        settings = Settings(
            layouts=[layout_for(target.routine, n, max_rank, shape, packs, pairs) for n in sizes],
            sweep=bool(sweep),
            expect=options.expectation(target, expect),
            backend=None if backend is None else registry.backends[backend].name,
            left_out=options.left_out(chosen, skipped),
            samples=None if samples is None else whole("samples", samples, 1, options.MAX_SAMPLES),
            seed=options.checked_seed(seed),
            alpha=options.checked_alpha(alpha),
            jobs=options.checked_jobs(jobs),
            keep_going=bool(keep_going),
        )
        progress = progress or _quietly
        trials = run_trials(target, settings, progress)
        lead = featured(trials)
        wanted = diagnose and lead.failures and not trials[-1].interrupted
        causes, notes = find_causes(lead, settings, progress) if wanted else ([], [])
        board = settings.layouts[0].shape if shape or not (size or sweep or max_rank) else None
        deck = {
            "size": None
            if sweep or board or max_rank
            else ",".join(f"{n or 52:.0f}" for n in sizes),
            "sweep": settings.sweep,
            "max-rank": max_rank,
            "shape": board and "{}x{}".format(*board),
            "packs": packs,
            "pairs": bool(pairs),
            "expect": None if settings.expect == options.expectation(target, None) else expect,
            "backend": backend,
            "checks": ",".join(chosen) or None,
            "skip": ",".join(skipped) or None,
        }
        return _report(target, settings, trials, deck, causes, notes)


def _quietly(done: int, planned: int) -> None:
    pass


def _report(
    target: Target,
    settings: Settings,
    trials: list[Trial],
    question: Mapping[str, Any],
    causes: list[Cause],
    notes: list[str],
) -> Report:
    """`question` holds the options that say what is asked, as against how hard to look."""
    verdict, summary = conclude(trials, len(settings.layouts), settings.expect)
    lead, interrupted = featured(trials), any(trial.interrupted for trial in trials)
    seed = settings.seed if lead.source.seeded else None
    effort = {
        "samples": settings.samples,
        "alpha": None if settings.alpha == options.ALPHA else settings.alpha,
        "seed": seed,
        "keep-going": settings.keep_going,
    }
    return Report(
        subject=target.name,
        key=_key(target, question),
        expectation=settings.expect,
        verdict=verdict,
        summary=summary,
        notes=notes + _notes(target, settings, trials),
        sizes=[trial.layout.size for trial in trials],
        shape=list(lead.layout.shape) if lead.layout.shape and len(trials) == 1 else None,
        samples=sum(trial.samples for trial in trials),
        alpha=settings.alpha,
        seed=seed,
        replay=options.replay(target, {**question, **effort}),
        reproducible=all(trial.source.reproducible for trial in trials) and not interrupted,
        interrupted=interrupted,
        diagnosis=causes,
        checks=[
            each if trial is lead else _bare(each) for trial in trials for each in trial.results
        ],
    )


def _bare(result: Result) -> Result:
    """Only one size is pictured, or a sweep's report would run to megabytes."""
    return replace(result, histogram=None, heat_map=None)


def _key(target: Target, question: Mapping[str, Any]) -> str:
    """The same for a rerun, so that its files replace the last ones, and for nothing else."""
    if target.argument is None:  # two lambdas or closures may look alike in every way
        return secrets.token_hex(4)
    return hashlib.sha256(ascii((target.name, target.files, question)).encode()).hexdigest()[:8]


def _notes(target: Target, settings: Settings, trials: list[Trial]) -> list[str]:
    sampled = any(trial.samples for trial in trials)
    reproducible = all(trial.source.reproducible for trial in trials)
    notes = {
        "The run was stopped early; this report covers what was seen until then.": any(
            trial.interrupted for trial in trials
        ),
        "Some checks were left out on request, so the flaws that they catch were not looked for.": (
            settings.left_out
        ),
        "Checks that need distinct items ran with the identical ones told apart at random.": (
            sampled and settings.layouts[0].kinds
        ),
        "No seed decides this shuffle's orders, so a rerun will give other figures.": (
            sampled and not reproducible
        ),
        "The function drew from the rng that shuffleframe handed it, so the generator that your "
        f"program gives it was not tested. {trials[0].source.generator}".strip(): (
            sampled and reproducible and not target.routine
        ),
    }
    return [note for note, holds in notes.items() if holds]
