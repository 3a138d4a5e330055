"""Whether the lists that some code gives are its items, its hands, or the columns of a table."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from shuffleframe.subjects.python.objects import is_group, joined, listable, value_of

Reading = Callable[[list[Any]], list[Any]]

COLUMNS = 3  # the most lists that are taken for features, labels and the like
PARTS = 4  # of features and labels that are split in two


def _zipped(columns: Iterable[Any]) -> list[Any]:
    return list(zip(*map(listable, columns), strict=False))


def _split(parts: list[Any]) -> list[Any]:
    """X_train, X_test, y_train and y_test as one table."""
    return _zipped(parts[::2]) + _zipped(parts[1::2])


def _as_table(parts: list[Any]) -> Reading | None:
    """The way in which lists of these lengths could be one table."""
    lengths = list(map(len, parts))
    if 1 < len(parts) <= COLUMNS < lengths[0] and len(set(lengths)) == 1:
        return _zipped
    split = len(parts) == PARTS and lengths[:2] == lengths[2:] and sum(lengths[:2]) > PARTS
    return _split if split else None


def reading_of(glances: list[list[Any]], started: bool, repeats: bool) -> Reading | None:
    """`joined`, a table's rows, or None if each list is one item, as shown by what stays the same.

    `started` says that the items are known already, and `repeats` that some of them are equal.
    """
    first = glances[0]
    if _steady(glances):
        return None
    if not all(is_group(group) for items in glances for group in items):
        return None
    if not started and (table := _as_table(first)) and _steady(map(table, glances)):
        return table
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
    return _zipped(table.values() if isinstance(table, dict) else table)


def _is_table(batch: Any) -> bool:
    if not isinstance(batch, tuple | list | dict):
        return hasattr(batch, "itertuples")
    columns = list(batch.values()) if isinstance(batch, dict) else batch
    if not all(isinstance(each, list) or getattr(each, "ndim", 0) for each in columns):
        return False
    # A list of arrays that are all alike is a batch of rows.
    kinds = {(getattr(each, "shape", None), str(getattr(each, "dtype", ""))) for each in columns}
    return len(set(map(len, columns))) == 1 and (len(kinds) > 1 or not isinstance(batch, list))
