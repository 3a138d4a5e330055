"""`--game` and `--statistic`, through `verify`, `audit` and `assert_fair`."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

import shuffleframe as sf
from shuffleframe.cards.layouts import layout_for
from shuffleframe.verification import statistic
from shuffleframe.verification.statistic import Statistic
from tests.support import fair_orders

DECK, TEN = layout_for(None), sf.Layout(10)
QUICK = {"seed": 1, "backend": "array", "checks": "position", "samples": 4096, "diagnose": False}
HAND = """
    def lands(cards):
        return sum(card < 22 for card in cards[:7])

    def smoothed(cards, rng):
        decks = [rng.sample(cards, len(cards)) for _ in range(2)]
        return min(decks, key=lambda deck: abs(lands(deck) - 3))
"""


def lands(cards):
    return sum(card < 4 for card in cards[:3])


def p_value(function, orders, layout=TEN, seed=0):
    check, batch = Statistic(function, "f", layout), sf.Batch(orders, layout)
    batch.seed = seed
    return check.judge(check.tally(batch), sf.Look(layout, len(orders)))[0].p_value


@pytest.mark.parametrize("function", [lands, lambda cards: cards[0] / 7 + cards[1] ** 2])
def test_the_p_value_is_valid_with_one_fair_deal_for_each_record(function, monkeypatch):
    monkeypatch.setattr(statistic, "EARLY_DEALS", 1)
    rng, runs = np.random.default_rng(1), 200
    values = [p_value(function, fair_orders(rng, TEN, 60), seed=seed) for seed in range(runs)]
    assert 0 < np.less(values, 0.2).sum() <= scipy.stats.binom.isf(1e-4, runs, 0.2)


def test_a_value_that_is_no_count_is_judged_too():
    orders = fair_orders(np.random.default_rng(1), TEN, 1024)
    orders = orders[orders[:, :3].sum(axis=1) < 19]
    assert p_value(lambda cards: sum(card**1.1 for card in cards[:3]), orders) < 1e-6


def test_sorted_hands_are_compared_with_sorted_hands():
    hands = np.sort(fair_orders(np.random.default_rng(1), TEN, 1024)[:, :3])
    assert p_value(lambda cards: cards[0], hands, replace(TEN, hands=(3,))) > 1e-3


def test_tallies_merge_exactly_and_the_check_can_go_to_workers(monkeypatch):
    monkeypatch.setattr(statistic, "EARLY", 50)
    check = pickle.loads(pickle.dumps(Statistic(sum, "sum", layout := replace(TEN, hands=(1, 1)))))
    orders = fair_orders(np.random.default_rng(1), TEN, 100)[:, :2]
    pieces = zip(np.split(orders, [7, 60]), [0, 7, 60], strict=True)
    merged = check.merge(*(check.tally(sf.Batch(piece, layout, at)) for piece, at in pieces))
    np.testing.assert_equal(merged, check.tally(sf.Batch(orders, layout)))


def test_smoothed_hands_fail_and_fair_ones_pass(write):
    write("hand.py", HAND)
    options = QUICK | {"statistic": "hand.py:lands"}
    report = sf.verify("hand.py:smoothed", **options)
    assert (report.verdict, report.samples <= 512) == ("fail", True)
    assert report.summary.startswith("The value of lands was")
    report = sf.verify("fisher-yates", **options)
    assert "lands were like those of fair deals" in report.summary
    assert "--statistic hand.py:lands" in report.replay
    assert "hand.py" in report.sha256


def test_a_statistic_is_handed_the_items_of_a_pack_or_a_log():
    seen = set()
    pack = ["Forest"] * 4 + ["Elf", "Bear"]
    report = sf.verify("fisher-yates", pack=pack, statistic=lambda d: seen.update(d) or 0, **QUICK)
    assert seen == set(pack)
    assert "never varied, so it tested nothing" in report.summary
    assert report.replay is None
    seen.clear()
    log = fair_orders(np.random.default_rng(1), TEN, 100) + 1
    sf.audit(log, statistic=lambda deal: seen.update(deal) or 0, checks="position")
    assert seen == set(range(1, 11))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / 0", "raised ZeroDivisionError.*line 2"),
        ("None", "returned None"),
        ("'3'", "returned '3'"),
        ("float('nan')", "returned nan"),
        ("cards", r"returned \["),
    ],
)
def test_a_statistic_that_gives_no_number_gives_no_verdict(write, body, words):
    write("bad.py", f"def count(cards):\n    return {body}\n")
    with pytest.raises(sf.UsageError, match=f"--statistic bad.py:count {words}"):
        sf.verify("fisher-yates", statistic="bad.py:count", **QUICK)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"players": 6}, "goes with a game"),
        ({"game": "holdme"}, "did you mean 'holdem'"),
        ({"game": "holdem", "players": 0}, "players"),
        ({"game": "bridge", "expect": "deterministic"}, "expected to be deterministic"),
        ({"statistic": lands, "expect": "derangement"}, "expected to be derangement"),
        ({"statistic": "hand.py"}, "takes a function"),
        ({"statistic": "gone.py:f"}, "there is no file gone.py"),
    ],
)
def test_wrong_options_are_refused(options, words):
    with pytest.raises(sf.UsageError, match=words):
        sf.verify("fisher-yates", **QUICK, **options)


def test_a_game_leads_the_report_which_shows_how_it_was_dealt():
    options = QUICK | {"checks": "two-positions", "game": "holdem", "players": 6}
    with pytest.raises(AssertionError, match="Seat 1 was dealt a pocket pair") as failed:
        sf.assert_fair("flawed-pocket-pairs", **options)
    assert "seat 1 had the 1st and 7th cards" in str(failed.value)


def test_a_log_of_cards_is_judged_as_a_game():
    deals = fair_orders(np.random.default_rng(1), DECK, 2000)[:, :9]
    deals = deals[(deals[:, 2] // 13 == deals[:, 3] // 13) | (np.arange(2000) % 2 == 0)]
    report = sf.audit(np.array(DECK.labels)[deals].tolist(), game="holdem", players=2)
    assert report.summary.startswith("Seat 2 was dealt suited cards")
    assert "n // 4" not in " ".join(report.notes)
    assert "--unordered" not in report.summary


def test_a_run_resumes_with_its_added_checks(write):
    write("hand.py", HAND)
    options = QUICK | {"game": "holdem", "players": 2, "statistic": "hand.py:lands", "jobs": 1}

    def stop(done, planned):
        if done >= 1024:
            raise KeyboardInterrupt

    assert sf.verify("fisher-yates", checkpoint="run.npz", progress=stop, **options).interrupted
    resumed = sf.verify("fisher-yates", checkpoint="run.npz", **options)
    assert resumed.checks == sf.verify("fisher-yates", **options).checks
    with pytest.raises(sf.UsageError, match="--players 2"):
        sf.verify("fisher-yates", checkpoint="run.npz", **options | {"players": 3})
