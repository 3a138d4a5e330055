"""Loaders that give features and labels together."""

import math

import numpy as np
import pytest

import shuffleframe as sf

X, Y = np.arange(36.0).reshape(12, 3), np.arange(12) % 2
X[3, 1] = math.nan


class Frame:
    """As much of a pandas DataFrame as is read."""

    ndim = 2

    def __init__(self, order):
        self.order = order

    def __iter__(self):
        return iter(["x", "y"])

    def itertuples(self, index, name):
        return zip(X[self.order, 1].tolist(), Y[self.order].tolist(), strict=True)


def batched(batch):
    return lambda order: (batch(order[at : at + 5]) for at in range(0, 12, 5))


FORMS = [
    lambda order: X[order],
    lambda order: (X[order], Y[order]),
    lambda order: (order.tolist(), (10 * order).tolist()),
    lambda order: {"x": X[order], "y": Y[order]},
    lambda order: (X[order[:9]], X[order[9:]], Y[order[:9]], Y[order[9:]]),
    lambda order: ",".join(map(str, order)),
    Frame,
    batched(lambda part: (X[part], Y[part])),
    batched(lambda part: [X[part], Y[part]]),
    batched(lambda part: {"id": part.tolist(), "label": Y[part]}),
    batched(lambda part: list(X[part])),
    batched(Frame),
]


def verify(loader, **form):
    return sf.verify(loader, samples=640, seed=1, backend="array", diagnose=False, **form)


@pytest.mark.parametrize("form", FORMS)
def test_each_example_is_one_item(form):
    fair = verify(lambda rng: form(rng.permutation(12)))
    assert (fair.verdict, fair.sizes) == ("pass", [12])
    cut = verify(lambda rng: form(np.roll(np.arange(12), rng.integers(12))))
    assert (cut.verdict, cut.sizes) == ("fail", [12])


def test_the_last_batch_may_be_dropped():
    report = verify(lambda rng: list(batched(FORMS[1])(rng.permutation(12)))[:2], take=10)
    assert (report.verdict, report.sizes) == ("pass", [12])


def test_halves_that_move_together_are_no_table_if_the_start_is_known():
    def deal(rng):
        return (order := rng.permutation(6)), order + 6

    assert verify(deal, start=range(12)).verdict == "fail"


@pytest.mark.parametrize("told", [{"start": range(12)}, {"size": 12}])
def test_shuffling_only_the_batches_fails_once_the_examples_are_named(told):
    def loader(rng):
        return rng.permutation(np.arange(12).reshape(4, 3))

    assert (verify(loader).sizes, verify(loader, **told).verdict) == ([4], "fail")
