"""The columns beside the records that say when each was made, or which one it is."""

import math
import re

from shuffleframe.contracts import UsageError
from shuffleframe.items.spelling import fold
from shuffleframe.logs import dates
from shuffleframe.logs.infer.columns import is_serial
from shuffleframe.logs.infer.sheet import Sheet, plain_rows
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.spec import Columns, Key, Keys, cell_text

BRIDGE_HANDS = (13, 13, 13, 13)


def find_keys(sheet: Sheet, columns: Columns, options: LogOptions) -> Keys:
    """Find the column of --order-by, and any of dates, serial numbers or bridge boards."""
    name, others = options.order_by, sheet.others(columns.indices)
    at_random = name == "random" and not sheet.find(name)
    sorted_by = None if name is None or at_random else named_key(sheet, name, options)
    calendar = sorted_by or _calendar(sheet, others, options)
    if calendar:
        timed = any(re.search(r":(?!00|$)", str(each)) for each in sheet.cells(calendar.column))
        serial, stamp = None, None if timed else calendar
    else:
        serial = stamp = _serial(sheet, others)
    board = _board(sheet) if columns.sizes == BRIDGE_HANDS else None
    return Keys(sorted_by, calendar, serial, stamp, board)


def named_key(sheet: Sheet, name: str, options: LogOptions) -> Key:
    """Find whether the column that an option names holds numbers or dates, and in what form."""
    column = sheet.column(name)[0]
    kind, title = sheet.kind(column), sheet.title(column)
    if kind in ("number", "decimal"):
        return Key(column, title)
    texts = [str(cell) for cell in sheet.cells(column)]
    if kind != "date" and all(math.isnan(dates.seconds(text, "")) for text in texts[:20]):
        raise UsageError(f"the column {title!r} holds neither numbers nor dates")
    rows = (row for row in plain_rows(sheet.table) if row.line >= sheet.first_line)
    order = options.dates or dates.day_order(cell_text(row.cells, column) for row in rows)
    if order is None:
        raise ambiguous_dates(f"the dates in {title!r}, such as {texts[0]!r},")
    return Key(column, title, order)


def ambiguous_dates(what: str) -> UsageError:
    return UsageError(
        f"{what} could have the day or the month first; add --dates dmy or --dates mdy"
    )


def _calendar(sheet: Sheet, columns: list[int], options: LogOptions) -> Key | None:
    """Find the first column of dates, unless its day and month could be either way round."""
    for column in columns:
        if sheet.kind(column) == "date":
            order = options.dates or dates.day_order(map(str, sheet.cells(column)))
            return None if order is None else Key(column, sheet.title(column), order)
    return None


def _serial(sheet: Sheet, columns: list[int]) -> Key | None:
    for column in columns:
        if sheet.kind(column) == "number" and is_serial(sheet, column):
            return Key(column, sheet.title(column))
    return None


def _board(sheet: Sheet) -> int | None:
    return next((at for at, name in enumerate(sheet.names) if fold(name).startswith("board")), None)
