import pytest

import shuffleframe as sf
from shuffleframe.items.lists import read_pack

HAND = read_pack("KH 2S Joker AH 10C 2D AC")


@pytest.mark.parametrize(
    ("by", "options", "due"),
    [
        ("rank", {}, "AH AC 2S 2D 10C KH Joker"),
        ("rank", {"descending": True}, "KH 10C 2S 2D AH AC Joker"),
        ("rank-suit", {}, "AC AH 2D 2S 10C KH Joker"),
        ("rank-suit", {"ace_high": True, "suits": "s, h, d, c"}, "2S 2D 10C KH AH AC Joker"),
        ("suit", {"jokers": "first"}, "Joker AC 10C 2D AH KH 2S"),
        ("suit-rank", {"descending": True, "ace_high": True}, "2S AH KH 2D AC 10C Joker"),
        (
            "suit",
            {"descending": True, "suits": "♥♣♦♠", "jokers": "first"},
            "Joker KH AH 10C AC 2D 2S",
        ),
        ("suit", {"suits": list(sf.Suit)[::-1]}, "2S AH KH 2D AC 10C Joker"),
    ],
)
def test_each_order(by, options, due):
    deck = sf.Deck.of(HAND)
    deck.sort(by, **options)
    assert str(deck) == due
    assert sf.sort_cards(HAND, by, **options) == list(deck)


def test_other_items_come_after_the_cards():
    assert sf.sort_cards(["b", 10, "Joker", "A", "ks", 9]) == ["ks", 9, 10, "A", "b", "Joker"]


@pytest.mark.parametrize(
    "options",
    [{"by": "colour"}, {"jokers": "wild"}, {"suits": "SHD"}, {"suits": "SHDD"}, {"suits": 4}],
)
def test_a_bad_option_leaves_the_deck_alone(options):
    deck = sf.Deck.of(HAND)
    with pytest.raises(sf.UsageError):
        deck.sort(**options)
    assert tuple(deck) == HAND
