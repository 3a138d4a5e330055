"""Whether the lists that some code gives are its items, its hands, or the columns of a table."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from shuffleframe.sources.items import is_group, joined, listable, value_of

Reading = Callable[[list[Any]], list[Any]]

COLUMNS = 3  # the most lists that are taken for features, labels and the like


def zipped(columns: Iterable[Any]) -> list[Any]:
    return list(zip(*map(listable, columns), strict=False))


def reading_of(glances: list[list[Any]], started: bool, repeats: bool) -> Reading | None:
    """`joined`, `zipped`, or None if each list is one item, as shown by what stays the same.

    `started` says that the items are known already, and `repeats` that some of them are equal.
    """
    first = glances[0]
    if _steady(glances):
        return None
    table = 1 < len(first) <= COLUMNS < len(first[0]) and len(set(map(len, first))) == 1
    if not all(is_group(group) for items in glances for group in items):
        return None
    if table and not started and _steady(map(zipped, glances)):
        return zipped
    cells = [Counter(map(value_of, joined(items))) for items in glances]
    if all(each == cells[0] for each in cells):
        return joined
    # Pairs such as (rank, suit) are items, even where only some of them are dealt.
    hands = repeats or all(max(each.values(), default=0) == 1 for each in cells)
    return joined if hands and not isinstance(first[0], tuple) else None


def _steady(glances: Iterable[list[Any]]) -> bool:
    return len({frozenset(Counter(map(value_of, items)).items()) for items in glances}) == 1


def with_rows(batches: list[Any]) -> list[Any]:
    """A loader's batches as lists of examples, if they are data frames or columns like (X, y)."""
    if not (batches and all(map(_is_table, batches))):
        return batches
    return [_rows(batch) for batch in batches]


def _rows(table: Any) -> list[Any]:
    if hasattr(table, "itertuples"):
        return list(listable(table))
    return zipped(table.values() if isinstance(table, dict) else table)


def _is_table(batch: Any) -> bool:
    if not isinstance(batch, tuple | list | dict):
        return hasattr(batch, "itertuples")
    columns = list(batch.values()) if isinstance(batch, dict) else batch
    if not all(isinstance(each, list) or getattr(each, "ndim", 0) for each in columns):
        return False
    # A list of arrays that are all alike is a batch of rows.
    kinds = {(getattr(each, "shape", None), str(getattr(each, "dtype", ""))) for each in columns}
    return len(set(map(len, columns))) == 1 and (len(kinds) > 1 or not isinstance(batch, list))
