import itertools

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.verification import schedule
from shuffleframe.verification.ledger import Ledger
from tests.support import fair_orders


@pytest.mark.parametrize(
    "layout",
    [sf.Layout(5), sf.Layout(52), sf.Layout(16, shape=(4, 4)), sf.Layout(600)],
    ids=lambda layout: layout.size,
)
def test_counters_hold_the_longest_run(layout):
    """Doubling one batch, again and again, must scale every sum exactly, far past 2^32."""
    rng, most = np.random.default_rng(1), schedule.most_samples(layout)
    growing = {"duplicates", "draw-birthday"}  # these keep records, and have a capacity
    checks = [each for each in registry.checks if isinstance(each, sf.Check)]
    ledger = Ledger([each for each in checks if each.name not in growing], layout, [most], 0.001)
    first = entry = ledger.tally(sf.Batch(fair_orders(rng, layout, 64), layout), None)
    while entry[0] < most:
        before, entry = entry, ledger.merged([entry, entry])
        for check, tally in entry[1].items():
            for key, array in tally.items():
                once, name = before[1][check][key], f"{check}: {key}"
                assert np.all(np.abs(array) >= np.abs(once)), name
                assert np.all(np.sign(array) * np.sign(once) >= 0), name
    assert most >= 2**42
    for key, array in entry[1]["position"].items():
        assert np.array_equal(array, first[1]["position"][key] * (most // 64))


def test_a_bias_of_one_in_ten_thousand_shows_past_2_to_the_32():
    """Every order of 5 items equally often, and then one of them a little more."""
    layout = sf.Layout(5)
    every = np.array(list(itertools.permutations(range(5))))
    apart = {"duplicates", "draw-birthday", "serial", "drift"}  # copies are not independent
    checks = [c for c in registry.checks if isinstance(c, sf.Check) and c.name not in apart]

    def judged(extra):
        samples = 120 * 2**36 + extra
        ledger = Ledger(checks, layout, [samples], 0.001)
        parts = [(every, 2**36), (every[7:8], extra)]
        entries = []
        for orders, copies in parts[: 1 + bool(extra)]:
            entry = ledger.tally(sf.Batch(orders, layout), None)
            for _ in range(copies.bit_length() - 1):
                entry = ledger.merged([entry, entry])
            entries.append(entry)
        ledger.add(ledger.merged(entries))
        return {result.name for result in ledger.results() if result.status == "fail"}

    assert not judged(0)
    assert "orders" in judged(2**23)
