"""Records that take several rows, as a board, a play history or a database table does."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from shuffleframe.contracts import Array, UsageError
from shuffleframe.contracts.reader import Cell, Row
from shuffleframe.items.spelling import fold, normalize_caseless
from shuffleframe.logs.infer.columns import Columns
from shuffleframe.logs.infer.sheet import Sheet, survey
from shuffleframe.logs.options import MAX_POOL, LogOptions

WATCHED_ROWS, WATCHED_ITEMS = 3000, 2**15
TELLING = 25  # repeats, of which chance would hardly leave none


def joined(sheet: Sheet, columns: Columns, options: LogOptions) -> tuple[Sheet, Columns]:
    """Each group as one row: its first, with the items of all in one more cell."""
    width, column = sheet.width, options.group_by and sheet.column(options.group_by)[0]

    def group(numbered: tuple[int, Row]) -> int | str:
        at, row = numbered
        return at // options.rows if options.rows else _value(row.cells, int(column or 0))

    def rows() -> Iterator[Row]:
        for _, numbered in itertools.groupby(enumerate(sheet.rows()), group):
            parts = [row for _, row in itertools.islice(numbered, MAX_POOL + 1)]
            items = tuple(item for row in parts for item in columns.items(row.cells))
            line, _, fault = next((row for row in parts if row.fault), parts[0])
            yield Row(line, [*[*parts[0].cells, *[""] * width][:width], items], fault)

    table = replace(sheet.table, rows=rows, names=sheet.names, hands=())
    return survey(table, ()), Columns([width], [None])


def _value(cells: Sequence[Cell], column: int) -> str:
    return fold(str(cells[column])) if column < len(cells) else ""


def check_rows(sheet: Sheet, columns: Columns) -> None:
    """Rows from one shuffle share no item, so as separate draws they would avoid each other."""
    rows = _first_rows(sheet, columns)
    last = _last_sharing([columns.items(cells) for cells in rows])
    places = np.arange(len(rows))
    for column in set(range(min(sheet.width, 64))).difference(columns.indices[:64]):
        values = np.array([_value(cells, column) for cells in rows])
        if _apart(last, np.maximum.accumulate(places * (values != np.roll(values, 1)))):
            title = sheet.title(column)
            raise _one_shuffle(f"rows with the same {title!r}", f"--group-by {title!r}")
    first_repeat = int(np.append(last >= 0, True).argmax())
    for length in range(min(first_repeat, len(rows) // 2), 1, -1):
        if _apart(last, places // length * length):
            raise _one_shuffle(f"each {length:,} rows", f"--rows {length}")


def _first_rows(sheet: Sheet, columns: Columns) -> list[Sequence[Cell]]:
    width = max(len(columns.items(sheet.sample[0])), 1)
    rows = itertools.islice(sheet.rows(), min(WATCHED_ROWS, WATCHED_ITEMS // width))
    return [row.cells for row in rows]


def _last_sharing(rows: list[list[str]]) -> Array:
    """For each row, the last earlier one that has an item of it, or -1."""
    seen: dict[int | str, int] = {}
    last = np.full(len(rows), -1)
    for at, row in enumerate(rows):
        items = list(map(normalize_caseless, row))
        last[at] = max((seen.get(item, -1) for item in items), default=-1)
        seen |= dict.fromkeys(items, at)
    return last


def _apart(last: Array, starts: Array) -> bool:
    """No repeats within the groups that begin at `starts`, but many in groups that straddle them.

    A draw that merely avoids the one before has no such seams, and is left to fail.
    """
    if not len(last) or (last >= starts).any():
        return False
    places = np.arange(len(last))
    shift = (int((places - starts).max()) + 1) // 2
    straddling = starts[(places - shift).clip(0)] + shift
    return shift > 0 and int((last >= straddling).sum()) >= TELLING


def _one_shuffle(rows: str, option: str) -> UsageError:
    return UsageError(
        f"{rows} share no item, so they come from one shuffle and are no separate draws. Join "
        f"them with {option}; or add --rows 1 if every row truly had a shuffle of its own"
    )
