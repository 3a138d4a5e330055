import functools

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe import stats


@pytest.mark.parametrize("draws", [1, 4, 64])
@pytest.mark.parametrize(
    "law",
    [("rencontres", 2), ("rencontres", 3), ("rencontres", 52), ("stirling", 52), ("eulerian", 13)],
)
def test_the_tail_of_a_sum_is_true_far_out(law, draws):
    law = getattr(stats, law[0])(law[1])
    exact = functools.reduce(np.convolve, [law.chances] * draws)
    tails = np.minimum(exact.cumsum(), exact[::-1].cumsum()[::-1])
    totals = np.flatnonzero((exact > 0) & (tails > 1e-12) & (tails < 0.2))
    found = [stats.sum_tails(int(total) + draws * law.start, draws, law)[1] for total in totals]
    assert found == pytest.approx(2 * tails[totals], rel=0.05 if draws == 64 else 0.4)


def test_the_tail_of_a_sum_is_normal_for_a_trillion_draws():
    z, p_value = stats.sum_tails(10**12 + 5 * 10**6, 10**12, stats.rencontres(52))
    assert (z, p_value) == pytest.approx((5, 2 * scipy.stats.norm.sf(5)), rel=0.01)


@given(st.integers(1, 10**10), st.floats(0, 1), st.floats(1e-6, 0.9))
def test_binomial_tails_agree_with_scipy(trials, share, chance):
    count, law = round(share * trials), scipy.stats.binom(trials, chance)
    expected = min(1, 2 * law.cdf(count), 2 * law.sf(count - 1))
    assert stats.binomial_tails(count, trials, chance) == pytest.approx(
        expected, rel=1e-4, abs=1e-200
    )


@given(st.lists(st.floats(0, 60), min_size=1, max_size=40))
def test_pooled_cells_expect_twenty(expected):
    starts = stats.pool(np.array(expected))
    assert starts[0] == 0
    assert len(starts) == 1 or np.add.reduceat(expected, starts).min() > 20 - 1e-9


def test_the_g_statistic_is_centred_in_a_table_of_many_cells():
    rng, cells = np.random.default_rng(1), 40_320
    tables = rng.multinomial(20 * cells, np.full(cells, 1 / cells), 50)
    excess = [stats.g_test(table, np.full(cells, 20.0))[0] - (cells - 1) for table in tables]
    assert abs(np.mean(excess)) < 4 * np.sqrt(2 * cells / len(tables))
