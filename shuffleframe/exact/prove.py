"""`prove`: the exact chance of every order, on small decks."""

import math

from shuffleframe.engine.plan import Progress
from shuffleframe.exact import crosscheck, verdict
from shuffleframe.exact.attempt import Attempt, attempt
from shuffleframe.exact.budget import Budget
from shuffleframe.exact.options import ProveOptions
from shuffleframe.exact.sweep import CONVINCING, needs_full_deck, sweep
from shuffleframe.report.build import build_report
from shuffleframe.report.model import Report, Verdict
from shuffleframe.subjects.target import Target, resolve
from shuffleframe.util.options import takes
from shuffleframe.util.values import checked_seed, require_int

DRAWS, SECONDS = 4_000_000, 60  # for a size that was asked for; enough for Fisher-Yates on 9
MAX_DRAWS = 10**8


@takes(ProveOptions)
def prove(options: ProveOptions) -> Report:
    """Run a shuffle down every branch of its random choices, and say whether it is uniform.

    While it runs, the functions of `random`, `secrets` and `numpy.random` are stand-ins, so no
    other thread should use them. The seed is for the real shuffles that the proof is checked
    against; no chance depends on it. Wrong usage raises UsageError.

    subject: A function or method, a Strategy, a routine such as "riffle*7,cut", or
        "file.py:function".
    progress: Called with the draws followed and the budget.
    """
    seed, draws, progress = checked_seed(options.seed), options.budget, options.progress
    draws = None if draws is None else require_int("the budget", draws, 1, MAX_DRAWS)
    with resolve(options.subject) as target:
        notes = [verdict.ASSUMPTIONS]
        if (options.size, options.max_rank, options.shape) == (None, None, None):
            layout = None
            attempts, outcome = _swept(target, seed, draws, progress, notes)
        else:
            layout = options.layout(target.routine, "prove")
            allowed = Budget(draws or DRAWS, math.inf if draws else SECONDS, progress)
            attempts = [attempt(target, layout, seed, allowed)]
            outcome = verdict.conclude(attempts)
        if outcome[0] == "pass":
            notes.append(verdict.SMALL_DECKS)
        return build_report(
            "prove",
            target.origin,
            options.question(layout),
            options.effort(budget=draws, seed=seed),
            expectation="uniform",
            verdict=outcome[0],
            summary=outcome[1],
            notes=notes,
            sizes=[each.layout.size for each in attempts],
            shape=list(layout.shape) if layout and layout.shape else None,
            samples=sum(each.samples for each in attempts),
            alpha=crosscheck.ALPHA,
            seed=seed,
            reproducible=all(each.reproducible for each in attempts),
            checks=[result for each in attempts for result in verdict.results(each)],
            total_variation=attempts[-1].proof.total_variation,
            total_variation_bounds=attempts[-1].proof.total_variation_bounds,
            proofs=[each.proof for each in attempts],
        )


def _swept(
    target: Target, seed: int, draws: int | None, progress: Progress | None, notes: list[str]
) -> tuple[list[Attempt], tuple[Verdict, str]]:
    """The sizes are our choice, so a function that was not written for them is not to blame."""
    attempts = list(sweep(target, seed, draws, progress))
    if needs_full_deck(target, attempts, seed):
        reason = (
            f"it works on 52 cards but not on small decks ({attempts[0].fault}); "
            "let it take its size from len(cards)"
        )
        attempts = [Attempt.refused(attempts[0].layout, reason)]
    taken = [each for each in attempts if not each.declined] or attempts
    if left := [str(each.layout.size) for each in attempts if each not in taken]:
        notes.append(
            f"The function turns down these sizes, which were left out: {', '.join(left)}."
        )
    outcome = verdict.conclude(taken)
    if outcome[0] == "pass" and taken[-1].layout.size < CONVINCING:
        return taken, (
            "inconclusive",
            f"It is uniform, but only on too few items to tell. {verdict.USE_VERIFY}",
        )
    return taken, outcome
