"""A program that prints shuffles as a source."""

import itertools
import time
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, BrokenShuffleError, Layout, ShuffleframeError, UsageError
from shuffleframe.engine.schedule import Chunk
from shuffleframe.items.hands import DEALS
from shuffleframe.items.lists import read_start
from shuffleframe.items.pool import Pool
from shuffleframe.items.spelling import in_fixed_order, normalize_item, spell, split_words
from shuffleframe.stats import budget
from shuffleframe.subjects.options import TIMEOUT, SubjectOptions
from shuffleframe.subjects.pooled import PooledSource, Values, survey
from shuffleframe.subjects.program.language import language_of
from shuffleframe.subjects.program.lines import (
    Form,
    check_json_hands,
    form_of,
    hands_on,
    infer_pool,
    no_record,
    values_on,
)
from shuffleframe.subjects.program.objects import given_keys, infer_keys
from shuffleframe.subjects.program.process import MAX_LINE, Launch
from shuffleframe.subjects.program.scanner import Scanner
from shuffleframe.subjects.program.spec import ProgramSpec
from shuffleframe.util.text import abridged

PILOT_LINES = 6  # enough to show what a program's items are
PILOT_OBJECTS = 4096  # enough to show which keys of a JSON object last
PILOT_COUNT = 256  # the {count} of a pilot
SHOWN = 5  # items of the first record, in the spec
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
            raise UsageError('give the program as a command, as in "node deal.js {size} {count}"')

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
        """Return the next line that is not blank, with its line end if it has one."""
        while True:
            self.refill()
            start, self.at = self.at, self.text.find(b"\n", self.at) + 1 or len(self.text)
            if (line := self.text[start : self.at].decode("utf-8-sig", "replace")).strip():
                return line

    def close(self) -> None:
        self._launches.close()


