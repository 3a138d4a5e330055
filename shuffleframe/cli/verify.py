"""`shuffleframe verify`."""

from pathlib import Path
from typing import Any

import click

import shuffleframe as sf
from shuffleframe.cli import options, status, streams
from shuffleframe.cli.output import Output

BUILT_IN = ("faro-out", "faro-in", "fisher-yates", "grid")


@click.command(short_help="Run a shuffle and judge it.")
@click.argument("subjects", nargs=-1, metavar="[SUBJECT]...")
@click.option(
    "--size",
    type=options.counts,
    metavar="N[,N...]",
    help="Shuffle N items; several sizes share one report.  [default: 52]",
)
@click.option("--sweep", is_flag=True, help="Try 38 awkward sizes, from 2 to past 65,536.")
@options.board
@click.option("--packs", type=int, metavar="N", help="Shuffle N identical packs together.")
@click.option("--pairs", is_flag=True, help="Make every item one of an identical pair.")
@click.option(
    "--expect",
    metavar="uniform|deterministic",
    help="What to hold it to.  [default: uniform, unless the strategy is declared deterministic]",
)
@click.option("--backend", metavar="NAME", help="Run the structural checks with this one only.")
@click.option(
    "--checks", metavar="NAMES", help="Run only these statistical checks; see `list checks`."
)
@click.option("--skip", metavar="NAMES", help="Leave these checks out.")
@click.option(
    "--samples",
    type=options.count,
    metavar="N",
    help="The most shuffles to draw: 1e6, 1M, 2^20.  [default: 2^20; fewer past 64 items]",
)
@click.option(
    "--alpha",
    type=float,
    default=0.001,
    show_default=True,
    help="The chance of a false alarm, all checks together.",
)
@click.option("--keep-going", is_flag=True, help="Draw every sample, even after a failure.")
@click.option(
    "--no-diagnosis",
    "diagnose",
    flag_value=False,
    default=True,
    help="After a failure, do not draw more shuffles to find the cause.",
)
@options.seed
@click.option(
    "--jobs", type=int, metavar="N", help="Threads for a compiled strategy.  [default: all cores]"
)
@options.plugin
@options.output
def verify(
    subjects: tuple[str, ...],
    out: Path,
    formats: str,
    no_report: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run each SUBJECT many times, and say whether it is fair.

    A SUBJECT is a strategy, a routine of strategies, file.py:function or module:function. With
    none, verify both faros, fisher-yates and grid. Ctrl-C reports on what was seen so far.

    \b
    Examples:
      shuffleframe verify game.py:shuffle
      shuffleframe verify 'riffle*7,cut' --samples 1M --seed 1
    """
    output = Output(out, formats, no_report, as_json)
    waiting, statuses = list(dict.fromkeys(subjects or BUILT_IN)), []
    while waiting:
        subject = waiting.pop(0)
        try:
            with streams.progress(subject) as progress, streams.muted():
                report = sf.verify(subject, progress=progress, **settings)
        except KeyboardInterrupt:
            waiting.insert(0, subject)
            break
        except Exception as error:
            statuses.append(status.explain(error))
            continue
        output.add(report)
        statuses.append(status.OF_VERDICT[report.verdict])
        if report.interrupted:
            break
    if waiting:
        status.say(f"Stopped before {', '.join(waiting)}.")
        statuses.append(status.INCONCLUSIVE)
    output.finish()
    raise click.exceptions.Exit(status.overall(statuses))
