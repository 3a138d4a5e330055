"""Each statistical check on whole orders: calibrated on fair ones, and sharp on a flaw."""

from collections import defaultdict

import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cards.layouts import layout_for
from shuffleframe.engine import schedule
from shuffleframe.engine.ledger import Ledger
from shuffleframe.stats import budget
from shuffleframe_plugins.checks.duplicates import Duplicates
from tests.support import accuses_fair, fair_orders, findings, orders_of

RUNS = 250
DECK, BOARD, LONG = layout_for(None), sf.Layout(12, shape=(3, 4)), sf.Layout(1024)
SHOE = layout_for(None, size=4, packs=3)

# The check, where to try it, and which findings are so nearly exact that they must be uniform.
FAIR = [
    ("position", sf.Layout(5), 200, {""}),
    ("position", SHOE, 300, {""}),
    ("position", LONG, 20, {""}),
    ("successor", sf.Layout(5), 200, {"", "direction"}),
    ("pairwise", sf.Layout(6), 200, {"", "height"}),
    ("orders", sf.Layout(4), 500, {""}),
    ("fixed-points", sf.Layout(13), 2000, {"", "histogram"}),
    ("cycles", sf.Layout(13), 2000, {"", "histogram"}),
    ("descents", sf.Layout(13), 2000, {"", "histogram"}),
    ("descents", sf.Layout(5000), 1, {""}),
    ("rising-sequences", sf.Layout(13), 2000, {"", "histogram"}),
    ("inversions", sf.Layout(13), 100, {""}),
    ("inversions", LONG, 1, {""}),
    ("parity", sf.Layout(5), 4000, {""}),
    ("duplicates", sf.Layout(9), 8000, set()),
    ("duplicates", SHOE, 4000, set()),
    ("serial", sf.Layout(13), 2000, {"", "histogram", "kept"}),
    ("extreme", sf.Layout(13), 200, set()),
    ("top-two", sf.Layout(5), 400, {""}),
    ("equal-rank", layout_for(None, max_rank=3), 4000, {"", "anywhere"}),
    ("equal-rank", SHOE, 4000, {"", "anywhere"}),
    ("neighbours", sf.Layout(6), 200, {""}),
    ("neighbours", LONG, 1, {""}),
    ("grid-together", BOARD, 1500, {"row", "column", "touching"}),
    ("drift", sf.Layout(13), 2048, set()),
    ("draw-step", sf.Layout(13), 200, set()),
    ("draw-low", sf.Layout(13), 100, {"down", "up"}),
    ("draw-modulo", sf.Layout(13), 500, {"8-down", "8-up", "15-down", "16-up"}),
    ("draw-triples", DECK, 512, {"down", "up"}),
    ("draw-triples", sf.Layout(8), 2000, {"down", "up"}),
    ("draw-birthday", sf.Layout(13), 4000, set()),
]


def ids(cases):
    return [f"{case[0]}-{case[1].size}" for case in cases]


@pytest.mark.parametrize(("name", "layout", "samples", "exact"), FAIR, ids=ids(FAIR))
def test_p_values_are_calibrated(name, layout, samples, exact):
    rng, p_values = np.random.default_rng(1), defaultdict(list)
    for _ in range(RUNS):
        for part, finding in findings(name, fair_orders(rng, layout, samples), layout).items():
            p_values[part].append(finding.p_value)
    assert exact <= set(p_values)
    for part, values in p_values.items():
        assert np.less(values, 0.05).sum() <= scipy.stats.binom.isf(1e-4, RUNS, 0.05), part
        assert part not in exact or scipy.stats.kstest(values, "uniform").pvalue > 1e-4, part


FLAWED = [
    ("position", DECK, 2**15, "flawed-naive-swap", ["", "cell"]),
    ("position", LONG, 20, "flawed-buffer", ["", "cell"]),
    ("successor", DECK, 64, "cut", ["", "direction", "cell"]),
    ("pairwise", DECK, 2**10, "flawed-coin-sort", ["height", "cell"]),
    ("pairwise", DECK, 64, "cut", [""]),
    ("orders", sf.Layout(3), 2**13, "flawed-naive-swap", ["", "cell"]),
    ("fixed-points", DECK, 64, "flawed-sattolo", ["", "histogram"]),
    ("cycles", DECK, 256, "flawed-rounded-index", ["", "histogram"]),
    ("descents", DECK, 2**10, "flawed-tied-keys", ["", "histogram"]),
    ("rising-sequences", DECK, 256, "riffle*7", ["", "histogram"]),
    ("inversions", DECK, 2**10, "flawed-naive-swap", [""]),
    ("inversions", LONG, 1, "flawed-buffer", [""]),
    ("parity", DECK, 64, "flawed-even-only", [""]),
    ("duplicates", DECK, 2**14, "flawed-small-seed(bits=24)", [""]),
    ("serial", DECK, 256, "flawed-carried-over(riffles=1)", ["", "histogram", "kept"]),
    ("extreme", DECK, 2**13, "flawed-skipped", ["", "unshuffled"]),
    ("top-two", DECK, 2**16, "flawed-top-pair(excess=2)", ["", "cell"]),
    ("equal-rank", DECK, 2**14, "flawed-top-pair(excess=3)", ["", "anywhere"]),
    ("neighbours", LONG, 1, "flawed-rows-only(columns=8)", [""]),
    ("grid-together", BOARD, 1500, "flawed-rows-only", ["row", "column", "touching", "row-pair"]),
    ("draw-step", DECK, 64, "flawed-early-stop", ["down"]),
    ("draw-low", DECK, 256, "flawed-naive-swap", ["up"]),
    ("draw-modulo", DECK, 2**11, "flawed-modulo", ["8-down"]),
    ("draw-triples", DECK, 2**10, "flawed-randu", ["down"]),
    ("draw-birthday", DECK, 2**16, "flawed-lcg-high", ["down"]),
]


