import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import shuffleframe as sf
from shuffleframe_plugins.measure import meters


def meters_for(size, batch, labels):
    batches = meters.Batches(size, batch)
    kinds = meters.Correlation, meters.Displacement, meters.Neighbours
    return [*(kind(batches) for kind in kinds), meters.Labels(batches, [np.array(labels)])]


@pytest.mark.parametrize(("batch", "labels"), [(2, [0, 0, 0, 1, 1, 2]), (4, [0, 0, 1, 1, 2, 2])])
def test_fair_values_are_the_means_over_every_order(batch, labels):
    for meter in meters_for(6, batch, labels):
        read = [meter.read(np.array(order), 0) for order in itertools.permutations(range(6))]
        values, alongs = zip(*read, strict=True)
        assert np.mean(values) == pytest.approx(meter.fair, abs=1e-12)
        assert np.mean(alongs, axis=0) == pytest.approx(meter.fair_along)
        assert values[0] == pytest.approx(meter.unshuffled)
        assert np.var(values) <= meter.variance * (1 + 1e-9)


@given(st.integers(8, 70).flatmap(lambda n: st.permutations(range(n))), st.integers(2, 4))
def test_each_measure_is_what_its_name_says(order, batch):
    size, place = len(order), {item: at for at, item in enumerate(order)}
    batches = [order[at : at + batch] for at in range(0, size, batch)]
    expected = [
        stats.spearmanr(order, range(size)).statistic,
        np.mean([abs(item - at) for item, at in place.items()]),
        np.mean([place[k] // batch == place[k + 1] // batch for k in range(size - 1)]),
        np.mean([len({3 * item // size for item in each}) for each in batches]),
    ]
    found = meters_for(size, batch, [3 * item // size for item in range(size)])
    assert [each.read(np.array(order), 0)[0] for each in found] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("size", "batch"), [(12, 2), (200, 8)])
def test_a_fair_order_does_not_fail_however_tight_the_limit(size, batch):
    rng = np.random.default_rng(1)
    verdicts = [
        sf.measure(rng.permutation(size), batch=batch, labels=3, within=1e-6).verdict
        for _ in range(150)
    ]
    assert set(verdicts) == {"inconclusive"}
