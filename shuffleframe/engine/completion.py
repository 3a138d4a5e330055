"""Completing records: filling in at random what they do not show.

Checks on whole orders can then run. If the record was uniform, so is the completed order. Some
power is lost, and parity altogether.
"""

import numpy as np

from shuffleframe.contracts import Array, Batch, Layout


def worth_completing(layout: Layout) -> bool:
    """Whether the records show most of each order. Hands and short draws would be mostly noise."""
    return not layout.whole and layout.ordered and 2 * layout.width >= layout.size


def complete(batch: Batch, seed: np.random.SeedSequence) -> Batch:
    rng, layout, orders = np.random.default_rng(seed.spawn(1)[0]), batch.layout, batch.orders
    if layout.width < layout.size:
        orders = np.hstack([orders, rng.permuted(_undrawn(batch), axis=1)])
    if layout.kinds:
        # By class, and within it at random.
        places = np.argsort(orders + rng.random(orders.shape) / 2, axis=1)
        orders = np.empty_like(orders)
        np.put_along_axis(orders, places, np.argsort(layout.kinds, kind="stable")[None], 1)
    return Batch(orders, layout.lifted(), batch.start)


def _undrawn(batch: Batch) -> Array:
    copies, records = batch.layout.copies(), len(batch)
    cells = batch.orders + len(copies) * np.arange(records)[:, None]
    left = np.tile(copies, records) - np.bincount(cells.ravel(), minlength=records * len(copies))
    values = np.tile(np.arange(len(copies), dtype=batch.layout.dtype), records)
    return values.repeat(left).reshape(records, -1)
