"""Inferring from what a few calls did where the items are afterwards."""

from dataclasses import dataclass, field, replace
from numbers import Number
from typing import Any

import numpy as np

from shuffleframe.contracts import UsageError
from shuffleframe.shuffling.routine import is_result
from shuffleframe.subjects.python.blame import PartialDrawError, with_adapter
from shuffleframe.subjects.python.call import item_of_row
from shuffleframe.subjects.python.infer.items import is_steady
from shuffleframe.subjects.python.objects import (
    can_list,
    is_group,
    joined,
    listable,
    name_of,
    split_text,
    value_of,
)
from shuffleframe.subjects.python.spec import CallSpec, Output
from shuffleframe.util.text import abridged, listed

HANDED = "<handed>"  # stands among the attributes for the list that the code was handed
NEVER_UNMOVED = 12  # chance would never leave more items than this in their order


@dataclass
class Observation:
    """What one call returned, and copies of the lists that were in sight before and after it.

    The lists go by their attribute's name. "" is the object itself, if it can be iterated over.
    """

    result: Any = None
    is_holder: bool = False  # whether the result is the object that the method was called on
    is_stream: bool = False  # whether it was an iterator, of which `result` lists the start
    before: dict[str, list[Any]] = field(default_factory=dict)
    after: dict[str, list[Any]] = field(default_factory=dict)

    def values(self, name: str | None) -> tuple[list[Any], list[Any]]:
        """Return the values in one list, before and after."""
        before, after = (lists.get(name, []) for lists in (self.before, self.after))  # type: ignore[arg-type]
        return list(map(value_of, before)), list(map(value_of, after))

    def left_alone(self, name: str | None) -> bool:
        before, after = self.values(name)
        return before == after


def with_output(spec: CallSpec, calls: list[Observation], take: int | None) -> CallSpec:
    """Fill in `output` and `items`. Raise UsageError where the calls leave them open."""
    first = next((call for call in calls if call.result is not None), calls[0])
    result = first.result
    in_place = any(each.role == "cards" for each in spec.arguments or ()) and not spec.items
    if spec.holds_items and not in_place:
        spec = replace(spec, items=spec.items or _only_list(first.before))
    source = HANDED if in_place else spec.items

    if _drew_one(spec, calls, source, take):
        if take != 1:
            raise PartialDrawError(
                f"{spec.name} returns one item, such as {abridged(name_of(result), 80)}. If it is "
                "meant to draw one, add --take 1"
            )
        return replace(spec, output=Output.ONE_ITEM)
    if not (first.is_holder or is_result(result)) and hasattr(result, _root(spec.items)):
        return replace(spec, output=Output.HELD_BY_RESULT)
    if isinstance(result, str) and _is_shuffle_in_text(result, first, source):
        return replace(spec, output=Output.TEXT)
    if spec.holds_items and not in_place:
        if first.is_holder or not is_result(result) or _is_about_other_things(first, source):
            return replace(spec, output=Output.HELD, items=_holding_list(spec, calls))
    elif in_place and not is_result(result):
        _require_no_hidden_result(calls, spec.size)
        return replace(spec, output=Output.IN_PLACE)
    return replace(spec, output=Output.RETURNED)


def _root(items: str | None) -> str:
    return (items or "").partition(".")[0]


def _decks(lists: dict[str, list[Any]]) -> list[str]:
    return [name for name, items in lists.items() if name not in ("", HANDED) and len(items) > 1]


def _only_list(lists: dict[str, list[Any]]) -> str | None:
    if len(names := _decks(lists)) == 1:
        return names[0]
    return "" if "" in lists else None


def _drew_one(
    spec: CallSpec, calls: list[Observation], source: str | None, take: int | None
) -> bool:
    """Whether each call returned one of the items, and not an order, a count or a status."""
    results = [call.result for call in calls]
    if any(call.is_holder or isinstance(call.result, bool | None) for call in calls):
        return False
    if spec.weights and take == 1 and all(isinstance(x, str | Number) for x in results):
        return True
    if spec.container == "rows":
        results = [item_of_row(result) for result in results]
    values = list(map(value_of, results))
    varies, states = len(set(values)) > 1, [call.values(source) for call in calls]
    if not states[0][0]:
        return not _decks(calls[0].after) and _look_like_items(results, take)
    if spec.shape:
        states = [(joined(before), joined(after)) for before, after in states]
    pairs = list(zip(values, states, strict=True))
    if not all(value in before for value, (before, _) in pairs):
        return False
    if all(before.count(value) > after.count(value) for value, (before, after) in pairs):
        return True
    if all(before == after for before, after in states):
        return varies or source == HANDED or not isinstance(values[0], int)  # not a count
    return take == 1 and varies and source == HANDED


