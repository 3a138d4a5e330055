"""Items as people write them: the spellings of a number or a card, and lists of items."""

import functools
import re
import unicodedata

from shuffleframe.cards.card import Card, Rank, Suit, factory_order

CARDS = tuple(map(str, factory_order()))

_NUMBER = re.compile(r"(?:np\.\w+\()?\+?(-?\d{1,30})(?:\.0*)?\)?")
_FLOAT = re.compile(r"\d(\.\d{1,30})?e\+?\d{1,2}")  # as numpy.savetxt writes whole numbers
_CARD = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?")
_RUN = re.compile(f"(?:{_CARD.pattern})++")
_SUITS = re.compile(r"\.".join(["([2-9tjqka]{0,13})"] * 4))  # a hand as bridge players write it
_BETWEEN = re.compile(r"[\s,;|/+:\[\]{}'\"]+|(?<=\w)[-\u2013](?=\w)|\s[-\u2013]\s|^\(|\)$")
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"([^"]*)\"""")
_RANK_WORDS = {word: rank for rank in Rank for word in (rank.name.lower(), str(rank).lower())}
_RANK_WORDS["t"] = Rank(10)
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
    if _CARD.fullmatch(plain[1:] + plain[:1]) and not plain[0].isalpha():  # ♠A; but C2 is a label
        return str(Card.parse(plain[1:] + plain[:1]))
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
