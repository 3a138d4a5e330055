"""Reading a program's lines: their form, the items on them, and the pool that they suggest."""

import json
import re
from collections import Counter
from collections.abc import Hashable
from enum import Enum
from itertools import accumulate, chain, combinations, pairwise
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.items.pool import Pool
from shuffleframe.items.spelling import (
    CARD_PLACES,
    HOLES,
    in_fixed_order,
    is_standard,
    normalize_item,
    split_words,
)
from shuffleframe.subjects.pooled import Values, are_hands
from shuffleframe.subjects.program.objects import MAX_KEYS, Keys, value_of, values_of
from shuffleframe.util.text import abridged

_BETWEEN_HANDS = re.compile(r"[|;\t\]]")


class Form(Enum):
    """How the items are written on a line."""

    WORDS = "a list of words"
    JSON = "a JSON list"
    NAMES = "a list of names with commas between"


def form_of(line: str, named: set[Hashable]) -> Form | None:
    """Return the form in which a line is a record, if there is one."""
    forms = [Form.WORDS, Form.JSON, Form.NAMES]
    if any(" " in str(name) for name in named):  # though this line may hold none of those
        forms = [Form.JSON, Form.NAMES, Form.WORDS]
    return next((form for form in forms if values_on(line, form, (), named) is not None), None)


def hands_on(line: str, form: Form) -> list[list[Any]] | None:
    """Split a line into its hands, and those into items as written; None if it has another form."""
    if form is Form.JSON:
        try:
            return _json_hands(json.loads(line))
        except (ValueError, RecursionError):
            return None
    if line.count("[") != line.count("]") or line.count("(") != line.count(")"):
        return None
    split = split_words if form is Form.WORDS else _split_names
    return [hand for hand in map(split, _BETWEEN_HANDS.split(line)) if hand]


def values_on(line: str, form: Form, keys: Keys, named: set[Hashable]) -> Values | None:
    """Return the items on a line, or None if it is no record.

    Outside JSON, a label must be among the `named` items, or a banner would pass for a record.
    """
    if (hands := hands_on(line, form)) is None:
        return None
    if form is Form.JSON:
        return values_of(list(chain(*hands)), keys)
    values: Values = list(map(normalize_item, chain(*hands)))
    strays = (each for each in values if not (each in named or is_standard(each)))
    return values if all(map(_is_hole, strays)) else None


def _is_hole(value: Hashable) -> bool:
    return str(value).lower() in HOLES


def _split_names(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip(" \r\n['\""))]


def _json_hands(node: Any) -> list[list[Any]]:
    """Return the innermost lists of items. An object may wrap one list, or any lists of cards."""
    if isinstance(node, dict) and not _holds_cards(node):
        lists = [part for part in node.values() if isinstance(part, list)]
        return _json_hands(lists[0]) if len(lists) == 1 else [[node]]
    if isinstance(node, dict):
        parts = list(filter(_holds_cards, node.values()))
    elif not isinstance(node, list):
        raise ValueError("neither a list nor an object")
    elif node and all(_is_hand(part) for part in node):
        parts = node
    else:
        return [node]
    return [hand for part in parts for hand in _json_hands(part) if hand]


def _is_hand(node: Any) -> bool:
    return not _is_card(node) if isinstance(node, list) else _holds_cards(node)


def _holds_cards(node: Any) -> bool:
    if isinstance(node, dict):
        return any(map(_holds_cards, node.values()))
    return isinstance(node, list) and any(_is_card(x) or _holds_cards(x) for x in node[:3])


def _is_card(node: Any) -> bool:
    if isinstance(node, dict):
        names = [name for name, part in node.items() if _is_flat(part)]
        choices = chain(combinations(names, 1), combinations(names[:MAX_KEYS], 2))
        return any(value_of(node, keys) in CARD_PLACES for keys in choices)
    if isinstance(node, list) and (len(node) != 2 or isinstance(node[0], dict)):
        return False
    parts = node if isinstance(node, list) else [node]
    return all(map(_is_flat, parts)) and value_of(node, ()) in CARD_PLACES


