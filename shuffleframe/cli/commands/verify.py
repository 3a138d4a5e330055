"""`shuffleframe verify`."""

from pathlib import Path
from typing import Any

import click

from shuffleframe import registry
from shuffleframe.cli import completion, options, status
from shuffleframe.cli.grading import Grader, expanded, stoppable
from shuffleframe.cli.help import Command, heading
from shuffleframe.cli.output import Output
from shuffleframe.contracts import UsageError
from shuffleframe.subjects.options import SubjectOptions

BUILT_IN = ("faro-out", "faro-in", "fisher-yates", "grid")


@click.command(cls=Command, short_help="Run a shuffle and judge it.")
@click.argument("subjects", nargs=-1, metavar="[SUBJECT]...", shell_complete=completion.subjects)
@options.flags(SubjectOptions)
@heading("How it is called")
@click.option(
    "--exec",
    "command",
    metavar="COMMAND",
    help="Verify a program that prints one shuffle a line; {size} and {count} are filled in.",
)
@heading("What to check")
@click.option(
    "--expect",
    metavar="WHAT",
    help="uniform, deterministic, or the exact order of a strategy or of file.py:reference.  "
    "[default: uniform, unless the strategy is declared deterministic]",
)
@click.option("--reproducible", is_flag=True, help="A fixed seed is meant: compare no launches.")
@click.option("--forks", is_flag=True, help="Fail if forked workers deal the same shuffles.")
@click.option(
    "--backend",
    metavar="NAME",
    shell_complete=completion.names(registry.backends),
    help="Run the structural checks with this one only.",
)
@click.option(
    "--checks",
    metavar="NAMES",
    shell_complete=completion.names(registry.checks),
    help="Run only these statistical checks; see `list checks`.",
)
@click.option(
    "--skip",
    metavar="NAMES",
    shell_complete=completion.names(registry.checks),
    help="Leave these checks out.",
)
@heading("How hard to look")
@click.option(
    "--samples",
    type=options.count,
    metavar="N",
    help="The most shuffles to draw: 1e6, 1M, 2^20.  [default: 2^20; fewer past 64 items]",
)
@click.option("--quick", is_flag=True, help="Draw fewer, as a test does: 2^15 of 52 items.")
@options.alpha
@click.option("--keep-going", is_flag=True, help="Draw every sample, even after a failure.")
@click.option(
    "--no-diagnosis",
    "diagnose",
    flag_value=False,
    default=True,
    help="After a failure, do not draw more shuffles to find the cause.",
)
@options.seed
@heading("Long runs")
@click.option("--time", metavar="SPAN", help="Draw for so long instead: 90s, 10m, 1h30m.")
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Save the run here as it goes, and resume from here.",
)
@click.option(
    "--jobs", type=int, metavar="N", help="Threads or processes to draw on.  [default: all cores]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Draw on this Dask cluster instead.")
@options.plugin
@options.output
def verify(
    subjects: tuple[str, ...],
    command: str | None,
    out: Path,
    formats: str,
    no_report: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run each SUBJECT many times, and say whether it is fair.

    A SUBJECT is a strategy, a routine of strategies, file.py:function, module:function or
    file.py:Class.method, and a file's name may hold wildcards. With none, verify both faros,
    fisher-yates and grid. Ctrl-C reports on what was seen so far.

    \b
    Examples:
      shuffleframe verify game.py:shuffle
      shuffleframe verify 'riffle*7,cut' --samples 1M --seed 1
      shuffleframe verify engine.py:Deck.shuffle --items cards
      shuffleframe verify 'handins/*/deck.py:out_shuffle' --expect faro-out
      shuffleframe verify game.py:shuffle --time 8h --checkpoint run.npz
      shuffleframe verify --exec 'node deal.js {size} {count}'
    """
    output, waiting = Output(out, formats, no_report, as_json), expanded(subjects)
    if command is not None and subjects:
        raise UsageError("give subjects or --exec, and not both; quote the whole command")
    waiting = [command] if command is not None else waiting or list(BUILT_IN)
    if settings["checkpoint"] and len(waiting) > 1:
        raise UsageError("a checkpoint holds the run of one subject, so name just one")
    grader, statuses = Grader(settings, several=len(waiting) > 1), []
    while waiting:
        subject = waiting.pop(0)
        try:
            with stoppable():
                report, code = (grader.subject if command is None else grader.program)(subject)
        except KeyboardInterrupt:
            waiting.insert(0, subject)
            break
        except Exception as error:
            statuses.append(status.explain(error))
            continue
        output.add(report)
        statuses.append(code)
        if report.interrupted:
            break
    if waiting:
        status.say(f"Stopped before {', '.join(waiting)}.")
        statuses.append(status.INCONCLUSIVE)
    output.finish()
    raise click.exceptions.Exit(status.overall(statuses))
