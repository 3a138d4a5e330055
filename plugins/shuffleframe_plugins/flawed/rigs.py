"""Rigged deals, which leave every card equally likely in every position.

Card n has the rank n % 13 and the suit n // 13; a smaller pack has fewer ranks. The positions are
those of six-seat hold'em and of one-player blackjack.
"""

from random import Random
from typing import Any

from shuffleframe_plugins.flawed.loops import swap
from shuffleframe_plugins.strategies.uniform import fisher_yates


def _face(card: int, size: int, by_suit: bool) -> int:
    ranks = (size + 3) // 4
    return card // ranks if by_suit else card % ranks


def _match(cards: list[Any], rng: Random, like: int, to: int, by_suit: bool) -> None:
    """Swap into position `to` a random card of the same rank or suit as the one at `like`."""
    size = len(cards)
    like, to = like % size, to % size
    face = _face(cards[like], size, by_suit)
    mates = [i for i in range(size) if i != like and _face(cards[i], size, by_suit) == face]
    if like != to and len(mates):
        swap(cards, to, mates[rng.randrange(len(mates))])


def pocket_pairs(cards: list[Any], rng: Random, share: float = 0.05) -> None:
    """Rigs a `share` of deals so that the first seat's two cards are a pair."""
    fisher_yates(cards, rng)
    if len(cards) and rng.random() < share:
        _match(cards, rng, 0, 6, False)


def suited(cards: list[Any], rng: Random, share: float = 0.1) -> None:
    """Rigs a `share` of deals so that the third seat's two cards are of one suit."""
    fisher_yates(cards, rng)
    if len(cards) and rng.random() < share:
        _match(cards, rng, 2, 8, True)


def paired_river(cards: list[Any], rng: Random, share: float = 0.1) -> None:
    """Rigs a `share` of deals so that the river pairs a card of the flop."""
    fisher_yates(cards, rng)
    if len(cards) and rng.random() < share:
        _match(cards, rng, rng.randrange(13, 16), 19, False)


def hole_card(cards: list[Any], rng: Random, share: float = 0.25) -> None:
    """Lets a blackjack dealer choose between two hole cards, in a `share` of deals."""
    fisher_yates(cards, rng)
    size = len(cards)
    if size > 4 and rng.random() < share:
        strong = 2 * _face(cards[1], size, False) >= size // 4 - 1
        hole, following = _face(cards[3], size, False), _face(cards[4], size, False)
        if hole != following and strong == (following > hole):
            swap(cards, 3, 4)
