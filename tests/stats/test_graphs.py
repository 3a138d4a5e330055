import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe import stats


@given(st.integers(2, 5), st.integers(0, 1000))
def test_overlap_moments_match_enumeration(size, seed):
    halves = np.triu(np.random.default_rng(seed).integers(0, 4, (2, size, size)), 1)
    a, b = halves + halves.swapaxes(1, 2)
    sums = [(a * b[np.ix_(p, p)]).sum() / 2 for p in itertools.permutations(range(size))]
    graphs = [stats.Graph(each.sum(axis=1), int((each**2).sum())) for each in (a, b)]
    assert stats.overlap_moments(*graphs) == pytest.approx((np.mean(sums), np.var(sums)))
