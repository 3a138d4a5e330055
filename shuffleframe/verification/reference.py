"""Holding a shuffle to the exact order of another."""

from random import Random

from shuffleframe.contracts import BrokenShuffleError, Layout, UsageError
from shuffleframe.report.model import Result
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import resolve
from shuffleframe.util.text import abridged

NAME = "reference"
TRIES = 8  # so that an order which changes between calls does not pass by luck


def expected_order(reference: str, layout: Layout) -> list[int]:
    """The one order that a reference gives. Its faults are no verdict on the subject."""
    try:
        with resolve(reference) as target:
            source = target.source(
                Layout(layout.size, shape=layout.shape), SubjectOptions(size=layout.size)
            )
            source.prepare(0)
            orders = source.opening(_tries(layout), 0)
            random = target.routine and not target.routine.deterministic
    except (BrokenShuffleError, UsageError) as fault:
        raise UsageError(f"cannot expect {reference}: {fault}") from None
    if random or any(order != orders[0] for order in orders):
        raise UsageError(f"cannot expect {reference}: it is random, so it has no one order")
    return orders[0]


def compared(source: SubjectSource, reference: str, expected: list[int], seed: int) -> Result:
    layout, rng = source.layout, Random(seed)
    wanted = _shown(expected, layout)
    orders = (_shown(source.order(rng), layout) for _ in range(_tries(layout)))
    call, found = next(((k, each) for k, each in enumerate(orders) if each != wanted), (0, wanted))
    summary, details = f"Every position held what {reference} puts there.", {}
    if found != wanted:
        at = next(i for i, pair in enumerate(zip(found, wanted, strict=True)) if pair[0] != pair[1])
        summary = (
            f"{f'On call {call + 1}, the' if call else 'The'} first difference from {reference} "
            f"is at position {at} (0 is the top): it held item {found[at]}, not item {wanted[at]}."
        )
        details = {"expected": _around(wanted, at), "output": _around(found, at)}
    return Result(
        name=NAME,
        size=layout.size,
        status="pass" if found == wanted else "fail",
        summary=summary,
        kind="structural",
        description="An order that differs from the one that was expected.",
        details=details,
    )


def check_comparable(layout: Layout) -> None:
    if layout.hands is not None:
        raise UsageError("an exact order is compared whole, so --take cannot go with --expect")
    if not layout.start_known:
        raise UsageError("an exact order means nothing without the order before it: give --start")


def _tries(layout: Layout) -> int:
    return max(2, min(8 * TRIES // layout.size + TRIES, 2**20 // layout.size))


def _shown(order: list[int], layout: Layout) -> list[int]:
    """Identical items may change places unseen."""
    return [layout.kinds[item] for item in order] if layout.kinds else order


def _around(order: list[int], at: int) -> str:
    first, last = max(at - 6, 0), at + 10
    shown = [
        f"[{item}]" if i == at else str(item) for i, item in enumerate(order[first:last], first)
    ]
    return abridged(" ".join(["..."] * bool(first) + shown + ["..."] * (last < len(order))))
