"""Refuse to judge part of a sorted hand, which holds its lowest or highest items however fair."""

import numpy as np

from shuffleframe.contracts import Array, UsageError
from shuffleframe.items.hands import directions
from shuffleframe.items.spelling import normalize_caseless
from shuffleframe.logs.gather import Gathering
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.infer.sheet import Sheet


def check_cut(found: Gathering, width: int, pool: LogPool) -> None:
    """Raise if the item just past either end of the records carries on their order."""
    indices, inner = found.columns.indices, min(width, 2)
    edges = []
    if found.untaken.shape[1] > width:
        edges.append(("--take", pool.index(found.untaken[:, width - inner : width + 1])))
    if not found.columns.splitters:
        for columns in [indices[0] - 1, *indices[:inner]], [*indices[-inner:], indices[-1] + 1]:
            edges.append(("--columns", _items(found.sheet, columns, pool)))
    for option, edge in edges:
        if _one_sorted_hand(edge, pool):
            raise UsageError(
                f"{option} cuts through a sorted hand, whose lowest or highest items would look "
                "biased. Take the whole hand; or add --ordered if this is truly the order of the "
                "draw"
            )


def _items(sheet: Sheet, columns: list[int], pool: LogPool) -> Array:
    """Return the cells of these columns, as indices into the pool's values."""
    rows = [row for row in sheet.sample if 0 <= min(columns) <= max(columns) < len(row)]
    index = {normalize_caseless(label): at for at, label in enumerate(pool.labels)} if rows else {}
    cells = (normalize_caseless(str(row[at])) for row in rows for at in columns)
    found = [index.get(cell, len(pool.values)) for cell in cells]
    return np.array(found, int).reshape(-1, len(columns))


def _one_sorted_hand(edge: Array, pool: LogPool) -> bool:
    """Whether these columns are sorted together.

    A small number beside the record, such as a multiplier, varies little or ties with it.
    """
    inside = edge[(edge < len(pool.values)).all(axis=1)].astype(int)
    if len(inside) <= len(edge) / 2 or min(len(set(each)) for each in inside.T.tolist()) < 4:
        return False
    ties = np.mean(np.diff(inside) == 0) > 0.005 and len(pool.values) == len(pool.items)
    return not ties and any(abs(each.sum()) == len(each) for each in directions(inside, pool))
