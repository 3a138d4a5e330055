"""Dealers that sort what they deal."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.items.hands import DEALS, runs_of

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
