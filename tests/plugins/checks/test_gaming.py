"""The gaming battery: its null laws, its planted flaws, and its report."""

import itertools
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe_plugins.checks.gaming import gaming
from shuffleframe_plugins.checks.gaming.games import _laws
from shuffleframe_plugins.checks.gaming.positions import _product_law, runs_tails

CHECKS = {check.name: check for check in gaming().checks}
OWN = [name for name in CHECKS if name not in ("frequency", "position", "duplicates")]
DECK = sf.Layout(13)
LAYOUTS = {
    "whole": DECK,
    "uneven": sf.Layout(9, kinds=(0, 0, 0, 0, 0, 1, 1, 2, 3)),
    "top": sf.Layout(15, hands=(1, 1, 1)),
    "hands": sf.Layout(20, hands=(3, 2)),
}


def fair(layout, samples, seed=0):
    start = np.tile(np.array(layout.kinds or range(layout.size)), (samples, 1))
    return np.random.default_rng(seed).permuted(start, axis=1)[:, : layout.width]


def p_value(name, orders, layout=DECK):
    check = CHECKS[name]
    findings = check.judge(check.tally(sf.Batch(orders, layout)), sf.Look(layout, len(orders)))
    return min(each.p_value for each in findings) * len(findings)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_fair_games_seldom_look_odd(layout):
    names = [name for name in OWN if not CHECKS[name].skip_reason(sf.Look(layout, 1024))]
    games = [fair(layout, 1024, seed) for seed in range(100)]
    assert len(names) == (len(OWN) if layout.ordered else 2)
    for name in names:
        p_values = np.array([p_value(name, each, layout) for each in games])
        assert (p_values < 0.05).sum() <= 12, name
        assert (p_values < 0.5).sum() >= 15, name


def favoured(orders):
    return np.where(np.arange(len(orders))[:, None] % 8, orders, np.sort(orders))


def first_two_alike(orders):
    return orders[abs(orders[:, 0] - orders[:, 1]) < 9]


def in_streaks(orders):
    blocks = orders.reshape(-1, 8, 13)
    return np.take_along_axis(blocks, blocks[:, :, :1].argsort(1), 1).reshape(-1, 13)


def some_repeated(orders):
    orders[1::40] = orders[::40]
    return orders


def every_top_card_in_turn(orders):
    top = np.concatenate(fair(DECK, len(orders) // 13 + 1, seed=1))[: len(orders), None]
    return (orders - orders[:, :1] + top) % 13


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("position-chi-square", favoured),
        ("position-correlation", first_two_alike),
        ("serial-correlation", in_streaks),
        ("position-runs", in_streaks),
        ("overlaps", some_repeated),
        ("coupon-collector", every_top_card_in_turn),
    ],
)
def test_each_check_catches_its_flaw(name, flaw):
    assert p_value(name, flaw(fair(DECK, 4096))) < 1e-9


@given(st.sets(st.integers(1, 699), max_size=6), st.sampled_from(OWN))
def test_a_tally_does_not_depend_on_the_cuts(cuts, name):
    check, orders, edges = CHECKS[name], fair(DECK, 700), [0, *sorted(cuts), 700]
    parts = [check.tally(sf.Batch(orders[a:b], DECK, a)) for a, b in itertools.pairwise(edges)]
    merged = check.merge(parts[0], check.merge(*parts[1:])) if cuts else parts[0]
    np.testing.assert_equal(merged, check.tally(sf.Batch(orders, DECK)))


@pytest.mark.parametrize(("high", "low"), [(1, 6), (5, 5), (4, 9)])
def test_the_law_of_runs_is_that_of_every_row(high, low):
    places = range(high + low)
    rows = ([at in chosen for at in places] for chosen in itertools.combinations(places, high))
    counts = Counter(len(list(itertools.groupby(row))) for row in rows)
    mean = 1 + 2 * high * low / (high + low)
    for runs in counts:
        tail = sum(n for k, n in counts.items() if (k >= runs if runs > mean else k <= runs))
        assert runs_tails(runs, high, low) == pytest.approx(min(2 * tail / counts.total(), 1))


def test_the_known_means():
    variance = 52**2 / 3 - 1 / 3
    assert _product_law(sf.Layout(52), True).mean / variance == pytest.approx(-1 / 51)
    assert _laws(sf.Layout(4))[1].mean == pytest.approx(4 * (1 + 1 / 2 + 1 / 3 + 1 / 4))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_report_maps_each_rule_and_records_what_was_tested(write):
    write("game.py", "def shuffle(cards, rng): rng.shuffle(cards)")
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in ["init"], ["add", "."], ["commit", "-m", "Deal"], ["rev-parse", "HEAD"]:
        said = subprocess.run([*git, *words], capture_output=True, text=True, check=True).stdout
    report = sf.verify("game.py:shuffle", size=13, samples=1024, battery="gaming", seed=1)
    assert (report.verdict, report.alpha, report.battery.commit) == ("pass", 0.01, said.strip())
    assert Counter(rule.status for rule in report.battery.rules) == {"pass": 11, "skipped": 2}
    assert sf.Report.from_dict(report.to_dict()) == report
    for name in "terminal", "markdown", "html":
        shown = " ".join(registry.reporters[name].render(report).split())
        for words in "Coupon collector", "not certification", "only from summaries", said.strip():
            assert words in shown, name
    write("game.py", "def shuffle(cards, rng): cards.reverse()")
    report = sf.verify("game.py:shuffle", size=13, samples=64, battery="gaming", diagnose=False)
    assert report.battery.commit.endswith("not committed")
    assert report.battery.rules[0].status == "fail"


def test_a_battery_is_a_plugin(offer):
    rules = [sf.Rule("House rules", "No repeats", ("duplicates",))]
    offer(batteries=[sf.Battery(name="house", checks=[CHECKS["duplicates"]], rules=rules)])
    report = sf.audit(fair(DECK, 700), battery="house")
    assert [each.name for each in report.checks] == ["duplicates"]
    assert report.battery.rules[0].status == "pass"


@pytest.mark.parametrize("other", [{"alpha": 0.05}, {"checks": "position"}])
def test_what_would_undo_a_battery_is_refused(other):
    with pytest.raises(sf.UsageError, match=next(iter(other))):
        sf.verify("fisher-yates", battery="gaming", **other)
