"""The file of `verify --save`: a line that says how to read it, and a shuffle on each other line.

Items are numbered from 0 by where they started. The first line holds the layout and the run's
seed, so `audit` guesses nothing, drops nothing, and gives the figures that `verify` gave.
"""

import itertools
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.engine import schedule
from shuffleframe.engine.schedule import Chunk
from shuffleframe.engine.source import Source
from shuffleframe.logs.options import MAX_POOL, LogOptions
from shuffleframe.logs.spool import Piece, Spool
from shuffleframe.report.provenance import digest
from shuffleframe.report.spec import Spec, SpecField
from shuffleframe.util.options import narrowed
from shuffleframe.util.text import pluralize

MARK = b"# shuffleframe saved shuffles "
FORMAT = 1
MAX_LINE = 2**28  # bytes
PIECE_ITEMS = 2**18


@dataclass(frozen=True)
class Header(Spec):
    """The first line. It is also all there is to say of how the file was read."""

    format: int
    count: int
    seed: int
    layout: Layout

    def lines(self) -> list[str]:
        return [
            f"Read as {pluralize(self.count, 'shuffle')} of {self.layout.size:,} items that "
            "verify --save kept. The first line says how, so nothing was guessed."
        ]

    def fields(self) -> list[SpecField]:
        return []


def write_saved(file: BinaryIO, header: Header, pieces: Iterable[Array], separator: str) -> None:
    file.write(MARK + json.dumps(asdict(header), separators=(",", ":")).encode() + b"\n")
    # Each number is padded with zero bytes, which are dropped, so a piece is spelt in one step.
    words = np.char.add(np.arange(header.layout.size).astype("S"), separator.encode())
    words = words.astype(f"S{len(str(header.layout.size)) + 1}")
    ends = np.char.replace(words, separator.encode(), b"\n").astype(words.dtype)
    for records in pieces:
        text = np.hstack([words[records[:, :-1]], ends[records[:, -1:]]])
        file.write(text.tobytes().replace(b"\0", b""))


class SavedSource(Source):
    """The shuffles of such a file, in the chunks and with the seeds that they first had."""

    unit, reproducible = "record", True

    def __init__(self, header: Header, records: Spool, sha256: str) -> None:
        self.spec, self.layout, self.sha256 = header, header.layout, sha256
        self.available, self._records = records.count, records

    def draw(self, chunk: Chunk) -> Array:
        return self._records.read(chunk.start, chunk.count).astype(self.layout.dtype, copy=False)

    def chunks(self, samples: int, seed: int, done: int = 0) -> Iterator[Chunk]:
        samples = min(samples, self.available)
        return schedule.chunks(self.layout.size, samples, self.spec.seed, done)


def open_saved(log: Any, options: LogOptions) -> SavedSource | None:
    """Read a file that `--save` wrote. Return None for any other log, or if options say how."""
    if narrowed(options, LogOptions) != LogOptions():
        return None
    if not (isinstance(log, str | os.PathLike) and os.path.isfile(log)):  # noqa: PTH113
        return None
    try:
        with Path(log).open("rb") as file:
            if file.read(len(MARK)) != MARK:
                return None
            header, records = _header(file.readline(MAX_LINE)), Spool()
            lines = iter(lambda: file.readline(16 * header.layout.width + 2), b"")
            while piece := list(itertools.islice(lines, PIECE_ITEMS // header.layout.width + 1)):
                items = _records(piece, header.layout, records.count)
                records.append(Piece(items, *[np.empty(0)] * 3))
    except OSError as error:
        raise UsageError(f"cannot read it: {error.strerror}") from None
    if records.count != header.count:
        raise _edited(f"it holds {records.count:,} shuffles, and {header.count:,} were saved")
    return SavedSource(header, records, digest(Path(log)))


def _header(line: bytes) -> Header:
    import msgspec

    try:
        header = msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise _edited(f"its first line is damaged ({error})") from None
    if header.format != FORMAT:
        raise UsageError(f"it has format {header.format}, and this version reads {FORMAT}")
    if not (_is_sound(header.layout) and header.count > 0 and header.seed >= 0):
        raise _edited("its first line describes no deck")
    return header


def _is_sound(layout: Layout) -> bool:
    kinds = set(layout.kinds or ())
    return (
        2 <= layout.size <= MAX_POOL
        and 0 < layout.width <= layout.size
        and min(layout.hands or [1]) > 0
        and (layout.kinds is None or len(layout.kinds) == layout.size)
        and kinds == set(range(len(kinds)))
        and (not layout.labels or len(layout.labels) == (len(kinds) or layout.size))
        and (not layout.seats or len(layout.seats) == len(layout.hands or ()))
        and (not layout.shape or (min(layout.shape) > 0 and np.prod(layout.shape) == layout.size))
    )


def _records(lines: list[bytes], layout: Layout, done: int) -> Array:
    """Parse some lines, each of which must be a deal from the pool: kernels index with them."""
    if (records := _parsed(lines, layout)) is not None:
        return records
    bad = next(at for at, line in enumerate(lines) if _parsed([line], layout) is None)
    raise _edited(f"shuffle {done + bad + 1:,} is no deal of its {layout.size:,} items")


def _parsed(lines: list[bytes], layout: Layout) -> Array | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # of lines that are all blank
            records = np.loadtxt([each.replace(b",", b" ") for each in lines], np.int32, ndmin=2)
    except ValueError:
        return None
    if not records.size:
        return records
    copies = layout.copies()
    if records.shape[1] != layout.width or records.min() < 0 or records.max() >= len(copies):
        return None
    cells = records + len(copies) * np.arange(len(records))[:, None]
    found, counts = np.unique(cells, return_counts=True)
    return records if (counts <= copies[found % len(copies)]).all() else None


def _edited(problem: str) -> UsageError:
    return UsageError(
        f"verify --save wrote this file, but {problem}. To audit it as it now is, delete its "
        "first line"
    )
