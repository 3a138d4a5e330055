"""The integer codes in which a log's items are stored, however they were spelt."""

import re
from collections.abc import Sequence

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Cell
from shuffleframe.items.spelling import CARDS, normalize_caseless
from shuffleframe.logs.options import MAX_POOL


def is_blank(cell: Cell) -> bool:
    return not (cell.strip() if isinstance(cell, str) else cell)


class Codes(dict[str, int]):
    """Maps a spelling to its code. A small number is its own code; others count down from -1."""

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[int | str, int] = {}
        self._items: list[tuple[int | str, str]] = []  # with the first spelling of each

    def __missing__(self, text: str) -> int:
        item = normalize_caseless(text)
        if isinstance(item, int) and 0 <= item <= MAX_POOL:
            code = item
        elif (code := self._codes.get(item, 0)) == 0:
            if len(self._items) >= MAX_POOL:
                raise UsageError(f"it has more different items than the limit of {MAX_POOL:,}")
            name = str(item) if isinstance(item, int) or item in CARDS else " ".join(text.split())
            self._items.append((item, name))
            code = self._codes[item] = -len(self._items)
        if len(self) < 2**17:
            self[text] = code
        return code

    @property
    def labels(self) -> int:
        """The number of items that have a negative code."""
        return len(self._items)

    def of(self, items: Sequence[str]) -> list[int]:
        return list(map(self.__getitem__, items))

    def name(self, code: int) -> str:
        return str(code) if code >= 0 else self._items[~code][1]

    def is_card(self, code: int) -> bool:
        return code < 0 and self._items[~code][0] in CARDS

    def rank(self, code: int) -> tuple[int, int | list[str]]:
        """Return a key that sorts numbers by value, cards as in a new deck, "A2" before "A10"."""
        item = code if code >= 0 else self._items[~code][0]
        if isinstance(item, int):
            return 0, item
        if item in CARDS:
            return 1, CARDS.index(item)
        return 2, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", item)]
