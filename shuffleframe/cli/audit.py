"""`shuffleframe audit`."""

from typing import Any

import click

from shuffleframe.cli import completion, options
from shuffleframe.cli.answering import answer
from shuffleframe.cli.help import Command, heading


@click.command(cls=Command, short_help="Judge recorded shuffles, deals or draws.")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", shell_complete=completion.files
)
@heading("Where the records are")
@click.option(
    "--columns",
    metavar="COLUMNS",
    help="Those that hold a record: names or numbers from 1, as in 2-7 or a,b,c; a key for JSON.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or the key of a JSON list.")
@click.option(
    "--rows",
    type=options.count,
    metavar="N",
    help="A record is N rows. 1 vouches that each row had a shuffle of its own.",
)
@click.option("--group-by", metavar="COLUMN", help="A record is the rows that agree in COLUMN.")
@click.option("--take", type=options.count, metavar="K", help="Judge each record's first K items.")
@heading("What was drawn from")
@click.option("--pool", type=options.count, metavar="N", help="The draws are from 1 to N.")
@options.pack
@click.option("--packs", type=int, metavar="N", help="So many packs were shuffled together.")
@click.option(
    "--start", metavar="ITEMS|FILE", help="The order before the shuffle.  [default: sorted]"
)
@heading("Which records to judge")
@click.option("--records", metavar="A:B", help="Judge only these records; from 1, inclusive.")
@click.option(
    "--where",
    multiple=True,
    metavar="'COLUMN>=VALUE'",
    help="Judge only the records that meet this; also <=, >, <, = and !=. May be repeated.",
)
@click.option(
    "--order-by", metavar="COLUMN", help="Put the records in order of this number or date."
)
@click.option("--dates", metavar="dmy|mdy", help="Day or month first, if the dates do not tell.")
@heading("How to read them")
@click.option("--one-order", is_flag=True, help="A single order runs down a column.")
@click.option("--ranks", is_flag=True, help="The values are each item's position.")
@click.option(
    "--ordered/--unordered",
    default=None,
    help="Whether a record is in the order of the draw.  [default: unless it is sorted]",
)
@click.option("--skip-bad", is_flag=True, help="Leave malformed records out, and count them.")
@heading("How hard to look")
@options.alpha
@options.plugin
@options.output
def audit(files: tuple[str, ...], **settings: Any) -> None:
    """Read each FILE of shuffles, deals or draws, and say whether they are fair.

    A FILE is text, CSV, JSON, JSON Lines, .npy, .xlsx, PBN or a poker hand history, and may be
    gzipped; - is standard input. Try it with no options: where one is needed, the message names it.

    \b
    Examples:
      shuffleframe audit deals.pbn
      shuffleframe audit draws.csv --columns ball1-ball6 --pool 49
      shuffleframe audit hands.txt --pack decklist.txt
    """
    from shuffleframe import auditing

    answer(auditing.audit, files, "records", settings, stopped="Stopped before {} was judged.")
