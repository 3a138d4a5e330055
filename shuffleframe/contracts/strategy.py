"""The contract of a shuffle strategy."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any

from shuffleframe.errors import UsageError

NAME = r"[^\s,*():=]+"  # anything that cannot be mistaken for the syntax of a routine


@dataclass(frozen=True, eq=False)
class Strategy:
    """A named shuffle: `function(cards, rng, *parameters)` reorders the list `cards` in place.

    Its parameters are numbers, declared in the function's signature; `bounds` may give the
    least and greatest value of each. One named `columns` is set from the board's shape.

    `compiled` lets `verify` run the same function through Numba. `deterministic` says that it
    gives the same order every time, so that it is not expected to be uniform. A `fix`
    marks it as flawed on purpose: `list` sets it apart, and dealing with it warns.

    `formula(size, repeats, *parameters)` makes `mix` exact. It sorts all the orders into classes
    that are equally likely after so many repeats, and yields for each class the number of its
    orders and the chance of one of them: a Fraction, or a whole number in proportion to it.
    """

    name: str
    function: Callable[..., Any]
    description: str = ""
    _: KW_ONLY
    compiled: bool = False
    deterministic: bool = False
    fix: str = ""
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    formula: Callable[..., Iterable[tuple[int, int | Fraction]]] | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(NAME, self.name):
            raise UsageError(
                f"the strategy name {self.name!r} may hold no space and none of ,*():="
            )
        try:
            inspect.signature(self.function).bind_partial("cards", "rng")
        except (TypeError, ValueError):
            raise UsageError(
                f"the strategy {self.name!r} must be a function of (cards, rng)"
            ) from None
        if not self.description:
            summary = (inspect.getdoc(self.function) or "").partition("\n")[0]
            object.__setattr__(self, "description", summary)

    @property
    def parameters(self) -> list[inspect.Parameter]:
        """The function's parameters after `cards` and `rng`."""
        declared = list(inspect.signature(self.function).parameters.values())[2:]
        return [
            each for each in declared if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
