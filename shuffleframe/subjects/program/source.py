"""A program that prints shuffles as a source."""

import itertools
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from random import Random

import numpy as np

from shuffleframe.contracts import Array, BrokenShuffleError, Layout, UsageError
from shuffleframe.engine.schedule import Chunk
from shuffleframe.items.hands import DEALS
from shuffleframe.items.lists import read_start
from shuffleframe.items.pool import Pool
from shuffleframe.items.spelling import in_fixed_order, normalize_item, split_words
from shuffleframe.stats import budget
from shuffleframe.subjects.options import TIMEOUT, SubjectOptions
from shuffleframe.subjects.pooled import PooledSource, Values, survey
from shuffleframe.subjects.program.lines import hands_in, no_record, pool_of, values_of
from shuffleframe.subjects.program.process import MAX_LINE, Launch
from shuffleframe.subjects.program.scanner import Scanner
from shuffleframe.subjects.python.objects import name_of
from shuffleframe.util.text import abridged

GLANCES = 6  # lines that show what a program's items are
PILOT_COUNT = 256
MAX_COUNT = 2**31 - 1  # that a program is asked for in one launch: it may read an int
# Seconds to spend by default on a program that must be started for each shuffle: as a rule, at
# most for the sake of reaching a verdict, and if even that would not reach one.
USUAL, MOST, FUTILE = 10, 300, 30
NOISY = 2**20  # bytes on standard error that deserve a note


@dataclass(frozen=True)
class Program:
    """A shell command, in which {size} and {count} are filled in."""

    command: str

    def __post_init__(self) -> None:
        if not (isinstance(self.command, str) and self.command.strip()) or "\0" in self.command:
            raise UsageError("give the program as a command, as in 'node deal.js {size} {count}'")

    def line(self, size: int, count: int) -> str:
        return self.command.replace("{size}", str(size)).replace("{count}", str(count))


class _Stream:
    """A program's output, across as many launches as it takes."""

    def __init__(self, launches: Generator[bytes, None, None]) -> None:
        self._launches, self.text, self.at = launches, b"", 0

    def refill(self) -> None:
        if self.at == len(self.text):
            self.text, self.at = next(self._launches), 0

    def line(self) -> str:
        """The next line that is not blank, with its line end if it has one."""
        while True:
            self.refill()
            start, self.at = self.at, self.text.find(b"\n", self.at) + 1 or len(self.text)
            if (line := self.text[start : self.at].decode("utf-8-sig", "replace")).strip():
                return line

    def close(self) -> None:
        self._launches.close()


