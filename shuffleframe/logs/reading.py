"""In words, how a log was read: what a report opens with."""

from collections.abc import Iterator

from shuffleframe.contracts import Layout
from shuffleframe.logs.gather import UNEVEN, Gathering
from shuffleframe.logs.infer.columns import Columns, describe
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.infer.sheet import Sheet
from shuffleframe.util.text import abridged, listed, pluralize


def source(sheet: Sheet, columns: Columns, origin: str, found: Gathering) -> str:
    words = f"Read as {origin}"
    if sheet.names or (sheet.width > 1 and not (columns.open and columns.indices[0] == 0)):
        words += f", column{'s' * (len(columns.indices) > 1)} {describe(sheet, columns.indices)}"
    if sheet.skipped:
        words += f", below {pluralize(sheet.skipped, f'header or title {sheet.table.unit}')}"
    if sheet.footers:
        words += f", above {pluralize(len(sheet.footers), f'closing {sheet.table.unit}')}"
    return "; ".join([words, *_choices(found)]) + "."


def _choices(found: Gathering) -> Iterator[str]:
    options = found.options
    if chosen := [f"records {options.records}"] * bool(options.records) + list(options.where):
        yield f"only {listed(chosen)}"
    if options.grouped:
        yield f"a record for each {options.group_by or f'{options.rows:,} rows'}"
    if options.take:
        yield f"the first {pluralize(options.take, 'item')} of each"
    if options.order_by:
        yield f"in order of {options.order_by}" if found.sorted_by else "in random order"
    if options.one_order and found.chosen > 1:
        yield "one order, down the column"
    if options.ranks:
        yield "each value is an item's position"


def contents(count: int, layout: Layout, pool: LogPool) -> str:
    if layout.hands is None:
        each = "a whole order of"
    elif layout.ordered or len(layout.hands) == 1:
        each = f"{layout.width:,} drawn from"
    elif len(set(layout.hands)) == 1:
        each = f"{len(layout.hands)} hands of {layout.hands[0]} from"
    else:
        each = f"hands of {abridged(listed(list(map(str, layout.hands))), 100)} from"
    return f"{pluralize(count, 'record')}, {'each ' * (count > 1)}{each} {pool}."


def asides(found: Gathering, layout: Layout, pool: LogPool) -> Iterator[str]:
    if pool.inferred:
        yield "The pool is taken from what was drawn; if it is larger, give --pool or --pack."
    mostly_seen = layout.ordered and 2 * layout.width >= layout.size
    if mostly_seen and found.options.start is None and not found.options.ranks:
        first = ", ".join(label[:30] for label in pool.labels[:3])
        yield (
            f"The starting order is taken to be {first}, ...; if it was another, --start gives a "
            "sharper test."
        )
    if found.replays:
        yield (
            f"A board counts once, however many tables played it: {found.replays:,} of the "
            f"{found.chosen:,} records in the log repeat a board's number and deal."
        )
    yield from found.faults.words()
    if found.faults.count > max(UNEVEN * found.chosen, 3):
        yield "That is many: if what was drawn decided which were lost, the rest will look biased."
