"""`shuffleframe prove`."""

from typing import Any

import click

import shuffleframe as sf
from shuffleframe.cli import completion, options, runner
from shuffleframe.cli.help import Command, heading
from shuffleframe.subjects.options import DeckOptions


@click.command(cls=Command, short_help="Work out the exact chance of every order, on small decks.")
@click.argument(
    "subjects", nargs=-1, required=True, metavar="SUBJECT...", shell_complete=completion.subjects
)
@heading("What is shuffled")
@click.option(
    "--size",
    type=options.count,
    metavar="N",
    help="Shuffle N items.  [default: each size from 2 up, while it stays quick]",
)
@options.flags(DeckOptions, "max_rank", "shape")
@heading("How hard to look")
@click.option(
    "--budget",
    type=options.count,
    metavar="N",
    help="The most draws to follow at one size.  [default: 4M for a size that you name]",
)
@options.seed
@options.plugin
@options.output
def prove(subjects: tuple[str, ...], **settings: Any) -> None:
    """Run each SUBJECT down every branch of its random choices, and say whether it is uniform.

    A SUBJECT is a strategy, a routine of strategies, file.py:function or module:function. Where
    no proof is possible the verdict is inconclusive, and says why.

    \b
    Examples:
      shuffleframe prove game.py:shuffle
      shuffleframe prove 'riffle*3,cut' --size 5
    """
    runner.answer(sf.prove, subjects, "draws", settings)
