"""No card lost, duplicated or invented."""

import reprlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from shuffleframe.contracts import BrokenShuffleError
from shuffleframe.contracts.text import abridged


def as_order(given: Sequence[int], result: Sequence[Any], label: Callable[[int], str]) -> list[int]:
    """`result` as plain integers, if it holds just the cards of `given`."""
    cards = {card: card for card in given}  # looked up by equality, so 3.0 is the card 3
    order, invented = [], []
    for value in result:
        try:
            order.append(cards[value])
        except (KeyError, TypeError):
            invented.append(value)
    if not invented and len(order) == len(cards) == len(set(order)):
        return order
    counts = Counter(order)
    faults = {
        "lost": [label(card) for card in given if card not in counts],
        "duplicated": [label(card) for card, count in counts.items() if count > 1],
        "invented": [reprlib.repr(value) for value in invented],
    }
    said = " and ".join(f"{verb} {_few(names)}" for verb, names in faults.items() if names)
    raise BrokenShuffleError(
        f"The shuffle {said}.", input=abridged(repr(list(given))), output=abridged(repr(result))
    )


def _few(names: list[str]) -> str:
    return (
        ", ".join(names)
        if len(names) <= 3
        else f"{len(names):,} cards ({names[0]}, {names[1]}, ...)"
    )
