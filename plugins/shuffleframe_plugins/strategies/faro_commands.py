"""`shuffleframe faro order` and `shuffleframe faro path`."""

import json
import re
from collections.abc import Callable
from typing import Any

import click

import shuffleframe as sf
from shuffleframe.toolkit import abridged, pluralize, require_int
from shuffleframe.toolkit.commands import Command, count, heading, json_option, plugin_option
from shuffleframe_plugins.strategies.faro_arithmetic import MAX_SIZE, faro_order, faro_path

MAX_LISTED = 2**16  # positions, with --all


def _deck_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        plugin_option,
        click.option("--max-rank", type=int, metavar="R", help="A deck of 4 x R cards, ace to R."),
        click.option("--size", type=count, metavar="N", help="A deck of N cards.  [default: 52]"),
        heading("The deck"),
    ):
        command = option(command)
    return command


@click.group(short_help="Work out what perfect shuffles do.")
def faro() -> None:
    """The arithmetic of perfect shuffles.

    An out-shuffle (O) keeps the top card on top; an in-shuffle (I) makes it second.

    \b
    Example:
      shuffleframe faro path QH
    """


@faro.command(cls=Command, short_help="Count the faros that restore a deck.")
@click.argument("sizes", nargs=-1, type=count, metavar="[SIZE]...")
@_deck_options
def order(sizes: tuple[int, ...], size: int | None, max_rank: int | None, as_json: bool) -> None:
    """Say how many out-shuffles, and how many in-shuffles, restore a deck of each SIZE.

    \b
    Examples:
      shuffleframe faro order
      shuffleframe faro order 52 104 1M
    """
    if not sizes or (size, max_rank) != (None, None):
        sizes += (_deck(size, max_rank)[0],)
    for cards, outs, ins in [(n, faro_order(n), faro_order(n, out=False)) for n in sizes]:
        click.echo(
            json.dumps({"size": cards, "out": outs, "in": ins})
            if as_json
            else f"A deck of {pluralize(cards, 'card')} is back in order after "
            f"{pluralize(outs, 'out-shuffle')} or {pluralize(ins, 'in-shuffle')}."
        )


@faro.command(cls=Command, short_help="Find the fewest faros that move a card.")
@click.argument("start", required=False, metavar="[POSITION|CARD]")
@heading("The move")
@click.option("--to", default="0", metavar="POSITION", help="Where to take it.  [default: the top]")
@click.option("--all", "every", is_flag=True, help="List the path of every card.")
@_deck_options
def path(
    start: str | None, to: str, every: bool, size: int | None, max_rank: int | None, as_json: bool
) -> None:
    """Give a shortest run of in- and out-shuffles that takes a card to the top.

    Position 0 is the top. A CARD, such as QH or 10S, starts where it lies in a new deck.

    \b
    Examples:
      shuffleframe faro path QH
      shuffleframe faro path 0 --to 17
      shuffleframe faro path --all --max-rank 3
    """
    if every == (start is not None):
        raise sf.UsageError("give either a position or card, as in `faro path 26`, or --all")
    size, cards = _deck(size, max_rank)
    if every and size > MAX_LISTED:
        raise sf.UsageError(f"--all lists at most {MAX_LISTED:,} cards, not {size:,}")
    goal = _position(to, cards)
    starts = range(size) if start is None else [_position(start, cards)]
    rows = [_row(position, goal, size, cards) for position in starts]
    if as_json:
        click.echo("\n".join(map(json.dumps, rows)))
    else:
        click.echo(_table(rows) if every else _sentence(rows[0]))


def _deck(size: int | None, max_rank: int | None) -> tuple[int, list[str]]:
    """Return the number of cards, and their names if they have any."""
    if max_rank is None and size not in (None, 52):
        return require_int("the size", size, 1, MAX_SIZE), []
    cards = list(map(str, sf.Deck() if max_rank is None else sf.Deck(max_rank)))
    if size not in (None, len(cards)):
        raise sf.UsageError(f"the size means {size} cards, but the max rank means {len(cards)}")
    return len(cards), cards


def _position(text: str, cards: list[str]) -> int:
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    name = re.sub("^T", "10", text.upper())
    if name not in cards:
        known = f"a card from {cards[0]} to {cards[-1]}" if cards else "use --max-rank for cards"
        raise sf.UsageError(
            f"this deck has no card {abridged(text, 100)!r}: give a position, or {known}"
        )
    return cards.index(name)


def _row(position: int, to: int, size: int, cards: list[str]) -> dict[str, Any]:
    moves = faro_path(position, to, size=size)
    card = cards[position] if cards else None
    return {
        "size": size,
        "position": position,
        "card": card,
        "to": to,
        "length": len(moves),
        "path": moves,
    }


def _place(position: int) -> str:
    return f"position {position}" if position else "the top"


def _sentence(row: dict[str, Any]) -> str:
    mover = f"Position {row['position']}" + (f" ({row['card']})" if row["card"] else "")
    if not row["path"]:
        return f"{mover} is already at {_place(row['to'])}: it needs no shuffle."
    words = ", ".join("in" if move == "I" else "out" for move in row["path"])
    return (
        f"{mover} reaches {_place(row['to'])} in {pluralize(row['length'], 'faro')}: "
        f"{row['path']} ({words})."
    )


def _table(rows: list[dict[str, Any]]) -> str:
    def line(position: object, card: str | None, length: object, moves: str) -> str:
        name = f"{card:<6}" if rows[0]["card"] else ""
        return f"{position:>8}  {name}{length:>5}  {moves}"

    heading = line("position", "card", "faros", f"to {_place(rows[0]['to'])} (I is in, O is out)")
    lines = [line(row["position"], row["card"], row["length"], row["path"] or "-") for row in rows]
    return "\n".join([heading, *lines])
