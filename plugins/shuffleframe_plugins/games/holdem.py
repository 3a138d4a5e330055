"""Texas hold'em: each seat's cards and showdowns, the flop, and the final hands."""

from __future__ import annotations

import functools
import itertools
from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Histogram, Tally, stats
from shuffleframe.toolkit import listed, ordinal, pluralize, rate
from shuffleframe_plugins.checks.counts import judge_mean
from shuffleframe_plugins.checks.simulated import LEAST_RECORDS, fair_records, simulated_law
from shuffleframe_plugins.checks.tables import MARGIN
from shuffleframe_plugins.games import poker
from shuffleframe_plugins.games.readings import EveryWay, numbering, readings

MOST_PLAYERS = 22  # which, with the board and the burnt cards, takes the whole pack


@dataclass(frozen=True, eq=False)
class Table:
    """Where in a record each seat's two cards lie, and those of the board, the flop first.

    `cards` gives the card for each value. `flop` is whether the first three are known to be it.
    """

    holes: Array
    board: Array
    flop: bool
    cards: Array

    @property
    def seats(self) -> list[str]:
        return [f"Seat {seat + 1}" for seat in range(len(self.holes))]

    def hole_cards(self, batch: sf.Batch) -> Array:
        """Return `cards[deal, seat]`."""
        return self.cards[batch.orders[:, self.holes]]

    def board_cards(self, batch: sf.Batch) -> Array:
        return self.cards[batch.orders[:, self.board]]

    def strengths(self, batch: sf.Batch) -> Array:
        return poker.strengths(batch.view(self.hole_cards), batch.view(self.board_cards))


class Holdem(sf.Game):
    name = "holdem"
    description = "Texas hold'em: each seat's pairs, suits and showdowns; flops; final hands."

    def checks(self, layout: sf.Layout, players: int | None) -> list[sf.Check]:
        found = readings(layout, self.name)
        table = _table(layout, players)
        kinds: list[type[_TableCheck]] = [PocketPairs, SuitedCards]
        if table.flop:
            kinds.append(Flops)
        if len(table.board) == 5:
            kinds += [Showdowns, FinalHands] if len(table.holes) > 1 else [FinalHands]
        ways = [(replace(table, cards=each.cards.astype(np.uint8)), each.note) for each in found]
        return [EveryWay(layout, [(kind(each), note) for each, note in ways]) for kind in kinds]

    def dealing(self, layout: sf.Layout, players: int | None) -> str:
        table = _table(layout, players)
        how = "two cards to each in turn"
        if table.holes[0, 1] > 1:
            how = "one card at a time, burning one before the flop, the turn and the river"
        parts = [f"seat 1 had the {_places(table.holes[0])} cards"]
        if len(table.board):
            parts.append(f"the board was the {_places(table.board)}")
        return (
            f"Hold'em was dealt from the top to {pluralize(len(table.holes), 'seat')}, {how}: "
            f"{', and '.join(parts)}.{numbering(layout, self.name)}"
        )


def _places(places: Array) -> str:
    return listed([ordinal(place + 1) for place in places.tolist()])


def _table(layout: sf.Layout, players: int | None) -> Table:
    """Find the cards in a record: a deck as a dealer deals it, or else the cards as they lay."""
    hands = () if layout.ordered else layout.hands or ()
    if players is None:
        players = len(list(itertools.takewhile((2).__eq__, hands))) or int(layout.width == 2)
    if not players:
        raise sf.UsageError("--game holdem needs the number of seats, as in --players 6")
    if players > MOST_PLAYERS:
        raise sf.UsageError(f"a pack deals hold'em to at most {MOST_PLAYERS} seats, not {players}")
    dealt, cards = 2 * players, np.arange(52)
    if layout.ordered and layout.width >= dealt + 8:
        return Table(cards[:dealt].reshape(2, -1).T, dealt + np.array([1, 2, 3, 5, 7]), True, cards)
    ends = set(np.cumsum(hands or [1] * layout.width).tolist())
    if layout.width - dealt not in (0, 3, 4, 5) or not ends >= set(range(2, dealt + 1, 2)):
        shown = f"hands of {listed(list(map(str, hands)))}, unordered" if hands else layout.width
        raise sf.UsageError(
            f"hold'em for {pluralize(players, 'player')} needs a deck's first {dealt + 8} cards in "
            f"order, or each seat's two cards and then a board of 0, 3, 4 or 5. "
            f"A record has {shown}"
        )
    return Table(
        cards[:dealt].reshape(-1, 2), cards[dealt : layout.width], dealt + 3 in ends, cards
    )


