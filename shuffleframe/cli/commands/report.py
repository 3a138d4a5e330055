"""`shuffleframe report`."""

import json
from pathlib import Path

import click

from shuffleframe.cli import completion, options
from shuffleframe.cli.help import Command
from shuffleframe.cli.output import Output
from shuffleframe.report.model import Report, json_schema


def _print_schema(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        click.echo(json.dumps(json_schema(), indent=2))
        context.exit()


@click.command(cls=Command, short_help="Write a saved report in another format.")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE.json...", shell_complete=completion.files
)
@click.option(
    "--schema",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_schema,
    help="Print the JSON Schema of a report, and exit.",
)
@options.plugin
@options.output
def report(files: tuple[str, ...], output: Output) -> None:
    """Show saved JSON reports, and write them in other formats.

    It judges nothing, so it exits with 0 whatever their verdicts were. It never writes over a FILE.

    \b
    Examples:
      shuffleframe report saved.json --format html --out site
      shuffleframe report reports/*.json --format markdown,junit,csv
    """
    output.inputs = [Path(file) for file in files]
    for saved in [Report.read(file) for file in files]:
        output.add(saved)
    output.finish()
