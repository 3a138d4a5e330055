"""From results to a verdict, and the sentence that explains it."""

import math
from collections.abc import Sequence

from shuffleframe.report.model import Verdict
from shuffleframe.stats import budget
from shuffleframe.util.text import listed, percent, pluralize
from shuffleframe.verification.trial import Trial


def featured(trials: Sequence[Trial]) -> Trial:
    """The trial that a report leads with: a failure if any, at the size nearest to a real deck."""
    return min(
        trials, key=lambda trial: (not trial.failures, abs(math.log(trial.layout.size / 52)))
    )


def conclude(trials: Sequence[Trial], planned: int, expect: str) -> tuple[Verdict, str]:
    """The verdict on a run that was to have `planned` trials."""
    if featured(trials).failures:
        return "fail", _failure(trials, planned)
    if len(trials) < planned or not all(trial.samples or not trial.interrupted for trial in trials):
        return "inconclusive", "The run was stopped before it could judge."
    if expect == "deterministic":
        return "pass", (
            "This shuffle is not random: it gives the same order every time, as it is meant to. "
            "It is structurally sound, but do not use it where a deal must be fair."
        )
    for trial in sorted(trials, key=lambda trial: -budget.enough(trial.layout)):
        if doubt := _doubt(trial, f" of {trial.layout.size:,} items" * (planned > 1)):
            return "inconclusive", doubt
    seen = pluralize(sum(trial.samples for trial in trials), "shuffle")
    sizes = f" at {planned} sizes" * (planned > 1)
    return "pass", f"No bias was found in {seen}{sizes}.{_what_could_hide(trials)}"


def _failure(trials: Sequence[Trial], planned: int) -> str:
    # The sentence of a single count or mean states the very thing that failed; that of a whole
    # table, which has degrees of freedom, only gives an example.
    lead = featured(trials)
    checks = [result.check for result in lead.results]
    failures = [result for result in lead.closer_look if result.status == "fail"] + lead.failures
    summary = min(
        failures, key=lambda each: (each.df is not None, checks.index(each.check))
    ).summary
    if planned == 1:
        return summary
    sizes = [f"{trial.layout.size}" for trial in trials if trial.failures]
    if len(sizes) == 1:
        return f"It failed only at size {sizes[0]}. {summary}"
    which = f"all {planned} sizes" if len(sizes) == planned > 2 else f"sizes {listed(sizes)}"
    return f"It failed at {which}. At {lead.layout.size}: {summary}"


def _doubt(trial: Trial, of_size: str) -> str | None:
    """Why a trial with no failure cannot pass."""
    if not any(result.p_value is not None for result in trial.results):
        return f"No statistical check applied to the shuffles{of_size}."
    if trial.samples < (needed := budget.enough(trial.layout)):
        return (
            f"No bias showed in {pluralize(trial.samples, 'shuffle')}{of_size}, but that is "
            f"too few to tell: a pass needs {needed:,}, which is {needed - trial.samples:,} more."
        )
    return None


def _what_could_hide(trials: Sequence[Trial]) -> str:
    bounds = [(each.bound, trial) for trial in trials for each in trial.results if each.bound]
    if not bounds:
        return ""
    bound, trial = max(bounds, key=lambda pair: pair[0])
    chance = f"{'a card' if trial.layout.labels else 'an item'} lands in a given position"
    if len(trial.layout.hands or ()) == 1:
        chance = "a given item is drawn"
    elif not trial.layout.ordered:
        chance = "a given card goes to a given hand"
    if trial.layout.binned:
        chance = "items from one stretch of the list land in another"
    where = f" (at size {trial.layout.size}; less at the others)" * (len(trials) > 1)
    return (
        f" A small one could have been missed: the chance that {chance} may still be off "
        f"by up to {percent(bound, 2)} of its fair value{where}."
    )