def _is_flat(node: Any) -> bool:
    """Whether it has no list or object within it, and so could spell a card or half of one."""
    parts = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
    return len(parts) <= MAX_KEYS and not any(isinstance(part, dict | list) for part in parts)


def no_record(line: str) -> str:
    """Say why a line cannot be read, and what to print instead."""
    hint = (
        "Print one shuffle a line and nothing else: a JSON list, or the numbers 0..n-1 or 1..n, "
        "or cards such as AS and 10H, with spaces or commas between. Other names need --start"
    )
    if "[" in line or "..." in line:
        hint = (
            "It looks like an array that was wrapped or abridged, as by Node's console.log(array) "
            "or NumPy's print. Print JSON.stringify(array), array.join(' ') or print(*array)"
        )
    return f"printed a line that is not a shuffle: {abridged(line.strip(), 200)!r}. {hint}"


def check_json_hands(pilot: list[Values], sizes: tuple[int, ...], distinct: bool) -> None:
    """Refuse lists within a line that are probably no hands of one deal."""
    ends = list(pairwise(accumulate(sizes, initial=0)))
    lists = {frozenset(tuple(values[a:b]) for a, b in ends) for values in pilot}
    if len(lists) == 1 and any(values != pilot[0] for values in pilot):
        raise UsageError(
            "the lists within each line only change places, so they may be items or hands. Print "
            "each item as a name or an object, or else one flat list"
        )
    if distinct and all(len(set(values)) < len(values) for values in pilot):
        raise UsageError(
            "the lists within each line share items. Print only the shuffle; if they are hands "
            "from a shoe, add --packs; or print one flat list"
        )


def infer_pool(pilot: list[Values], size: int | None, copies: int, form: Form) -> Pool:
    """Return what a program should be shuffling. With no `size`, its lines alone decide."""
    seen = Counter(each for each in chain(*pilot) if not _is_hole(each))
    if form is Form.JSON and not (
        seen.keys() <= CARD_PLACES.keys() or seen.keys() <= set(range((size or len(seen)) + 1))
    ):
        return Pool(in_fixed_order(_own_items(pilot, list(seen), copies)), start_known=False)
    if size is None:
        length = Counter(map(len, pilot)).most_common(1)[0][0]
        repeats = {times for values in pilot for times in Counter(values).values()}
        if len(repeats) == 1 and len(seen) > 1 and len(seen) * max(repeats) == length:
            copies = max(repeats)  # a shoe, plainly
        size = max(length, _span(seen) * copies)
    kinds = size // copies
    if sum(seen[card] for card in CARD_PLACES) > seen.total() / 2:
        cards = [card for card, _ in seen.most_common() if card in CARD_PLACES]
        deck = list(dict.fromkeys([*cards, *CARD_PLACES]))[:kinds]
        return Pool(in_fixed_order(deck) * copies, start_known=False)
    first = 1 if seen[kinds] > seen[0] else 0
    numbers = range(first, first + kinds)
    if are_hands(pilot) and 2 * sum(seen[each] for each in numbers) < seen.total():
        raise UsageError(
            f"the program printed numbers such as {max(seen, key=str)}, which are not from "
            f"0..{kinds - 1} or 1..{kinds}. If it draws a few from many, give --size and --take; "
            "if it has items of its own, list them with --start"
        )
    return Pool([*numbers] * copies)


def _own_items(pilot: list[Values], seen: Values, copies: int) -> Values:
    """Return the items that most lines hold, if those are all of them; else all that were seen."""
    usual, times = Counter(frozenset(Counter(each).items()) for each in pilot).most_common(1)[0]
    if times > len(pilot) / 2 and len(usual) == len(seen):
        return list(Counter(dict(usual)).elements())
    return seen * copies


def _span(seen: Counter[Hashable]) -> int:
    """Return how many items there are, if those seen leave no gap; else 0."""
    first = 0 if 0 in seen else 1
    gapless = set(seen) == set(range(first, first + len(seen))) or set(seen) <= set(CARD_PLACES)
    return len(seen) if gapless else 0
