"""`verify`: run a shuffle, judge it, and report."""

import os
from pathlib import Path
from typing import Any

from shuffleframe.cards.layouts import Shape
from shuffleframe.contracts import UsageError
from shuffleframe.engine.checkpoint import Checkpoint
from shuffleframe.engine.diagnosis import diagnose as find_causes
from shuffleframe.engine.parallel.workers import cluster_at
from shuffleframe.engine.run import Progress, Resources
from shuffleframe.engine.verdict import featured
from shuffleframe.items.lists import Pack
from shuffleframe.report.model import Report
from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.subjects.options import Start
from shuffleframe.subjects.program.source import Program
from shuffleframe.subjects.target import resolve
from shuffleframe.verification.reporting import report_on
from shuffleframe.verification.settings import ALPHA, Names, settings_for
from shuffleframe.verification.sizes import Sizes
from shuffleframe.verification.trial import run_trials


def verify(
    subject: RoutineLike | None = None,
    *,
    exec: str | None = None,
    size: Sizes | None = None,
    sweep: bool = False,
    max_rank: int | None = None,
    shape: Shape | None = None,
    pack: Pack | None = None,
    packs: int | None = None,
    pairs: bool = False,
    start: Start | None = None,
    take: int | None = None,
    ordered: bool | None = None,
    items: str | None = None,
    setup: str | None = None,
    key: str | None = None,
    rng: str | None = None,
    reuse: bool = False,
    container: str | None = None,
    expect: str | None = None,
    reproducible: bool = False,
    forks: bool = False,
    backend: str | None = None,
    checks: Names | None = None,
    skip: Names | None = None,
    samples: int | None = None,
    quick: bool = False,
    time: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    alpha: float = ALPHA,
    jobs: int | None = None,
    scheduler: str | None = None,
    client: Any = None,
    timeout: float | None = None,
    keep_going: bool = False,
    diagnose: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Run a shuffle many times and say whether it is fair and, if not, why.

    subject: a function, method or class, a Strategy, a routine such as "riffle*7,cut", or
        "file.py:function".
    exec: instead, a shell command that prints one shuffle a line; {size} and {count} are filled in.
    size, max_rank, shape: what it shuffles: 52 items unless one of these says otherwise.
        `size` may be several sizes, and `sweep` tries 38, from 2 to past 65,536.
    pack: instead, a pack such as "canasta", a file that lists the items, or the items themselves.
    packs, pairs: so many identical packs together, or every item twice.
    start: the items before the shuffle: a sequence, a text file, or "file.py:NAME".
    take: judge only the first so many items of each shuffle.
    items, reuse: for a method, the attribute that holds the items; and keep one object.
    container: what a function is handed: a "list", an "array", or the "rows" of a 2-D array.
    expect: "uniform"; "deterministic" (the default for a strategy declared so); or the exact
        order of a deterministic strategy or of "file.py:reference".
    reproducible: a fixed seed is meant, so do not compare how new processes begin.
    forks: fail, and do not only warn, if forked workers deal the same shuffles.
    backend: the one to run the structural checks with, instead of all.
    checks, skip: the only statistical checks to run, and checks not to run.
    samples: the most shuffles to judge at each size; 2^20 by default, and fewer for long lists.
    quick: by default draw fewer, as suits a test: 2^15 of 52 items, but always enough to pass.
    time: instead, draw for so many seconds, or for "10m"; with `samples`, until either runs out.
    checkpoint: a file in which the run is saved as it goes, and from which it is resumed.
    seed: for the `rng` that the subject is handed; random by default, and reported.
    alpha: the most that the chance of failing a fair shuffle may be, for all checks and sizes.
    jobs: threads for a compiled strategy, or processes for a long run of a function that a seed
        decides; every core by default. The report does not depend on it.
    scheduler, client: the address of a Dask cluster to draw on instead, or a client of one.
    timeout: the seconds that a program may be silent, and after which no more is drawn.
    keep_going: draw all the samples, even after a check has failed.
    diagnose: after a failure, draw more shuffles to find the cause.
    progress: called with the shuffles done and the shuffles planned.

    Ctrl-C ends the run early, with a report on what was seen. Wrong usage raises UsageError.
    """
    given = dict(locals())
    if (subject is None) == (exec is None):
        raise UsageError("give a subject or a program to run, and not both")
    # Now, since importing the subject may change folder.
    file = None if checkpoint is None else Path(checkpoint).absolute()
    with (
        resolve(Program(exec or "") if subject is None else subject) as target,
        cluster_at(scheduler, client) as cluster,
    ):
        settings, progress = settings_for(target.routine, given), progress or _quietly
        saved = Checkpoint(file, target, settings, seeded=seed is not None) if file else None
        settings = saved.settings if saved else settings
        trials = run_trials(target, settings, Resources(cluster, saved), progress)
        lead = featured(trials)
        wanted = diagnose and lead.failures and not trials[-1].interrupted
        causes, notes = find_causes(lead, settings, progress) if wanted else ([], [])
        return report_on(target, settings, trials, causes, notes)


def _quietly(done: int, planned: int) -> None:
    pass
