"""Drawing from a subject with randomness of its own in several processes at once.

Independent fair streams, joined in any order that does not depend on their records, are one fair
stream. So every check keeps its null law, and a serial one loses only a pair at each join.
"""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, BrokenShuffleError, Layout, ShuffleframeError
from shuffleframe.engine import schedule
from shuffleframe.engine.plan import Plan
from shuffleframe.engine.schedule import Chunk
from shuffleframe.engine.source import Source
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import Target, resolve
from shuffleframe.util.processes import KILLED, POLL, Channel, PythonChild, ending
from shuffleframe.util.text import abridged, describe
from shuffleframe.verification.launches import INSIDE

LONG = 2**18  # shuffles that the first stream gives alone, and that a run needs for each stream
PROBATION = LONG // 2  # shuffles after which a stream has shown that it can run beside others
# Seconds of drawing: done before a stream is started, and left over if it is to repay its start.
WARM_UP, WORTHWHILE = 0.25, 2.0
PIECES = 4  # to a chunk, so that little is drawn in vain at the end
AHEAD = 8 * PIECES  # pieces that a stream may draw before they are wanted


class Streams(Source):
    """The `first` stream's records, and those that more streams have ready. None is waited for.

    A fault that may be due to sharing a lock or a file is not held against the subject. The first
    stream then goes on alone, and shows it again if it is real.
    """

    def __init__(
        self,
        first: SubjectSource,
        target: Target,
        asked: Layout,
        options: SubjectOptions,
        plan: Plan,
    ) -> None:
        self.layout, self.unit = first.layout, first.unit
        self._first, self._plan = first, plan
        self._another: Callable[[], SubjectSource | _Remote] = (
            (lambda: _Remote(target, asked, options))
            if callable(target.shuffle)
            else (lambda: target.source(asked, options))
        )
        self._others: list[_Stream] = []
        self._drawn, self._timed, self._spent = 0, 0, 0.0  # by the first stream
        self._trouble: Exception | None = None  # that made it go on alone

    @property
    def lengths(self) -> list[int]:
        """How many records each stream gave."""
        return [self._drawn, *(each.given for each in self._others if each.given)]

    def asides(self) -> Iterator[str]:
        """Say how many streams there were, if more than one was tried."""
        if len(lengths := self.lengths) > 1:
            yield (
                f"The shuffles came from {len(lengths)} streams, each in a process of its own. The "
                f"longest gave {max(lengths):,}, so a fault that sets in later was not looked for. "
                "--jobs 1 keeps one stream."
            )
        if self._trouble:
            yield (
                "The run went on as one stream, since several at once met with trouble: "
                + abridged(str(self._trouble).partition("\n")[0], 200)
            )

    def begin(self, samples: int) -> None:
        self._first.begin(samples)

    def close(self) -> None:
        """End all streams but the first, which has an owner."""
        for each in self._others:
            each.close()

    def draw(self, chunk: Chunk) -> Array:
        self._heed_others()
        if not self._trouble and len(self._others) + 1 < self._wanted(chunk.start):
            # One at a time, so that no two read the same time from a clock.
            self._others.append(_Stream(self._another(), self.layout, self._plan))
        parts, left = [], chunk.count
        for each in self._others if self._drawn >= LONG else ():
            while left and each.pieces:
                parts.append(each.take(left))
                left -= len(parts[-1])
        if left:
            parts.append(self._own(replace(chunk, count=left)))
        return np.concatenate(parts)

    def _wanted(self, done: int) -> int:
        """Say how many streams the rest of the run would gain by."""
        if self._spent < WARM_UP or not self._timed:
            return 1
        plan, pace = self._plan, self._spent / self._timed
        reach = min(plan.samples - done + self._drawn, min(plan.seconds, plan.patience) / pace)
        shared = (reach - max(self._drawn, LONG)) * pace
        return min(plan.jobs, int(reach // LONG)) if shared > WORTHWHILE else 1

    def _own(self, chunk: Chunk) -> Array:
        """Draw from the first stream."""
        started = time.perf_counter()  # on Windows, `monotonic` can miss a whole chunk
        try:
            records = self._first.draw(chunk)
        except ShuffleframeError as fault:
            if self._trouble or not self._others or (alone := self._retried(chunk, fault)) is None:
                raise
            records = alone
        self._drawn += chunk.count
        if chunk.index:  # the first may compile
            self._timed += chunk.count
            self._spent += time.perf_counter() - started
        return records

    def _retried(self, chunk: Chunk, fault: Exception) -> Array | None:
        """Return the chunk after all, if the fault comes again beside the others and not alone."""
        whole = replace(chunk, count=schedule.largest_chunk(self.layout.size))
        if self._afresh(whole) is not None and not any(each.gave_up for each in self._others):
            return None
        self._go_alone(fault)
        return self._afresh(chunk)

    def _afresh(self, chunk: Chunk) -> Array | None:
        with suppress(ShuffleframeError):
            self._first.begin(self._plan.samples)
            return self._first.draw(chunk)
        return None

    def _heed_others(self) -> None:
        for each in self._others:
            if each.fault and not self._trouble:
                if each.to_blame:
                    raise each.fault
                self._go_alone(each.fault)

    def _go_alone(self, trouble: Exception) -> None:
        self.close()
        self._trouble = trouble
        for each in self._others:
            each.pieces.clear()


class _Stream(threading.Thread):
    """Draws `pieces` from a source, ahead of their use.

    It goes on after a `fault`, to see if that was the only one. `gave_up` says that it was not, or
    that it could not start. `to_blame` says that the fault is the subject's.
    """

    def __init__(self, source: "SubjectSource | _Remote", layout: Layout, plan: Plan) -> None:
        super().__init__(daemon=True)
        self._source, self._layout, self._plan = source, layout, plan
        self._closed = threading.Event()
        self.pieces: deque[Array] = deque()
        self.fault: Exception | None = None
        self.to_blame = self.gave_up = False
        self.given = self._drawn = 0
        self.start()

    def take(self, most: int) -> Array:
        piece = self.pieces.popleft()
        if len(piece) > most:
            self.pieces.appendleft(piece[most:])
        self.given += min(len(piece), most)
        return piece[:most]

    def close(self) -> None:
        self._closed.set()
        while self.is_alive():  # it may be about to start a process
            with suppress(ValueError, IndexError):  # the thread is within the source
                self._source.close()
            self.join(POLL)

    def run(self) -> None:
        try:
            with closing(self._source) as source:
                source.prepare(self._plan.seed)
                if source.layout != self._layout:
                    raise ShuffleframeError("A new process had other items, or another order.")
                source.begin(self._plan.samples)
                self._fill()
        except Exception as error:
            self._note(error)
            self.gave_up = True

    def _fill(self) -> None:
        count = math.ceil(schedule.largest_chunk(self._layout.size) / PIECES)
        while not self._closed.wait(0 if len(self.pieces) < AHEAD else POLL / 5):
            if len(self.pieces) < AHEAD:
                self._draw(Chunk(0, self._drawn, count, 0))

    def _draw(self, chunk: Chunk) -> None:
        try:
            self.pieces.append(self._source.draw(chunk))
            self._drawn += chunk.count
        except ShuffleframeError as fault:
            if self.fault or self._closed.is_set():
                raise
            self._note(fault)
            self._source.begin(self._plan.samples)

    def _note(self, fault: Exception) -> None:
        if self.fault is None:
            self.to_blame = isinstance(fault, ShuffleframeError) and self._drawn >= PROBATION
            self.fault = fault


class _Remote:
    """Python code in a new interpreter, with as much of a source as a `_Stream` needs."""

    def __init__(self, target: Target, asked: Layout, options: SubjectOptions) -> None:
        self._job = target.argument, asked, options
        self._folder, self.layout = target.folder, asked
        self._child: PythonChild | None = None

    def prepare(self, seed: int) -> None:
        env = os.environ | {INSIDE: "1"}
        self._child = PythonChild(_serve, *self._job, seed, cwd=self._folder, env=env)
        self.layout = self._answer()

    def begin(self, samples: int) -> None:
        pass

    def draw(self, chunk: Chunk) -> Array:
        assert self._child
        for _ in range(1 if chunk.start else 3):  # two ahead, so that it never waits for us
            self._child.channel.send(chunk)
        records: Array = self._answer()
        return records

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _answer(self) -> Any:
        assert self._child
        try:
            answer = self._child.receive(math.inf)
        except EOFError:
            said = f"Its process {ending(status := self._child.status())}."
            answer = EOFError(said) if status in KILLED else BrokenShuffleError(said, "runs")
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve(
    channel: Channel, argument: str, asked: Layout, options: SubjectOptions, seed: int
) -> None:
    """Be one stream: send its layout, and then the records or the fault of each chunk."""
    sender = ThreadPoolExecutor(1)  # the parent is busy, and reads slowly
    try:
        with resolve(argument) as target:
            source = target.source(asked, options)
            source.prepare(seed)
            channel.send(source.layout)
            while True:
                piece: Array | ShuffleframeError
                try:
                    piece = source.draw(channel.receive())
                except ShuffleframeError as fault:
                    piece = fault
                sender.submit(channel.send, piece)
    except BaseException as error:
        ours = isinstance(error, ShuffleframeError)
        channel.send(RuntimeError(str(error) if ours else describe(error)))