class ProgramSource(PooledSource):
    """Reads a program to its end, and starts it again for as long as more is wanted."""

    seeded = inspected = False

    def __init__(self, program: Program, layout: Layout, options: SubjectOptions) -> None:
        super().__init__(layout, options)
        self._program, self._size = program, layout.size
        self._start: Values = []
        if options.start is not None:
            self._start = self._packed(
                [normalize_item(name_of(each)) for each in read_start(options.start)]
            )
            self._size = len(self._start)
        self._named: set[object] = {*self._start, *self._pack}
        self._column = False  # whether its one shuffle runs down the page, an item a line
        self._cost = 0.0  # seconds a launch
        self._streams: list[_Stream] = []  # the one in use; copies of this source share the list
        self._launch: Launch | None = None
        self._others: list[Launch] = []
        self._scanner = Scanner(layout)

    def prepare(self, seed: int) -> None:
        self._learn_habits()
        self.begin(PILOT_COUNT)
        started, lines = time.monotonic(), []

        def shuffles() -> Iterator[Values]:
            while True:
                lines.append(self._streams[0].line())
                yield self._values(lines[-1])

        pilot = survey(shuffles()) if self._take else list(itertools.islice(shuffles(), GLANCES))
        if len(hands := set(map(hands_in, lines))) == 1 and (sizes := hands.pop()):
            self._hands = sizes
            pilot += itertools.islice(shuffles(), max(DEALS - len(pilot), 0))
        self._cost = (time.monotonic() - started) / len(pilot)
        sized = self._options.sized or "{size}" in self._program.command
        start, known = self._start, True
        if not start and self._shows_pack(pilot):
            start, known = in_fixed_order(self._pack), False
        elif not start:
            start, known = pool_of(pilot, self._size if sized else None, self._copies)
        self._settle(Pool(start, known), pilot)
        self._scanner = Scanner(self.layout)
        for line in lines:
            self._read(line)
        if self.once:
            self.notes += ("The program was started again for each shuffle.",)

    def affordable(self, samples: int) -> int:
        if not self.once:
            return samples
        enough = budget.enough(self.layout)
        if enough * self._cost > MOST:
            return max(int(FUTILE / self._cost), 2)
        return min(samples, max(enough, 1 << int(USUAL / self._cost).bit_length() >> 1))

    def begin(self, samples: int) -> None:
        self.close()
        self._streams.append(_Stream(self._launches(samples)))
        self._streams[0].refill()

    def close(self) -> None:
        for running in self._streams, self._others:
            while running:
                running.pop().close()

    def order(self, rng: Random) -> list[int]:
        return self._identified(self._read(self._streams[0].line()))

    def draw(self, chunk: Chunk) -> Array:
        records, filled = np.empty((chunk.count, self.layout.width), self.layout.dtype), 0
        stream, surplus = self._streams[0], bool(self._take)
        while filled < chunk.count:
            stream.refill()
            count, stream.at = self._scanner.scan(stream.text, stream.at, records[filled:], surplus)
            filled += count
            if filled < chunk.count and stream.at < len(stream.text):
                records[filled] = self._read(stream.line(), teach=True)
                filled += 1
        self._note_noise()
        return self._as_laid_out(records)

    def opening(self, count: int, seed: int) -> list[list[int]]:
        """The first shuffles of a new launch."""
        with closing(self._launched(count)) as launch:
            self._others.append(launch)  # so that `close` can end it from another thread
            lines = (line for text in self._output(launch) for line in _lines(text))
            return [self._read(line) for line in itertools.islice(lines, count)]

    def _launched(self, count: int) -> Launch:
        return Launch(
            self._program.line(self._size, min(count, MAX_COUNT)), self._options.timeout or TIMEOUT
        )

    def _launches(self, count: int) -> Generator[bytes, None, None]:
        while True:
            with closing(self._launched(count)) as self._launch:
                yield from self._output(self._launch)

    def _output(self, launch: Launch) -> Iterator[bytes]:
        blocks = launch.blocks()
        if (first := next(blocks, None)) is None:
            raise launch.trouble("printed no shuffle")
        if self._column or self.once:  # it is read to its end, so a crash is never missed
            text = b"".join(_bounded(itertools.chain([first], blocks), launch))
            yield (text.replace(b"\n", b" ") if self._column else text.rstrip()) + b"\n"
        else:
            yield first
            yield from blocks

    def _learn_habits(self) -> None:
        """Whether it prints one shuffle or many, across the page or down it."""
        with closing(self._launched(PILOT_COUNT)) as self._launch:
            lines: list[str] = []
            for text in self._output(self._launch):
                lines += _lines(text)
                self._values(lines[0] + "\n")
                down = all(len(split_words(line)) == 1 for line in lines)
                if len(lines) > 1 and not down:
                    return
                if len(lines) > max(self._size, 2**16):
                    break
            repeats = len(set(lines)) < len(lines)
            if len(lines) > 1 and self._take == 1 and repeats:
                return
            if len(set(lines)) * max(self._copies, 8) < len(lines) > self._size:
                raise self._launch.trouble(
                    "printed several shuffles with an item on each line. Print one shuffle a line"
                )
            self.once, self._column = True, len(lines) > 1

    def _values(self, line: str) -> Values:
        values = values_of(line, self._named)
        if values is None:
            raise self._trouble(no_record(line) if line.endswith("\n") else _cut_off(line))
        return values

    def _read(self, line: str, teach: bool = False) -> list[int]:
        values = self._values(line)
        try:
            record = self._record(values)
        except BrokenShuffleError as fault:
            if not line.endswith("\n"):
                raise self._trouble(_cut_off(line)) from None
            quoted = abridged(line.strip(), 300)
            raise BrokenShuffleError(str(fault), output=quoted) from None
        if teach:
            for word, kind in zip(split_words(line), record, strict=False):
                self._scanner.teach(word, kind)
        return record

    def _trouble(self, what: str) -> UsageError:
        assert self._launch
        return self._launch.trouble(what)

    def _note_noise(self) -> None:
        lead = "The program wrote a great deal to standard error, such as: "
        if self._launch and self._launch.noise > NOISY and lead not in "".join(self.notes):
            self.notes += (lead + abridged(self._launch.last_words().rpartition("\n")[2], 200),)


def _lines(text: bytes) -> list[str]:
    lines = (line.decode("utf-8-sig", "replace") for line in text.splitlines(keepends=True))
    return [line for line in lines if line.strip()]


def _bounded(blocks: Iterator[bytes], launch: Launch) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        if (size := size + len(block)) > MAX_LINE:
            raise launch.trouble("printed an item a line, without end. Print one shuffle a line")
        yield block


def _cut_off(line: str) -> str:
    return (
        f"stopped in the middle of a line: {abridged(line, 200)!r}. "
        "It may have exited before its output was flushed"
    )
