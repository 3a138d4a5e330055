from collections import Counter
from itertools import permutations, product
from math import factorial
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.shuffling.routine import parse
from shuffleframe.subjects.strategy import CompiledSource
from shuffleframe_plugins.strategies import hand

STRATEGIES = hand.shuffleframe_strategies()


def scripted(draws):
    draws = iter(draws)
    return SimpleNamespace(
        **dict.fromkeys(["randrange", "getrandbits", "random"], lambda *_: next(draws))
    )


def after(shuffle, size, draws=(), **parameters):
    cards = list(range(1, size + 1))
    shuffle(cards, scripted(draws), **parameters)
    return cards


@settings(max_examples=100)
@given(st.sampled_from(STRATEGIES), st.integers(0, 60), st.integers(1, 70), st.integers(0, 99))
def test_no_card_is_lost(strategy, size, parameter, seed):
    cards = list(range(size))
    strategy.function(cards, Random(seed), *[parameter] * len(strategy.parameters))
    assert sorted(cards) == list(range(size))


def test_each_shuffle_by_example():
    assert after(hand.riffle, 5, [1, 0, 0, 1, 0]) == [4, 1, 2, 5, 3]
    assert after(hand.cut, 5, [2]) == [3, 4, 5, 1, 2]
    assert after(hand.overhand, 6, [0.9, 0.1, 0.3, 0.5, 0.19]) == [6, 3, 4, 5, 1, 2]
    assert after(hand.strip, 6, [0, 2, 1, 0, 2, 2], packets=3) == [4, 5, 6, 3, 1, 2]
    assert after(hand.pile, 7, piles=3) == [7, 4, 1, 5, 2, 6, 3]
    assert after(hand.top_to_random, 5, [3]) == [2, 3, 4, 1, 5]
    assert after(hand.monge, 8) == [8, 6, 4, 2, 1, 3, 5, 7]
    assert after(hand.monge, 5) == [4, 2, 1, 3, 5]


@settings(max_examples=50)
@given(st.lists(st.integers(0, 5), max_size=20))
def test_shelf_is_the_machine(sides):
    shelves = [[], [], []]
    for card, side in reversed(list(enumerate(sides, 1))):
        pile = shelves[side // 2]
        pile.insert(len(pile) if side % 2 else 0, card)
    assert after(hand.shelf, len(sides), sides, shelves=3) == [c for pile in shelves for c in pile]


def test_twelve_monge_shuffles_restore_52_cards():
    deck, restored = sf.Deck(), []
    for done in range(1, 13):
        deck.shuffle("monge")
        restored += [done] * (list(deck) == list(sf.Deck()))
    assert restored == [12]


@pytest.mark.parametrize(("size", "repeats"), [(2, 1), (3, 1), (5, 1), (3, 2), (4, 2)])
@pytest.mark.parametrize("name", ["riffle", "top-to-random", "shelf"])
def test_formulas_match_playing_every_draw(name, size, repeats):
    strategy = next(each for each in STRATEGIES if each.name == name)
    options, draws, parameters = {
        "riffle": (2, size, ()),
        "top-to-random": (size, 1, ()),
        "shelf": (4, size, (2,)),
    }[name]
    counts = Counter()
    for script in product(range(options), repeat=draws * repeats):
        cards, rng = list(range(size)), scripted(script)
        for _ in range(repeats):
            strategy.function(cards, rng, *parameters)
        counts[tuple(cards)] += 1
    played = [counts[order] for order in permutations(range(size))]
    classes = strategy.formula(size, repeats, *parameters)
    assert sorted(played) == sorted(ways for orders, ways in classes for _ in range(orders))


@pytest.mark.parametrize(
    ("formula", "outcomes"),
    [(hand.riffle_formula, 2**52), (hand.top_to_random_formula, 52), (hand.shelf_formula, 20**52)],
)
def test_formulas_cover_every_order_of_a_full_deck(formula, outcomes):
    classes = list(formula(52, 3))
    assert sum(orders for orders, _ in classes) == factorial(52)
    assert sum(orders * ways for orders, ways in classes) == outcomes**3


@pytest.mark.parametrize(
    "text", ["riffle*2,strip,riffle,cut", "overhand,pile,monge,shelf,top-to-random"]
)
def test_routines_run_compiled_as_they_do_on_lists(text):
    routine = parse(text)
    assert routine.compiled
    for size in 2, 7, 52:
        CompiledSource(routine, sf.Layout(size)).prepare(1)  # raises on any mismatch
