"""What `shuffle`, `deal` and `play` share: their options, shuffling, and showing cards."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from shuffleframe import registry
from shuffleframe.cards.card import JOKER, Card, Suit
from shuffleframe.cards.layouts import layout_for
from shuffleframe.cli import completion, options
from shuffleframe.contracts import BrokenShuffleError, Layout, ShuffleframeError
from shuffleframe.items.lists import read_pack
from shuffleframe.shuffling.routine import Routine
from shuffleframe.util.text import describe, printable

_SYMBOLS = dict(zip(Suit, "♣♦♥♠", strict=True))
# Spades take the terminal's own ink, since black may be its background.
_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "bright_blue", Suit.HEARTS: "bright_red"}

backend = click.option(
    "--backend",
    default="array",
    show_default=True,
    metavar="NAME",
    shell_complete=completion.names(registry.backends),
    help="How to store the deck.",
)


def strategy(default: str, purpose: str) -> Callable[[options.F], options.F]:
    """Give a command `--strategy`, with `purpose` as its help."""
    return click.option(
        "--strategy",
        default=default,
        show_default=True,
        metavar="ROUTINE",
        shell_complete=completion.names(registry.strategies),
        help=purpose,
    )


def layout_of(routine: Routine | None, pack: str | None, **options: Any) -> Layout:
    """Return the layout that the options for a deck describe."""
    return layout_for(routine, pack=None if pack is None else read_pack(pack, "--pack"), **options)


@contextmanager
def blaming(routine: Routine | str) -> Iterator[None]:
    """Turn whatever a shuffle raises into BrokenShuffleError: it is no fault of ours."""
    try:
        yield
    except ShuffleframeError:
        raise
    except (Exception, SystemExit) as error:
        raise BrokenShuffleError(f"{routine} raised {describe(error)}") from error


def faces(items: list[Any]) -> dict[Any, str]:
    """Map each item to its text: in colour on a terminal, and plain in a pipe."""
    terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    coloured = terminal and not os.environ.get("NO_COLOR")
    symbols = terminal and (sys.stdout.encoding or "").lower().startswith("utf")
    return {item: _face(item, coloured, symbols) for item in set(items)}


def between(items: list[Any]) -> str:
    """Return the separator for a line of these items: a space, unless a name has one."""
    return "; " if any(isinstance(item, str) and " " in item for item in items) else " "


def _face(item: Any, coloured: bool, symbols: bool) -> str:
    if not isinstance(item, Card):
        text = printable(str(item))
        return click.style(text, "magenta") if coloured and item is JOKER else text
    text = f"{item.rank!s}{_SYMBOLS[item.suit]}" if symbols else str(item)
    return click.style(text, _COLOURS.get(item.suit), bold=True) if coloured else text
