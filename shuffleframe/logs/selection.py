"""--records, --where and --order-by: which rows count, and when each was made."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Cell
from shuffleframe.items.spelling import fold
from shuffleframe.logs import dates
from shuffleframe.logs.infer.sheet import Sheet, plain_rows
from shuffleframe.logs.options import LogOptions

RANDOM = "random"  # for --order-by
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(f"(.+?)({'|'.join(_COMPARISONS)})(.*)", re.DOTALL)

Test = Callable[[Sequence[Cell]], bool]


class UnreadableError(ValueError):
    """A cell that an option reads is malformed."""


def span(records: str | None) -> tuple[int, float]:
    """The first and last record wanted, from A:B, A: or :B."""
    found = re.fullmatch(r"\s*(\d{0,18})\s*[:-]\s*(\d{0,18})\s*", records or ":")
    first, last = (int(found[1] or 1), int(found[2] or 2**62)) if found else (0, 0)
    if not 1 <= first <= last:
        raise UsageError(f"--records takes FIRST:LAST, from 1, as in 580:1170; not {records!r}")
    return first, last


def parts(condition: str) -> tuple[str, str, str]:
    if not (found := _CONDITION.fullmatch(condition)) or found[3][:1] in ("<", ">", "="):
        raise UsageError(
            f"--where takes a column, a comparison and a value, in quotes, as in "
            f"'Date>=2015-10-07'; not {condition!r}"
        )
    return found[1].strip(), found[2], found[3].strip().strip("'\"")


@dataclass(frozen=True)
class Key:
    """A column of numbers or, if it has an `order` of day and month, of dates."""

    column: int
    title: str
    order: str | None = None

    def parse(self, text: str) -> float:
        if self.order is not None:
            return dates.seconds(text, self.order)
        try:
            return float(fold(text))
        except ValueError:
            return math.nan

    def __call__(self, cells: Sequence[Cell]) -> float:
        if math.isnan(value := self.parse(text := _text(cells, self.column))):
            kind = "number" if self.order is None else "date"
            raise UnreadableError(f"{text[:40]!r} in the column {self.title!r} is not a {kind}")
        return value

    def day(self, cells: Sequence[Cell]) -> float:
        """Quick and forgiving, for a column that nobody asked about."""
        return self.parse(dates.date_part(_text(cells, self.column)))


def _text(cells: Sequence[Cell], column: int) -> str:
    return str(cells[column]) if column < len(cells) else ""


def key(sheet: Sheet, name: str, options: LogOptions) -> Key:
    column = sheet.column(name)[0]
    kind, title = sheet.kind(column), sheet.title(column)
    if kind in ("number", "decimal"):
        return Key(column, title)
    texts = [str(cell) for cell in sheet.cells(column)]
    if kind != "date" and not any(dates.seconds(text, "") > -math.inf for text in texts[:20]):
        raise UsageError(f"the column {title!r} holds neither numbers nor dates")
    order = options.dates or dates.day_order(
        _text(row.cells, column) for row in plain_rows(sheet.table) if row.line >= sheet.first_line
    )
    if order is None:
        raise _ambiguous(f"the dates in {title!r}, such as {texts[0]!r},")
    return Key(column, title, order)


def _ambiguous(what: str) -> UsageError:
    return UsageError(
        f"{what} could have the day or the month first; add --dates dmy or --dates mdy"
    )


def calendar(sheet: Sheet, options: LogOptions, taken: Sequence[int]) -> Key | None:
    """The first column of dates, if they are plain: it helps to find and to name a trap."""
    for column in range(min(sheet.width, 64)):
        if column not in taken[:64] and sheet.kind(column) == "date":
            order = options.dates or dates.day_order(map(str, sheet.cells(column)))
            return None if order is None else Key(column, sheet.title(column), order)
    return None


def test(sheet: Sheet, condition: str, options: LogOptions) -> Test:
    name, sign, text = parts(condition)
    column, compare = sheet.column(name)[0], _COMPARISONS[sign]
    if (
        "=" in sign
        and sign[0] not in "<>"
        and sheet.kind(column) not in ("date", "number", "decimal")
    ):
        return lambda cells: compare(fold(_text(cells, column)), fold(text))
    read = key(sheet, name, options)
    if read.order is None:
        value = read.parse(text)
    elif (order := options.dates or dates.day_order([text]) or read.order) or dates.day_order(
        [text]
    ) == "":
        value = dates.seconds(text, order)
    else:
        raise _ambiguous(repr(text))
    if math.isnan(value):
        holds = "numbers" if read.order is None else "dates, such as 2015-10-07"
        raise UsageError(
            f"--where cannot compare {text!r} with {read.title!r}, which holds {holds}"
        )
    if read.order is None or ":" in text:
        return lambda cells: compare(read(cells), value)
    return lambda cells: compare(_day(read, cells), value)  # a bare date means all of that day


def _day(read: Key, cells: Sequence[Cell]) -> float:
    return day if not math.isnan(day := read.day(cells)) else read(cells) // dates.DAY * dates.DAY
