"""A table's first rows: where the titles end, what the columns are called, and what they hold."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Block, Cell, Row, Table
from shuffleframe.items.spelling import fold, kind_of, normalize_caseless, split_plain
from shuffleframe.logs.codes import is_blank
from shuffleframe.logs.dates import date_part
from shuffleframe.util.text import abridged, unknown

SAMPLE_ROWS, SAMPLE_CELLS = 300, 30_000
MOST_TITLES, MOST_FOOTERS = 50, 8
PLAIN = ("number", "card", "numbers", "cards", "date")

_DECIMAL = re.compile(
    r"-?\d*[.,]\d+|\d\d?(:\d\d){1,2}([.,]\d+)?"  # or a time of day
    r"|[$£€]? ?\d{1,3}(([.,])\d{3})(\4\d{3}){0,2}([.,]\d\d)? ?€?"  # or a sum of money
)
_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean|count)\b")


def plain_rows(table: Table) -> Iterator[Row]:
    for each in table.rows():
        yield from each.rows() if isinstance(each, Block) else [each]


def cell_kind(cell: Cell) -> str:
    """The kind of its item, in the plural if there are several; or "date" or "decimal"."""
    if isinstance(cell, str):
        if len(cell) < 60 and date_part(cell):
            return "date"
        if len(cell) < 200 and (kind := kind_of(cell)) != "label":
            return kind
        if _DECIMAL.fullmatch(cell.strip()):
            return "decimal"
    items = split_plain(cell[:2000])[:200] if isinstance(cell, str) else cell[:200]
    kind, count = Counter(map(kind_of, items or [""])).most_common(1)[0]
    if kind in PLAIN and count >= 0.8 * len(items):
        return kind + "s" * (len(items) > 1)
    return "label" if isinstance(cell, str) else "labels" * bool(items)


def _name_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", fold(name))


@dataclass(frozen=True)
class Sheet:
    """`sample` holds the first rows of data. Lines before `first_line` are titles or a header."""

    table: Table
    names: Sequence[str]
    sample: list[Sequence[Cell]]
    first_line: int
    skipped: int
    pack: frozenset[int | str] = frozenset()  # the labels in it, where the user gave one
    footers: set[int] = field(default_factory=set)  # their lines, once the end has been read

    def body(self) -> Iterator[Row | Block]:
        """The table, less any totals or notes at its foot."""
        held: deque[Row] = deque()
        for each in self.table.rows():
            if isinstance(each, Block):
                yield from (held.popleft() for _ in range(len(held)))
                yield each
            elif each.fault or not all(map(is_blank, each.cells)):
                held.append(each)
                if len(held) > MOST_FOOTERS:
                    yield held.popleft()
        while held and held[-1].line > self.first_line and self._is_footer(held[-1]):
            self.footers.add(held.pop().line)
        yield from held

    def _is_footer(self, row: Row) -> bool:
        """It opens with words where records have none, and is no record with a slip in it."""
        if row.fault or self.table.names is not None or mostly_named(row.cells, self.pack):
            return False
        if len(self.sample) == 1 and len(row.cells) > 12:  # one order, sooner than a bare header
            return False
        column, cell = next(each for each in enumerate(row.cells) if not is_blank(each[1]))
        above = _commonest_kind(self.cells(column)[:-1])
        if cell_kind(cell) != "label":
            return False
        if above not in (*PLAIN, ""):  # among names, only a plain "Total" beside numbers
            beside = {cell_kind(each) for each in row.cells[column + 1 :]}
            return "number" in beside and bool(_TOTAL.fullmatch(fold(str(cell)).rstrip(":")))
        return bool(_TOTAL.match(fold(str(cell)))) or not _mostly_plain(row.cells)

    def rows(self) -> Iterator[Row]:
        """The rows of data, one by one."""
        for each in self.body():
            rows = each.rows() if isinstance(each, Block) else [each]
            yield from (row for row in rows if row.line >= self.first_line)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.sample))

    def cells(self, column: int) -> list[Cell]:
        filled = (row[column] for row in self.sample if column < len(row))
        return [cell for cell in filled if not is_blank(cell)]

    def numbers(self, column: int) -> list[int]:
        values = (normalize_caseless(str(cell)) for cell in self.cells(column))
        return [value for value in values if isinstance(value, int)]

    @cached_property
    def _kinds(self) -> dict[int, str]:
        return {}

    def kind(self, column: int) -> str:
        if column not in self._kinds:
            self._kinds[column] = _commonest_kind(self.cells(column))
        return self._kinds[column]

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def title(self, column: int) -> str:
        """How to name a column in an option."""
        return self.name(column) or str(column + 1)

    def find(self, text: str) -> list[int]:
        """The columns that a number, a name, a range or a JSON key stands for; maybe none."""
        if (text := text.strip()).isdecimal() and 0 < int(text[:9]) <= self.width:
            return [int(text) - 1]
        keys, key = [_name_key(name) for name in self.names], _name_key(text)
        if key and not re.fullmatch(r"\d+-\d*", text):
            if named := [at for at, each in enumerate(keys) if each == key]:
                return named
            if nested := [at for at, each in enumerate(keys) if each.startswith(f"{key}.")]:
                return nested
        for dash in islice(re.finditer(r"\.\.|[-:\u2013]", text), 4):
            first, rest = self.find(text[: dash.start()]), text[dash.end() :]
            if first and (last := self.find(rest) if rest else [self.width - 1]):
                step = 1 if first[0] <= last[-1] else -1
                return list(range(first[0], last[-1] + step, step))
        return []

    def column(self, text: str) -> list[int]:
        if found := self.find(text):
            return found
        if self.names and not re.fullmatch(r"[\d\s:-]+", text):
            raise UsageError(unknown("column", text, filter(None, self.names)))
        header = "" if self.names else ", and no header to name them"
        raise UsageError(
            f"there is no column {abridged(text, 100)!r}: it has columns 1 to {self.width}{header}"
        )


def _commonest_kind(cells: Sequence[Cell]) -> str:
    kinds = Counter(filter(None, map(cell_kind, cells)))
    if kinds["decimal"] > 0.2 * len(cells):
        return "decimal"
    return max(kinds, key=kinds.__getitem__, default="")


def survey(table: Table, wanted: Sequence[str], pack: Sequence[str] = ()) -> Sheet:
    """`wanted` are the names that the options mention, which give a header away."""
    rows = _first_rows(table)
    labels = frozenset(normalize_caseless(item) for item in pack if kind_of(item) == "label")
    if table.names is not None:
        return Sheet(table, table.names, [row.cells for row in rows], 0, 0, labels)
    keys = {_name_key(name) for name in wanted if not name.strip().isdecimal()} - {""}
    start = (
        0 if all(mostly_named(row.cells, labels) for row in rows[:2]) else _first_record(rows, keys)
    )
    sample = [row.cells for row in rows[start:]]
    if not sample:
        raise UsageError("it holds no records, only a header or a title")
    width = max(map(len, sample))
    headers = [[str(cell).strip() for cell in row.cells] for row in reversed(rows[:start])]
    names = max(
        (each for each in headers if width / 2 < len(each) and not any(each[width + 9 :])),
        key=lambda each: (_mentions(each, keys), sum(map(_is_name, each[:width])), -len(each)),
        default=[],
    )
    return Sheet(table, names, sample, rows[start].line if start else 0, start, labels)


def mostly_named(cells: Sequence[Cell], labels: frozenset[int | str]) -> bool:
    return (
        bool(labels)
        and sum(normalize_caseless(str(cell)) in labels for cell in cells) > len(cells) / 2
    )


def _is_name(cell: str) -> bool:
    return bool(cell.strip("-=:+ "))  # and no rule drawn under the header


def _first_rows(table: Table) -> list[Row]:
    rows, cells, fault = [], 0, None
    for row in plain_rows(table):
        if row.fault:
            fault = fault or row
        elif not all(map(is_blank, row.cells)):
            rows.append(row)
            cells += len(row.cells)
        if len(rows) >= SAMPLE_ROWS or (cells > SAMPLE_CELLS and len(rows) > 2):
            break
    if not rows:
        why = f" that can be read; {table.unit} {fault.line:,}: {fault.fault}" if fault else ""
        raise UsageError(f"it holds no records{why}")
    return rows


def _mentions(cells: Sequence[Cell], keys: set[str]) -> bool:
    return bool(keys) and any(_name_key(str(cell)) in keys for cell in cells[:1000])


def _first_record(rows: list[Row], keys: set[str]) -> int:
    """Titles and headers are unlike the rows below them, in their kinds of cell or their words."""
    cells = [row.cells[:300] for row in rows]
    body = cells[min(len(cells) // 2, MOST_TITLES) :]
    columns = range(max(map(len, body)))
    kinds = [_commonest_kind([row[at] for row in body[:40] if at < len(row)]) for at in columns]
    words = Counter(word for row in cells for word in _words(row))
    recurring = sum(_recurs(row, words) for row in body) > 0.8 * len(body)
    for at, row in enumerate(cells[:MOST_TITLES]):
        found = [cell_kind(cell) for cell in row]
        if _mentions(row, keys) or _numbers_the_columns(rows, at):
            continue
        if usual := [column for column, kind in enumerate(kinds) if kind in PLAIN]:
            alike = sum(found[column] in PLAIN for column in usual if column < len(found))
            numbers = sum(len(split_plain(str(cell)[:99])) for cell in row if not is_blank(cell))
            only_data = set(found) <= {*PLAIN, ""} - {"date"} and numbers > 1
            if 2 * alike > len(usual) or only_data or _mostly_plain(row):
                return at
            if not alike and at == 0 and len(row) == len(columns):
                continue  # a header, even if its names are those of the items
        if _recurs(row, words) if recurring else not usual and 2 * len(row) > len(columns):
            return at
    return len(rows) if len(rows) == 1 else 0


def _mostly_plain(row: Sequence[Cell]) -> bool:
    """A record with a slip in it, which must be reported and not taken for a title."""
    items = [item for cell in row for item in split_plain(str(cell)[:2000])]
    return len(items) > 2 and sum(kind_of(item) in PLAIN for item in items) > 0.6 * len(items)


def _words(row: Sequence[Cell]) -> set[str]:
    return set(re.findall(r"\w+", fold(" ".join(map(str, row))[:4000])))


def _recurs(row: Sequence[Cell], words: Counter[str]) -> bool:
    own = _words(row)
    labels = {word for word in own if not word.isdecimal()}
    return all(sum(words[word] > 1 for word in each) > 0.6 * len(each) for each in (own, labels))


def _numbers_the_columns(rows: list[Row], at: int) -> bool:
    """A header of 0, 1, 2, ... or 1, 2, 3, ..., as a data frame writes, with no row like it."""

    def counts_up(row: Row) -> bool:
        numbers = [str(cell).strip() for cell in row.cells if cell_kind(cell) == "number"]
        return len(numbers) > 3 and any(
            numbers == list(map(str, range(first, first + len(numbers)))) for first in (0, 1)
        )

    wide = len(rows[at].cells) > SAMPLE_CELLS
    others = rows[at + 1 :]
    return not wide and bool(others) and counts_up(rows[at]) and not any(map(counts_up, others))
