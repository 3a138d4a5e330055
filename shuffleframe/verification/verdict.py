"""From results to a verdict, and the sentence that explains it."""

from shuffleframe.contracts.text import counted, percent
from shuffleframe.report import Verdict
from shuffleframe.stats import budget
from shuffleframe.verification.trial import Trial


def conclude(trial: Trial, expect: str) -> tuple[Verdict, str]:
    if trial.failures:
        # The sentence of a single count or mean states the very thing that failed; that of a
        # whole table (which has degrees of freedom) only gives an example.
        return "fail", min(trial.failures, key=lambda result: result.df is not None).summary
    if trial.interrupted and not trial.samples:
        return "inconclusive", "The run was stopped before any shuffle was judged."
    if expect == "deterministic":
        return "pass", (
            "This shuffle is not random: it gives the same order every time, as it is meant to. "
            "It is structurally sound, but do not use it where a deal must be fair."
        )
    if not any(result.p_value is not None for result in trial.results):
        return "inconclusive", "No statistical check applies to this run."
    seen, needed = counted(trial.samples, "shuffle"), budget.enough(trial.layout)
    if trial.samples < needed:
        return "inconclusive", (
            f"No bias showed in {seen}, but that is too few to tell: "
            f"a pass needs {needed:,}, which is {needed - trial.samples:,} more."
        )
    return "pass", f"No bias was found in {seen}.{_what_could_hide(trial)}"


def _what_could_hide(trial: Trial) -> str:
    bounds = [result.bound for result in trial.results if result.bound is not None]
    if not bounds:
        return ""
    item = "a card" if trial.layout.labels else "an item"
    chance = f"{item} lands in a given position"
    if trial.layout.binned:
        chance = "items from one stretch of the list land in another"
    return (
        f" A small one could have been missed: the chance that {chance} may still be off "
        f"by up to {percent(min(bounds), 2)} of its fair value."
    )
