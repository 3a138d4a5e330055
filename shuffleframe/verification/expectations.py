"""The kinds of expectation besides uniform, and which one `--expect` names."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, TypeVar

from shuffleframe import registry
from shuffleframe.contracts import BrokenShuffleError, Expectation, Layout, UsageError
from shuffleframe.engine.expectation import UNIFORM
from shuffleframe.items.lists import read_start
from shuffleframe.items.weights import read_weights
from shuffleframe.loading import function_for
from shuffleframe.report.model import Result
from shuffleframe.shuffling.routine import Routine
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.target import resolve
from shuffleframe.util.text import abridged, unknown
from shuffleframe.verification.like import Like, named_reference

TRIES = 8  # so that an order which changes between calls does not pass by luck
SPELT_WEIGHTS = 1000  # the most that a replay command lists
S = TypeVar("S", bound=SubjectOptions)
Shuffle = Callable[[Random], list[int]]


class Deterministic(Expectation):
    """That it gives the same order every time, whichever that is."""

    name, random = "deterministic", False

    def inspect(self, layout: Layout, shuffle: Shuffle, seed: int) -> list[Result]:
        _require_whole(layout)
        return []  # a structural check compares its orders

    def passed(self, drawn: str, sizes: int) -> str:
        return (
            "This shuffle is not random: it gives the same order every time, as it is meant to. "
            "It is structurally sound, but do not use it where a deal must be fair."
        )


@dataclass(frozen=True)
class ExactOrder(Expectation):
    """That it gives the same order as the reference that `name` names."""

    name: str
    kind, random = "exact", False
    _orders: dict[Layout, list[int]] = field(default_factory=dict, compare=False)

    def order(self, layout: Layout) -> list[int]:
        layout = Layout(layout.size, shape=layout.shape)
        if layout not in self._orders:
            self._orders[layout] = _order_of(self.name, layout)
        return self._orders[layout]

    def inspect(self, layout: Layout, shuffle: Shuffle, seed: int) -> list[Result]:
        _require_whole(layout)
        if not layout.start_known:
            raise UsageError(
                "an exact order means nothing without the order before it: give --start"
            )
        wanted, rng = _as_seen(self.order(layout), layout), Random(seed)
        for call in range(_tries(layout)):
            if (found := _as_seen(shuffle(rng), layout)) != wanted:
                return [self._difference(layout, call, found, wanted)]
        return [_result(layout, self.passed("", 1))]

    def passed(self, drawn: str, sizes: int) -> str:
        where = f", at all {sizes} sizes" if sizes > 1 else ""
        return f"Every position held what {self.name} puts there{where}."

    def _difference(self, layout: Layout, call: int, found: list[int], wanted: list[int]) -> Result:
        at = next(at for at, item in enumerate(found) if item != wanted[at])
        summary = (
            f"{f'On call {call + 1}, the' if call else 'The'} first difference from {self.name} "
            f"is at position {at} (0 is the top): it held item {found[at]}, not item {wanted[at]}."
        )
        return _result(layout, summary, expected=_around(wanted, at), output=_around(found, at))


NAMED = {each.name: each for each in (UNIFORM, Deterministic())}


def weighted_options(options: S, routine: Routine | None) -> S:
    """Read the weights, if there are any, and fill in what they say of the items."""
    if options.weights is None:
        return options
    weights = read_weights(options.weights)
    count = len(weights.values)
    if options.sweep or options.size not in (None, count, [count]):
        size = "--sweep" if options.sweep else f"--size {str(options.size).strip('[]')}"
        raise UsageError(f"{size} does not go with {count:,} weights: give one for each item")
    if weights.items and (options.start is not None or options.packed):
        raise UsageError("the weights name their items, so leave out --start and --pack")
    if options.start is not None and (items := len(read_start(options.start))) != count:
        raise UsageError(f"the start has {items:,} items, but there are {count:,} weights")
    # Heavy weights make an order look sorted.
    ordered = True if options.ordered is None and not options.take else options.ordered
    options = replace(options, weights=weights, ordered=ordered)
    if weights.items:
        options = replace(options, **{"pack" if routine else "start": weights.items})  # type: ignore[arg-type]
    return options if options.sized else replace(options, size=count)


def spelt(options: Any) -> dict[str, Any]:
    """Spell what is meant for a command. A list stands for what none can say."""
    weights, valid = getattr(options, "weights", None), getattr(options, "valid", None)
    if not isinstance(weights, str | os.PathLike | None):
        read = read_weights(weights)
        short = read.items is None and len(read.values) <= SPELT_WEIGHTS
        weights = ",".join(map(repr, read.values)) if short else [read.items, read.values]
    if callable(valid):
        with resolve(valid) as target:
            valid = target.argument or [target.name]
    like = getattr(options, "like", None)
    return {"weights": weights, "valid": valid, "like": like and named_reference(like)[1]}


def random_expectation(options: Any) -> Expectation:
    """Return what the options say is meant, in a command that judges only chances."""
    if not (expectation := expectation_for(None, options)).random:
        raise UsageError(
            f"--expect {options.expect} leaves nothing to chance: only verify takes it"
        )
    return expectation


def _weighted(options: Any) -> Expectation:
    return registry.expectations["weighted"].given(read_weights(options.weights).values)


def _valid(options: Any) -> Expectation:
    predicate = function_for("--valid", options.valid, "rules.py:is_valid")
    return registry.expectations["valid"].given(predicate)


# The options besides --expect that say what is meant, each with what makes its expectation.
MADE_BY: dict[str, Callable[[Any], Expectation]] = {
    "weights": _weighted,
    "valid": _valid,
    "like": Like,
}


def expectation_for(routine: Routine | None, options: Any = None) -> Expectation:
    """Return what a command's options say is meant, or by default what the routine declares."""
    given = [name for name in ("expect", *MADE_BY) if getattr(options, name, None) is not None]
    if len(given) > 1:
        raise UsageError(f"--{given[0]} and --{given[1]} each say what is meant: give only one")
    if given and given[0] in MADE_BY:
        return MADE_BY[given[0]](options)
    expect = getattr(options, "expect", None)
    if expect is None:
        return NAMED["deterministic"] if routine and routine.deterministic else UNIFORM
    if not isinstance(expect, str):
        raise UsageError("name what to expect: uniform, a strategy, or file.py:function")
    if expect in NAMED:
        return NAMED[expect]
    if expect in registry.expectations.entries():
        return registry.expectations[expect].given(None)
    if expect not in registry.strategies.entries() and not set(expect) & set(":,*("):
        fixed = [each.name for each in registry.strategies if each.deterministic]
        raise UsageError(
            unknown("expectation", expect, [*NAMED, *registry.expectations.entries(), *fixed])
        )
    return ExactOrder(expect)


