import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.items.spelling import normalize_caseless, normalize_item

SYMBOLS = dict(zip(sf.Suit, "♣♦♥♠", strict=True))


@pytest.mark.parametrize("card", list(sf.Deck())[::5], ids=str)
def test_a_card_is_the_same_however_it_is_spelt(card):
    rank, symbol = str(card.rank), SYMBOLS[card.suit]
    spellings = [
        str(card).lower().replace("10", "T"),
        rank + symbol,
        symbol + rank,
        f"{card.rank.name} of {card.suit.name}".title(),
        f"{rank}_of_{card.suit.name.lower()}",
    ]
    assert {*map(normalize_item, spellings), *map(normalize_caseless, spellings)} == {str(card)}


def test_a_label_keeps_its_case_except_in_a_log():
    labels = "Wren", "wren", "C2"
    assert list(map(normalize_item, labels)) == ["Wren", "wren", "C2"]
    assert list(map(normalize_caseless, labels)) == ["wren", "wren", "c2"]


@given(st.text() | st.text("0123456789.e+-ATJcs♠ _of"))
def test_normalizing_twice_changes_nothing(text):
    once = normalize_item(text)
    assert normalize_item(str(once)) == once or len(str(once)) > 30


def test_code_that_spells_its_cards_out_gets_the_checks_for_cards():
    def checks(spelling):
        cards = list(map(spelling, sf.Deck()))
        report = sf.verify(
            lambda rng: rng.sample(cards, 5), take=5, samples=2048, seed=1, reproducible=True
        )
        return {each.check: each.p_value for each in report.checks}

    assert checks(lambda card: f"{card.rank.name} of {card.suit.name}") == checks(str)
