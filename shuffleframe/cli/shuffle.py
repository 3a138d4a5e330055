"""`shuffleframe shuffle`."""

import json
from random import Random

import click

from shuffleframe import registry
from shuffleframe.cards import Deck, Grid
from shuffleframe.cards.grid import in_rows
from shuffleframe.cards.layouts import layout_for
from shuffleframe.cli import completion, options
from shuffleframe.cli.help import OTHER, Command, heading
from shuffleframe.cli.streams import muted
from shuffleframe.contracts import BrokenShuffleError, ShuffleframeError
from shuffleframe.contracts.text import describe
from shuffleframe.shuffling.routine import Routine, parse


@click.command(cls=Command, short_help="Shuffle a deck and print it.")
@click.argument(
    "strategies",
    nargs=-1,
    metavar="[STRATEGY]...",
    shell_complete=completion.names(registry.strategies),
)
@heading("What is shuffled")
@options.deck
@click.option(
    "--backend", default="array", show_default=True, metavar="NAME", help="How to store it."
)
@heading(OTHER)
@options.seed
@options.plugin
@options.as_json
def shuffle(
    strategies: tuple[str, ...],
    size: int | None,
    max_rank: int | None,
    shape: str | None,
    backend: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Apply each STRATEGY in turn to a new deck, and print it, top card first.

    The default is fisher-yates, with randomness from the operating system.

    \b
    Examples:
      shuffleframe shuffle faro-out --max-rank 3
      shuffleframe shuffle 'riffle*7' cut --seed 1
    """
    routine = parse(",".join(strategies) or "fisher-yates")
    layout = layout_for(routine, size, max_rank, shape)
    items = list(layout.labels or range(layout.size))
    with muted():
        board = layout.shape and in_rows(items, layout.shape[1])
        deck = Grid(board, backend) if board else Deck.of(items, backend)
        _apply(routine, deck, None if seed is None else Random(seed))
        text = json.dumps(list(deck)) if as_json else str(deck)
    click.echo(text)


def _apply(routine: Routine, deck: Deck | Grid, rng: Random | None) -> None:
    try:
        deck.shuffle(routine, rng)
    except ShuffleframeError:
        raise
    except (Exception, SystemExit) as error:
        raise BrokenShuffleError(f"{routine} raised {describe(error)}") from error
