"""Hold'em and bridge: calibrated on fair deals, and sharp on rigs in their own terms."""

import pickle
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cards.layouts import layout_for
from shuffleframe_plugins.games import poker
from tests.support import fair_orders

DECK = layout_for(None)
CARDS = replace(DECK, items=DECK.labels)
BOARD = [13, 14, 15, 17, 19]
BY_RANK = np.arange(52) % 13 * 4 + np.arange(52) // 13  # each card's number, if rank is n // 4


def fair(count, seed=1):
    return fair_orders(np.random.default_rng(seed), DECK, count)


def judged(checks, orders, layout=DECK):
    batch, look = sf.Batch(orders, layout), sf.Look(layout, len(orders))
    return {
        f"{check.name}:{each.part}".rstrip(":"): each
        for check in checks
        for each in check.judge(check.tally(batch), look)
    }


def holdem(layout=DECK, players=6):
    return registry.games["holdem"].checks(layout, players)


def best_of_two(score, count=2048):
    one, other = fair(count, 1), fair(count, 2)
    return np.where((score(one) >= score(other))[:, None], one, other)


def strengths(orders):
    return poker.strengths(orders[:, :12].reshape(-1, 2, 6).swapaxes(1, 2), orders[:, BOARD])


RIGS = [
    (lambda o: o[:, 3] % 13 == o[:, 9] % 13, "pocket-pairs", "Seat 4 was dealt a pocket pair 1"),
    (lambda o: o[:, 5] // 13 != o[:, 11] // 13, "suited-cards", "Seat 6 was dealt suited cards"),
    (lambda o: (o[:, :6] % 13 == o[:, 6:12] % 13).sum(1), "pocket-pairs:table", "The average"),
    (lambda o: np.ptp(o[:, 13:16] // 13, axis=1) == 0, "flops", "The flop was of one suit"),
    (lambda o: strengths(o).argmax(axis=1) == 1, "showdowns", "Seat 2 won a showdown"),
    (lambda o: strengths(o).max(axis=1), "final-hands:table", "The average number of hands"),
    (
        lambda o: poker.categories(strengths(o)[:, 2]) == 1,
        "final-hands:category",
        "Seat 3 ended with one pair",
    ),
]


@pytest.mark.parametrize(("score", "name", "words"), RIGS, ids=[each[1] for each in RIGS])
def test_a_rig_is_named_in_the_games_terms_however_cards_are_numbered(score, name, words):
    checks, orders = holdem(), best_of_two(score)
    for numbers, other in (orders, False), (BY_RANK[orders], True):
        finding = judged(checks, numbers)[name]
        assert finding.p_value < 1e-6
        assert finding.summary.startswith(words)
        assert ("n // 4" in finding.summary) == other


@pytest.mark.parametrize(("game", "players", "runs"), [("holdem", 6, 150), ("bridge", None, 20)])
def test_p_values_are_calibrated(game, players, runs):
    checks, p_values = registry.games[game].checks(CARDS, players), defaultdict(list)
    for seed in range(runs):
        for name, finding in judged(checks, fair(300, seed)).items():
            p_values[name].append(finding.p_value)
    for name, values in p_values.items():
        assert np.less(values, 0.05).sum() <= scipy.stats.binom.isf(1e-4, runs, 0.05), name


@pytest.mark.parametrize(
    ("seat", "words"), [(slice(1, None, 4), "East"), (slice(39, None), "13 cards at a time")]
)
def test_bridge_is_dealt_both_ways(seat, words):
    orders = best_of_two(lambda o: (o[:, seat] % 13 == 0).sum(axis=1), 512)
    finding = judged(registry.games["bridge"].checks(DECK, None), orders)["high-card-points:seat"]
    assert finding.p_value < 1e-6
    assert words in finding.summary


@pytest.mark.parametrize("game", ["holdem", "bridge"])
def test_tallies_merge_exactly_and_checks_can_go_to_workers(game):
    orders = fair(100)
    for check in pickle.loads(pickle.dumps(registry.games[game].checks(DECK, 4))):
        parts = (check.tally(sf.Batch(part, DECK)) for part in np.split(orders, [1, 40]))
        np.testing.assert_equal(check.merge(*parts), check.tally(sf.Batch(orders, DECK)))


@pytest.mark.parametrize(
    ("hands", "players", "count", "words"),
    [
        (None, 6, 5, "1st and 7th cards, and the board was the 14th, 15th, 16th, 18th and 20th"),
        ((1,) * 9, 2, 5, "1st and 2nd cards, and the board was the 5th, 6th, 7th, 8th and 9th"),
        ((2, 2, 3), None, 3, "2 seats"),
        ((2, 2, 5), None, 4, "2 seats"),  # a sorted board hides its flop
        ((1, 1), None, 2, "1 seat,"),
    ],
)
def test_a_record_is_read_by_what_it_holds(hands, players, count, words):
    layout = replace(CARDS, hands=hands)
    assert len(holdem(layout, players)) == count
    assert words in registry.games["holdem"].dealing(layout, players)


@pytest.mark.parametrize(
    ("game", "layout", "players", "words"),
    [
        ("holdem", DECK, None, "--players 6"),
        ("holdem", DECK, 23, "at most 22"),
        ("holdem", replace(DECK, hands=(1,) * 13), 6, "first 20 cards"),
        ("holdem", replace(DECK, hands=(7,)), 1, "hands of 7, unordered"),
        ("holdem", layout_for(None, packs=2), 6, "104 items, some of them identical"),
        ("holdem", sf.Layout(52, labels=tuple(f"x{n}" for n in range(52))), 6, "'x0'"),
        ("bridge", DECK, 3, "4 players"),
        ("bridge", replace(DECK, hands=(1,) * 13), None, "all 52 cards"),
    ],
)
def test_what_is_no_deal_of_the_game_is_refused(game, layout, players, words):
    with pytest.raises(sf.UsageError, match=words):
        registry.games[game].checks(layout, players)
