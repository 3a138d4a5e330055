"""Which columns hold the records."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Cell
from shuffleframe.items.spelling import fold, normalize_caseless, split_plain
from shuffleframe.logs.infer.sheet import Sheet, mostly_named
from shuffleframe.logs.infer.splitting import Splitter, attached, splitter_of
from shuffleframe.logs.options import LogOptions
from shuffleframe.util.text import abridged

WIDE = 4096  # columns; nobody adds a date or a serial number to such a row
EDGE = 3  # other columns that may adjoin a record, on either side


@dataclass(frozen=True)
class Columns:
    """`splitters` is empty where each cell is one item. `open` takes any further cells too."""

    indices: Sequence[int]
    splitters: Sequence[Splitter | None] = ()
    open: bool = False

    def groups(self, cells: Sequence[Cell]) -> list[list[str]]:
        """The items in each cell."""
        chosen = (cells[at] if at < len(cells) else "" for at in self.indices)
        return [
            [item for item in _split(cell, splitter) if item.strip()]
            for cell, splitter in zip(chosen, self.splitters or [None] * len(cells), strict=False)
        ]

    def items(self, cells: Sequence[Cell]) -> list[str]:
        if self.splitters:
            return [item for group in self.groups(cells) for item in group]
        if self.open:
            chosen = cells[self.indices[0] :]
        else:
            chosen = [cells[at] for at in self.indices if at < len(cells)]
        try:
            return list(filter(str.strip, chosen))  # type: ignore[arg-type]
        except TypeError:  # a list where one item belongs
            return [str(cell) for cell in chosen]


def _split(cell: Cell, splitter: Splitter | None) -> Sequence[str]:
    return cell if not isinstance(cell, str) else splitter(cell) if splitter else [cell]


def choose(sheet: Sheet, options: LogOptions) -> Columns:
    named = options.columns and fold(options.columns) != fold(sheet.table.title)
    if options.columns and (named or sheet.find(options.columns)):
        indices = sheet.find(options.columns) or [
            column for part in options.columns.split(",") for column in sheet.column(part)
        ]
        if len(set(indices)) < len(indices):
            raise UsageError("--columns names a column twice")
        return _columns(sheet, indices, options)
    if sheet.table.hands:
        return _columns(sheet, [sheet.column(name)[0] for name in sheet.table.hands], options)
    if sheet.width > WIDE:
        return Columns(range(sheet.width), open=True)
    down = options.one_order and len(sheet.sample) > 1
    found = _orders(sheet) if down else _of_the_pack(sheet) or _candidates(sheet)
    if options.group_by:
        found = _within_groups(sheet, found, sheet.column(options.group_by)[0])
    if len(found) > 1 and not down:
        found = [each for each in found if not _repeats(sheet, each)] or found
    found = [each for each in found if sum(_cycles(sheet, at) for at in each[:4]) != 1]
    found = [each for each in found if not any(_opens(sheet, each, run) for run in found)]
    if len(found) != 1:
        raise _ask(sheet, found)
    return _columns(sheet, found[0], options, guessed=True)


def _opens(sheet: Sheet, columns: list[int], run: list[int]) -> bool:
    """Whether a cell such as "12: 5" is no record, but a caption and the first item of `run`."""
    return len(run) > 1 and columns == [run[0] - 1] and bool(attached(sheet, columns[0], run))


def describe(sheet: Sheet, indices: Sequence[int]) -> str:
    """As --columns would take them."""
    if len(indices) > 2 and list(indices) == list(range(indices[0], indices[-1] + 1)):
        return f"{sheet.title(indices[0])}-{sheet.title(indices[-1])}"
    return abridged(",".join(map(sheet.title, indices)), 200)


def _ask(sheet: Sheet, found: list[list[int]]) -> UsageError:
    if found:
        options = " or ".join(repr(describe(sheet, each)) for each in found[:6])
        return UsageError(f"the records could be in {options}; say which with --columns")
    names = abridged(", ".join(map(sheet.title, range(sheet.width))), 300)
    return UsageError(
        f"it is not clear which columns hold the records; choose from {names} with --columns, "
        "and add --one-order or --group-by if orders run down one of them"
    )


def _columns(
    sheet: Sheet, indices: list[int], options: LogOptions, guessed: bool = False
) -> Columns:
    if len(indices) > WIDE:
        return Columns(indices)
    whole_cells = options.one_order and len(sheet.sample) > 1
    alone = len(indices) == 1
    splitters = [None if whole_cells else splitter_of(sheet, at, alone) for at in indices]
    if any(splitters):
        return Columns(indices, splitters)
    if guessed and not alone:
        ends = {at: attached(sheet, at, indices) for at in (indices[0] - 1, indices[-1] + 1)}
        if any(ends.values()):
            indices = sorted([*indices, *filter(ends.get, ends)])
            return Columns(indices, [ends.get(at) for at in indices])
    rest = (at for at in range(indices[0], sheet.width) if at not in set(indices))
    return Columns(
        indices, open=guessed and not any(sheet.cells(at) or sheet.name(at) for at in rest)
    )


def _within_groups(sheet: Sheet, found: list[list[int]], group: int) -> list[list[int]]:
    """Single items are told from the columns that count them only by the user."""
    others = [at for at in range(sheet.width) if at != group and sheet.kind(at)]
    if len(others) == 1:
        return [others]
    return [each for each in found if group not in each and not _repeats(sheet, each)]


def _repeats(sheet: Sheet, columns: list[int]) -> bool:
    """Whether these columns are constant, or repeat each other as unrelated numbers do."""
    chosen = Columns(columns, [splitter_of(sheet, at, len(columns) == 1) for at in columns])
    rows = [list(map(normalize_caseless, chosen.items(row))) for row in sheet.sample]
    if _same_items(sheet, columns) and len(columns) > 1:
        return False
    constant = len(rows) > 8 and sum(not _varies(sheet, [at]) for at in columns) > len(columns) / 2
    unrelated = (
        len(columns) > 1 and not any(chosen.splitters) and sheet.kind(columns[0]) == "number"
    )
    repeats = sum(len(set(row)) < len(row) for row in rows)
    return len(columns) < 4 and (constant or (unrelated and repeats > max(0.01 * len(rows), 1)))


def _orders(sheet: Sheet) -> list[list[int]]:
    """The columns whose values are nearly all different, and not in sorted order."""
    filled = [at for at in range(sheet.width) if sheet.kind(at)]
    if len(filled) == 1:
        return [filled]
    varied = [at for at in filled if len(set(sheet.cells(at))) > 0.9 * len(sheet.sample)]
    return [[at] for at in varied if sheet.kind(at) != "date" and not counts(sheet, at)]


def _of_the_pack(sheet: Sheet) -> list[list[int]]:
    """The columns of names from the pack that the user gave, if they adjoin."""
    run = [at for at in range(sheet.width) if mostly_named(sheet.cells(at), sheet.pack)]
    return [run] if len(run) > 1 and run[-1] - run[0] < len(run) else []


def _candidates(sheet: Sheet) -> list[list[int]]:
    """Each set of columns that could be the records. Labels come second to numbers and cards."""
    kinds = {at: kind for at in range(sheet.width) if (kind := sheet.kind(at))}
    if len(kinds) == 1:
        return [list(kinds)]
    cards = [at for at, kind in kinds.items() if kind in ("card", "cards")]
    found = _lists(sheet, [at for at, kind in kinds.items() if kind in ("numbers", "labels")])
    if cards and len(cards) > len(kinds) / 2:  # a joker is a label
        cards = list(range(cards[0], cards[-1] + 1))
    found += _lists(sheet, cards) if "cards" in kinds.values() else [cards] * (len(cards) > 0)
    labels = [
        [at] for at, kind in kinds.items() if kind == "label" and splitter_of(sheet, at, True)
    ]
    for kind, group in itertools.groupby(kinds, kinds.__getitem__):
        if kind in ("number", "label"):
            (found if kind == "number" else labels).extend(_runs(sheet, list(group)))
    labels = [each for each in labels if _varies(sheet, each)]
    if shuffled := [each for each in labels if len(each) > 3 and _same_items(sheet, each)]:
        return found + shuffled if cards else shuffled
    mixed = [at for at in kinds if not counts(sheet, at)]
    if len(set(kinds.values())) > 1 and len(mixed) > 3 and _same_items(sheet, mixed):
        return found if len(found) == 1 and _same_items(sheet, found[0]) else [mixed]
    single = [[at] for at, kind in kinds.items() if kind == "number" and not counts(sheet, at)]
    return found or labels or (single if len(single) == 1 == len(kinds) - 1 else [])


def _lists(sheet: Sheet, columns: list[int]) -> list[list[int]]:
    """Cells of several items are the hands of one deal if they share none; else rivals."""
    if len(columns) < 2:
        return [columns] * len(columns)
    chosen = Columns(columns, [split_plain] * len(columns))
    rows = [chosen.groups(row) for row in sheet.sample]
    apart = sum(
        sum(len(set(map(normalize_caseless, hand))) for hand in row)
        == len({normalize_caseless(item) for hand in row for item in hand})
        for row in rows
    )
    return [columns] if apart > 0.9 * len(rows) else [[at] for at in columns]


def _runs(sheet: Sheet, run: list[int]) -> Iterator[list[int]]:
    """The records among adjoining columns of one kind."""
    stems = itertools.groupby(run, lambda at: re.sub(r"\d+", "#", fold(sheet.name(at))))
    families = [list(group) for stem, group in stems if "#" in stem]
    if families := [each for each in families if len(each) > 1]:
        yield from families
        return
    for cut in sorted(itertools.product(range(EDGE + 1), repeat=2), key=sum):
        part = run[cut[0] : len(run) - cut[1]]
        if len(part) > 1 and _same_items(sheet, part):
            yield from _without_captions(sheet, part)
            return
    for part in _of_one_scale(sheet, run):
        for end in 0, -1:
            while part and _foreign(sheet, part[end], part):
                part.pop(end)
        if len(part) > 1:
            yield part


def _of_one_scale(sheet: Sheet, run: list[int]) -> list[list[int]]:
    """Cut where one column's numbers all dwarf its neighbour's, as a year or a prize does."""
    if len(sheet.sample) < 20 or sheet.kind(run[0]) != "number":
        return [run]
    parts = [run[:1]]
    for before, column in itertools.pairwise(run):
        small, large = sorted(sorted(sheet.numbers(at)) or [0] for at in (before, column))
        if large[0] > 2 * small[-1] + 10:
            parts.append([])
        parts[-1].append(column)
    return parts


def _same_items(sheet: Sheet, columns: list[int]) -> bool:
    chosen = Columns(columns)
    rows = Counter(
        frozenset(Counter(map(normalize_caseless, chosen.items(row))).items())
        for row in sheet.sample
    )
    return len(sheet.sample) > 1 and max(rows.values()) > max(0.6 * len(sheet.sample), 1)


def _without_captions(sheet: Sheet, run: list[int]) -> Iterator[list[int]]:
    """A constant at one end is a caption, or an item that never moves; only numbers can tell."""
    moving = [at for at in run if _varies(sheet, [at])]
    inner = [at for at in run if moving and moving[0] <= at <= moving[-1]]
    values = [normalize_caseless(str(sheet.cells(at)[0])) for at in run]
    numbers = [value for value in values if isinstance(value, int)]
    counted = len(numbers) == len(set(values)) == len(run) > max(numbers) - min(numbers)
    if counted or inner == run or not inner or len(sheet.sample) < 8:
        yield run
    else:
        yield from [inner] if numbers else [run, inner]


def _foreign(sheet: Sheet, column: int, run: list[int]) -> bool:
    """A serial number, a constant, or a column that has no value in common with the others."""
    if len(sheet.sample) < 8:
        return len(sheet.sample) > 2 and counts(sheet, column, step=1)
    others = {fold(str(cell)) for at in run if at != column for cell in sheet.cells(at)}
    own = {fold(str(cell)) for cell in sheet.cells(column)}
    alone = len(sheet.sample) > 100 and len(others) < len(sheet.sample) and not own & others
    label = sheet.kind(column) == "label"
    constant = label and len(own) == 1 and not own & others  # a sorted hand may always end alike
    return counts(sheet, column) or (alone and (label or len(own) > 1)) or constant


def _varies(sheet: Sheet, columns: list[int]) -> bool:
    return (
        len(sheet.sample) < 2
        or any(len(set(sheet.cells(at))) > 1 for at in columns)
        or len(columns) > 3
    )


def _cycles(sheet: Sheet, column: int) -> bool:
    """Whether a column counts up and starts again, as the place of each row in its group does."""
    numbers = sheet.numbers(column)
    steps = list(itertools.pairwise(numbers))
    resets = [b for a, b in steps if b != a + 1]
    return len(steps) > 20 and 1 < len(resets) < 0.6 * len(steps) and set(resets) in ({0}, {1})


def counts(sheet: Sheet, column: int, step: int | None = None) -> bool:
    """Whether a column counts up or down, as a serial number does, or holds dates."""
    steps = [b - a for a, b in itertools.pairwise(sheet.numbers(column))]
    if step:
        return set(steps) in ({step}, {-step})
    steady = max(sum(each > 0 for each in steps), sum(each < 0 for each in steps))
    return sheet.kind(column) == "date" or steady > max(0.9 * len(steps), 3)
