"""What `prove` and `mix` add to a report. docs/proofs.md lists the fields.

A fraction is a string such as "5/27", and an order one such as "0 2 1".
"""

from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from typing import Literal

MAX_SIZE = 512  # of a deck, for `prove` and `mix`


@dataclass(frozen=True)
class Extreme:
    """The greatest or the least chance, how many orders have it, and the first few of them."""

    chance: str
    count: int
    orders: list[str]


@dataclass(frozen=True, kw_only=True)
class Proof:
    """What is known at one size.

    `total_variation`, `rarest`, `impossible` and `chances` need every branch. While some are
    `unexplored`, the chance of `likeliest` is a lower bound. `chances` leaves out the orders
    that cannot occur, and is empty for a uniform shuffle of more than 6 items.

    Against another expectation, "uniform" says that it is met, the total variation is from it,
    `impossible` holds only orders that should occur, and `expected` has the chances that are meant.
    """

    size: int
    result: Literal["uniform", "biased", "broken", "unknown"]
    branches: int = 0
    unexplored: float = 1.0
    total_variation: str | None = None
    total_variation_bounds: list[float] = field(default_factory=lambda: [0.0, 1.0])
    likeliest: Extreme | None = None
    rarest: Extreme | None = None
    impossible: Extreme | None = None
    chances: dict[str, str] = field(default_factory=dict)
    expected: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        extremes = [each.chance for each in (self.likeliest, self.rarest, self.impossible) if each]
        listed = [*self.chances.values(), *self.expected.values()]
        for text in {self.total_variation or "0", *extremes, *listed}:
            top, _, bottom = text.partition("/")
            if not (text.replace("/", "", 1).isdecimal() and int(top) <= int(bottom or 1) > 0):
                raise ValueError("a chance must be a fraction from 0 to 1")
        if len(self.total_variation_bounds) != 2 or not 2 <= self.size <= MAX_SIZE:
            raise ValueError(f"a proof needs two bounds, and a size from 2 to {MAX_SIZE}")


@dataclass(frozen=True)
class Stage:
    """A deck after so many repeats. `guesses` is simulated, and is None if that took too long."""

    repeats: int
    distance: float
    separation: float | None = None
    guesses: float | None = None


@dataclass(frozen=True, kw_only=True)
class Mixing:
    """Total variation against repeats. Unless `exact`, each distance is a measured lower bound.

    `enough` is the fewest repeats that come `within` the distance, if that is known; fewer than
    `at_least` are known not to. Both are None if no number does.
    """

    exact: bool
    within: float
    enough: int | None
    at_least: int | None
    fair_guesses: float
    stages: list[Stage]

    def __post_init__(self) -> None:
        if not self.stages:
            raise ValueError("mixing needs a stage")


def shown(number: Fraction | str) -> str:
    """Write a fraction as it is if it is short, or else cut to three figures."""
    number = Fraction(number)
    if number.denominator < 10**10:
        return str(number)
    return f"about {Context(3, ROUND_DOWN).divide(number.numerator, number.denominator):g}"
