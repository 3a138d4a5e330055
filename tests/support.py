"""Fair and flawed orders, and running one check on them."""

import numpy as np

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.shuffling.routine import parse
from shuffleframe.sources.base import Chunk
from shuffleframe.sources.target import Target
from shuffleframe.stats import budget
from shuffleframe.verification import schedule
from shuffleframe.verification.ledger import Ledger


def fair_orders(rng, layout, count):
    """From NumPy, so that our own generator vouches for nothing."""
    start = np.array(layout.kinds or range(layout.size), layout.dtype)
    return rng.permuted(np.tile(start, (count, 1)), axis=1)


def orders_of(routine, layout, count, seed=1):
    return Target(routine, parse(routine), None).source(layout).draw(Chunk(0, 0, count, seed))


def accuses_fair(rng, layout, samples, alpha):
    """Whether the whole battery, with every look that `verify` takes, fails fair orders."""
    checks = [check for check in registry.checks if isinstance(check, sf.Check)]
    ledger = Ledger(checks, layout, budget.looks(schedule.first_look(layout.size), samples), alpha)
    for chunk in schedule.chunks(layout.size, samples, int(rng.integers(2**32))):
        batch = sf.Batch(fair_orders(rng, layout, chunk.count), layout, chunk.start)
        ledger.add(ledger.tally(batch, chunk.seed))
    return ledger.failed


def findings(name, orders, layout):
    """One check's findings on some orders, by their part."""
    check, look = registry.checks[name], sf.Look(layout, len(orders))
    assert check.skip_reason(look) is None, check.skip_reason(look)
    return {each.part: each for each in check.judge(check.tally(sf.Batch(orders, layout)), look)}
