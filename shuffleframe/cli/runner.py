"""What `audit`, `prove` and `mix` share: a report for each subject, and one exit status for all."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import click

from shuffleframe.cli import status, streams
from shuffleframe.cli.output import Output
from shuffleframe.report.model import Report


def answer(
    question: Callable[..., Report],
    subjects: Iterable[str],
    unit: str,
    settings: dict[str, Any],
    stopped: str = "Stopped at {}.",
) -> NoReturn:
    """`unit` is what the question's progress counts, and `stopped` is said after Ctrl-C."""
    output = Output(*map(settings.pop, ("out", "formats", "no_report", "as_json")))
    statuses = []
    for subject in dict.fromkeys(subjects):
        try:
            with streams.progress(subject, unit) as progress, streams.muted():
                report = question(subject, progress=progress, **settings)
        except KeyboardInterrupt:
            status.say(stopped.format(subject))
            statuses.append(status.INCONCLUSIVE)
            break
        except Exception as error:
            statuses.append(status.explain(error))
            continue
        output.add(report)
        statuses.append(status.OF_VERDICT[report.verdict])
    output.finish()
    raise click.exceptions.Exit(status.overall(statuses))
