"""A correct Fisher-Yates, fed by a poor source of randomness.

Every product is masked, so that compiled code, whose integers wrap, agrees with Python's.
"""

from random import Random
from typing import Any

from shuffleframe_plugins.flawed.loops import swap

WORD = 0xFFFFFFFF


def _scramble(word: int) -> int:
    """A good 32-bit hash, with the constants of Wellons's lowbias32."""
    word &= WORD
    word = (word ^ word >> 16) * 0x7FEB352D & WORD
    word = (word ^ word >> 15) * 0x846CA68B & WORD
    return word ^ word >> 16


def _congruential(state: int) -> int:
    """The next state of a 32-bit linear congruential generator, from Numerical Recipes."""
    return (1664525 * state + 1013904223) & WORD


def small_seed(cards: list[Any], rng: Random, bits: int = 16) -> None:
    """Seeds a good generator afresh with a few bits, so only 2^bits orders can occur."""
    seed = rng.getrandbits(bits)
    low, high = _scramble(seed), _scramble((seed >> 32) + 1)
    for i in range(len(cards) - 1, 0, -1):
        salt = _scramble(i)
        word = _scramble(_scramble(low ^ salt) + _scramble(high + salt))
        swap(cards, i, word * (i + 1) >> 32)


def lcg_low(cards: list[Any], rng: Random) -> None:
    """Draws from the low bits of a 32-bit congruential generator, which merely alternate."""
    state = rng.getrandbits(32)
    for i in range(len(cards) - 1, 0, -1):
        state = _congruential(state)
        swap(cards, i, state % (i + 1))


def lcg_high(cards: list[Any], rng: Random) -> None:
    """Draws from the high bits of a 32-bit congruential generator, which lie on a lattice."""
    state = rng.getrandbits(32)
    for i in range(len(cards) - 1, 0, -1):
        state = _congruential(state)
        swap(cards, i, state * (i + 1) >> 32)


def randu(cards: list[Any], rng: Random) -> None:
    """Draws from RANDU, each of whose numbers follows simply from the two before."""
    state = rng.getrandbits(31) | 1
    for i in range(len(cards) - 1, 0, -1):
        state = 65539 * state & WORD >> 1
        swap(cards, i, state * (i + 1) >> 31)
