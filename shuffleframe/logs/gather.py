"""The one pass over a log: the rows that were asked for, as codes, into a spool."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from shuffleframe.contracts import Array, UsageError
from shuffleframe.contracts.reader import Block, Cell, Row
from shuffleframe.items.spelling import fold
from shuffleframe.logs import blocks, selection
from shuffleframe.logs.codes import Codes, is_blank
from shuffleframe.logs.infer.columns import Columns, counts
from shuffleframe.logs.infer.sheet import Sheet
from shuffleframe.logs.options import MAX_POOL, LogOptions
from shuffleframe.logs.spool import Piece, Spool
from shuffleframe.logs.traps.faults import Faults
from shuffleframe.util.text import abridged, listed, pluralize

PIECE_ITEMS, PIECE_RECORDS = 2**19, 2**15
LASTING = 5  # records in a row of another length, which are a change and not a slip
UNEVEN = 0.05  # of records of another length: more are no slips, and their loss would bias the rest


class _Record(NamedTuple):
    codes: list[int]
    line: int
    number: int
    key: float


class Gathering:
    """After `run`, `spool` holds the records of the usual length, and `faults` the others."""

    def __init__(self, sheet: Sheet, columns: Columns, options: LogOptions) -> None:
        self.sheet, self.columns, self.options = sheet, columns, options
        self.codes, self.spool = Codes(), Spool()
        self.faults = Faults(sheet.table.unit, options.skip_bad)
        self.seen = self.chosen = self.replays = 0  # records in all, selected, and played again
        self.untaken = np.empty((0, 0), np.int32)  # the first records, before --take
        self.groups = self._groups()
        self._span = selection.span(options.records)
        self._tests = [selection.test(sheet, each, options) for each in options.where]
        self.sorted_by = self._order_key()
        self.calendar = self.sorted_by or selection.calendar(sheet, options, columns.indices)
        self.serial = None if self.calendar else self._serial_column()
        self._board = self._board_column()
        self._boards: set[int] = set()
        self._waiting: list[_Record] = []
        self._usual, self._steady = 0, True
        self._pool: set[int] = set()  # the codes in `untaken`
        self._uneven: Counter[int] = Counter()  # the lengths of sound records that were left out
        self._stretch = (0, 0, 0)  # of an unusual length: that length, its first and last record

    def _groups(self) -> tuple[int, ...]:
        """How many items each chosen cell usually holds, if any holds several."""
        if not self.columns.splitters:
            return ()
        sizes = Counter(tuple(map(len, self.columns.groups(row))) for row in self.sheet.sample)
        return tuple(filter(None, sizes.most_common(1)[0][0]))

    def _order_key(self) -> selection.Key | None:
        name = self.options.order_by
        if name is None or (name == selection.RANDOM and not self.sheet.find(name)):
            return None
        return selection.key(self.sheet, name, self.options)

    def _serial_column(self) -> selection.Key | None:
        for column in range(min(self.sheet.width, 64)):
            other = column not in self.columns.indices[:64] and self.sheet.kind(column) == "number"
            if other and counts(self.sheet, column):
                return selection.Key(column, self.sheet.title(column))
        return None

    def _board_column(self) -> int | None:
        names = [fold(name) for name in self.sheet.names] if self.groups == (13,) * 4 else []
        return next((at for at, name in enumerate(names) if name.startswith("board")), None)

    @property
    def stamp(self) -> selection.Key | None:
        """The column that names each draw: a serial number, or a date with no time of day."""
        if self.calendar is None:
            return self.serial
        cells = self.sheet.cells(self.calendar.column)
        return None if any(re.search(r":(?!00|$)", str(each)) for each in cells) else self.calendar

    def chosen_sample(self) -> list[Sequence[Cell]]:
        """Those of the first rows that were asked for."""
        first, last = self._span
        rows = []
        for cells in self.sheet.sample[first - 1 : int(last)]:
            with suppress(selection.UnreadableError):
                rows += [cells] * all(test(cells) for test in self._tests)
        return rows

    def run(self) -> None:
        quick = not (self._tests or self.sorted_by) and self._board is None
        for each in self.sheet.body():
            if isinstance(each, Row):
                self._row(each)
            elif not (quick and self._block(each)):
                for row in each.rows():
                    self._row(row)
            if self.seen >= self._span[1]:
                break
        self._flush()
        self._check_selection()
        self._check_lengths()

    def _check_lengths(self) -> None:
        if (count := self._uneven.total()) >= max(UNEVEN * self.chosen, LASTING):
            shortest, longest = min(*self._uneven, self._usual), max(*self._uneven, self._usual)
            line, cause = self.faults.first[0]
            raise UsageError(
                f"its records have from {shortest:,} to {longest:,} items ({self.faults.unit} "
                f"{line:,}: {cause}). Leaving out {count:,} of them could bias the rest, so judge "
                f"what they all have, with --take {shortest} or --columns"
            )

    def _check_selection(self) -> None:
        first, last = self._span
        if self.options.records and (self.seen < first or self.seen < last < 2**62):
            raise UsageError(
                f"--records goes past its end: it has {pluralize(self.seen, 'record')}"
            )
        if self._tests and not (self.chosen or self.faults.count):
            raise UsageError(f"none of its {pluralize(self.seen, 'record')} meets --where")

    def _row(self, row: Row) -> None:
        line, cells, fault = row
        if line < self.sheet.first_line or not (fault or self._is_record(cells)):
            return
        self.seen += 1
        if not self._span[0] <= self.seen <= self._span[1]:
            return
        try:
            if cells and not all(test(cells) for test in self._tests):
                return
            if fault:
                raise selection.UnreadableError(fault)
            key = self._key(cells)
        except selection.UnreadableError as error:
            self.faults.add(line, str(error))
            return
        self.chosen += 1
        codes = self.codes.of(self.columns.items(cells))
        if self._board is None or not self._replayed(cells, codes):
            self._waiting.append(_Record(codes, line, self.seen, key))
            if len(self._waiting) >= min(PIECE_RECORDS, max(PIECE_ITEMS // (len(codes) + 1), 3)):
                self._flush()

    def _is_record(self, cells: Sequence[Cell]) -> bool:
        """Not a blank row, nor the header again, as where files were joined."""
        names = self.sheet.names
        if names and cells and str(cells[0]).strip().lstrip("\ufeff") == names[0]:
            return [str(cell).strip() for cell in cells[1:]] != list(names[1:]) and any(cells)
        return not all(map(is_blank, cells))

    def _key(self, cells: Sequence[Cell]) -> float:
        if self.sorted_by:
            return self.sorted_by(cells)
        if self.serial and self.serial.column < len(cells):
            return self.serial.parse(str(cells[self.serial.column]))
        return self.calendar.day(cells) if self.calendar else math.nan

    def _replayed(self, cells: Sequence[Cell], codes: list[int]) -> bool:
        """Whether this board, with this deal, has been played at another table."""
        assert self._board is not None
        number = str(cells[self._board]).strip() if self._board < len(cells) else ""
        hands = tuple(frozenset(codes[at : at + 13]) for at in range(0, 52, 13))
        board = hash((number.lstrip("0"), hands))
        replayed = bool(number) and board in self._boards
        self._boards.add(board)
        self.replays += replayed
        return replayed

    def _block(self, block: Block) -> bool:
        """Take rows of numbers or cards all at once, if nothing about them needs a closer look."""
        self._flush()
        numbers = blocks.items(block, self.columns, self.codes)
        keys = blocks.keys(block, self.serial or self.calendar)
        if numbers is None or keys is None or block.line < self.sheet.first_line:
            return False
        if self._usual not in (0, numbers.shape[1]):
            return False
        places = np.arange(len(numbers))
        piece = Piece(numbers, block.line + places, self.seen + 1 + places, keys)
        piece = piece.only(
            slice(max(self._span[0] - self.seen - 1, 0), int(self._span[1]) - self.seen)
        )
        if len(piece.items) and not self._usual:
            self._learn(piece.items[: max(2**16 // numbers.shape[1], 3)])
        self.seen, self.chosen = self.seen + len(numbers), self.chosen + len(piece.items)
        self.spool.append(piece._replace(items=piece.items[:, : self._take]))
        return True

    @property
    def _take(self) -> int | None:
        return None if self.options.one_order else self.options.take

    def _learn(self, usual: Array) -> None:
        self._usual, self.untaken = usual.shape[1], usual.astype(np.int32)
        self._pool = set(usual[:, :1000].ravel().tolist())
        if self._usual > MAX_POOL:
            raise UsageError(f"a record has more items than the limit of {MAX_POOL:,}")
        if (self._take or 0) > self._usual and self._steady:
            raise UsageError(
                f"--take {self._take} is more than the {self._usual} items of a record"
            )

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        lengths = Counter(len(record.codes) for record in waiting if record.codes)
        if lengths and not self._usual:
            usual = max(lengths, key=lambda length: (lengths[length], length))
            self._steady = lengths[usual] >= 0.95 * len(waiting)
            self._learn(
                np.array(
                    [each.codes for each in waiting[:1000] if len(each.codes) == usual]
                    or [[0] * usual]
                )
            )
        if good := list(self._of_the_right_length(waiting)):
            codes, *rest = zip(*good, strict=True)
            items = np.array(
                [each[: self._take] for each in codes] if self._take else codes, np.int32
            )
            self.spool.append(Piece(items, *map(np.array, rest)))

    def _of_the_right_length(self, records: list[_Record]) -> Iterator[_Record]:
        least = self._usual if self._steady or not self._take else self._take
        most = math.inf if self._take else self._usual
        for record in records:
            if max(least, 1) <= len(record.codes) <= most:
                yield record
            else:
                self._watch_stretch(record)
                if record.codes and self._pool.issuperset(record.codes):
                    self._uneven[len(record.codes)] += 1
                self.faults.add(record.line, self._wrong_length(record.codes, least))

    def _watch_stretch(self, record: _Record) -> None:
        length, first, last = self._stretch
        if (length, last + 1) != (len(record.codes), record.number):
            length, first = len(record.codes), record.number
        self._stretch = length, first, record.number
        sudden = self.faults.count - LASTING < UNEVEN * first  # lengths did not vary all along
        lasting = length and record.number - first + 1 == LASTING
        if lasting and sudden and not (self.faults.skip or self._take):
            raise UsageError(
                f"from record {first:,} ({self.faults.unit} {record.line - LASTING + 1:,} or so) "
                f"the records have {pluralize(length, 'item')}, and elsewhere {self._usual:,}: the "
                "pool or the game changed. Audit each stretch on its own with --records, or the "
                "first few items of all with --take"
            )

    def _wrong_length(self, codes: list[int], wanted: int) -> str:
        if not codes:
            return "the entry is missing"
        cause = f"it has {pluralize(len(codes), 'item')}, not {wanted:,}"
        if len(self.faults.first) < 3 and len(self.untaken) > 1 and len(codes) < wanted:
            pool, other = (set(row.tolist()) for row in self.untaken[[0, -1]])
            if pool == other and 0 < len(missing := pool - set(codes)) <= 5:
                names = listed([self.codes.name(code) for code in sorted(missing)])
                cause += f" (missing: {abridged(names, 200)})"
        return cause
