"""`shuffleframe mix`."""

from typing import Any

import click

import shuffleframe as sf
from shuffleframe.cli import completion, options, runner
from shuffleframe.cli.help import Command, heading


@click.command(cls=Command, short_help="Say how many repeats of a shuffle are enough.")
@click.argument(
    "subjects", nargs=-1, required=True, metavar="STRATEGY...", shell_complete=completion.subjects
)
@heading("What is shuffled")
@options.deck
@heading("How far to go")
@click.option(
    "--within", type=float, metavar="D", help="The distance from uniform to reach.  [default: 0.1]"
)
@click.option(
    "--repeats",
    type=options.count,
    metavar="N",
    help="End the table here.  [default: once the deck is mixed]",
)
@click.option(
    "--samples",
    type=options.count,
    metavar="N",
    help="The decks to simulate.  [default: up to 20,000]",
)
@options.seed
@options.plugin
@options.output
def mix(subjects: tuple[str, ...], **settings: Any) -> None:
    """Tabulate and plot each STRATEGY's distance from uniform against repeats.

    A routine or a file.py:function will do too. The distance is exact where there is a formula
    and on tiny decks; otherwise it is a measured lower bound. With --within, the exit status is
    0 only if some number of repeats is proved to be enough.

    \b
    Examples:
      shuffleframe mix riffle --within 0.1
      shuffleframe mix 'riffle*2,strip,riffle,cut'
    """
    runner.answer(sf.mix, subjects, "repeats", settings)
