"""`shuffleframe report`."""

from pathlib import Path

import click

from shuffleframe.cli import completion, options
from shuffleframe.cli.help import Command
from shuffleframe.cli.output import Output
from shuffleframe.report import Report


@click.command(cls=Command, short_help="Write a saved report in another format.")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE.json...", shell_complete=completion.files
)
@options.plugin
@options.output
def report(files: tuple[str, ...], out: Path, formats: str, no_report: bool, as_json: bool) -> None:
    """Show saved JSON reports, and write them in other formats.

    It judges nothing, so it exits with 0 whatever their verdicts were.

    \b
    Example:
      shuffleframe report saved.json --format html --out site
    """
    output = Output(out, formats, no_report, as_json)
    for saved in [Report.read(file) for file in files]:
        output.add(saved)
    output.finish()
