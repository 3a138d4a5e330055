"""Python values as items: recognising one again, and listing those in a container."""

import inspect
import math
from collections import deque
from collections.abc import Hashable, Iterable
from contextlib import suppress
from enum import Enum
from typing import Any

import numpy as np

from shuffleframe.items.spelling import in_fixed_order, normalize_item
from shuffleframe.util.text import text_of

_PLAIN = (int, str, float, bytes, Enum, type(None))
_OWN_VALUE = frozenset([int, str])
_MISSING = object()


def value_of(item: Any, depth: int = 2) -> Hashable:
    """Return a value that is equal for two copies of an item, even if they define no equality.

    Such an object is known by its attributes, and those by their plain attributes alone: a card
    may point back to its deck.
    """
    if isinstance(item, _PLAIN):
        return item if item == item else math.nan  # one NaN, which a set or a tuple finds again
    if hasattr(item, "tolist"):  # arrays, tensors and their scalars
        return value_of(item.tolist(), depth)
    if isinstance(item, list | tuple | dict):
        parts = item.values() if isinstance(item, dict) else item
        return tuple([value_of(part, depth) for part in parts if depth or isinstance(part, _PLAIN)])
    if isinstance(item, set):
        return frozenset(item)
    kind: Any = type(item)
    if kind.__hash__ is not None and kind.__eq__ is not object.__eq__:
        return item  # type: ignore[no-any-return]
    return value_of(state, depth - 1) if (state := attributes_of(item)) else id(item)


def values_of(items: list[Any]) -> list[Hashable]:
    return items if _OWN_VALUE.issuperset(map(type, items)) else list(map(value_of, items))


def attributes_of(thing: Any) -> dict[str, Any]:
    state = getattr(thing, "__dict__", None)
    if hasattr(type(thing), "__slots__") and isinstance(both := object.__getstate__(thing), tuple):
        return {**(both[0] or {}), **both[1]}
    return dict(state or {})


def fields_of(item: Any) -> dict[str, Hashable]:
    """Return the value of each attribute, key or index of an item. A plain item has none."""
    if isinstance(item, _PLAIN) or hasattr(item, "tolist"):
        return {}
    if isinstance(item, list | tuple):
        names = getattr(item, "_fields", map(str, range(len(item))))
        parts = dict(zip(names, item, strict=True))
    else:
        parts = item if isinstance(item, dict) else attributes_of(item)
    return {name: value_of(part, 1) for name, part in parts.items() if isinstance(name, str)}


def key_of(item: Any, key: tuple[str, ...]) -> Any:
    """Return the named fields of an item; or the item, if it has none of them."""
    parts = [_field(item, name) for name in key]
    if all(part is _MISSING for part in parts):
        return item
    return parts[0] if len(key) == 1 else tuple(None if p is _MISSING else p for p in parts)


def has_field(item: Any, name: str) -> bool:
    return _field(item, name) is not _MISSING


def _field(item: Any, name: str) -> Any:
    if isinstance(item, dict):
        return item.get(name, _MISSING)
    if isinstance(item, list | tuple) and name.isdecimal():
        return item[int(name)] if int(name) < len(item) else _MISSING
    if type(item) in _OWN_VALUE:  # a start in text; and a card's `title` is not str.title
        return _MISSING
    for part in name.split("."):
        item = getattr(item, part, _MISSING)
    return item() if inspect.ismethod(item) else item


def lists_in(holder: Any) -> dict[str, Any]:
    """Return the attributes of an object or a module that could hold its items."""
    return {
        name: value
        for name, value in attributes_of(holder).items()
        if isinstance(value, list | deque) or (isinstance(value, np.ndarray) and value.ndim)
    }


def methods(holder: Any) -> list[str]:
    names = [name for name in dir(holder) if not name.startswith("__")]
    return [name for name in names if callable(inspect.getattr_static(holder, name, None))]


def can_list(thing: Any) -> bool:
    """Whether it can be iterated over, and is not text or one of NumPy's numbers."""
    if isinstance(thing, str | np.generic):
        return False
    return isinstance(thing, Iterable) or hasattr(type(thing), "__getitem__")


def is_group(item: Any) -> bool:
    """Whether it could be a batch, a hand or a row."""
    return isinstance(item, list | tuple | set) or bool(getattr(item, "ndim", 0))


def zipped(columns: Iterable[Any]) -> list[Any]:
    return list(zip(*map(listable, columns), strict=False))


def rows_of(table: Any) -> list[Any]:
    """List the rows of a data frame, a dict of columns, or columns such as (X, y)."""
    if hasattr(table, "itertuples"):
        return list(listable(table))
    return zipped(table.values() if isinstance(table, dict) else table)


def split_text(text: str) -> list[str]:
    """Split a shuffle that came as text at its commas, or its spaces, or else into letters."""
    if text.count(",") > 1:
        return [item.strip() for item in text.split(",")]
    return text.split() if " " in text else list(text)


def joined(groups: Iterable[Any]) -> list[Any]:
    return [item for group in groups for item in (listable(group) if is_group(group) else [group])]


def listable(result: Any) -> Any:
    """Return what to iterate over for the items of a result."""
    if isinstance(result, list):
        return result
    if isinstance(result, set | frozenset):
        return in_fixed_order(result)
    if isinstance(result, dict):
        return result.values() if _holds_hands(result) or _is_assignment(result) else result
    if isinstance(result, tuple) and len(result) == 2 and sum(map(_holds_hands, result)) == 1:
        return _hands_and_stock(result) if all(map(_is_part, result)) else result
    if hasattr(result, "itertuples"):  # a data frame, which would give its columns' names
        return result.itertuples(index=False, name=None)
    return result.tolist() if getattr(result, "ndim", 0) and hasattr(result, "tolist") else result


def _holds_hands(part: Any) -> bool:
    if isinstance(part, dict):
        return all(map(is_group, part.values()))
    return isinstance(part, list) and bool(part) and all(type(x) in (list, set) for x in part)


def _is_part(part: Any) -> bool:
    return isinstance(part, list) or _holds_hands(part)


def _hands_and_stock(parts: tuple[Any, ...]) -> list[Any]:
    return [hand for part in parts for hand in (listable(part) if _holds_hands(part) else [part])]


def _is_assignment(result: dict[Any, Any]) -> bool:
    """Whether it maps 0, 1, 2, ... to the same numbers, as dict(zip(cards, shuffled)) does."""
    numbers = all(type(value) is int for value in result.values())
    return numbers and list(result) == sorted(result.values()) == list(range(len(result)))


def name_of(item: Any) -> str:
    """Describe an item, without the memory address of Python's default text."""
    kind: Any = type(item)
    mute = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    with suppress(Exception, SystemExit):  # its `__str__` may be broken
        if not mute:
            return str(item)
    return text_of(value_of(item))


def spelling_of(item: Any) -> Hashable:
    """Return a value that is equal for all spellings of an item's name."""
    return normalize_item(name_of(item))
