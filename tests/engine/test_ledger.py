import itertools
import math

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.engine import schedule
from shuffleframe.engine.ledger import Ledger
from tests.support import fair_orders

SEED = np.random.SeedSequence(1)


def _checks(apart):
    """Those left `apart` would notice that the records are copies."""
    return [c for c in registry.checks if isinstance(c, sf.Check) and c.name not in apart]


@pytest.mark.parametrize(
    "layout",
    [sf.Layout(5), sf.Layout(52), sf.Layout(16, shape=(4, 4)), sf.Layout(600)],
    ids=lambda layout: layout.size,
)
def test_counters_hold_the_longest_run(layout):
    """With k times the copies of a batch, a count or chi-square grows by k, and a z by its root."""
    rng, most = np.random.default_rng(1), schedule.most_samples(layout)
    checks = _checks(apart={"duplicates", "draw-birthday", "drift", "extreme"})
    tallier = Ledger(checks, layout, [most], 0.001)
    entry, statistics = tallier.tally(sf.Batch(fair_orders(rng, layout, 4096), layout), SEED), []
    for samples in (2**24, most):
        while entry[0] < samples:
            entry = tallier.merged([entry, entry])
        ledger = Ledger(checks, layout, [samples], 0.001)
        ledger.add(entry)
        statistics.append({each.name: each.statistic for each in ledger.results() if each.samples})
    assert most >= 2**42
    assert len(statistics[0]) > 20
    for name, fewer in statistics[0].items():
        power = math.log(statistics[1][name] / fewer, most / 2**24)
        assert round(power, 2) in (0.5, 1), name


def test_a_bias_of_one_in_ten_thousand_shows_past_2_to_the_32():
    """Every order of 5 items equally often, and then one of them a little more."""
    layout = sf.Layout(5)
    every = np.array(list(itertools.permutations(range(5))))
    checks = _checks(apart={"duplicates", "draw-birthday", "serial", "drift"})

    def judged(extra):
        samples = 120 * 2**36 + extra
        ledger = Ledger(checks, layout, [samples], 0.001)
        parts = [(every, 2**36), (every[7:8], extra)]
        entries = []
        for orders, copies in parts[: 1 + bool(extra)]:
            entry = ledger.tally(sf.Batch(orders, layout), SEED)
            for _ in range(copies.bit_length() - 1):
                entry = ledger.merged([entry, entry])
            entries.append(entry)
        ledger.add(ledger.merged(entries))
        return {result.name for result in ledger.results() if result.status == "fail"}

    assert not judged(0)
    assert "orders" in judged(2**23)


class Scripted(sf.Check):
    """Gives the p-value that it was told to for each number of samples."""

    name = "scripted"

    def __init__(self, p_values):
        self.p_values = p_values

    def tally(self, batch):
        return {"records": np.array([len(batch)])}

    def judge(self, tally, look):
        return [sf.Finding("As scripted.", self.p_values[look.samples])]


def _after_looks(*p_values):
    """A ledger that has taken one look for each p-value, 10 records apart."""
    layout, rng = sf.Layout(5), np.random.default_rng(1)
    script = {10 * look: p_value for look, p_value in enumerate(p_values, 1)}
    ledger = Ledger([Scripted(script)], layout, list(script), 0.001)
    for _ in script:
        ledger.add(ledger.tally(sf.Batch(fair_orders(rng, layout, 10), layout), SEED))
    return ledger


@pytest.mark.parametrize(
    ("p_values", "expected"),
    [
        pytest.param((1e-9, 0.5), ("fail", 1e-9, 10), id="diluted"),
        pytest.param((0.5, 1e-9, 0.5, 0.9), ("fail", 1e-9, 20), id="diluted-twice"),
        pytest.param((1e-9, 1e-6), ("fail", 1e-6, 20), id="failed-again"),
        pytest.param((0.1, 0.5), ("pass", 0.5, 20), id="never-failed"),
    ],
)
def test_a_failure_stands(p_values, expected):
    """Only a later failure replaces it, whereas a pass gives way to any later result."""
    ledger = _after_looks(*p_values)
    assert [(each.status, each.p_value, each.samples) for each in ledger.results()] == [expected]
    assert ledger.failed == (expected[0] == "fail")


@pytest.mark.parametrize("p_value", [math.nan, None, -1e-9, 1 + 1e-9, math.inf, -math.inf])
def test_a_p_value_that_is_no_probability_raises(p_value):
    with pytest.raises(RuntimeError, match=f"'scripted' gave the p-value {p_value}"):
        _after_looks(p_value)


@pytest.mark.parametrize(("p_value", "failed"), [(0.0, True), (1.0, False)])
def test_a_p_value_may_be_zero_or_one(p_value, failed):
    assert _after_looks(p_value).failed == failed
