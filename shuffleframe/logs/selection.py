"""--records and --where: which rows are judged."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Cell
from shuffleframe.items.spelling import fold
from shuffleframe.logs import dates
from shuffleframe.logs.infer.keys import ambiguous_dates, named_key
from shuffleframe.logs.infer.sheet import Sheet
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.spec import Key, cell_text

NO_END = 2**62  # the last record of --records A:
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

Condition = Callable[[Sequence[Cell]], bool]


def span(records: str | None) -> tuple[int, int]:
    """Read the first and last record wanted, from A:B, A: or :B."""
    found = re.fullmatch(r"\s*+(\d{0,18})\s*+[:-]\s*+(\d{0,18})\s*", records or ":")
    first, last = (int(found[1] or 1), int(found[2] or NO_END)) if found else (0, 0)
    if not 1 <= first <= last:
        raise UsageError(f"--records takes FIRST:LAST, from 1, as in 580:1170; not {records!r}")
    return first, last


def parts(where: str) -> tuple[str, str, str]:
    """Split one --where into its column, its comparison and its value."""
    if not (found := _CONDITION.fullmatch(where)) or found[3][:1] in ("<", ">", "="):
        raise UsageError(
            f"--where takes a column, a comparison and a value, in quotes, as in "
            f"'Date>=2015-10-07'; not {where!r}"
        )
    return found[1].strip(), found[2], found[3].strip().strip("'\"")


def condition(sheet: Sheet, where: str, options: LogOptions) -> Condition:
    """Turn one --where into a test of a row's cells."""
    name, sign, text = parts(where)
    column, compare = sheet.column(name)[0], _COMPARISONS[sign]
    if sign in ("=", "==", "!=") and sheet.kind(column) not in ("date", "number", "decimal"):
        return lambda cells: compare(fold(cell_text(cells, column)), fold(text))
    key = named_key(sheet, name, options)
    value = _value(text, key, options)
    if key.order is None or ":" in text:
        return lambda cells: compare(key(cells), value)
    return lambda cells: compare(_day(key, cells), value)  # a bare date means all of that day


def _value(text: str, key: Key, options: LogOptions) -> float:
    """Read the number or the date that a condition compares a column with."""
    if key.order is None:
        value = key.parse(text)
    else:
        own_order = dates.day_order([text])
        order = options.dates or own_order or key.order
        if not order and own_order is None:
            raise ambiguous_dates(repr(text))
        value = dates.seconds(text, order)
    if math.isnan(value):
        holds = "numbers" if key.order is None else "dates, such as 2015-10-07"
        raise UsageError(f"--where cannot compare {text!r} with {key.title!r}, which holds {holds}")
    return value


def _day(key: Key, cells: Sequence[Cell]) -> float:
    return day if not math.isnan(day := key.day(cells)) else key(cells) // dates.DAY * dates.DAY


def names_mentioned(options: LogOptions) -> list[str]:
    """List the words of the options that may be names of columns."""
    columns = options.columns or ""
    return [columns, *re.split(r"[,:-]", columns), *key_names(options)]


def key_names(options: LogOptions) -> list[str]:
    """List the columns by which the options select, sort or group the rows."""
    compared = [parts(each)[0] for each in options.where]
    return [*compared, *filter(None, [options.order_by, options.group_by])]
