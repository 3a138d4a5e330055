"""Drawing and tallying a run's chunks: here, or on workers where that is quicker."""

import itertools
import logging
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, Batch, BrokenShuffleError, UsageError
from shuffleframe.engine import schedule
from shuffleframe.engine.ledger import Entry, Ledger
from shuffleframe.engine.parallel.threads import in_order, threads
from shuffleframe.engine.parallel.workers import Cluster, Processes, Workers, payload
from shuffleframe.engine.plan import Plan
from shuffleframe.engine.schedule import Chunk
from shuffleframe.engine.source import Source
from shuffleframe.util.text import abridged, describe

# Seconds of drawing: done here before workers are called on, left over if processes are to repay
# their start, and in one task.
WARM_UP, WORTHWHILE, TASK = 0.5, 5.0, 1.0
CLUSTER_WARM_UP = 1024  # shuffles, if they come sooner
LONGEST_TASK = 64  # chunks
AHEAD = 3  # tasks sent out for each slot


class _WorkersError(Exception):
    """Workers cannot do what this process can."""


class Dispatcher:
    """Gives the ledger's entries in order, from where it stands.

    Add each entry before asking for the next. Workers are not waited for past the `deadline`, a
    reading of `time.monotonic`.
    """

    def __init__(
        self,
        source: Source,
        ledger: Ledger,
        plan: Plan,
        cluster: Cluster | None,
        deadline: float,
    ) -> None:
        if cluster and not source.reproducible:
            raise UsageError(
                "a cluster can run only a shuffle that a seed decides: a strategy, or a function "
                "that takes rng or seed and has no other randomness. Leave the scheduler out"
            )
        self._source, self._ledger, self._plan = source, ledger, plan
        self._cluster, self._deadline = cluster, deadline
        self.spent, self._timed = 0.0, 0  # seconds of drawing here, and the shuffles they gave
        self.opening: Array | None = None  # the first chunk's orders, if they were drawn here
        self.pace = 0.0  # seconds a shuffle here, once that is known
        self._shared = False

    def out_of_time(self) -> bool:
        """Whether the next chunk would end too late. The first is always drawn."""
        if not self._ledger.samples:
            return False
        size = self._source.layout.size
        chunk = 0 if self._shared else min(self._ledger.samples, schedule.largest_chunk(size))
        return time.monotonic() + chunk * self.pace > self._deadline

    def last_entries(self) -> list[Entry]:
        """Draw as much of the next chunk as there is time for."""
        chunk, left = next(self._remaining()), self._deadline - time.monotonic()
        count = min(int(left / self.pace), chunk.count) if self.pace else 0
        return [self._work(replace(chunk, count=count))] if count > 0 else []

    def entries(self) -> Generator[Entry, None, None]:
        jobs = 0 if self._cluster else threads(self._source, self._plan.jobs)
        # Where tallies are small, queue enough that no thread idles while a look is judged.
        last, ahead = None, 16 if self._source.layout.size <= 128 else 4
        with closing(in_order(self._work, self._remaining(), jobs, ahead)) as entries:
            for chunk, entry in zip(self._remaining(), entries, strict=False):
                yield entry
                if self._worth_sharing():
                    last = chunk, entry
                    break
        try:
            yield from self._from_workers(*last) if last else ()
        except _WorkersError as error:
            if self._cluster:
                raise UsageError(f"the cluster cannot go on with this run: {error}") from None
            logging.getLogger("shuffleframe").info("Going on in one process: %s", error)
            self._shared = False
            yield from map(self._work, self._remaining())

    def _remaining(self) -> Iterator[Chunk]:
        return self._source.chunks(self._plan.samples, self._plan.seed, self._ledger.samples)

    def _work(self, chunk: Chunk) -> Entry:
        started = time.monotonic()
        orders = self._source.draw(chunk)
        if chunk.index:  # the first may compile
            self.spent += time.monotonic() - started
            self._timed += chunk.count
            self.pace = self.spent / self._timed
        else:
            self.opening = orders
        return self._ledger.tally(Batch(orders, self._source.layout, chunk.start), chunk.seed)

    def _worth_sharing(self) -> bool:
        plan, left = self._plan, self._plan.samples - self._ledger.samples
        if self._cluster:
            return left > 0 and (self.spent >= WARM_UP or self._ledger.samples >= CLUSTER_WARM_UP)
        able = self._source.reproducible and not (self._source.parallel or plan.watched)
        seconds = min(left * self.pace, self._deadline - time.monotonic())
        return able and plan.jobs > 1 and self.spent >= WARM_UP and seconds > WORTHWHILE

    def _from_workers(self, last: Chunk, expected: Entry) -> Iterator[Entry]:
        """Go on with workers. They first repeat our last chunk, which hidden state would change."""
        self._shared = True
        tasks = itertools.chain([[last]], self._tasks())
        with closing(self._sent_out(tasks)) as entries:
            if not _same(next(entries, expected), expected):
                raise _WorkersError(
                    "a worker drew other shuffles from the same seed. The shuffle keeps state or "
                    "has randomness of its own, or the worker has other versions installed"
                )
            yield from entries

    def _sent_out(self, tasks: Iterator[list[Chunk]]) -> Generator[Entry, None, None]:
        pending: deque[tuple[list[Chunk], Any]] = deque()
        try:
            job = payload(self._source, self._ledger)
            with closing(self._cluster or Processes(self._plan.jobs)) as workers:
                while _topped_up(pending, workers, job, tasks):
                    if entry := workers.entry(pending[0][1]):
                        yield entry
                        pending.popleft()
                    elif self.out_of_time():
                        break
            return
        except Exception as error:
            trouble = self._cluster.explain(error) if self._cluster else error
        # Only what also goes wrong here may be held against the shuffle.
        for chunk in pending[0][0] if pending else ():
            if chunk.start == self._ledger.samples:
                yield self._work(chunk)
        ours = isinstance(trouble, BrokenShuffleError | UsageError)
        raise _WorkersError(abridged(str(trouble) if ours else describe(trouble), 400))

    def _tasks(self) -> Iterator[list[Chunk]]:
        """Group chunks into tasks of about a second. None goes past a look."""
        task: list[Chunk] = []
        for chunk in self._remaining():
            task.append(chunk)
            end = chunk.start + chunk.count
            full = (end - task[0].start) * self.pace >= TASK or len(task) == LONGEST_TASK
            if full or end in self._ledger.looks:
                yield task
                task = []


def _topped_up(
    pending: deque[tuple[list[Chunk], Any]],
    workers: Workers,
    job: bytes,
    tasks: Iterator[list[Chunk]],
) -> bool:
    """Send out more tasks, and say whether any is out."""
    for task in itertools.islice(tasks, max(AHEAD * workers.slots() - len(pending), 0)):
        pending.append((task, workers.submit(job, task)))
    return bool(pending)


def _same(one: Entry, other: Entry) -> bool:
    return all(
        np.array_equal(array, other[1].get(check, {}).get(key, ()))
        for check, tally in one[1].items()
        for key, array in tally.items()
    )
