import itertools
import math
from collections import Counter

import numpy as np
import pytest

from shuffleframe import stats


def cycles(order):
    unseen, count = set(order), 0
    while unseen:
        count, item = count + 1, unseen.pop()
        while (item := order[item]) in unseen:
            unseen.remove(item)
    return count


def descents(order):
    return sum(a > b for a, b in itertools.pairwise(order))


COUNTS = {
    "rencontres": lambda order: sum(i == item for i, item in enumerate(order)),
    "stirling": cycles,
    "eulerian": descents,
    "rising_sequences": lambda order: 1 + descents(np.argsort(order)),
    "mahonian": lambda order: sum(a > b for a, b in itertools.combinations(order, 2)),
}


def assert_is_law_of(law, values):
    counts = Counter(values)
    enumerated = [counts[law.start + k] / counts.total() for k in range(len(law.chances))]
    assert sum(enumerated) == pytest.approx(1)
    assert law.chances == pytest.approx(enumerated, abs=1e-12)


@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize("size", [2, 3, 6])
def test_laws_match_enumeration(name, size):
    orders = itertools.permutations(range(size))
    assert_is_law_of(getattr(stats, name)(size), map(COUNTS[name], orders))


@pytest.mark.parametrize("copies", [(2, 2, 2), (4, 2, 1), (3, 3)])
def test_equal_neighbours_match_enumeration(copies):
    orders = itertools.permutations(np.repeat(range(len(copies)), copies).tolist())
    values = (sum(a == b for a, b in itertools.pairwise(order)) for order in orders)
    assert_is_law_of(stats.equal_neighbours(copies), values)


@pytest.mark.parametrize("size", [52, 4096, 4097, 100_000])
def test_moments_hold_at_large_sizes(size):
    harmonic = [math.fsum(k**-power for k in range(1, size + 1)) for power in (1, 2)]
    for law, mean, variance in [
        (stats.rencontres(size), 1, 1),
        (stats.stirling(size), harmonic[0], harmonic[0] - harmonic[1]),
        (stats.eulerian(size), (size - 1) / 2, (size + 1) / 12),
    ]:
        assert (law.chances.sum(), law.mean, law.variance) == pytest.approx((1, mean, variance))


def test_values_beyond_a_law_fall_in_its_ends():
    law = stats.eulerian(5000)
    counts = law.histogram(np.array([0, 2500, 4999], np.uint32))
    assert np.flatnonzero(counts).tolist() == [0, 2500 - law.start, len(counts) - 1]
