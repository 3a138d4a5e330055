"""`shuffleframe play`."""

import sys
from importlib.util import find_spec
from random import Random

import click

import shuffleframe as sf
from shuffleframe.toolkit.commands import (
    Command,
    blaming,
    heading,
    layout_of,
    muted,
    plugin_option,
    seed_option,
    strategy_option,
)
from shuffleframe_plugins.memory_game.board import pairs_board

MAX_DELAY = 60


@click.command(cls=Command, short_help="Play the memory game.")
@heading("The game")
@click.option("--shape", default="4x4", show_default=True, metavar="RxC", help="Any even board.")
@strategy_option("grid", "The shuffle that lays out the board.")
@click.option(
    "--delay",
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="How long a mismatch stays face up.",
)
@heading("Other options")
@seed_option
@plugin_option
def play(shape: str, strategy: str, delay: float, seed: int | None) -> None:
    """Turn the tiles two at a time, and find the pairs in as few moves as you can.

    Click a tile, or move with the arrow keys and press space. N starts a new game, and Q quits.

    \b
    Examples:
      shuffleframe play
      shuffleframe play --shape 6x6 --strategy "riffle*2"
    """
    if not 0 < delay <= MAX_DELAY:
        raise sf.UsageError(f"the delay must be above 0 and at most {MAX_DELAY} seconds")
    rows, columns = layout_of(None, None, shape=shape).shape or (4, 4)
    rng = None if seed is None else Random(seed)

    def new_board() -> sf.Grid:
        with blaming(strategy):
            return pairs_board(rows, columns, strategy, rng)

    if find_spec("textual") is None:
        raise sf.UsageError('the game needs Textual: pip install "shuffleframe[play]"')
    from shuffleframe_plugins.memory_game.app import MemoryApp, result

    with muted():
        app = MemoryApp(new_board, delay)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise sf.UsageError("the game needs a terminal, and not a pipe or a file")
    app.run()
    if isinstance(app.return_value, Exception):
        raise app.return_value
    if app.return_code:
        raise RuntimeError("the game crashed")
    if app.game.over:
        click.echo(result(app.game))
