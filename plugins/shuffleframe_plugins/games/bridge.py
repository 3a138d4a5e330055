"""Bridge: the checks on bridge hands, for whole decks as well as for dealt hands."""

from __future__ import annotations

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally
from shuffleframe_plugins.checks.bridge import HandShapes, HighCardPoints
from shuffleframe_plugins.games.readings import NEW_DECK, EveryWay, numbering, readings

SEATS = ("North", "East", "South", "West")
HANDS = (13,) * 4
IN_BLOCKS = np.arange(52)
IN_TURN = IN_BLOCKS.reshape(13, 4).T.ravel()


class Bridge(sf.Game):
    name = "bridge"
    description = "The shapes and high-card points of four hands of 13."

    def checks(self, layout: sf.Layout, players: int | None) -> list[sf.Check]:
        found = readings(layout, self.name)
        if players not in (None, 4):
            raise sf.UsageError(f"bridge has 4 players, not {players}")
        if layout.hands != HANDS and not (layout.ordered and layout.width == 52):
            raise sf.UsageError("--game bridge needs all 52 cards: in order, or as 4 hands of 13")
        dealings = [(IN_BLOCKS, "")]
        if layout.ordered:
            dealings = [(IN_TURN, ""), (IN_BLOCKS, "This deals 13 cards at a time.")]
        seats = layout.seats if layout.hands == HANDS and layout.seats else SEATS
        dealt = sf.Layout(52, hands=HANDS, labels=tuple(map(str, NEW_DECK)), seats=seats)
        return [
            EveryWay(
                layout,
                [
                    (_Dealt(check, reading.cards, places, dealt), f"{how} {reading.note}".strip())
                    for reading in found
                    for places, how in dealings
                ],
            )
            for check in (HandShapes(), HighCardPoints())
        ]

    def dealing(self, layout: sf.Layout, players: int | None) -> str:
        how = "from the four hands as they stand"
        if layout.ordered:
            how = "to North, East, South and West, both one card at a time and 13 at a time"
        return f"Bridge was dealt {how}.{numbering(layout, self.name)}"


class _Dealt(sf.Check):
    """A check on four hands, which are taken in turn from these `places` of each record."""

    def __init__(self, check: sf.Check, cards: Array, places: Array, dealt: sf.Layout) -> None:
        self._check, self._places, self._dealt = check, places, dealt
        self._cards = cards.astype(np.uint8)
        self.name, self.description = check.name, check.description

    def tally(self, batch: sf.Batch) -> Tally:
        hands = self._cards[batch.orders[:, self._places]]
        return self._check.tally(sf.Batch(hands, self._dealt, batch.start))

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        return self._check.judge(tally, sf.Look(self._dealt, look.samples, look.alpha))

    def figure(self, tally: Tally, look: sf.Look) -> sf.Figure | None:
        return self._check.figure(tally, sf.Look(self._dealt, look.samples, look.alpha))