class _TableCheck(sf.Check):
    def __init__(self, table: Table) -> None:
        self.table = table

    def _worst_seat(self, counts: Array, deals: int, chance: float, words: str) -> sf.Finding:
        seat, p_value = stats.worst_cell(counts, deals, chance)
        often = rate(counts[seat] / max(deals, 1), chance)
        summary = f"{self.table.seats[seat]} {words} {often}."
        return sf.Finding(summary, p_value, statistic=counts[seat])

    def _by_seat(self, title: str, counts: Array, expected: float) -> Histogram:
        seats = [str(seat + 1) for seat in range(len(counts))]
        return Histogram(title, "seat", seats, counts.tolist(), [expected] * len(counts))


class _SeatEvent(_TableCheck):
    """Something that happens to each seat with a known `chance`."""

    chance: float
    words: str  # what happens to a seat
    plural: str
    _law: stats.Law | None = None

    @abstractmethod
    def events(self, batch: sf.Batch) -> Array:
        """Return whether it happened, in `events[deal, seat]`."""

    def tally(self, batch: sf.Batch) -> Tally:
        return {"seats": self.events(batch).sum(axis=0)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        counts = tally["seats"]
        findings = [self._worst_seat(counts, look.samples, self.chance, self.words)]
        if len(counts) > 1 and look.samples >= LEAST_RECORDS:
            # Seats share a pack and a board, so their total has no handy law.
            if self._law is None:
                fair = self.events(sf.Batch(fair_records(look.layout), look.layout)).sum(axis=1)
                self._law = simulated_law(fair, len(counts) * self.chance)
            assert self._law
            what = f"{self.plural} at the table"
            total = judge_mean(int(counts.sum()), look.samples, self._law, what, "table")
            findings.append(replace(total, margin=MARGIN))
        return findings

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        return self._by_seat(self.plural.capitalize(), tally["seats"], look.samples * self.chance)


class PocketPairs(_SeatEvent):
    name = "pocket-pairs"
    description = "A hold'em seat that is dealt a pair too often or too rarely."
    chance, words, plural = 3 / 51, "was dealt a pocket pair", "pocket pairs"

    def events(self, batch: sf.Batch) -> Array:
        ranks = batch.view(self.table.hole_cards) % 13
        return np.asarray(ranks[..., 0] == ranks[..., 1])


class SuitedCards(_SeatEvent):
    name = "suited-cards"
    description = "A hold'em seat that is dealt two cards of one suit too often or too rarely."
    chance, words, plural = 12 / 51, "was dealt suited cards", "suited hole cards"

    def events(self, batch: sf.Batch) -> Array:
        suits = batch.view(self.table.hole_cards) // 13
        return np.asarray(suits[..., 0] == suits[..., 1])


class Showdowns(_TableCheck):
    name = "showdowns"
    description = "A hold'em seat that would win too often or too rarely, if nobody folded."

    def tally(self, batch: sf.Batch) -> Tally:
        strengths = batch.view(self.table.strengths)
        best = strengths == strengths.max(axis=1, keepdims=True)
        return {"wins": best[best.sum(axis=1) == 1].sum(axis=0)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        wins, words = tally["wins"], "won a showdown, leaving out split pots,"
        return [self._worst_seat(wins, int(wins.sum()), 1 / len(wins), words)]

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        return self._by_seat("Showdowns won", tally["wins"], float(tally["wins"].mean()))


CATEGORY_CHANCES = np.array([*poker.CATEGORIES.values()]) / sum(poker.CATEGORIES.values())


class FinalHands(_SeatEvent):
    name = "final-hands"
    description = "Hold'em hands that end too strong or too weak, at one seat or at all of them."
    chance = float(CATEGORY_CHANCES[poker.STRAIGHT :].sum())
    words, plural = "ended with a straight or better", "hands of a straight or better"

    def events(self, batch: sf.Batch) -> Array:
        return poker.categories(batch.view(self.table.strengths)) >= poker.STRAIGHT

    def tally(self, batch: sf.Batch) -> Tally:
        seats = poker.categories(batch.view(self.table.strengths)).T
        table = np.array([np.bincount(seat, minlength=len(poker.CATEGORIES)) for seat in seats])
        return {"seats": table[:, poker.STRAIGHT :].sum(axis=1), "categories": table}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        table = tally["categories"]
        cell, p_value = stats.worst_cell(table, look.samples, CATEGORY_CHANCES[None])
        seat, category = divmod(cell, len(CATEGORY_CHANCES))
        often = rate(table[seat, category] / look.samples, CATEGORY_CHANCES[category])
        summary = f"{self.table.seats[seat]} ended with {[*poker.CATEGORIES][category]} {often}."
        worst = sf.Finding(summary, p_value, part="category", statistic=table[seat, category])
        return [worst, *super().judge(tally, look)]

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        counts = tally["categories"].sum(axis=0)
        names = [name.removeprefix("a ") for name in poker.CATEGORIES]
        expected = CATEGORY_CHANCES * counts.sum()
        return Histogram(
            "Final hands", "best five cards", names, counts.tolist(), expected.tolist()
        )


SUITING = {"rainbow": "of three suits", "two-tone": "of two suits", "monotone": "of one suit"}
RANKING = {
    "dry": "unpaired and too far apart for a straight",
    "connected": "unpaired and close enough for a straight",
    "paired": "paired",
    "trips": "three of a kind",
}


def _flop_kinds(flops: Array) -> Array:
    """Number each flop by its place in RANKING, and within that in SUITING."""
    suits, ranks = flops // 13, 1 << (flops.astype(np.int32) - 1) % 13
    pairs = np.array([[0, 1], [0, 2], [1, 2]]).T
    suited, paired = (
        (each[:, pairs[0]] == each[:, pairs[1]]).sum(axis=1) for each in (suits, ranks)
    )
    held = np.bitwise_or.reduce(ranks, axis=1)
    connected = (held[:, None] & ~np.array(poker.RUNS) == 0).any(axis=1)
    ranking = np.where(paired, 1 + paired.clip(0, 2), connected)
    return np.asarray(ranking * len(SUITING) + suited.clip(0, 2))


@functools.cache
def _flop_chances() -> Array:
    kinds = _flop_kinds(np.array(list(itertools.combinations(range(52), 3))))
    return _flop_table(kinds) / len(kinds)


def _flop_table(kinds: Array) -> Array:
    return np.bincount(kinds, minlength=len(RANKING) * len(SUITING)).reshape(len(RANKING), -1)


class Flops(_TableCheck):
    name = "flops"
    description = "Flops that are paired, of one suit or connected too often or too rarely."

    def tally(self, batch: sf.Batch) -> Tally:
        return {"kinds": _flop_table(_flop_kinds(batch.view(self.table.board_cards)[:, :3]))}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        counts, chances = (
            np.concatenate([each.sum(axis=1), each.sum(axis=0)])
            for each in (tally["kinds"], _flop_chances())
        )
        kind, p_value = stats.worst_cell(counts, look.samples, chances)
        words = [*RANKING.values(), *SUITING.values()][kind]
        summary = f"The flop was {words} {rate(counts[kind] / look.samples, chances[kind])}."
        return [sf.Finding(summary, p_value, statistic=counts[kind])]

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        chances, names = _flop_chances(), np.array([f"{a} {b}" for a in RANKING for b in SUITING])
        possible = chances.ravel() > 0
        observed, expected = tally["kinds"].ravel(), chances.ravel() * look.samples
        bars = (each[possible].tolist() for each in (names, observed, expected))
        return Histogram("Flops", "kind of flop", *bars)
