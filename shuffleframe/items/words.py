"""Items as programs print them."""

import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any

from shuffleframe.cards.card import JOKER, Card, factory_order
from shuffleframe.contracts import UsageError

CARDS = {str(card): place for place, card in enumerate(factory_order())}
SEPARATORS = " \t\r\n,;|[](){}'\""
HOLES = {"undefined", "null", "nan", "none", "nil"}  # what a shuffle that overran leaves behind

_WORD = re.compile(f"[^{re.escape(SEPARATORS)}]+")
_INTEGER = re.compile(r"([-+]?[0-9]{1,30})(\.0*)?")


def normalize_item(word: str) -> int | str:
    """One spelling for each number and card.

    >>> [normalize_item(word) for word in ("07", "7.0", "Th", "10♥", "Yesterday")]
    [7, 7, '10H', '10H', 'Yesterday']
    """
    if number := _INTEGER.fullmatch(word := word.strip()):
        return int(number[1])
    with suppress(UsageError):
        return str(Card.parse(word))
    return str(JOKER) if word.lower() == "joker" else word


def is_standard(value: Hashable) -> bool:
    """Whether a spelling is that of a number or a card."""
    return isinstance(value, int) or value in CARDS


def words(line: str) -> list[str]:
    return _WORD.findall(line)


def in_fixed_order(values: Iterable[Any]) -> list[Any]:
    """Sorted, so that the order owes nothing to any shuffle. Cards go in factory order."""
    values = list(values)
    if all(isinstance(value, str) and normalize_item(value) in CARDS for value in values):
        return sorted(values, key=lambda value: CARDS[str(normalize_item(value))])
    if all(isinstance(value, int | float) for value in values):
        return sorted(values)
    return sorted(values, key=repr)
