"""Inferring from a few outputs how they are nested, and what says which item an object is."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from numbers import Number
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.items.hands import runs_of
from shuffleframe.subjects.python.blame import PartialDrawError, unclear_key, with_adapter
from shuffleframe.subjects.python.call import NESTINGS
from shuffleframe.subjects.python.objects import is_group, joined, value_of
from shuffleframe.subjects.python.spec import Nesting
from shuffleframe.util.text import listed

Outputs = list[list[Any]]  # the parts or the items that each pilot call gave
Fields = list[list[dict[str, Hashable]]]  # the fields of each item that each pilot call gave

COLUMNS = 3  # the most lists that are taken for features, labels and the like
PARTS = 4  # of features and labels that are split in two


def is_steady(outputs: Iterable[list[Any]]) -> bool:
    """Whether all hold the same items, in whatever order."""
    return len(_multisets(outputs)) == 1


def _multisets(outputs: Iterable[list[Any]]) -> Counter[Hashable]:
    return Counter(frozenset(Counter(map(value_of, items)).items()) for items in outputs)


def are_tables(outputs: Outputs) -> bool:
    """Whether every batch is a data frame, or columns such as (X, y)."""
    return all(batches and all(map(_is_table, batches)) for batches in outputs)


def _is_table(batch: Any) -> bool:
    if not isinstance(batch, tuple | list | dict):
        return hasattr(batch, "itertuples")
    columns = list(batch.values()) if isinstance(batch, dict) else batch
    if not all(isinstance(each, list) or getattr(each, "ndim", 0) for each in columns):
        return False
    # A list of arrays that are all alike is a batch of rows.
    kinds = {(getattr(each, "shape", None), str(getattr(each, "dtype", ""))) for each in columns}
    return len(set(map(len, columns))) == 1 and (len(kinds) > 1 or not isinstance(batch, list))


def nesting_of(outputs: Outputs, size: int, started: bool, repeats: bool) -> Nesting:
    """Tell from what stays the same whether the lists in an output are items, hands or columns.

    `size` is the number of items, or 0 if nobody said. `started` says that the items are known
    already, and `repeats` that some of them are equal.
    """
    first = outputs[0]
    if not (first and all(map(is_group, first))):
        return Nesting.FLAT
    if len(first) != size == len(joined(first)):
        return Nesting.JOINED
    unjoined = Nesting.FLAT if isinstance(first[0], tuple) else Nesting.ITEMS
    if is_steady(outputs) or not all(is_group(part) for parts in outputs for part in parts):
        return unjoined
    if _are_numbered(outputs):
        return Nesting.FLAT
    table = None if started else _table(list(map(len, first)))
    if table and is_steady(map(NESTINGS[table], outputs)):
        return table
    cells = [Counter(map(value_of, joined(parts))) for parts in outputs]
    if all(each == cells[0] for each in cells):
        return Nesting.JOINED
    # Pairs such as (rank, suit) are items, even where only some of them are dealt.
    hands = repeats or all(max(each.values(), default=0) == 1 for each in cells)
    return Nesting.JOINED if hands and not isinstance(first[0], tuple) else unjoined


def _are_numbered(outputs: Outputs) -> bool:
    """Whether they are pairs of a fixed place and an item, as `enumerate` gives, and no hands."""
    if not all(type(part) is tuple and len(part) == 2 for parts in outputs for part in parts):
        return False
    places, items = ([{value_of(part[k]) for part in parts} for parts in outputs] for k in (0, 1))
    fixed = len({tuple(value_of(part[0]) for part in parts) for parts in outputs}) == 1
    alike = set(map(type, places[0])) == set(map(type, items[0])) and not places[0] & items[0]
    return fixed and not alike


def _table(lengths: list[int]) -> Nesting | None:
    """Return the way in which lists of these lengths could be one table."""
    if 1 < len(lengths) <= COLUMNS < lengths[0] and len(set(lengths)) == 1:
        return Nesting.COLUMNS
    split = len(lengths) == PARTS and lengths[:2] == lengths[2:] and sum(lengths[:2]) > PARTS
    return Nesting.SPLIT if split else None


def nesting_of_numbers(outputs: Outputs, size: int) -> tuple[Nesting, bool]:
    """Return the nesting for a function that was handed `size` numbers, and if they became text.

    Raise UsageError where it returns something else than those numbers, and may yet be sound.
    """
    parts = next((each for each in outputs if each and type(each[0]) is not int), [])
    items = joined(parts)
    nesting = Nesting.JOINED if any(map(is_group, parts)) else Nesting.FLAT
    if items and all(isinstance(item, str) and item.isdecimal() for item in items):
        return nesting, True
    if items and not any(isinstance(item, Number | str | None) for item in items):
        kind = type(items[0]).__name__
        problem = f"the function was handed numbers, and returns a {kind} for each"
        raise UsageError(with_adapter(problem, "[number_of(x) for x in your_shuffle(cards)]"))
    if parts and is_group(parts[0]):
        lengths = {len(part) if is_group(part) else None for part in parts}
        if None in lengths or (1 < len(parts) < size and lengths == {size}):
            problem = "the function returns its items together with something else"
            raise UsageError(with_adapter(problem, "your_shuffle(cards)[0]"))
        if len(items) in (2 * size, 3 * size) and len(lengths) == 1:
            problem = "the function returns something else beside each item"
            raise UsageError(with_adapter(problem, "[pair[1] for pair in your_shuffle(cards)]"))
    return nesting, False


def require_whole_orders(orders: Outputs, start: list[Any]) -> None:
    """Raise UsageError if a function always gives the same small number of its items."""
    count, size = len(orders[0]), len(start)
    if is_steady([*orders, list(set(start))]):
        return  # one of each kind is no sample: it lost the copies
    # One item short of all is a lost item, even on a deck of two.
    if 0 < count <= min(size / 2, size - 2) and all(len(each) == count for each in orders):
        raise PartialDrawError(
            f"each call gave {count:,} of the {size:,} items. If that is meant, as for a dealt "
            f"hand or a sample, add --take {count}; if not, it is losing items",
            count,
        )


def require_unsorted_hands(outputs: Outputs, size: int) -> None:
    """Raise UsageError if a function of `size` numbers deals them all, into sorted hands."""
    deals = [joined(parts) for parts in outputs]
    sizes = {tuple(len(part) if is_group(part) else 1 for part in parts) for parts in outputs}
    if len(sizes) > 1 or not all(isinstance(item, Number) for deal in deals for item in deal):
        return
    places = {item: int(item) for item in deals[0]}
    if len(deals[0]) == size and len(runs_of(deals, sizes.pop(), places)) < size:
        raise UsageError(
            "the function sorts its hands, which hides the order of the shuffle. "
            f"Add --take {size} to judge only which items each hand holds"
        )


def key_for(calls: Fields, whole: bool, shuffled: bool = True) -> tuple[str, ...]:
    """Choose the fields that say which item an object is; none, if all of them do.

    A field is left out if it is an id or a time, or if it only records the item's position. Where
    that does not settle it, raise UsageError. `whole` says that each call should give all the
    items, and `shuffled` that these are outputs, and not decks before their shuffle.
    """
    names = _names(calls)
    if _multisets(_rows(calls, names)).most_common(1)[0][1] > len(calls) / 2:
        return ()
    kept = [name for name in names if not (_is_id(calls, name) or _is_shared(calls, name))]
    moving = [name for name in kept if not (shuffled and _is_position(calls, name))]
    if moving and is_steady(_rows(calls, kept)) and (whole or _are_distinct(calls, kept)):
        return tuple(kept)
    if moving and is_steady(_rows(calls, moving)) and _are_distinct(calls, moving):
        return tuple(moving)
    steady = [name for name in moving if is_steady(_rows(calls, [name]))]
    if moving != kept or (steady and (whole or _are_distinct(calls, steady))):
        raise unclear_key(names)
    return ()


def require_moving_key(calls: Fields, key: Sequence[str]) -> None:
    """Raise UsageError if the user's key stays in place while the items move."""
    names = _names(calls)
    moving = [name for name in names if not (_is_position(calls, name) or _is_id(calls, name))]
    if moving and all(name in names and _is_position(calls, name) for name in key):
        raise UsageError(
            f"--key {','.join(key)} is the same at each position in every shuffle, while "
            f"{listed(moving)} changed. Name what says which item an object is, not where it lies"
        )


def _names(calls: Fields) -> list[str]:
    return list(dict.fromkeys(name for items in calls for item in items for name in item))


def _rows(calls: Fields, names: Sequence[str]) -> Outputs:
    return [[tuple(map(item.get, names)) for item in items] for items in calls]


def _are_distinct(calls: Fields, names: Sequence[str]) -> bool:
    return len(set(_rows(calls[:1], names)[0])) == len(calls[0])


def _is_id(calls: Fields, name: str) -> bool:
    """Whether most of a field's values are new in each call. A clock may not have moved yet."""
    values = [set(each) for each in _rows(calls, [name])]
    recurring = [len(a & b) for a, b in pairwise(values)]
    return not any(recurring) or (max(recurring) == 1 and len(set().union(*values)) > len(calls))


def _is_shared(calls: Fields, name: str) -> bool:
    """Whether all the items of a call have one value in a field."""
    return all(len(set(each)) <= 1 for each in _rows(calls, [name]))


def _is_position(calls: Fields, name: str) -> bool:
    """Whether a field's value depends only on where the item lies."""
    first, *others = _rows(calls, [name])
    return all(each == first for each in others)
