"""Routines: strategies applied in turn, written as `riffle*7,cut` or `name(parameter=10)`."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Strategy, UsageError
from shuffleframe.contracts.strategy import NAME
from shuffleframe.util.text import abridged, unknown

MAX_SHUFFLES = 10_000  # in one routine, repeats included

_STEP = re.compile(rf"\s*({NAME})\s*(?:\(([^()]*)\)\s*)?(?:\*\s*(\d{{1,18}})\s*)?(,|\Z)")
Value = float | tuple[float, ...]


@dataclass(frozen=True)
class Step:
    """A strategy, the parameters that were chosen for it, and how often it runs."""

    strategy: Strategy
    chosen: Mapping[str, Value]
    repeats: int = 1

    def __str__(self) -> str:
        chosen = ",".join(f"{name}={_spelt(value)}" for name, value in self.chosen.items())
        repeats = f"*{self.repeats}" if self.repeats > 1 else ""
        return self.strategy.name + (f"({chosen})" if chosen else "") + repeats

    def arguments(self) -> dict[str, Any]:
        """Give the value of every parameter, in the order of the signature."""
        values = {
            each.name: self.chosen.get(each.name, each.default) for each in self.strategy.parameters
        }
        for name, value in values.items():
            if value is inspect.Parameter.empty:
                raise UsageError(
                    f"{self.strategy.name} needs a value: {self.strategy.name}({name}=...)"
                )
        return values

    def bound(self) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
        """Return the function, and its arguments after (cards, rng): positional, then named."""
        values = self.arguments()
        named = [each.name for each in self.strategy.parameters if each.kind == each.KEYWORD_ONLY]
        keywords = {name: values.pop(name) for name in named}
        return self.strategy.function, tuple(values.values()), keywords


@dataclass(frozen=True)
class Routine:
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return ",".join(map(str, self.steps))

    @property
    def deterministic(self) -> bool:
        return all(step.strategy.deterministic for step in self.steps)

    @property
    def compiled(self) -> bool:
        return all(step.strategy.compiled for step in self.steps)

    @property
    def board_steps(self) -> list[Step]:
        """The steps that take a board's width."""
        return [
            step
            for step in self.steps
            if any(each.name == "columns" for each in step.strategy.parameters)
        ]

    def on_board(self, columns: int) -> "Routine":
        """Return the same routine, for a board of this width."""
        board_steps = self.board_steps
        for step in board_steps:
            if step.chosen.get("columns", columns) != columns:
                raise UsageError(f"{step} does not fit a board of {columns} columns")
        return Routine(
            tuple(
                replace(step, chosen={**step.chosen, "columns": columns})
                if step in board_steps
                else step
                for step in self.steps
            )
        )

    def with_weights(self, weights: tuple[float, ...]) -> "Routine":
        """Return the same routine, with these weights for each step that lacks some."""
        steps = []
        for step in self.steps:
            if any(each.name == "weights" and _is_list(each) for each in step.strategy.parameters):
                step = replace(step, chosen={"weights": weights, **step.chosen})
            steps.append(step)
        return Routine(tuple(steps))

    def function(self) -> Callable[[list[Any], Random], None]:
        """Return the whole routine as one function that shuffles a list in place."""
        calls = [(*step.bound(), step.repeats) for step in self.steps]

        def shuffle(cards: list[Any], rng: Random) -> None:
            limit = 2 * len(cards) + 1  # a result may be endless
            for function, arguments, keywords, repeats in calls:
                for _ in range(repeats):
                    if is_result(result := function(cards, rng, *arguments, **keywords)):
                        cards[:] = islice(result, limit)

        return shuffle


RoutineLike = str | Strategy | Routine | Callable[..., Any]


def is_result(returned: object) -> bool:
    """Whether a shuffle returned its cards, and not None, a count or a word of success."""
    return returned is not None and isinstance(returned, Iterable) and not isinstance(returned, str)


def as_routine(shuffle: RoutineLike) -> Routine:
    """Make a routine from its text, a Strategy, or a function of (cards, rng)."""
    if isinstance(shuffle, Routine):
        return shuffle
    if isinstance(shuffle, str):
        return parse(shuffle)
    if not isinstance(shuffle, Strategy):
        if not callable(shuffle):
            raise UsageError(f"a shuffle is a name or a function, not a {type(shuffle).__name__}")
        shuffle = Strategy(getattr(shuffle, "__name__", "function"), shuffle)
    return Routine((Step(shuffle, {}),))


def parse(text: str) -> Routine:
    steps, shuffles, position, more = [], 0, 0, ","
    while more:
        match = _STEP.match(text, position)
        if not match:
            raise UsageError(
                f"cannot read the routine {abridged(text, 100)!r} from character {position + 1}; "
                "write steps such as riffle*7,cut or name(parameter=10)"
            )
        name, arguments, repeats, more = match.groups()
        strategy = registry.strategies[name]
        steps.append(Step(strategy, _chosen(strategy, arguments or ""), int(repeats or 1)))
        shuffles += steps[-1].repeats
        if not steps[-1].repeats or shuffles > MAX_SHUFFLES:
            raise UsageError(
                f"each step of a routine runs at least once, and all at most {MAX_SHUFFLES:,} times"
            )
        position = match.end()
    return Routine(tuple(steps))


def _chosen(strategy: Strategy, text: str) -> dict[str, Value]:
    declared = {each.name: each for each in strategy.parameters}
    chosen: dict[str, Value] = {}
    for argument in text.split(",") if text.strip() else ():
        name, equals, value = map(str.strip, argument.partition("="))
        if not declared:
            raise UsageError(f"{strategy.name} takes no parameters")
        if not equals:
            raise UsageError(
                f"name the parameter, as in {strategy.name}({next(iter(declared))}=10)"
            )
        if name not in declared:
            raise UsageError(unknown(f"{strategy.name} parameter", name, declared))
        if name in chosen:
            raise UsageError(f"{strategy.name} was given {name} twice")
        if _is_list(declared[name]):
            chosen[name] = tuple(_number(strategy, declared[name], x) for x in value.split())
        else:
            chosen[name] = _number(strategy, declared[name], value)
    return chosen


def _is_list(parameter: inspect.Parameter) -> bool:
    """Whether a parameter takes several numbers, which are written with spaces between them."""
    return isinstance(parameter.default, tuple) and not parameter.default


def _spelt(value: Value) -> str:
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _number(strategy: Strategy, parameter: inspect.Parameter, text: str) -> float:
    """Read a value as the type that the parameter's annotation or default has."""
    real = parameter.annotation in (float, "float") or isinstance(parameter.default, float)
    whole = not real and (
        parameter.annotation in (int, "int") or isinstance(parameter.default, int)
    )
    low, high = strategy.bounds.get(parameter.name, (-(2**53), 2**53))
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high or (whole and not value.is_integer()):
        kind = "a whole number" if whole else "a number"
        limits = f" from {low:,} to {high:,}" if parameter.name in strategy.bounds else ""
        raise UsageError(
            f"{strategy.name}'s {parameter.name} must be {kind}{limits}, "
            f"not {abridged(text, 100)!r}"
        )
    return int(value) if value.is_integer() and not real else value