def _look_like_items(results: list[Any], take: int | None) -> bool:
    """Whether the results of code whose items are unknown are single items."""
    first = results[0]
    if isinstance(first, dict):  # whose keys would be read as the same order every time
        keys = {tuple(each) if isinstance(each, dict) else None for each in results}
        return len(keys) == 1 and listable(first) is first
    if take not in (None, 1):
        return False
    if isinstance(first, tuple):  # (rank, suit), or a card that is a named tuple
        is_card = hasattr(first, "_fields") or len(first) == 2
        if not is_card or any(map(is_group, first)):
            return False
        return take == 1 or not {each[0] for each in results} & {each[1] for each in results}
    if isinstance(first, str):  # such as "AS" or "Ace of Spades", and no shuffled word
        parts = [split_text(str(each)) for each in results]
        return take == 1 or (not is_steady(parts) and all(len(each) <= 3 for each in parts))
    return take == 1 and not can_list(first)


def _is_shuffle_in_text(text: str, call: Observation, source: str | None) -> bool:
    if source != HANDED:
        return source is None and not _decks(call.after)
    parts, handed = split_text(text), call.values(HANDED)[0]
    return len(parts) > 1 and all(part in handed for part in parts)


def _is_about_other_things(call: Observation, source: str | None) -> bool:
    """Whether a method returned a status such as {"ok": True}, or a list of other things."""
    result, (before, after) = call.result, call.values(source)
    if isinstance(result, dict):
        return not all(map(is_group, result.values()))
    if before == after or len(before) != len(after) or not isinstance(result, list | tuple):
        return False
    parts = list(listable(result))
    return all(
        len(items) != len(before) and not set(map(value_of, items)) & set(before)
        for items in (parts, joined(parts))
    )


def _holding_list(spec: CallSpec, calls: list[Observation]) -> str:
    """Name the attribute that holds the items after a call."""
    first, name = calls[0], spec.items
    if spec.arguments is None and name is None and "" in first.after:
        return ""  # it may shuffle as it is iterated over
    names = _decks(first.after)
    twins = [
        each for each in names if len(first.after[each]) == len(first.before.get(name or "", ()))
    ]
    if "items" not in spec.given and (name is None or (name and len(twins) > 1)):
        name = _only_list(first.after)  # the shuffle may have gone into a second list
    if name is None:
        choice = f" It holds {listed(names)}." if names else ""
        raise UsageError(
            f"{spec.name} returns no items, so name the attribute that holds them, as in --items "
            f"cards. If a method must fill it first, name that with --setup.{choice}"
        )
    one_order = len({tuple(call.values(name)[1]) for call in calls}) == 1
    if name in first.after and (one_order or all(call.left_alone(name) for call in calls)):
        for other in names:
            orders = {tuple(call.values(other)[1]) for call in calls}
            if other != name and len(orders) > 1 and len(set(map(len, orders))) == 1:
                raise UsageError(
                    f"{spec.name} leaves {f'.{name}' if name else 'the object'} in one order, but "
                    f"changes .{other}. If that holds the items, add --items {other}"
                )
    return name


def _require_no_hidden_result(calls: list[Observation], size: int) -> None:
    """Raise UsageError if the list was left alone, and the shuffle may be in an object or text."""
    result = calls[0].result
    word = isinstance(result, str) and len(result) < 2 * size - 1
    plain = word or isinstance(result, Number | np.generic | None)
    if not plain and size > NEVER_UNMOVED and all(call.left_alone(HANDED) for call in calls):
        problem = f"the function left its list alone, and returned a {type(result).__name__}"
        raise UsageError(with_adapter(problem, "items_of(your_shuffle(cards))"))
