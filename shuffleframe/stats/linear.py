"""Linear complexity: the length of the shortest linear recurrence that gives some bits.

References
----------
Massey, "Shift-register synthesis and BCH decoding", IEEE Trans. Information Theory 15 (1969).
"""

import math
from collections.abc import Iterable


def linear_complexity(bits: Iterable[int]) -> int:
    """Return the length that the Berlekamp-Massey algorithm finds, and not the recurrence.

    >>> linear_complexity([1, 1, 0] * 10)
    2
    """
    recurrence = earlier = 1  # polynomials, a bit for each coefficient
    length, changed, window = 0, -1, 0
    for at, bit in enumerate(bits):
        window = window << 1 | bit
        if (recurrence & window).bit_count() & 1:
            before, recurrence = recurrence, recurrence ^ earlier << at - changed
            if 2 * length <= at:
                length, changed, earlier = at + 1 - length, at, before
    return length


def complexity_tail(length: int, bits: int, chance: float = 0.5) -> float:
    """Bound the chance that so many independent bits, each 1 with `chance`, are this simple.

    At most 4^length sequences are, since a recurrence and its first bits decide the rest.
    """
    return 2 ** min(2 * length + bits * math.log2(max(chance, 1 - chance)), 0)
