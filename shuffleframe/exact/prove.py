"""`prove`: the exact chance of every order, on small decks."""

import math

from shuffleframe.cards.layouts import Shape, layout_for
from shuffleframe.contracts import Layout, UsageError
from shuffleframe.contracts.exact import MAX_SIZE
from shuffleframe.exact import crosscheck, identity, verdict
from shuffleframe.exact.attempt import Attempt, attempt
from shuffleframe.exact.budget import Budget, Progress
from shuffleframe.exact.sweep import CONVINCING, needs_full_deck, sweep
from shuffleframe.report.model import Report, Verdict
from shuffleframe.report.provenance import stamped
from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.subjects.target import Target, resolve
from shuffleframe.util.text import UNPREDICTABLE
from shuffleframe.util.values import require_int
from shuffleframe.verification.settings import checked_seed, replay

DRAWS, SECONDS = 4_000_000, 60  # for a size that was asked for; enough for Fisher-Yates on 9
MAX_DRAWS = 10**8


def prove(
    subject: RoutineLike,
    *,
    size: int | None = None,
    max_rank: int | None = None,
    shape: Shape | None = None,
    budget: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Run a shuffle down every branch of its random choices, and say whether it is uniform.

    subject: a function, a Strategy, a routine such as "riffle*7,cut", or "file.py:function".
    size, max_rank, shape: what it shuffles; by default, each size from 2 up while that is quick.
    budget: the most draws to follow at one size.
    seed: for the real shuffles that the proof is checked against. No chance depends on it.
    progress: called with the draws followed and the budget.

    While it runs, the functions of `random`, `secrets` and `numpy.random` are stand-ins, so no
    other thread should use them. Wrong usage raises UsageError.
    """
    seed = checked_seed(seed)
    draws = None if budget is None else require_int("the budget", budget, 1, MAX_DRAWS)
    with resolve(subject) as target:
        notes = [verdict.ASSUMPTIONS]
        if (size, max_rank, shape) == (None, None, None):
            layout = None
            attempts, outcome = _swept(target, seed, draws, progress, notes)
        else:
            layout = small(layout_for(target.routine, size, max_rank, shape), "prove")
            allowed = Budget(draws or DRAWS, math.inf if draws else SECONDS, progress)
            attempts = [attempt(target, layout, seed, allowed)]
            outcome = verdict.conclude(attempts)
        options = identity.deck_options(layout) | {"budget": draws, "seed": seed}
        report = Report(
            subject=target.name,
            key=identity.key("prove", target, layout),
            expectation="uniform",
            verdict=outcome[0],
            summary=outcome[1],
            notes=notes + [verdict.SMALL_DECKS, UNPREDICTABLE] * (outcome[0] == "pass"),
            sizes=[each.layout.size for each in attempts],
            shape=list(layout.shape) if layout and layout.shape else None,
            samples=sum(each.samples for each in attempts),
            alpha=crosscheck.ALPHA,
            seed=seed,
            replay=replay(target, options, "prove"),
            reproducible=all(each.reproducible for each in attempts),
            checks=[result for each in attempts for result in verdict.results(each)],
            total_variation=attempts[-1].proof.total_variation,
            total_variation_bounds=attempts[-1].proof.total_variation_bounds,
            proofs=[each.proof for each in attempts],
        )
        return stamped(report, target.sha256)


def small(layout: Layout, command: str) -> Layout:
    if layout.size > MAX_SIZE:
        raise UsageError(
            f"{command} takes at most {MAX_SIZE} items, not {layout.size:,}; verify takes more"
        )
    return layout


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
