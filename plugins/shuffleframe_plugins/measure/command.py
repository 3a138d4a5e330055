"""`shuffleframe measure`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

import shuffleframe as sf
from shuffleframe.toolkit import commands
from shuffleframe_plugins.measure.measuring import MeasureOptions, limits_of, measure


@click.command(
    "measure", cls=commands.Command, function=measure, short_help="Say how well a list is mixed."
)
@click.argument(
    "subjects", nargs=-1, metavar="SUBJECT...", shell_complete=commands.complete_subjects
)
@commands.flags(MeasureOptions)
@click.option(
    "--exec", "programs", multiple=True, metavar="COMMAND", help="Measure what a program prints."
)
@commands.plugin_option
@commands.output_options
def command(
    subjects: tuple[str, ...], programs: tuple[str, ...], output: Any, **given: Any
) -> None:
    """Measure how well each SUBJECT mixes a long list, side by side and beside a fair shuffle.

    It is for data loaders and playlists, which are not meant to be uniform. A SUBJECT is what
    verify takes, or a file with the indices of one or more epochs; - is standard input. Without
    --within nothing is judged, and the exit status is 0.

    \b
    Examples:
      shuffleframe measure data.py:small_buffer data.py:large_buffer --batch 64
      shuffleframe measure epoch.npy --labels labels.txt --within labels=0.1
    """
    options = MeasureOptions(None, **given)
    limits_of(options)  # so that it is refused once, and not for each subject

    def judge(subject: str, progress: Callable[[int, int], object]) -> sf.Report:
        return commands.isolated(measure, replace(options, subject=subject, progress=progress))

    if not (waiting := [*subjects, *(f"exec:{each}" for each in programs)]):
        raise sf.UsageError("name a subject or a saved order, as in data.py:epoch or epoch.npy")
    commands.run_each(judge, waiting, "epochs", output)
