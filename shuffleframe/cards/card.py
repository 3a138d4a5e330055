"""A playing card."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from shuffleframe.contracts import UsageError
from shuffleframe.util.values import require_int


class Rank(IntEnum):
    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    def __str__(self) -> str:
        return str(self.value) if 2 <= self <= 10 else self.name[0]


class Suit(Enum):
    """The suits, in factory order."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"

    def __str__(self) -> str:
        return self.value


_RANKS = {str(rank): rank for rank in Rank} | {"T": Rank.TEN}
SUITS = dict(zip("CDHS♣♦♥♠♧♢♡♤", [*Suit] * 3, strict=True))
_EMOJI_STYLE = "\ufe0e\ufe0f"  # phones put one of these after a suit


@dataclass(frozen=True)
class Card:
    rank: Rank
    suit: Suit

    def __post_init__(self) -> None:
        object.__setattr__(self, "rank", Rank(self.rank))
        object.__setattr__(self, "suit", Suit(self.suit))

    def __str__(self) -> str:
        return f"{self.rank!s}{self.suit!s}"

    def __repr__(self) -> str:
        return f"Card.parse('{self}')"

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read a rank and then a suit, in either case.

        >>> Card.parse("10H") == Card.parse("Th") == Card.parse("10♥")
        True
        """
        plain = text.strip().rstrip(_EMOJI_STYLE).upper()
        if plain[:-1] not in _RANKS or plain[-1:] not in SUITS:
            raise UsageError(
                f"{text!r} is not a card; write a rank and a suit, as in AC, 10H or K♠"
            )
        return cls(_RANKS[plain[:-1]], SUITS[plain[-1]])


class Joker(Enum):
    """The joker: a card with neither rank nor suit. All jokers are alike."""

    JOKER = "Joker"

    @property
    def rank(self) -> None:
        return None

    suit = rank

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return self.name


JOKER = Joker.JOKER


def factory_order(max_rank: int = 13) -> tuple[Card, ...]:
    """Return clubs, diamonds, hearts and spades, each from the ace up to `max_rank`."""
    require_int("max_rank", max_rank, 1, 13)
    return tuple(Card(rank, suit) for suit in Suit for rank in Rank if rank <= max_rank)
