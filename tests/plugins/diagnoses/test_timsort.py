"""The models of Timsort with a coin, against real sorts."""

import functools
import random
import sys

import numpy as np
import pytest
import scipy.stats

import shuffleframe as sf
from shuffleframe_plugins.diagnoses.timsort import timsort

TIES = sys.version_info >= (3, 13)


def least_p(orders, others):
    found = sf.stats.compare(orders, others, sf.Layout(orders.shape[1])).findings
    return min(each.p_value for each in found) * len(found)


def really_sorted(size, chance, count):
    coin = random.Random(1).random
    key = functools.cmp_to_key(lambda a, b: -1 if coin() < chance else 1)
    return np.array([sorted(range(size), key=key) for _ in range(count)], np.uint8)


def modelled(size, chance, count, ties):
    asked = count if size < 64 else 8 * count
    return timsort(size, chance, asked, np.random.default_rng(1), ties).astype(np.uint8)


@pytest.mark.parametrize(
    ("size", "chance", "count"), [(6, 1 / 2, 20_000), (9, 2 / 3, 20_000), (131, 1 / 2, 1000)]
)
def test_only_the_model_of_this_python_fits_its_sort(size, chance, count):
    real = really_sorted(size, chance, count)
    assert least_p(real, modelled(size, chance, count, TIES)) > 1e-3
    assert least_p(real, modelled(size, chance, count, not TIES)) < 1e-3


# How often each of five items comes first, in 1,024ths, in Python 3.11 and 3.14.
@pytest.mark.parametrize(
    ("ties", "first"), [(False, [330, 126, 168, 224, 176]), (True, [197, 123.5, 154.5, 232, 317])]
)
def test_each_model_has_the_chances_of_its_python(ties, first):
    counts = np.bincount(modelled(5, 1 / 2, 2**16, ties)[:, 0])
    assert scipy.stats.chisquare(counts, np.array(first) * 64).pvalue > 1e-3


def test_a_log_from_another_python_gets_its_cause():
    report = sf.audit(modelled(13, 1 / 2, 4000, not TIES))
    assert [each.cause for each in report.diagnosis] == ["random-comparator"]