def _require_whole(layout: Layout) -> None:
    if layout.hands is not None:
        raise UsageError("an exact order is compared whole, so --take cannot go with --expect")


def _order_of(reference: str, layout: Layout) -> list[int]:
    """Run a reference for its one order. Its faults are no verdict on the subject."""
    try:
        with resolve(reference) as target:
            source = target.source(layout, SubjectOptions(size=layout.size))
            source.prepare(0)
            orders = source.opening(_tries(layout), 0)
            random = target.routine and not target.routine.deterministic
    except (BrokenShuffleError, UsageError) as fault:
        raise UsageError(f"cannot expect {reference}: {fault}") from None
    if random or any(order != orders[0] for order in orders):
        raise UsageError(f"cannot expect {reference}: it is random, so it has no one order")
    return orders[0]


def _result(layout: Layout, summary: str, **evidence: str) -> Result:
    return Result(
        name="reference",
        size=layout.size,
        status="fail" if evidence else "pass",
        summary=summary,
        kind="structural",
        description="An order that differs from the one that was expected.",
        details=evidence,
    )


def _tries(layout: Layout) -> int:
    return max(2, min(8 * TRIES // layout.size + TRIES, 2**20 // layout.size))


def _as_seen(order: list[int], layout: Layout) -> list[int]:
    """Give each item's class, since identical items may change places unseen."""
    return [layout.kinds[item] for item in order] if layout.kinds else order


def _around(order: list[int], at: int) -> str:
    """Show the stretch of an order around one position, which is put in brackets."""
    first, last = max(at - 6, 0), min(at + 10, len(order))
    shown = " ".join(f"[{order[i]}]" if i == at else str(order[i]) for i in range(first, last))
    return abridged(f"{'... ' if first else ''}{shown}{' ...' if last < len(order) else ''}")
