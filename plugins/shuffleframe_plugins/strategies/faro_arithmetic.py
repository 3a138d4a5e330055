"""Where perfect shuffles take a card, worked out with no deck. Position 0 is the top.

References
----------
Diaconis, Graham and Kantor, "The mathematics of perfect shuffles", Adv. Appl. Math. 4 (1983).
"""

import itertools
from collections.abc import Iterator

from shuffleframe.toolkit import require_int

MAX_SIZE = 2**44  # factoring by trial division takes up to a second here


def modulus(size: int, out: bool) -> int:
    """Return the odd number modulo which a faro doubles positions."""
    return size if size % 2 else size - 1 if out else size + 1


def destination(position: int, size: int, out: bool) -> int:
    """Return where a faro sends a position."""
    if out and position == modulus(size, out):
        return position  # the bottom card of an even deck stays there
    return (2 * position + (not out)) % modulus(size, out)


def faro_order(size: int = 52, *, out: bool = True) -> int:
    """Return how many out-shuffles, or in-shuffles, restore a deck.

    >>> faro_order(52), faro_order(52, out=False)
    (8, 52)
    """
    # It is the multiplicative order of 2, which divides Euler's totient.
    order = base = modulus(require_int("the size", size, 1, MAX_SIZE), out)
    for prime in _primes_of(base):
        order -= order // prime
    for prime in _primes_of(order):
        while order % prime == 0 and pow(2, order // prime, base) == 1:
            order //= prime
    return order


def _primes_of(number: int) -> Iterator[int]:
    for divisor in itertools.chain([2], itertools.count(3, 2)):
        if divisor * divisor > number:
            break
        if number % divisor == 0:
            yield divisor
            while number % divisor == 0:
                number //= divisor
    if number > 1:
        yield number


def faro_path(position: int, to: int = 0, *, size: int = 52) -> str:
    """Return a shortest run of in- and out-shuffles, left to right, from one position to another.

    >>> faro_path(6), faro_path(0, to=6)
    ('IOI', 'IIO')
    """
    size = require_int("the size", size, 1, MAX_SIZE)
    position = require_int("the position", position, 0, size - 1)
    to = require_int("the position to reach", to, 0, size - 1)
    # One faro doubles a position modulo the size, and the other adds 1 as well. So a run of
    # them shifts it left and adds any number of that many bits.
    length = 0
    while (added := (to - (position << length)) % size) >> length:
        length += 1
    path = ""
    for shift in reversed(range(length)):
        wanted = (2 * position + (added >> shift & 1)) % size
        path += "O" if destination(position, size, out=True) == wanted else "I"
        position = wanted
    return path