@pytest.mark.parametrize(("name", "layout", "samples", "flaw", "parts"), FLAWED, ids=ids(FLAWED))
def test_a_flaw_is_caught(name, layout, samples, flaw, parts):
    found = findings(name, orders_of(flaw, layout, samples), layout)
    assert max(found[part].p_value for part in parts) < 1e-6


@pytest.mark.parametrize(
    ("name", "flaw", "part"),
    [
        ("draw-step", "flawed-early-stop", "up"),
        ("draw-triples", "flawed-randu", "up"),
        ("draw-birthday", "flawed-lcg-high", "up"),
    ],
)
def test_a_loop_is_caught_in_the_other_direction(name, flaw, part):
    assert findings(name, 51 - orders_of(flaw, DECK, 2**16)[:, ::-1], DECK)[part].p_value < 1e-6


def test_modulo_bias_is_caught_in_an_upward_loop():
    rng, orders, rows = np.random.default_rng(1), np.tile(np.arange(52), (2048, 1)), np.arange(2048)
    for i in range(52):
        j = i + rng.integers(256, size=len(rows)) % (52 - i)
        orders[rows, i], orders[rows, j] = orders[rows, j], orders[rows, i]
    finding = findings("draw-modulo", orders, DECK)["8-up"]
    assert finding.p_value < 1e-6
    seen, fair = (float(word.strip("%.")) for word in finding.summary.split() if "%" in word)
    assert seen > fair


def test_drift_says_when_the_shuffle_changed():
    orders = np.vstack([orders_of("fisher-yates", DECK, 3072), orders_of("riffle*7", DECK, 1024)])
    finding = findings("drift", orders, DECK)[""]
    assert finding.p_value < 1e-6
    assert "shuffle 3,072" in finding.summary


def test_a_steady_bias_is_no_drift():
    orders = orders_of("flawed-skipped(every=10)", DECK, 4096)
    assert findings("drift", orders, DECK)[""].p_value > 1e-3


@pytest.mark.parametrize(("name", "layout", "samples"), [each[:3] for each in FAIR], ids=ids(FAIR))
@settings(max_examples=4)
@given(data=st.data())
def test_tallies_merge_exactly_however_they_are_cut(name, layout, samples, data):
    check, samples = registry.checks[name], max(samples, 3)
    orders, look = fair_orders(np.random.default_rng(2), layout, samples), sf.Look(layout, samples)
    cuts = sorted(data.draw(st.sets(st.integers(1, samples - 1), min_size=2, max_size=2)))
    pieces = zip(np.split(orders, cuts), [0, *cuts], strict=True)
    a, b, c = (check.tally(sf.Batch(piece, layout, start)) for piece, start in pieces)
    whole = check.judge(check.tally(sf.Batch(orders, layout)), look)
    assert check.judge(check.merge(check.merge(a, b), c), look) == whole
    assert check.judge(check.merge(a, check.merge(b, c)), look) == whole


def test_a_full_tally_of_duplicates_keeps_a_fair_share_of_the_repeats():
    check, orders = Duplicates(capacity=1000), orders_of("fisher-yates", DECK, 3000)
    halves = [check.tally(sf.Batch(orders, DECK)) for _ in range(2)]
    merged, whole = check.merge(*halves), check.tally(sf.Batch(np.vstack([orders] * 2), DECK))
    assert (merged["hashes"] == whole["hashes"]).all()
    assert 500 <= merged["hashes"].shape[1] <= 1000
    assert check.judge(merged, sf.Look(DECK, 6000))[0].statistic == merged["hashes"].shape[1] / 2


def alpha_spent(rng, layout, samples, alpha):
    """The sum of the thresholds at each look that the whole battery takes at fair orders."""
    checks = [check for check in registry.checks if isinstance(check, sf.Check)]
    looks = budget.looks(schedule.first_look(layout.size), samples)
    ledger, spent = Ledger(checks, layout, looks, alpha), []
    for chunk in schedule.chunks(layout.size, samples, 1):
        batch = sf.Batch(fair_orders(rng, layout, chunk.count), layout, chunk.start)
        ledger.add(ledger.tally(batch, chunk.seed))
        if ledger.samples in looks:
            judged = [each for each in ledger.results() if each.samples == ledger.samples]
            spent.append(sum(each.threshold for each in judged))
    assert len(spent) == len(looks)
    return spent


@pytest.mark.parametrize("size", [2, 3, 5, 13, 52, 300])
def test_the_whole_battery_keeps_to_alpha(size):
    """A miscount of checks or looks shows in the thresholds, which must sum to at most alpha.

    A few runs cannot show it by false alarms alone, because the looks overlap and many p-values
    are conservative. Those are counted too, for p-values that are far too small.
    """
    rng, runs = np.random.default_rng(size), 10 if size == 300 else 25
    failed = sum(accuses_fair(rng, sf.Layout(size), 512, 0.1) for _ in range(runs))
    assert failed <= scipy.stats.binom.isf(0.01, runs, 0.1)
    spent = alpha_spent(rng, sf.Layout(size), 512, 0.1)
    spare = max(spent)  # the look of a run that is cut short
    assert 0 < sum(spent) + spare <= 0.1 * (1 + 1e-9)
