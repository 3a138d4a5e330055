"""The report on a proof whose subject hung or ended its process."""

from dataclasses import replace
from pathlib import Path

from shuffleframe.contracts import BrokenShuffleError
from shuffleframe.engine.results import broken
from shuffleframe.exact import crosscheck
from shuffleframe.exact.options import ProveOptions
from shuffleframe.report.build import Origin, build_report
from shuffleframe.report.model import Report
from shuffleframe.report.provenance import digests
from shuffleframe.verification.expectations import random_expectation


def crash_report(fault: BrokenShuffleError, options: ProveOptions) -> Report:
    """Build the report that takes the place of a proof's. With no size given, it names none."""
    subject, layout = str(options.subject), options.layout(None, "prove")
    sized = (options.size, options.max_rank, options.shape) != (None, None, None)
    return build_report(
        "prove",
        Origin(subject, [subject], Path.cwd(), digests([subject.rpartition(":")[0]])),
        options.question(layout if sized else None),
        options.effort(),
        expectation=random_expectation(options).name,
        verdict="fail",
        summary=str(fault),
        sizes=[layout.size] if sized else [],
        samples=0,
        alpha=crosscheck.ALPHA,
        seed=options.seed,
        reproducible=False,
        checks=[replace(broken(fault, layout), size=layout.size if sized else 0)],
    )
