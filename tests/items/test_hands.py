"""Dealers that sort what they deal."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.items.hands import DEALS, runs_of
from tests.support import CAT

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
PLACES = {card: place for place, card in enumerate(CARDS)}


def verify(subject, **options):
    usual = {"samples": 2560, "seed": 1, "backend": "array", "diagnose": False}
    slow = "hand-shapes,high-card-points"
    return sf.verify(subject, skip=slow, **usual | options)


def by_rank(hand):
    return sorted(hand, key=lambda card: card[0])


def by_suit(hand):
    return sorted(hand, key=lambda card: card[1], reverse=True)


@given(st.integers(), st.sampled_from([sorted, by_rank]), st.integers(5, 13))
def test_sorted_hands_are_found_and_an_unsorted_stock_is_not(seed, sort, size):
    rng = random.Random(seed)
    decks = [rng.sample(CARDS, 52) for _ in range(DEALS)]
    deals = [sort(deck[:size]) + sort(deck[size : 2 * size]) + deck[2 * size :] for deck in decks]
    sizes = size, size, 52 - 2 * size
    assert runs_of(deals, sizes, PLACES) == (size, size) + (1,) * sizes[2]
    assert runs_of(decks, sizes, PLACES) == (1,) * 52


def hands(deck, sort, size=13):
    return [sort(deck[seat : 4 * size : 4]) for seat in range(4)]


@pytest.mark.parametrize(
    ("deal", "take"),
    [
        (lambda deck: hands(deck, by_suit), None),
        (lambda deck: dict(zip("NESW", hands(deck, set), strict=True)), None),
        (lambda deck: hands(deck, by_rank, 5), 20),
        (lambda deck: (hands(deck, sorted, 5), deck[20:]), None),
        (lambda deck: by_rank(deck[:5]), 5),
    ],
)
def test_a_fair_dealer_passes_however_it_sorts(deal, take):
    report = verify(lambda rng: deal(rng.sample(CARDS, 52)), take=take)
    assert (report.verdict, report.sizes) == ("pass", [52])
    assert "came sorted" in " ".join(report.notes)


def test_sorting_hides_no_bias_in_who_gets_what():
    def deal(rng):
        deck = sf.Deck()
        deck.shuffle("riffle*3", rng)
        return [sf.sort_cards(hand) for hand in deck.deal(4, block=13)]

    assert verify(deal).verdict == "fail"


def test_a_function_of_a_list_that_sorts_its_hands_is_told_how_to_go_on():
    def deal(cards, rng):
        return hands(rng.sample(cards, 52), sorted)

    with pytest.raises(sf.UsageError, match="--take 52"):
        verify(deal)
    assert verify(deal, take=52).verdict == "pass"


def whole_batches(cards, rng):
    return rng.sample([cards[at : at + 13] for at in range(0, 52, 13)], 4)


def nearly_in_order(cards, rng):
    cards.sort(key=lambda card: card + 4 * rng.random())
    return [cards[at : at + 13] for at in range(0, 52, 13)]


@pytest.mark.parametrize("loader", [whole_batches, nearly_in_order, lambda c: hands(c, list)])
def test_a_feeble_shuffle_is_not_taken_for_a_sort(loader):
    assert verify(loader).verdict == "fail"


LANDS = [f"spell{name}" for name in "abcdefghij"] * 4 + ["land"] * 20


def pairs_first(hand):
    ranks = [card[0] for card in hand]
    return sorted(hand, key=lambda card: (ranks.count(card[0]), card[0]))


def reservoir(rng):
    kept = list(range(5))
    for item in range(5, 20):
        if (slot := rng.randint(0, item)) < 5:
            kept[slot] = item
    return kept


def seats(deck):
    return [" ".join(hand) + " |" for hand in hands(deck, by_suit)]


# How a record is made, what verify and audit are told, and whether its order is ignored.
RECORDS = {
    "in order of the draw": (lambda rng: rng.sample(CARDS, 7), {"take": 7}, False),
    "as text": (lambda rng: sorted(rng.sample(CARDS, 7)), {"take": 7}, True),
    "by suit": (lambda rng: by_suit(rng.sample(CARDS, 7)), {"take": 7}, True),
    "pairs together": (lambda rng: pairs_first(rng.sample(CARDS, 7)), {"take": 7}, True),
    "lands first": (
        lambda rng: sorted(rng.sample(LANDS, 7), key="land".__ne__),
        {"take": 7, "pack": LANDS},
        True,
    ),
    "a bonus ball": (
        lambda rng: sorted((balls := rng.sample(range(1, 21), 6))[:5]) + balls[5:],
        {"take": 6},
        True,
    ),
    "four seats": (lambda rng: seats(rng.sample(CARDS, 52)), {}, True),
    "a reservoir": (reservoir, {"take": 5}, False),
}


def printed(deal, count=2560):
    rng = random.Random(1)
    lines = (" ".join(map(str, deal(rng))).removesuffix(" |") + "\n" for _ in range(count))
    Path("out.txt").write_text("".join(lines))
    return {"exec": f"{CAT} out.txt", "reproducible": True, "backend": None}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_program_and_its_log_get_the_same_reading(write, kind):
    deal, options, ignored = RECORDS[kind]
    run = verify(None, **printed(deal), **options)
    log = sf.audit("out.txt", pack=options.get("pack"))
    assert run.verdict == log.verdict == ("fail" if deal is reservoir else "pass")
    assert ("--ordered" in " ".join(run.notes)) == ("ignored" in " ".join(log.reading)) == ignored


def test_unordered_judges_only_which_items_are_drawn(write):
    assert verify(reservoir, take=5, ordered=False).verdict == "pass"
    assert verify(None, **printed(reservoir), take=5, ordered=False).verdict == "pass"

    def biased(rng):
        return rng.sample(range(rng.choice([10, 12])), 3)

    assert verify(biased, take=3, ordered=False).verdict == "fail"


def test_unordered_needs_something_left_to_judge():
    with pytest.raises(sf.UsageError, match="nothing is left to judge"):
        verify(lambda rng: rng.sample(CARDS, 52), ordered=False)


def test_ordered_holds_sorted_hands_against_the_dealer():
    assert verify(lambda rng: sorted(rng.sample(CARDS, 5)), take=5, ordered=True).verdict == "fail"


def test_a_flat_order_of_sorted_runs_is_for_the_user_to_explain():
    def two_piles(rng):
        deck = rng.sample(range(20), 20)
        return sorted(deck[:10]) + sorted(deck[10:])

    with pytest.raises(sf.UsageError, match=r"2 sorted runs.*--unordered.*--ordered"):
        verify(two_piles)
    assert [verify(two_piles, ordered=each).verdict for each in (False, True)] == ["pass", "fail"]


@pytest.mark.parametrize("noise", [60, 120])
def test_the_right_items_in_a_half_shuffled_order_fail(noise):
    def deal(rng):
        return sorted(rng.sample(range(52), 6), key=lambda item: item + noise * rng.random())

    assert verify(deal, take=6).verdict == "fail"
