"""From the trials of a verification to its report."""

import hashlib
import secrets
from dataclasses import replace

from shuffleframe.contracts import Cause
from shuffleframe.engine.verdict import conclude, featured
from shuffleframe.report.model import Report, Result, Verdict
from shuffleframe.report.provenance import stamped
from shuffleframe.subjects.target import Target
from shuffleframe.util.text import UNPREDICTABLE
from shuffleframe.verification.settings import Settings, replay
from shuffleframe.verification.trial import Trial


def report_on(
    target: Target, settings: Settings, trials: list[Trial], causes: list[Cause], notes: list[str]
) -> Report:
    verdict, summary = _conclusion(settings, trials)
    lead, interrupted = featured(trials), any(trial.interrupted for trial in trials)
    seed = settings.seed if lead.source.seeded else None
    steady = all(trial.source.reproducible and not trial.cut for trial in trials)
    caveats = [UNPREDICTABLE] * (verdict == "pass" and settings.random)
    report = Report(
        subject=target.name,
        key=key(target, settings),
        expectation=settings.expect,
        verdict=verdict,
        summary=summary,
        notes=list(dict.fromkeys(notes + _notes(target, settings, trials) + caveats)),
        sizes=[trial.layout.size for trial in trials],
        shape=list(lead.layout.shape) if lead.layout.shape and len(trials) == 1 else None,
        samples=sum(trial.samples for trial in trials),
        alpha=settings.alpha,
        seed=seed,
        replay=replay(target, {**settings.question, **settings.effort, "seed": seed}),
        reproducible=steady and not interrupted,
        interrupted=interrupted,
        diagnosis=causes,
        closer_look=lead.closer_look,
        checks=[
            each if trial is lead else _bare(each) for trial in trials for each in trial.results
        ],
    )
    return stamped(report, target.sha256)


def key(target: Target, settings: Settings) -> str:
    """The same for a rerun, so that its files replace the last ones, and for nothing else."""
    if target.argument is None:  # two lambdas or closures may look alike in every way
        return secrets.token_hex(4)
    # Where a name is looked up tells two subjects of one name apart, even if neither loads.
    place = target.files if target.routine or ":" not in target.name else target.folder
    identity = ascii((target.name, place, settings.question))
    return hashlib.sha256(identity.encode()).hexdigest()[:8]


def _conclusion(settings: Settings, trials: list[Trial]) -> tuple[Verdict, str]:
    planned = len(settings.layouts)
    verdict, summary = conclude(trials, planned, "uniform" if settings.random else "deterministic")
    if verdict == "pass" and settings.reference:
        sizes = f", at all {planned} sizes" * (planned > 1)
        summary = f"Every position held what {settings.reference} puts there{sizes}."
    return verdict, summary


def _bare(result: Result) -> Result:
    """Only one size is pictured, or a sweep's report would run to megabytes."""
    return replace(result, histogram=None, heat_map=None)


def _notes(target: Target, settings: Settings, trials: list[Trial]) -> list[str]:
    lead, sampled = featured(trials), any(trial.samples for trial in trials)
    reproducible = all(trial.source.reproducible for trial in trials)
    notes = {
        "The run was stopped early; this report covers what was seen until then.": any(
            trial.interrupted for trial in trials
        ),
        "The shuffles came slowly, so fewer were drawn. --samples and --timeout allow more.": any(
            trial.cut == "slow" for trial in trials
        ),
        "The run ended when its time was up, so a rerun may draw more or fewer shuffles.": any(
            trial.cut == "time" for trial in trials
        ),
        "The order before the shuffle is not known, so the items were taken in sorted order. "
        "That is valid, but weaker, and it names fewer causes: give the order with --start.": (
            sampled and not lead.layout.start_known
        ),
        f"Only the first {lead.layout.width:,} items of each shuffle were judged.": (
            sampled and lead.layout.hands
        ),
        "Some checks were left out on request, so the flaws that they catch were not looked for.": (
            settings.left_out
        ),
        "Checks that need distinct items ran with the identical ones told apart at random.": (
            sampled and lead.layout.kinds
        ),
        "No seed decides this shuffle's orders, so a rerun will give other figures.": (
            sampled and not reproducible and not settings.reproducible
        ),
        "A fixed seed is meant, so launches were not compared: each may deal the same shuffles.": (
            sampled and not reproducible and settings.reproducible
        ),
        "The function drew from the rng that shuffleframe handed it, so the generator that your "
        f"program gives it was not tested. {lead.source.generator}".strip(): (
            sampled and reproducible and lead.source.seeded and not target.routine
        ),
    }
    launches = [note for trial in trials if trial.launcher for note in trial.launcher.notes]
    return [*launches, *lead.source.notes, *(note for note, holds in notes.items() if holds)]
