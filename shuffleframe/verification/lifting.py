"""Telling identical items apart at random, so that checks on distinct items can run.

If the record was uniform, so is the lifted order. Some power is lost, and parity altogether.
"""

import numpy as np

from shuffleframe.contracts import Batch


def lift(batch: Batch, seed: np.random.SeedSequence) -> Batch:
    noise = np.random.default_rng(seed.spawn(1)[0]).random(batch.orders.shape)
    places = np.argsort(batch.orders + noise / 2, axis=1)  # by class, and within it at random
    orders = np.empty_like(batch.orders)
    np.put_along_axis(orders, places, np.argsort(batch.layout.kinds or (), kind="stable")[None], 1)
    return Batch(orders, batch.layout.distinct(), batch.start)
