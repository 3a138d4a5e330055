"""Fair and flawed orders, and running one check on them."""

import numpy as np

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.shuffling.routine import parse
from shuffleframe.sources.base import Chunk
from shuffleframe.sources.target import Target


def fair_orders(rng, layout, count):
    """From NumPy, so that our own generator vouches for nothing."""
    start = np.array(layout.kinds or range(layout.size), layout.dtype)
    return rng.permuted(np.tile(start, (count, 1)), axis=1)


def orders_of(routine, layout, count, seed=1):
    return Target(routine, parse(routine), None).source(layout).draw(Chunk(0, 0, count, seed))


def findings(name, orders, layout):
    """One check's findings on some orders, by their part."""
    check, look = registry.checks[name], sf.Look(layout, len(orders))
    assert check.skip_reason(look) is None, check.skip_reason(look)
    return {each.part: each for each in check.judge(check.tally(sf.Batch(orders, layout)), look)}
