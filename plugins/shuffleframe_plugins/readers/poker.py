"""Poker hand histories, as card rooms export them: the player's own cards in each hand.

The board and the other players' cards are left out. Whether they are ever shown depends on what
was dealt, so those that are would look biased.
"""

import re
from collections.abc import Iterator

import shuffleframe as sf
from shuffleframe import LogFile, Row, Table
from shuffleframe_plugins.readers import limits

_HAND = re.compile(r".{0,40}?\b(?:Hand|Game)(?: No)?\s*+[#:]?\s*+([A-Z]{0,3}\d{5,}[\d-]*)", re.I)
_DEALT = re.compile(r"^Dealt to (.{1,60}?):? \[([^\]]*)\]", re.MULTILINE)


class PokerReader(sf.Reader):
    name = "poker"
    description = "A poker hand history: the cards that were dealt to its owner."
    rank = 125

    def accepts(self, file: LogFile) -> bool:
        return bool(_DEALT.search(file.opening()))

    def tables(self, file: LogFile) -> list[Table]:
        return [Table(lambda: _rows(file), names=("Hand", "Player", "Cards"), hands=("Cards",))]


def _rows(file: LogFile) -> Iterator[Row]:
    """Yield the first deal of each hand. Later streets and draws depend on the play."""
    hand, dealt = "", False
    for number, line in file.lines():
        if not line.strip():
            dealt = False
        elif found := _HAND.match(line):
            hand, dealt = re.sub(r"\D", "", found[1]), False
        elif not dealt and (found := _DEALT.match(line)):
            dealt = True
            limits.check_width(cards := found[2].replace(",", " "), " ", number)
            yield Row(number, [hand, found[1], tuple(cards.split())])
