"""Handing the items over in something other than a list."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from shuffleframe.shuffling.routine import is_result

ROW_WIDTH = 3

Call = Callable[[Any, Any], Any]


def contained(call: Call, container: str | None) -> Call:
    """`call` as a function of a list, though it is handed another container."""

    def on_array(cards: Any, rng: Any) -> Any:
        result = call(array := np.asarray(cards), rng)
        return result if is_result(result) else array

    def on_rows(cards: list[int], rng: Any) -> list[Any]:
        rows = on_array(np.add.outer(np.multiply(cards, ROW_WIDTH), range(ROW_WIDTH)), rng)
        return [_item(_listed(row)) for row in islice(_listed(rows), 2 * len(cards))]

    return {"array": on_array, "rows": on_rows}.get(container or "list", call)


def _listed(rows: Any) -> Any:
    return rows.tolist() if isinstance(rows, np.ndarray) else rows


def _item(row: Any) -> Any:
    """The item that a row stands for; or words for the row, if it was torn."""
    match row:
        case [a, b, c] if a % ROW_WIDTH == 0 and (b, c) == (a + 1, a + 2):
            return a // ROW_WIDTH
    return f"row {row}"