class ProgramSource(PooledSource):
    """Reads a program to its end, and starts it again for as long as more is wanted."""

    spec: ProgramSpec
    seeded = inspected = False

    def __init__(self, program: Program, layout: Layout, options: SubjectOptions) -> None:
        super().__init__(layout, options)
        self._program, self._size, self.spec = program, layout.size, ProgramSpec(options)
        self.language = language_of(program.command)
        self._sized = options.sized or "{size}" in program.command
        self._start: Values = []
        if options.start is not None:
            items = read_start(options.start)
            self._start = self._packed([normalize_item(spell(item)) for item in items])
            self._size = len(self._start)
        self._named = {*self._start, *self._pack}
        self._cost = 0.0  # seconds a launch
        self._streams: list[_Stream] = []  # the one in use; copies of this source share the list
        self._launch: Launch | None = None
        self._others: list[Launch] = []
        self._scanner = Scanner(layout)

    def prepare(self, seed: int) -> None:
        self._learn_habits()
        self.begin(PILOT_COUNT)
        started, stream = time.perf_counter(), iter(self._streams[0].line, None)
        lines = list(itertools.islice(stream, 2 if self._take else PILOT_LINES))
        self._learn_keys(lines, stream)
        first = self._values(lines[0])[:SHOWN]
        self.spec = replace(self.spec, first=tuple(map(str, first)))
        pilot = self._pilot(lines, stream)
        self._cost = (time.perf_counter() - started) / len(lines)
        pool = self._find_pool(pilot)
        self.spec = replace(self.spec, pool=str(pool), start_known=pool.start_known)
        self._settle(pool, pilot)
        self.spec = replace(self.spec, ordered=self.layout.ordered)
        self._scanner = Scanner(self.layout)
        for line in lines:
            self._read(line)

    def _learn_keys(self, lines: list[str], stream: Iterator[str]) -> None:
        """Settle how an item that is a JSON object is known. This may add to `lines`."""
        option, count = self._options.key, len(self._objects(lines[0]))
        if not (count or option):
            return
        if count and not option:
            wanted = max(min(DEALS, PILOT_OBJECTS // count), PILOT_LINES)
            lines += itertools.islice(stream, wanted - len(lines))
        objects = list(map(self._objects, lines))
        size = self._size if self._sized or self._start else 0
        keys = given_keys(option, objects) if option else infer_keys(objects, self._named, size)
        others = tuple(key for key in objects[0][0] if key not in keys)
        self.spec = replace(self.spec, keys=keys, other_keys=others)

    def _objects(self, line: str) -> list[dict[str, Any]]:
        return [item for hand in self._split(line) for item in hand if isinstance(item, dict)]

    def _pilot(self, lines: list[str], stream: Iterator[str]) -> list[Values]:
        """Add to `lines` until they show the pool and any sorted hands, and return their items."""

        def more() -> Iterator[Values]:
            for line in stream:
                lines.append(line)
                yield self._values(line)

        pilot = list(map(self._values, lines))
        if self._take:
            pilot = survey(itertools.chain(pilot, more()), len(pilot))
        shapes = {tuple(map(len, self._split(line))) for line in lines}
        if len(shapes) == 1 and 1 < len(sizes := shapes.pop()) < sum(sizes):
            self.parts = sizes
        if self.parts or self._options.ordered is False:
            pilot += itertools.islice(more(), max(DEALS - len(pilot), 0))
        return pilot

    def _find_pool(self, pilot: list[Values]) -> Pool:
        form, told = self.spec.form or Form.WORDS, self._start or self._pack
        if form is Form.JSON and self.parts:
            check_json_hands(pilot, self.parts, self._copies == 1 and len(self._named) == len(told))
        if self._start and pilot[0] and form is Form.JSON and self._named.isdisjoint(pilot[0]):
            raise UsageError(
                f"the start holds none of the items: it has {str(self._start[0])!r:.80}, and the "
                f"program gave {str(pilot[0][0])!r:.80}. For objects, check --key"
            )
        if self._start:
            return Pool(self._start)
        if self._shows_pack(pilot):
            return Pool(in_fixed_order(self._pack), start_known=False)
        return infer_pool(pilot, self._size if self._sized else None, self._copies, form)

    def affordable(self, samples: int) -> int:
        if not self.once:
            return samples
        enough = budget.enough(self.layout)
        if enough * self._cost > MOST:
            return max(int(FUTILE / self._cost), 2)
        usual = 2 ** int(USUAL / self._cost).bit_length() // 2  # rounded down to a power of two
        return min(samples, max(enough, usual))

    def begin(self, samples: int) -> None:
        self.close()
        self._streams.append(_Stream(self._launches(samples)))
        self._streams[0].refill()

    def close(self) -> None:
        if self._launch:  # first, since another thread may be reading it
            self._launch.close()
        for running in self._streams, self._others:
            while running:
                running.pop().close()

    def order(self, rng: Random) -> list[int]:
        return self._identified(self._read(self._streams[0].line()))

    def draw(self, chunk: Chunk) -> Array:
        records, filled = np.empty((chunk.count, self.layout.width), self.layout.dtype), 0
        stream, surplus = self._streams[0], bool(self._take)
        scannable = self.spec.form is Form.WORDS
        while filled < chunk.count:
            stream.refill()
            if scannable:
                count, stream.at = self._scanner.scan(
                    stream.text, stream.at, records[filled:], surplus
                )
                filled += count
            if filled < chunk.count and stream.at < len(stream.text):
                records[filled] = self._read(stream.line(), teach=scannable)
                filled += 1
        self._note_noise()
        return self._as_laid_out(records)

    def opening(self, count: int, seed: int) -> list[list[int]]:
        """Return the first shuffles of a new launch."""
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
        """Yield a launch's output in runs of whole lines, with a column joined into one line."""
        blocks = launch.blocks()
        if (first := next(blocks, None)) is None:
            raise launch.trouble("printed no shuffle")
        if self.once:  # it is read to its end, so a crash is never missed
            text = b"".join(_bounded(itertools.chain([first], blocks), launch))
            yield (self._joined(text) if self.spec.column else text.rstrip()) + b"\n"
        else:
            yield first
            yield from blocks

    def _joined(self, column: bytes) -> bytes:
        lines = [line for line in column.removeprefix(BOM_UTF8).splitlines() if line.strip()]
        if self.spec.form is Form.JSON:
            return b"[" + b",".join(lines) + b"]"
        return (b" " if self.spec.form is Form.WORDS else b",").join(lines)

    def _learn_habits(self) -> None:
        """Find its lines' form, and whether it prints one shuffle or many, across or down."""
        with closing(self._launched(PILOT_COUNT)) as self._launch:
            lines: list[str] = []
            for text in self._output(self._launch):
                lines += _lines(text)
                if (form := form_of(lines[0], self._named)) is None:
                    raise self._trouble(no_record(lines[0]))
                self.spec = replace(self.spec, form=form)
                down = all(sum(map(len, hands_on(line, form) or ())) == 1 for line in lines)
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
            self.once = True
            self.spec = replace(self.spec, once=True, column=len(lines) > 1)

    def _split(self, line: str) -> list[list[Any]]:
        if (hands := hands_on(line, self.spec.form or Form.WORDS)) is None:
            raise self._unreadable(line)
        return hands

    def _values(self, line: str) -> Values:
        values = values_on(line, self.spec.form or Form.WORDS, self.spec.keys, self._named)
        if values is None:
            raise self._unreadable(line)
        return values

    def _unreadable(self, line: str) -> ShuffleframeError:
        return self._trouble(no_record(line) if line.endswith("\n") else _cut_off(line))

    def _read(self, line: str, teach: bool = False) -> list[int]:
        """Read one line with care. With `teach`, the scanner learns its spellings."""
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

    def _trouble(self, what: str) -> ShuffleframeError:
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
