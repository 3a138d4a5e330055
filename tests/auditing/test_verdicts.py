"""Each kind of record, from its items to its verdict."""

import random

import pytest
from scipy import stats

import shuffleframe as sf
from tests.dealt_logs import CARDS, SONGS, draw, line, pbn, saved, shuffled

DECK_LIST = [f"spell {kind}" for kind in "abcdefghij"] * 4 + ["land"] * 20


def in_hands(deck):
    return [sorted(deck[at : at + 5]) for at in range(0, 20, 5)]


# The pool, what is written down of a shuffle of it, the options, and how it must be read.
KINDS = {
    "whole orders": (SONGS, list, {}, "a whole order of 7 items"),
    "first k": (CARDS, lambda deck: deck[:7], {}, "7 drawn from the 52 cards"),
    "unordered": (range(1, 31), lambda deck: sorted(deck[:6]), {}, "6 drawn from the numbers"),
    "sorted hands": (range(20), in_hands, {}, "4 hands of 5"),
    "shoe": (CARDS * 2, lambda deck: deck[:8], {"packs": 2}, "from 104 items"),
    "whole shoe": ([*range(5)] * 3, list, {}, "a whole order of 15 items"),
    "deck list": (DECK_LIST, lambda deck: sorted(deck[:7]), {"pack": DECK_LIST}, "from 60 items"),
}


def audited(kind, count, shuffle, **more):
    pool, written, options, reading = KINDS[kind]
    report = sf.audit([written(shuffle(pool)) for _ in range(count)], **options, **more)
    assert reading in report.reading[1]
    return report


@pytest.mark.parametrize("kind", KINDS)
def test_fair_logs_fail_no_more_often_than_alpha_and_meet_no_trap(kind):
    rng, runs, alpha = random.Random(1), 20, 0.1
    reports = [audited(kind, 100, lambda x: shuffled(rng, x), alpha=alpha) for _ in range(runs)]
    alarms = sum(report.verdict == "fail" for report in reports)
    assert stats.binom.sf(alarms - 1, runs, alpha) > 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_an_item_that_rises_to_the_top_is_caught(kind, no_diagnosis):
    rng, favoured = random.Random(2), KINDS[kind][0][3]

    def shuffle(pool):
        return sorted(pool, key=lambda item: rng.expovariate(2.5 if item == favoured else 1))

    assert audited(kind, 700, shuffle).verdict == "fail"


def bridge(deals):
    games = (f'[Board "{board}"]\n{pbn(deal)}\n' for board, deal in enumerate(deals, 1))
    report = sf.audit(saved(games, "deals.pbn"))
    return {each.check for each in report.checks if each.status == "fail"}


def best_of_three(rng, score):
    return max((shuffled(rng, CARDS) for _ in range(3)), key=score)


def test_bridge_deals_that_are_too_flat():
    def flatness(deal):
        suits = ["".join(card[1] for card in deal[at : at + 13]) for at in range(0, 52, 13)]
        return -sum(hand.count(suit) ** 2 for hand in suits for suit in "CDHS")

    rng = random.Random(3)
    assert "hand-shapes" in bridge(best_of_three(rng, flatness) for _ in range(200))


def test_a_seat_that_gets_the_points():
    def points(deal):
        return sum("JQKA".find(card[0]) + 1 for card in deal[:13])

    rng = random.Random(4)
    assert "high-card-points" in bridge(best_of_three(rng, points) for _ in range(100))


def test_a_smoothed_opening_hand():
    rng = random.Random(5)

    def shuffle(pool):
        decks = [shuffled(rng, pool) for _ in range(2)]
        return min(decks, key=lambda deck: abs(deck[:7].count("land") - 7 / 3))

    assert audited("deck list", 800, shuffle).verdict == "fail"


def test_one_order_with_a_trend():
    rng = random.Random(6)
    order = sorted(range(366), key=lambda item: rng.gauss(-item, 250))
    report = sf.audit(saved(order), one_order=True)
    assert report.verdict == "fail"
    assert "Spearman" in report.summary


def test_a_cause_is_named_from_the_log_alone():
    rng = random.Random(7)

    def sattolo(deck):
        for i in range(len(deck) - 1, 0, -1):
            j = rng.randrange(i)
            deck[i], deck[j] = deck[j], deck[i]
        return deck

    report = sf.audit([sattolo(list(range(10))) for _ in range(300)])
    assert (report.diagnosis[0].cause, report.samples) == ("sattolo", 300)


@pytest.mark.parametrize(("size", "count"), [(52, 400), (20, 1000)])
def test_a_short_log_of_the_naive_swap_is_not_blamed_on_a_modulo(size, count):
    rng = random.Random(7)

    def naive(deck):
        for i in range(size):
            j = rng.randrange(size)
            deck[i], deck[j] = deck[j], deck[i]
        return deck

    report = sf.audit([naive(list(range(size))) for _ in range(count)])
    assert [each.cause for each in report.diagnosis] == ["naive-swap"]


def test_a_faro_is_one_order_again_and_again_and_no_deal_of_sorted_hands():
    report = sf.audit([[card for top in range(26) for card in (top, top + 26)]] * 40)
    assert report.diagnosis[0].cause == "constant"


def test_a_small_log_says_how_many_more_would_settle_it():
    rng = random.Random(8)
    records = [line(draw(rng)) for _ in range(359)]  # 50 (49/6 - 1), rounded up
    small = sf.audit(saved(records[:100]), pool=49)
    assert (small.verdict, small.samples) == ("inconclusive", 100)
    assert "259 more" in small.summary
    assert "times its fair value" in small.summary
    assert sf.audit(saved(records[:-1]), pool=49).verdict == "inconclusive"
    assert sf.audit(saved(records), pool=49).verdict == "pass"


def test_checks_can_be_chosen_or_left_out():
    rng = random.Random(1)
    orders = [shuffled(rng, range(6)) for _ in range(400)]

    def ran(**options):
        report = sf.audit(orders, **options)
        assert any("left out" in note for note in report.notes)
        return {each.check for each in report.checks if each.status != "skipped"}

    assert ran(checks="position,parity") == {"position", "parity"}
    assert "position" not in ran(skip=["position"]) >= {"parity", "pairwise"}
