"""Items that a program prints as JSON objects: which of their keys say which item each is."""

import functools
from collections.abc import Hashable
from itertools import chain, combinations
from operator import itemgetter
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.items.spelling import CARD_PLACES, normalize_item, spell
from shuffleframe.util.text import abridged, listed, unknown

Keys = tuple[str, ...]
Lines = list[list[dict[str, Any]]]  # the objects on each line of a pilot

MAX_KEYS = 32  # that are tried in pairs, as a rank and a suit


def value_of(item: Any, keys: Keys) -> Hashable:
    """Return the number, card or label that a JSON value stands for."""
    if type(item) is dict:
        item = tuple(map(item.get, keys))
    try:
        return _remembered(item)
    except TypeError:  # it holds a list or another object
        parts = [spell(part) for part in item if part is not None]
        return _remembered(tuple(parts))


def values_of(items: list[Any], keys: Keys) -> list[Hashable]:
    """Return `value_of` each item; quickly, if all are alike and hold only plain values."""
    try:
        return list(map(_remembered, map(itemgetter(*keys), items) if keys else items))
    except (KeyError, TypeError):
        return [value_of(item, keys) for item in items]


@functools.lru_cache(2**16)
def _remembered(item: Hashable) -> Hashable:
    return "null" if item is None else normalize_item(spell(item) or "null")


def given_keys(option: str, lines: Lines) -> Keys:
    """Return the keys that `--key` names, with commas between several."""
    present = _keys_in(lines)
    if not present:
        raise UsageError("--key is for items that are JSON objects, and the program printed none")
    keys = (option,) if option in present else tuple(map(str.strip, option.split(",")))
    for key in keys:
        if key not in present:
            raise UsageError(f"in the program's objects, {unknown('key', key, present)}")
    return keys


def infer_keys(lines: Lines, named: set[Hashable], size: int) -> Keys:
    """Return the keys that identify an item, leaving out ids and positions that a shuffle sets.

    `named` are the items of the user's start or pack, and `size` their number or else 0.
    """
    present = _keys_in(lines)
    if len(present) > MAX_KEYS * max(MAX_KEYS, _usual_keys(lines)):
        raise _unclear(present)  # they are data, and reading each in every object would take long
    lasting = tuple(key for key in present if not _is_incidental(_read(lines, (key,))))
    if keys := _keys_that_spell(lines[0], lasting if named else present, named or {*CARD_PLACES}):
        return keys
    if all(line == lines[0] for line in lines):
        return present  # nothing moves, which is for the checks to say
    values = _read(lines, lasting)
    count = len(set(chain(*values)))
    if any(line != values[0] for line in values):
        whole = count <= max(size, *map(len, lines))
        if whole or lasting == present or all(len(set(line)) == len(line) for line in values):
            for key in lasting:
                if len(set(chain(*_read(lines, (key,))))) == count:
                    return (key,)
        if whole:
            return lasting
    raise _unclear(present)


def _usual_keys(lines: Lines) -> int:
    """Count the keys that an object has, on average."""
    return sum(map(len, chain(*lines))) // max(sum(map(len, lines)), 1)


def _unclear(present: Keys) -> UsageError:
    return UsageError(
        f"the program prints objects with the keys {abridged(listed(present), 200)}, and it is not "
        "plain which of those say which item an object is. Name one with --key NAME, or several "
        "with commas between; leave out any id or position that is set anew in each shuffle"
    )


def _keys_in(lines: Lines) -> Keys:
    return tuple(dict.fromkeys(key for line in lines for item in line for key in item))


def _read(lines: Lines, keys: Keys) -> list[list[Hashable]]:
    return [values_of(line, keys) for line in lines]


def _is_incidental(values: list[list[Hashable]]) -> bool:
    """Whether a key's values never differ, only number the places, or never come back."""
    different = len(set(chain(*values)))
    numbers = all(isinstance(value, int) for value in values[0])
    numbers_places = numbers and all(line == values[0] for line in values)
    return different == 1 or numbers_places or different == sum(len(set(line)) for line in values)


def _keys_that_spell(objects: list[dict[str, Any]], keys: Keys, known: set[Hashable]) -> Keys:
    """Return a key or a pair that spells known items, unless another spells different ones."""
    found = {}
    for chosen in chain(combinations(keys, 1), combinations(keys[:MAX_KEYS], 2)):
        values = tuple(value_of(item, chosen) for item in objects[:100])
        if values not in found and sum(value in known for value in values) > 0.9 * len(values):
            found[values] = chosen
    return next(iter(found.values())) if len(found) == 1 else ()
