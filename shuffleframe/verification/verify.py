"""`verify`: run a shuffle, judge it, and report."""

from shuffleframe.contracts import Cause, UsageError
from shuffleframe.engine import diagnosis
from shuffleframe.engine.parallel.workers import cluster_at
from shuffleframe.engine.run import Resources
from shuffleframe.report.model import Report
from shuffleframe.subjects.program.source import Program
from shuffleframe.subjects.python.blame import refuse_if_rng_matters
from shuffleframe.subjects.target import resolve
from shuffleframe.util.options import takes
from shuffleframe.verification.options import VerifyOptions
from shuffleframe.verification.predictability.observe import observe
from shuffleframe.verification.reporting import lead_of, report_on
from shuffleframe.verification.resuming import checkpointing
from shuffleframe.verification.saving import save_path, with_saved
from shuffleframe.verification.settings import Settings
from shuffleframe.verification.trial import run_trials


@takes(VerifyOptions)
def verify(options: VerifyOptions) -> Report:
    """Run a shuffle many times and say whether it is fair and, if not, why.

    Ctrl-C ends the run early, with a report on what was seen. Wrong usage raises UsageError.
    Beside what the command takes, `size` may be several numbers, `pack` and `start` the items
    themselves, `checks` and `skip` lists of names, and `time` a number of seconds.

    subject: A function, method or class, a Strategy, a routine such as "riffle*7,cut", or
        "file.py:function".
    client: A client of a Dask cluster to draw on, in place of a scheduler's address.
    progress: Called with the shuffles done and the shuffles planned.
    """
    return verify_with(options)


def verify_with(options: VerifyOptions) -> Report:
    """Do what `verify` does, with its arguments as one value."""
    if (options.subject is None) == (options.exec is None):
        raise UsageError("give a subject or a program to run, and not both")
    subject = Program(options.exec or "") if options.subject is None else options.subject
    progress = options.progress or (lambda done, planned: None)
    saved = save_path(options)
    with (
        checkpointing(options) as open_checkpoint,
        resolve(subject) as target,
        cluster_at(options.scheduler, options.client) as cluster,
    ):
        settings = Settings(options, target.routine)
        checkpoint = open_checkpoint(target, settings)
        trials = run_trials(target, settings, Resources(cluster, checkpoint), progress)
        lead, advice = lead_of(trials), None
        if lead.run.failures and not trials[-1].run.interrupted:
            refuse_if_rng_matters(lead.source.spec, lead.passes_with)
        causes: list[Cause] = []
        notes: list[str] = []
        if options.diagnose and lead.run.failures and not trials[-1].run.interrupted:
            causes, notes = lead.diagnose(progress)
            advice = diagnosis.advice(lead.run, settings.plan(lead.source), causes, options.ordered)
        seen = observe(target, lead, settings)
        report = report_on(target, settings, trials, causes, notes, advice, seen)
        if saved:
            report = with_saved(report, lead.recorder, saved, settings.seed)
        return checkpoint.with_warnings(report) if checkpoint else report
