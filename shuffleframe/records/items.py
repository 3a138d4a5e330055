"""The items in a cell, and one code for each item however it is spelt."""

import functools
import re
import unicodedata
from collections.abc import Sequence

from shuffleframe.cards.card import Card, Rank, Suit, factory_order
from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Cell
from shuffleframe.records.request import MAX_POOL

CARDS = tuple(map(str, factory_order()))

_NUMBER = re.compile(r"(?:np\.\w+\()?\+?(-?\d{1,30})(?:\.0*)?\)?")
_FLOAT = re.compile(r"\d(\.\d{1,30})?e\+?\d{1,2}")  # as numpy.savetxt writes whole numbers
_CARD = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?")
_RUN = re.compile(f"(?:{_CARD.pattern})++")
_SUITS = re.compile(r"\.".join(["([2-9tjqka]{0,13})"] * 4))  # a hand as bridge players write it
_BETWEEN = re.compile(r"[\s,;|/+:\[\]{}'\"]+|(?<=\w)[-\u2013](?=\w)|\s[-\u2013]\s|^\(|\)$")
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"([^"]*)\"""")
_RANK_WORDS = {word: rank for rank in Rank for word in (rank.name.lower(), str(rank).lower())}
_SUIT_WORDS = {word: suit for suit in Suit for word in (suit.name.lower(), suit.value.lower())}
_NOTHING = frozenset(["", "nan", "na", "n/a", "#n/a", "null", "-", "?"])


def fold(text: str) -> str:
    """Without the differences of case, spacing and Unicode form that people do not see."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@functools.lru_cache(2**16)
def identify(text: str) -> int | str:
    """A whole number, a card's usual name, or a folded label."""
    plain = fold(text).strip("'\"")
    if number := _NUMBER.fullmatch(plain):
        return int(number[1])
    if _FLOAT.fullmatch(plain) and float(plain).is_integer():
        return int(float(plain))
    if _CARD.fullmatch(plain):
        return str(Card.parse(plain))
    rank, _, suit = plain.replace("_", " ").replace(" of ", " ").partition(" ")
    if rank in _RANK_WORDS and suit in _SUIT_WORDS:
        return str(Card(_RANK_WORDS[rank], _SUIT_WORDS[suit]))
    return plain


def kind_of(text: str) -> str:
    """One of "number", "card" and "label"; or "" where nothing is written."""
    item = identify(text)
    if isinstance(item, int):
        return "number"
    return "" if item in _NOTHING else "card" if item in CARDS else "label"


def split_plain(cell: str) -> list[str]:
    """Numbers or cards, with anything between them; cards may run together."""
    items = []
    for word in filter(None, _BETWEEN.split(cell.strip())):
        lower = word.lower()
        if lower.isdigit():
            items.append(word)
        elif _RUN.fullmatch(lower):
            items += _CARD.findall(lower)
        elif (hand := _SUITS.fullmatch(lower)) and len(lower) > 12:
            suits = zip(hand.groups(), "shdc", strict=True)
            items += [rank + suit for ranks, suit in suits for rank in ranks]
        elif word not in ("-", "\u2013"):
            items.append(word)
    return items


def split_labels(cell: str, separator: str | None) -> list[str]:
    """Labels between separators, or in a list as Python prints one."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] in ("[]", "()", "{}"):
        cell = cell[1:-1].strip()
        if cell[:1] in ("'", '"'):
            return ["".join(each) for each in _QUOTED.findall(cell)]
    return cell.split(separator)


def is_blank(cell: Cell) -> bool:
    return not (cell.strip() if isinstance(cell, str) else cell)


class Codes(dict[str, int]):
    """Each spelling's code: a small number stands for itself; other items count down from -1."""

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[int | str, int] = {}
        self._items: list[tuple[int | str, str]] = []  # with the first spelling of each

    def __missing__(self, text: str) -> int:
        item = identify(text)
        if isinstance(item, int) and 0 <= item <= MAX_POOL:
            code = item
        elif (code := self._codes.get(item, 0)) == 0:
            if len(self._items) >= MAX_POOL:
                raise UsageError(f"it has more different items than the limit of {MAX_POOL:,}")
            name = str(item) if isinstance(item, int) or item in CARDS else " ".join(text.split())
            self._items.append((item, name))
            code = self._codes[item] = -len(self._items)
        if len(self) < 2**17:
            self[text] = code
        return code

    @property
    def labels(self) -> int:
        return len(self._items)

    def of(self, items: Sequence[str]) -> list[int]:
        return list(map(self.__getitem__, items))

    def name(self, code: int) -> str:
        return str(code) if code >= 0 else self._items[~code][1]

    def is_card(self, code: int) -> bool:
        return code < 0 and self._items[~code][0] in CARDS

    def rank(self, code: int) -> tuple[int, int | list[str]]:
        """Sorts numbers by value, cards as in a new deck, and "track 2" before "track 10"."""
        item = code if code >= 0 else self._items[~code][0]
        if isinstance(item, int):
            return 0, item
        if item in CARDS:
            return 1, CARDS.index(item)
        return 2, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", item)]
