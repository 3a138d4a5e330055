"""Samplers of known laws, for the tests and the scorecard of `--like`.

Each takes a generator, a number of records and a size, and returns the records.
"""

import numpy as np

import shuffleframe as sf
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.schedule import chunks
from shuffleframe.stats import budget
from shuffleframe.stats.comparison import comparisons


def fair(rng, count, size):
    return rng.permuted(np.tile(np.arange(size), (count, 1)), axis=1)


def weighted(rng, count, size, boost=1.0):
    """Item k has the weight k + 1, and the middle one `boost` times that."""
    weights = np.arange(1.0, size + 1)
    weights[size // 2] *= boost
    return np.argsort(rng.exponential(size=(count, size)) / weights)


def boosted(rng, count, size):
    return weighted(rng, count, size, 1.1)


def blocks(rng, count, size):
    """Two arms, in permuted blocks of four."""
    return fair(rng, count * size // 4, 4).reshape(count, size) // 2


def coin_blocks(rng, count, size):
    """The same, by tossing a coin until one arm is full. Every position alone is right."""
    table = [[0, 0, 1, 1], [1, 1, 0, 0]] * 2
    table = np.vstack([table, [[0, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 1, 0]]])
    return table[rng.integers(8, size=count * size // 4)].reshape(count, size)


def echoed_blocks(rng, count, size):
    """Permuted blocks whose last copies the first, a tenth of the time."""
    records = blocks(rng, count, size)
    echo = rng.random(count) < 0.1
    records[echo, -4:] = records[echo, :4]
    return records


def cut(rng, count, size):
    return (np.arange(size) + rng.integers(size, size=(count, 1))) % size


def even(rng, count, size):
    orders = fair(rng, count, size)
    odd = np.triu(orders[:, :, None] > orders[:, None, :]).sum(axis=(1, 2)) % 2 == 1
    orders[odd, :2] = orders[odd, 1::-1]
    return orders


def few_orders(rng, count, size):
    """One of 4,096 fair orders."""
    return fair(np.random.default_rng(0), 4096, size)[rng.integers(4096, size=count)]


def sticky(rng, count, size):
    """A fair order in which item 1 is moved to just after item 0, a tenth of the time."""
    keys = rng.random((count, size))
    stuck = rng.random(count) < 0.1
    keys[stuck, 1] = keys[stuck, 0] + 1e-12
    return np.argsort(keys)


def ring(rng, count, size):
    """A single cycle."""
    circle, orders = fair(rng, count, size), np.empty((count, size), int)
    np.put_along_axis(orders, circle, np.roll(circle, 1, axis=1), 1)
    return orders


def deranged(rng, count, size):
    orders = fair(rng, 5 * count + 100, size)
    return orders[(orders != np.arange(size)).all(axis=1)][:count]


FLAWS = [  # each subject, its reference, and the size
    (coin_blocks, blocks, 24),
    (echoed_blocks, blocks, 24),
    (cut, fair, 52),
    (even, fair, 52),
    (sticky, fair, 52),
    (few_orders, fair, 52),
    (ring, deranged, 52),
    (boosted, weighted, 12),
]


def layout_of(law, size):
    arms = law in (blocks, coin_blocks, echoed_blocks)
    return sf.Layout(size, kinds=(0, 1) * (size // 2) if arms else None)


def fails_at(subject, reference, size, samples, alpha, seed):
    """Judge as `verify` does, at every look. Return the pairs that it took to fail, or None."""
    layout, rng = layout_of(reference, size), np.random.default_rng([seed, size])
    ledger = Ledger(comparisons(), layout, budget.looks(64, samples), alpha)
    for chunk in chunks(size, samples, seed):
        pairs = np.hstack([law(rng, chunk.count, size) for law in (subject, reference)])
        ledger.add(ledger.tally(sf.Batch(pairs, layout, chunk.start), chunk.seed))
        if ledger.failed:
            return ledger.samples
    return None
