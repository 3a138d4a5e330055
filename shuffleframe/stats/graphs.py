"""How much two graphs on the same items overlap when one of them is shuffled.

References
----------
Mantel, "The detection of disease clustering and a generalized regression approach",
Cancer Research 27 (1967).
"""

from dataclasses import dataclass
from fractions import Fraction
from math import perm

from shuffleframe.contracts import Array


@dataclass(frozen=True, eq=False)
class Graph:
    """Symmetric integer weights between pairs of items.

    `degrees` holds the sum of each item's weights, and `squares` the sum of the squares of all.
    """

    degrees: Array
    squares: int

    @classmethod
    def plain(cls, degrees: Array) -> "Graph":
        """Make a graph whose weights are 0 or 1."""
        return cls(degrees, int(degrees.sum()))

    def sums(self) -> tuple[int, int, int, int]:
        """Return the total weight, and the products of two links that share 2, 1 and 0 items."""
        degrees = self.degrees.astype(float)  # which does not overflow
        total, joined = int(degrees.sum()), int((degrees**2).sum()) - self.squares
        return total, self.squares, joined, total**2 - 4 * joined - 2 * self.squares


def overlap_moments(first: Graph, second: Graph) -> tuple[float, float]:
    """Return the exact mean and variance of the overlap of two graphs, one of them shuffled.

    The overlap is the sum, over pairs of items, of the product of their two weights.
    """
    size = len(first.degrees)
    total, same, joined, apart = (
        Fraction(a * b, perm(size, items) or 1)
        for a, b, items in zip(first.sums(), second.sums(), (2, 2, 3, 4), strict=True)
    )
    return float(total / 2), float((2 * same + 4 * joined + apart - total**2) / 4)
