"""The laws of counts that have a known mean but no handy formula, from fair deals."""

from __future__ import annotations

import functools

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, stats

DEALS = 2**15  # which leaves a variance uncertain by about 1%
LEAST_RECORDS = 30  # in a sum, so that values too rare to be simulated do not matter


@functools.lru_cache(2)
def fair_records(layout: sf.Layout) -> Array:
    """Deal fair records: always the same ones, so that a verdict does not depend on them."""
    pool = np.array(layout.kinds or range(layout.size), layout.dtype)
    orders = np.random.default_rng(0).permuted(np.tile(pool, (DEALS, 1)), axis=1)
    return np.ascontiguousarray(orders[:, : layout.width])


def simulated_law(counts: Array, mean: float) -> stats.Law | None:
    """Return the law of `counts`, tilted to their exact mean; None if they never vary.

    Untilted, the error in its mean would fail any log that is longer than the simulation.
    """
    start = int(counts.min())
    if not start < mean < counts.max():
        return None
    law = stats.Law(np.bincount(counts - start) / len(counts), start)
    offsets = np.arange(len(law.chances)) + start - mean
    for _ in range(8):  # Newton's method
        chances = law.chances * np.exp(offsets * (mean - law.mean) / law.variance)
        law = stats.Law(chances / chances.sum(), start)
    return law
