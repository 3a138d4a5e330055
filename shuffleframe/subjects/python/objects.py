"""Knowing an item again, whatever its type and however it is spelt."""

import math
from collections.abc import Hashable, Iterable
from enum import Enum
from typing import Any

from shuffleframe.items.spelling import in_fixed_order

_PLAIN = (int, str, float, bytes, Enum, type(None))


def value_of(item: Any, depth: int = 2) -> Hashable:
    """What is equal for two copies of an item, even of a class that does not define equality.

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
    state = object.__getstate__(item)
    if isinstance(state, tuple):  # attributes, and slots
        state = {**(state[0] or {}), **state[1]}
    return value_of(state, depth - 1) if state else id(item)


def is_group(item: Any) -> bool:
    """Whether it could be a batch, a hand or a row."""
    return isinstance(item, list | tuple | set) or bool(getattr(item, "ndim", 0))


def joined(groups: Iterable[Any]) -> list[Any]:
    return [item for group in groups for item in (listable(group) if is_group(group) else [group])]


def listable(result: Any) -> Any:
    """What to iterate over for the items of a result."""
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
    """An item in words that hold no address."""
    kind: Any = type(item)
    mute = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    return str(value_of(item) if mute else item)
