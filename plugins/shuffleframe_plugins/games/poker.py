"""The strength of a poker hand of seven cards. A card is its place in a new deck.

The evaluators on offer take a call from Python for each hand. At six seats that costs several
times as much as all the other checks together, so this one works on arrays.
"""

import functools

import numpy as np

import shuffleframe as sf
from shuffleframe import Array

# Each category from the weakest, with the number of hands of seven cards that have it.
CATEGORIES = {
    "high card": 23_294_460,
    "one pair": 58_627_800,
    "two pair": 31_433_400,
    "three of a kind": 6_461_620,
    "a straight": 6_180_020,
    "a flush": 4_047_644,
    "a full house": 3_473_184,
    "four of a kind": 224_848,
    "a straight flush": 41_584,
}
STRAIGHT = 4

# A set of ranks is 13 bits, with the ace highest. A set of cards is 16 bits for each suit.
_CARD_BITS = np.array([1 << 16 * (card // 13) + (card - 1) % 13 for card in range(52)])
RUNS = [0b1_0000_0000_1111, *(0b11111 << low for low in range(9))]  # the straights, lowest first


def strengths(own: Array, shared: Array) -> Array:
    """Score each seat's cards `own[deal, seat]` with the `shared[deal]`. The higher score wins."""
    hands = _CARD_BITS[own].sum(axis=2) + _CARD_BITS[shared].sum(axis=1, keepdims=True)
    _score(hands.ravel(), *_tables(), scores := np.empty(hands.size, np.int32))
    return scores.reshape(hands.shape)


def categories(scores: Array) -> Array:
    """Return each score's place in CATEGORIES."""
    return scores >> 26


@functools.cache
def _tables() -> tuple[Array, Array]:
    """For each set of ranks: its highest k in `top[k]`, and its best straight from 1, or 0."""
    ranks = np.arange(2**13)
    top, straight = np.zeros((6, len(ranks)), np.int16), np.zeros(len(ranks), np.int16)
    for k in range(1, 6):
        top[k] = top[k - 1] | 2 ** np.frexp(ranks ^ top[k - 1])[1] // 2
    for height, run in enumerate(RUNS, 1):
        straight[ranks & run == run] = height
    return top, straight


@sf.kernel
def _score(hands: Array, top: Array, straight: Array, scores: Array) -> None:
    for i in range(len(hands)):
        one = two = three = four = flush = 0  # the ranks that are held at least so often
        for shift in (0, 16, 32, 48):
            suit = hands[i] >> shift & 0x1FFF
            four, three, two = four | three & suit, three | two & suit, two | one & suit
            one |= suit
            if top[5, suit] != top[4, suit]:
                flush = suit
        if straight[flush]:
            category, made, kickers = 8, straight[flush], 0
        elif four:
            category, made, kickers = 7, four, top[1, one ^ four]
        elif three and two != top[1, three]:
            category, made, kickers = 6, top[1, three], top[1, two ^ top[1, three]]
        elif flush:
            category, made, kickers = 5, top[5, flush], 0
        elif straight[one]:
            category, made, kickers = 4, straight[one], 0
        elif three:
            category, made, kickers = 3, three, top[2, one ^ three]
        elif two != top[1, two]:
            category, made, kickers = 2, top[2, two], top[1, one ^ top[2, two]]
        elif two:
            category, made, kickers = 1, two, top[3, one ^ two]
        else:
            category, made, kickers = 0, top[5, one], 0
        scores[i] = category << 26 | made << 13 | kickers
