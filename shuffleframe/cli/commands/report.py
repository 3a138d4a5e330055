"""`shuffleframe report`."""

import json
import os
from contextlib import suppress
from pathlib import Path

import click

from shuffleframe.cli import completion, options
from shuffleframe.cli.help import Command
from shuffleframe.cli.output import Output
from shuffleframe.report.model import FORMATS, Formats, Report, json_schema, reporters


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
    reports, sparing = [Report.read(file) for file in files], _sparing(files)
    for saved in reports:
        output.add(sparing(**vars(saved)))
    output.finish()


def _sparing(files: tuple[str, ...]) -> type[Report]:
    """Make a kind of report that never writes over these files, which may hold more than it."""
    inputs = {_identity(file) for file in files} - {None}

    class Sparing(Report):
        def write(
            self, directory: str | os.PathLike[str] = "reports", formats: Formats = FORMATS
        ) -> list[Path]:
            paths = {
                each.name: Path(directory, self.stem + each.suffix) for each in reporters(formats)
            }
            free = [name for name, path in paths.items() if _identity(path) not in inputs]
            return super().write(directory, free)

    return Sparing


def _identity(file: str | Path) -> tuple[int, int] | None:
    """Tell a file from others, whichever path leads to it."""
    with suppress(OSError):
        found = Path(file).stat()
        return found.st_dev, found.st_ino
    return None
