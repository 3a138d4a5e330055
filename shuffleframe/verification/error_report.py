"""The report on a subject that could not be run to the end."""

from textwrap import dedent

from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.engine.results import broken
from shuffleframe.loading import UnloadableError
from shuffleframe.report.model import Report, Result
from shuffleframe.report.provenance import digests, stamped
from shuffleframe.subjects.target import Target
from shuffleframe.verification.reporting import key
from shuffleframe.verification.settings import Settings, replay


def error_report(
    subject: str, settings: Settings, error: BrokenShuffleError | UsageError
) -> Report:
    """Code that does not load or run has failed. Code that we cannot call may yet be sound."""
    layout, (message, _, adapter) = settings.layouts[0], str(error).partition("\n\n")
    summary = f"{message[:1].upper()}{message[1:]}".rstrip()
    if isinstance(error, UnloadableError):
        error = BrokenShuffleError(summary, "runs")
    result = Result(
        name="runs",
        size=layout.size,
        status="skipped",
        summary=summary,
        kind="structural",
        details={"adapter": dedent(adapter).rstrip()} if adapter else {},
    )
    if isinstance(error, BrokenShuffleError):
        result = broken(error, layout)
    target = Target(subject, error_report, subject)
    report = Report(
        subject=subject,
        key=key(target, settings),
        expectation=settings.expect,
        verdict="fail" if result.status == "fail" else "inconclusive",
        summary=summary,
        sizes=[each.size for each in settings.layouts],
        samples=0,
        alpha=settings.alpha,
        seed=None,
        replay=replay(target, {**settings.question, **settings.effort}),
        reproducible=False,
        checks=[result],
    )
    return stamped(report, digests([subject.rpartition(":")[0]]))
