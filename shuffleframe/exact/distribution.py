"""Exact distributions of orders, and the algebra of doing one shuffle after another."""

import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shuffleframe.exact.budget import Budget, OutOfBudgetError

Order = tuple[int, ...]

MAX_BITS = 9_000  # of a denominator; with n! it stays within the 4,300 digits that Python prints


@dataclass(frozen=True)
class Distribution:
    """An order has the chance `weights[order] / total`, and perhaps some of what is unexplored.

    `rounded` says that a chance rests on a float that stands for no simple fraction.
    """

    size: int
    weights: Mapping[Order, int]
    total: int
    branches: int = 0
    rounded: bool = False

    @classmethod
    def of(
        cls, size: int, parts: Mapping[tuple[Order, int], int], branches: int, rounded: bool
    ) -> "Distribution":
        """Add up chances that are given as {(order, denominator): numerator}."""
        total = 1
        for denominator in sorted({denominator for _, denominator in parts}):
            if (wider := math.lcm(total, denominator)).bit_length() <= MAX_BITS:
                total = wider
        weights: dict[Order, int] = defaultdict(int)
        for (order, denominator), numerator in parts.items():
            if weight := numerator * total // denominator:  # what is cut off counts as unexplored
                weights[order] += weight
        return cls(size, dict(weights), total, branches, rounded)

    @cached_property
    def unexplored(self) -> Fraction:
        return 1 - Fraction(sum(self.weights.values()), self.total)

    @cached_property
    def bounds(self) -> tuple[Fraction, Fraction]:
        """The least and the most that the total variation from uniform can be."""
        orders = math.factorial(self.size)
        excess = sum(max(0, weight * orders - self.total) for weight in self.weights.values())
        least = Fraction(excess, self.total * orders)
        return least, min(least + self.unexplored, 1 - Fraction(1, orders))

    @property
    def separation(self) -> Fraction:
        """How far short of its fair chance the rarest order falls, as a share of that chance."""
        orders = math.factorial(self.size)
        rarest = min(self.weights.values()) if len(self.weights) == orders else 0
        return 1 - Fraction(rarest * orders, self.total)

    def unreached(self) -> Iterator[Order]:
        orders = itertools.permutations(range(self.size))
        return (order for order in orders if order not in self.weights)

    def then(self, other: "Distribution", budget: Budget) -> "Distribution":
        """This shuffle, and then another that does not look at the cards: their convolution."""
        total = self.total * other.total
        if total.bit_length() > MAX_BITS:
            raise OutOfBudgetError
        length = 1 + self.size // 16 + total.bit_length() // 2048
        budget.reserve(len(self.weights) * len(other.weights) * length // 6)  # six cost a draw
        weights: dict[Order, int] = defaultdict(int)
        for second, factor in other.weights.items():
            after = operator.itemgetter(*second)
            for first, weight in self.weights.items():
                weights[after(first)] += weight * factor
        common = math.gcd(total, *weights.values())
        return Distribution(
            self.size,
            {order: weight // common for order, weight in weights.items()},
            total // common,
            max(self.branches, other.branches),
            self.rounded or other.rounded,
        )
