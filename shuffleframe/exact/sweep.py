"""Proofs at every size from 2 up, for as long as they are quick."""

from collections.abc import Iterator
from contextlib import suppress

from shuffleframe.cards.layouts import layout_for
from shuffleframe.contracts import BrokenShuffleError, Layout, UsageError
from shuffleframe.engine.plan import Progress
from shuffleframe.exact.attempt import Attempt, attempt
from shuffleframe.exact.budget import Budget
from shuffleframe.exact.subjects import Request, Subject
from shuffleframe.subjects.python.blame import PartialDrawError
from shuffleframe.subjects.target import Target

SIZES = range(2, 9)
CONVINCING = 4  # the size that a pass must reach: many a flaw does not show on fewer items
QUICK_DRAWS = 400_000  # enough for Fisher-Yates on 8
QUICK_SECONDS = 10
NEARLY_ALL = 1e-3  # with so little unexplored, the next size may yet show a bias


def sweep(request: Request, draws: int | None, progress: Progress | None) -> Iterator[Attempt]:
    """Try each size in turn. Once the verdict is settled, stop at one that is over the budget."""
    failed, proved, costs = False, 0, [100, 100]
    last: Attempt | None = None
    for layout in _layouts(request.target):
        settled = failed or proved >= CONVINCING
        allowed = draws or (QUICK_DRAWS // 4 if failed else QUICK_DRAWS * (1 if settled else 2))
        if settled and costs[-1] ** 2 / costs[-2] > allowed:  # growing as it did last
            return
        budget = Budget(allowed, progress=progress)
        if draws is None:
            budget.seconds = QUICK_SECONDS
        if not _has_valid_orders(request, layout) and (last or layout.size < SIZES[-1]):
            continue
        done = attempt(request, layout, budget)
        if done.partial and settled and (failed or not done.failed):
            if last and budget.late:
                last.reproducible = False
            return
        yield (last := done)
        if done.refusal or (done.partial and (done.failed or done.proof.unexplored > NEARLY_ALL)):
            return
        failed |= done.failed and not done.declined
        proved = layout.size if done.proof.result == "uniform" else proved
        costs.append(max(budget.spent, costs[-1]))


def _has_valid_orders(request: Request, layout: Layout) -> bool:
    try:
        request.expectation.require(layout)
    except UsageError:
        return False
    return True


def _layouts(target: Target) -> list[Layout]:
    layouts = []
    for size in SIZES:
        with suppress(UsageError):  # it does not fill a board of the routine's width
            layouts.append(layout_for(target.routine, size))
    return layouts or [layout_for(target.routine)]


def needs_full_deck(request: Request, attempts: list[Attempt]) -> bool:
    """Whether it broke at every small size, and yet shuffles 52 cards.

    Raise UsageError if what looked like lost items is a draw of a few.
    """
    if not any(each.fault for each in attempts):
        return False
    always = all(each.fault and not each.samples for each in attempts)
    try:
        Subject(request, layout_for(request.target.routine)).prepared().sample(
            4096 if always else 0
        )
    except BrokenShuffleError:
        return False
    except UsageError as error:
        if always or isinstance(error, PartialDrawError):
            raise
    return always
