"""Many rows at once. Each function gives None where they must be read one by one."""

import numpy as np

from shuffleframe.contracts import Array
from shuffleframe.contracts.reader import OTHER, Block
from shuffleframe.items.spelling import CARDS, split_plain
from shuffleframe.logs.codes import Codes
from shuffleframe.logs.infer.columns import Columns
from shuffleframe.logs.options import MAX_POOL
from shuffleframe.logs.selection import Key


def items(block: Block, columns: Columns, codes: Codes) -> Array | None:
    """The codes of the items in the chosen columns."""
    cells = np.arange(columns.indices[0], block.cells[-1] + 1) if columns.open else columns.indices
    starts, ends = (np.searchsorted(block.cells, cells, side) for side in ("left", "right"))
    for count, splitter in zip(ends - starts, columns.splitters or [None] * len(ends), strict=True):
        if splitter is not split_plain and (splitter or count > 1):
            return None
    places = [place for span in map(range, starts.tolist(), ends.tolist()) for place in span]
    if not places:
        return None
    in_turn = places == list(range(places[0], places[-1] + 1))
    numbers = block.numbers[:, slice(places[0], places[-1] + 1) if in_turn else places]
    low, high = numbers.min(), numbers.max()
    if low >= 0 and high <= MAX_POOL:
        return numbers
    if low > OTHER and high < 0:
        return np.array(codes.of(CARDS[::-1]), np.int32)[numbers]
    return None


def keys(block: Block, key: Key | None) -> Array | None:
    """Each row's serial number or day."""
    if key is None:
        return np.full(len(block.numbers), np.nan)
    words = block.numbers[:, block.cells == key.column]
    if key.order is None:
        return words[:, 0].astype(float) if words.shape[1] == 1 and words.min() >= 0 else None
    if not words.size or words[:, 0].max() >= OTHER:
        return None
    days, each = np.unique(words[:, 0], return_inverse=True)
    return np.array([key.parse(str(-day)) for day in days.tolist()])[each]
