"""Part of a sorted hand holds its lowest items, or its highest, however fair the draw."""

import numpy as np

from shuffleframe.cards.spelling import identify
from shuffleframe.contracts import Array, UsageError
from shuffleframe.records.gather import Gathering
from shuffleframe.records.pool import Pool
from shuffleframe.records.sheet import Sheet
from shuffleframe.records.sorting import sorted_neighbours


def check_cut(found: Gathering, width: int, pool: Pool) -> None:
    """Look at the two items on either side of each end of the record."""
    pairs = [("--take", pool.index(found.untaken[:, width - 1 : width + 1]))]
    if not found.columns.splitters:
        ends = found.columns.indices[0] - 1, found.columns.indices[-1]
        pairs += [("--columns", _neighbours(found.sheet, at, pool)) for at in ends]
    for option, pair in pairs:
        if pair.shape[1] == 2 and _one_sorted_hand(pair, pool):
            raise UsageError(
                f"{option} cuts through a sorted hand, whose lowest or highest items would look "
                "biased. Take the whole hand; or add --ordered if this is truly the order of the "
                "draw"
            )


def _neighbours(sheet: Sheet, column: int, pool: Pool) -> Array:
    """A column and the next, as indices into the pool's values."""
    if not 0 <= column < sheet.width - 1 or sheet.kind(column) != sheet.kind(column + 1):
        return np.empty((0, 0), int)
    index = {identify(label): at for at, label in enumerate(pool.labels)}
    rows = (row[column : column + 2] for row in sheet.sample if len(row) > column + 1)
    found = [[index.get(identify(str(cell)), len(pool.values)) for cell in row] for row in rows]
    return np.array(found, int).reshape(-1, 2)


def _one_sorted_hand(pair: Array, pool: Pool) -> bool:
    """A small number beside the record, such as a multiplier, varies little or ties with it."""
    inside = pair[(pair < len(pool.values)).all(axis=1)]
    if len(inside) <= len(pair) / 2 or min(len(set(each)) for each in inside.T.tolist()) < 4:
        return False
    ties = np.mean(inside[:, 0] == inside[:, 1]) > 0.01 and len(pool.values) == len(pool.items)
    low, high = np.sort(inside).T
    return not ties and low.max() > high.min() and bool(sorted_neighbours(inside, pool)[0])
