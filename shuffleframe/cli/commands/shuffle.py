"""`shuffleframe shuffle`."""

import json
from random import Random
from typing import Any

import click

from shuffleframe import registry
from shuffleframe.cards.deck import Deck
from shuffleframe.cards.grid import in_rows
from shuffleframe.cards.layouts import items_in
from shuffleframe.cli import completion, options, table
from shuffleframe.cli.help import Command, heading
from shuffleframe.cli.streams import muted
from shuffleframe.contracts import UsageError
from shuffleframe.items.weights import read_weights
from shuffleframe.shuffling.routine import parse
from shuffleframe.util.options import Heading


@click.command(cls=Command, short_help="Shuffle a deck and print it.")
@click.argument(
    "strategies",
    nargs=-1,
    metavar="[STRATEGY]...",
    shell_complete=completion.names(registry.strategies),
)
@heading(Heading.DECK)
@options.deck
@options.pack
@options.packs
@click.option(
    "--weights", metavar="WEIGHTS", help="For the strategy weighted, as verify takes them."
)
@table.backend
@heading(Heading.OTHER)
@options.seed
@options.plugin
@options.as_json
def shuffle(
    strategies: tuple[str, ...],
    weights: str | None,
    backend: str,
    seed: int | None,
    as_json: bool,
    **contents: Any,
) -> None:
    """Apply each STRATEGY in turn to a new deck, and print it, top card first.

    The default is fisher-yates, with randomness from the operating system.

    \b
    Examples:
      shuffleframe shuffle faro-out --max-rank 3
      shuffleframe shuffle "riffle*7" cut --seed 1
      shuffleframe shuffle --pack euchre
      shuffleframe shuffle weighted --weights ann=5,ben=3,cy=1
    """
    routine = parse(",".join(strategies) or ("fisher-yates" if weights is None else "weighted"))
    if weights is not None:
        read, plain = read_weights(weights), routine
        if (routine := plain.with_weights(read.values)) == plain:
            raise UsageError(f"{plain} takes no weights; the strategy weighted does")
        if read.items:
            contents["pack"] = read.items
        elif not any(contents.values()):
            contents["size"] = len(read.values)
    layout = table.layout_of(routine, **contents)
    items = items_in(layout)
    with muted():
        deck = Deck.of(items, backend)
        on_board = routine.on_board(layout.shape[1]) if layout.shape else routine
        with table.blaming(routine):
            deck.shuffle(on_board, None if seed is None else Random(seed))
        items = list(deck)
    if as_json:
        click.echo(
            json.dumps(in_rows(items, layout.shape[1]) if layout.shape else items, default=str)
        )
        return
    faces = list(map(table.faces(items).__getitem__, items))
    click.echo(_board(faces, layout.shape[1]) if layout.shape else table.between(items).join(faces))


def _board(faces: list[str], columns: int) -> str:
    widths = [len(click.unstyle(face)) for face in faces]
    widest = max(widths)
    cells = [" " * (widest - width) + face for face, width in zip(faces, widths, strict=True)]
    return "\n".join(map(" ".join, in_rows(cells, columns)))
