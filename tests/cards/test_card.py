import dataclasses

import pytest

import shuffleframe as sf
from shuffleframe import Card, Rank, Suit


@pytest.mark.parametrize("text", ["10H", "Th", "10♥", "t♡", " 10h\n", "10♥\ufe0f"])
def test_the_spellings_of_a_card(text):
    assert Card.parse(text) == Card(Rank.TEN, Suit.HEARTS)


def test_every_card_reads_back_from_its_text():
    cards = {Card(rank, suit) for rank in Rank for suit in Suit}
    assert len(cards) == 52
    for card in cards:
        assert Card.parse(str(card)) == card
        assert repr(card) == f"Card.parse('{card}')"


def test_how_cards_print():
    assert [str(Card(*each)) for each in [(1, "C"), (10, "H"), (13, "S")]] == ["AC", "10H", "KS"]


@pytest.mark.parametrize("text", ["", "H", "10", "1H", "11H", "AX", "HA", "AC 2C"])
def test_what_is_not_a_card_is_refused(text):
    with pytest.raises(sf.UsageError, match="is not a card"):
        Card.parse(text)


@pytest.mark.parametrize(("rank", "suit"), [(0, "C"), (14, "C"), (1, "X")])
def test_no_card_has_an_unknown_rank_or_suit(rank, suit):
    with pytest.raises(ValueError, match="is not a valid"):
        Card(rank, suit)


def test_a_card_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Card.parse("AC").rank = Rank.KING
