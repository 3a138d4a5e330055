"""The error budget: when to look, how alpha is shared out, and how much data a pass needs."""

import math

from shuffleframe.contracts import Layout
from shuffleframe.contracts.layout import BINS

EVIDENCE = 50  # an item at twice its fair rate is then some 7 standard deviations out


def looks(first: int, samples: int) -> list[int]:
    """Return the sample sizes at which a run is judged: each doubling, and the end.

    >>> looks(64, 300)
    [64, 128, 256, 300]
    """
    return [first << k for k in range(samples.bit_length()) if first << k < samples] + [samples]


def per_look(alpha: float, planned: int) -> float:
    """Return each look's share of alpha. One share is kept for a run that is cut short."""
    return alpha / (planned + 1)


def enough(layout: Layout) -> int:
    """Return the fewest records that a pass needs: 50 (1/p - 1) for a cell of chance p."""
    size = layout.size
    if layout.hands is not None and not (layout.ordered and layout.width >= size - 1):
        places = layout.width if layout.width < size else min(layout.hands)
        if layout.binned:
            return math.ceil(EVIDENCE * BINS * (BINS if len(layout.hands) > BINS else 1) / places)
        # A chance above a half cannot double, so it asks for no fewer records than a half.
        share = min(places * int(layout.copies().min()), max(size // 2, 1))
    elif layout.binned:
        return math.ceil(EVIDENCE * BINS**2 / size)
    else:
        share = int(layout.copies().min())
    return math.ceil(EVIDENCE * (size - share) / share)
