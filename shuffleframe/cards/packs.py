"""Packs: what a new deck holds. `--pack` means the same in every command because all ask here."""

import os
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from shuffleframe.cards.card import JOKER, Card, factory_order
from shuffleframe.contracts import UsageError
from shuffleframe.items.lists import MAX_PACK, from_file, from_line
from shuffleframe.items.spelling import CARDS, identify
from shuffleframe.util.text import listed
from shuffleframe.util.values import require_int

Pack = str | os.PathLike[str] | Iterable[Any]  # a name, a file, or the items themselves


def _without(*ranks: int) -> tuple[Card, ...]:
    return tuple(card for card in factory_order() if card.rank not in ranks)


PACKS: dict[str, tuple[Hashable, ...]] = {
    "standard": factory_order(),
    "jokers": (*factory_order(), JOKER, JOKER),
    "short": _without(*range(2, 6)),
    "piquet": _without(*range(2, 7)),
    "euchre": _without(*range(2, 9)),
    "pinochle": _without(*range(2, 9)) * 2,
    "spanish": _without(10),
    "canasta": (*factory_order(), JOKER, JOKER) * 2,
}

_CARDS: dict[int | str, Hashable] = dict(zip(CARDS, factory_order(), strict=True))
_CARDS["joker"] = JOKER


def unpacked(pack: Pack, option: str = "the pack") -> tuple[Any, ...]:
    """The items, in the order given and each as often as it occurs."""
    if not isinstance(pack, str | os.PathLike):
        if not isinstance(pack, Iterable):
            raise UsageError(f"{option} must be a name, a file or some items, not {pack!r:.80}")
        items = tuple(pack)
    elif isinstance(pack, str) and pack.lower() in PACKS:
        items = PACKS[pack.lower()]
    else:
        first: dict[int | str, Hashable] = {}  # an item keeps its first spelling
        names = _names(os.fspath(pack), option)
        items = tuple(first.setdefault(identify(name), read_item(name)) for name in names)
    _check_size(len(items), option)
    return items


def items_of(pack: Pack, option: str) -> list[str]:
    """The name of each item."""
    return list(map(str, unpacked(pack, option)))


def shoe(items: tuple[Any, ...], packs: int) -> tuple[Any, ...]:
    """Several packs, one on another."""
    packs = require_int("packs", packs, 1, MAX_PACK)
    _check_size(len(items) * packs, "the packs together")
    return items * packs


def read_item(name: str) -> Hashable:
    """A number, a card or a joker, however it is spelt; any other name stands for itself."""
    item = identify(name)
    return item if isinstance(item, int) else _CARDS.get(item, name)


def _names(text: str, option: str) -> list[str]:
    if os.path.isfile(text):  # noqa: PTH113 (which is false, not an error, for a long list)
        try:
            names = from_file(Path(text))
        except UsageError as error:
            raise UsageError(f"{option} {text}: {error}") from None
    elif len(names := from_line(text)) < 2 or Path(text[-20:]).suffix[1:].isalpha():
        raise UsageError(
            f"{option} {text[:100]!r} is no file, no list of items, and none of {listed([*PACKS])}"
        )
    _check_size(len(names), option)
    return names


def _check_size(count: int, option: str) -> None:
    if not 2 <= count <= MAX_PACK:
        found = "more" if count > MAX_PACK else count
        raise UsageError(f"{option} must have from 2 to {MAX_PACK:,} items, not {found}")
