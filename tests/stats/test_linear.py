"""Linear complexity, against every short sequence."""

import itertools
from collections import Counter

import numpy as np

from shuffleframe.stats.linear import complexity_tail, linear_complexity


def test_the_complexities_of_all_sequences_have_their_known_counts_and_obey_the_bound():
    counts = Counter(map(linear_complexity, itertools.product((0, 1), repeat=10)))
    assert counts == {0: 1} | {k: 2 ** min(2 * k - 1, 20 - 2 * k) for k in range(1, 11)}
    for length in counts:
        assert sum(counts[k] for k in range(length + 1)) / 2**10 <= complexity_tail(length, 10)


def test_a_shift_register_shows_its_length():
    bits = np.random.default_rng(1).integers(2, size=31).tolist()
    for _ in range(200):
        bits.append(bits[-31] ^ bits[-28])
    assert linear_complexity(bits) == 31
    assert complexity_tail(31, len(bits)) < 1e-50
