"""`shuffleframe mix`."""

from typing import Any

import click

import shuffleframe as sf
from shuffleframe.cli import completion, options
from shuffleframe.cli.help import Command
from shuffleframe.cli.output import Output
from shuffleframe.cli.runner import run_each
from shuffleframe.engine.plan import Progress
from shuffleframe.exact.options import MixOptions


@click.command(cls=Command, short_help="Say how many repeats of a shuffle are enough.")
@click.argument(
    "subjects", nargs=-1, required=True, metavar="STRATEGY...", shell_complete=completion.subjects
)
@options.flags(MixOptions)
@options.plugin
@options.output
def mix(subjects: tuple[str, ...], output: Output, **given: Any) -> None:
    """Tabulate and plot each STRATEGY's distance from uniform against repeats.

    A routine or a file.py:function will do too. The distance is exact where there is a formula
    and on tiny decks; otherwise it is a measured lower bound. With --within, the exit status is
    0 only if some number of repeats is proved to be enough.

    \b
    Examples:
      shuffleframe mix riffle --within 0.1
      shuffleframe mix "riffle*2,strip,riffle,cut"
    """
    from shuffleframe.verification.isolation import isolated

    def judge(subject: str, progress: Progress) -> sf.Report:
        asked = MixOptions(subject, progress=progress, **given)
        try:
            return isolated(sf.mix, asked, among_others=len(set(subjects)) > 1)
        except sf.BrokenShuffleError as fault:
            raise sf.BrokenShuffleError(f"{subject}: {fault}") from None

    run_each(judge, subjects, "repeats", output)
