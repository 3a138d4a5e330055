"""Perfect shuffles, and the checks that hold them to their arithmetic.

In a deck of odd size the larger packet is the one that gives the new top card: the top packet
in an out-shuffle, the bottom packet in an in-shuffle.
"""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any

import shuffleframe as sf
from shuffleframe.toolkit import pluralize
from shuffleframe_plugins.strategies.faro_arithmetic import destination, faro_order, faro_path

if TYPE_CHECKING:
    import click

__all__ = ["faro_in", "faro_order", "faro_out", "faro_path"]

MOVES_LIMIT = 2**20  # the most card moves that playing out a cycle may take


def faro_out(cards: list[Any], rng: Random) -> None:
    """Interleave the two halves perfectly, keeping the top card on top."""
    _interleave(cards, 0, (len(cards) + 1) // 2)


def faro_in(cards: list[Any], rng: Random) -> None:
    """Interleave the two halves perfectly, so that the top card becomes second."""
    _interleave(cards, len(cards) // 2, 0)


def _interleave(cards: list[Any], first: int, second: int) -> None:
    """Take cards by turns from the packets that start at `first` and at `second`."""
    before = cards.copy()
    for i in range(len(cards)):
        cards[i] = before[(second if i % 2 else first) + i // 2]


def _is_out(subject: sf.Subject) -> bool | None:
    """Which faro the subject is, or None if it is anything else."""
    return {"faro-out": True, "faro-in": False}.get(",".join(subject.strategies))


class FaroFormula(sf.StructuralCheck):
    name = "faro-formula"
    description = "A faro that sends a position anywhere but where its formula says."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        if (out := _is_out(subject)) is None:
            return []
        size = subject.layout.size
        deck = sf.Deck.of(range(size), backend)
        deck.shuffle(subject.shuffle, Random(subject.seed))
        for position, card in enumerate(deck):
            if position != (wanted := destination(card, size, out)):
                summary = f"Position {card} went to {position}; the formula says {wanted}."
                return [sf.Finding(summary, broken=True)]
        return [sf.Finding(f"All {size:,} positions went where the formula says.")]


class FaroCycle(sf.StructuralCheck):
    name = "faro-cycle"
    description = "A faro that restores factory order sooner or later than its cycle length."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        size = subject.layout.size
        if (out := _is_out(subject)) is None:
            return []
        if (length := faro_order(size, out=out)) * size > MOVES_LIMIT:
            return []  # the formula, which is checked at every size, implies the cycle
        deck, rng = sf.Deck.of(range(size), backend), Random(subject.seed)
        for done in range(1, length + 1):
            deck.shuffle(subject.shuffle, rng)
            if (list(deck) == list(range(size))) != (done == length):
                state = "not yet back" if done == length else "back too soon"
                summary = f"After {done} of {length} shuffles, factory order was {state}."
                return [sf.Finding(summary, broken=True)]
        return [
            sf.Finding(f"Factory order came back after exactly {pluralize(length, 'shuffle')}.")
        ]


@sf.hookimpl
def shuffleframe_strategies() -> list[sf.Strategy]:
    return [
        sf.Strategy("faro-out", faro_out, compiled=True, deterministic=True),
        sf.Strategy("faro-in", faro_in, compiled=True, deterministic=True),
    ]


@sf.hookimpl
def shuffleframe_checks() -> list[sf.StructuralCheck]:
    return [FaroFormula(), FaroCycle()]


@sf.hookimpl
def shuffleframe_commands() -> list[click.Command]:
    from shuffleframe_plugins.strategies.faro_commands import faro

    return [faro]
