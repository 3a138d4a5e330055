import copy
import itertools
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf

BACKENDS = ["array", "linked", "numpy"]
each_backend = pytest.mark.parametrize("backend", BACKENDS)
routines = st.lists(
    st.sampled_from(["fisher-yates", "grid", "riffle*2", "cut", "faro-in", "faro-out"]), min_size=1
).map(",".join)


@each_backend
def test_factory_order_and_the_perfect_shuffles(backend):
    out, into = sf.Deck(3, backend), sf.Deck(3, backend)
    assert str(out) == "AC 2C 3C AD 2D 3D AH 2H 3H AS 2S 3S"
    out.out_shuffle()
    into.in_shuffle()
    assert str(out) == "AC AH 2C 2H 3C 3H AD AS 2D 2S 3D 3S"
    assert str(into) == "AH AC 2H 2C 3H 3C AS AD 2S 2D 3S 3D"
    assert (into.peek_top(), len(into)) == (sf.Card.parse("AH"), 12)


@pytest.mark.parametrize("max_rank", [0, 14, -1, 2.5, "3", None, True])
def test_max_rank_is_1_to_13(max_rank):
    with pytest.raises(ValueError, match="from 1 to 13"):
        sf.Deck(max_rank)


@given(st.lists(st.none() | st.integers(0, 3) | st.lists(st.none())), routines, st.integers())
def test_every_backend_keeps_any_items_and_gives_one_order_for_a_seed(items, routine, seed):
    decks = [sf.Deck.of(items, backend) for backend in BACKENDS]
    for deck in decks:
        deck.shuffle(routine, random.Random(seed))
    assert decks[0] == decks[1] == decks[2]
    assert Counter(map(id, decks[0])) == Counter(map(id, items))


def test_decks_are_equal_by_their_order_alone():
    turned = sf.Deck(2)
    turned.in_shuffle()
    assert sf.Deck(2) == sf.Deck(2, "linked") == sf.Deck.of(sf.Deck(2))
    assert sf.Deck(2) not in (turned, sf.Deck(3), list(sf.Deck(2)))


@each_backend
@pytest.mark.parametrize(
    "clone", [sf.Deck.copy, copy.copy, copy.deepcopy, lambda deck: pickle.loads(pickle.dumps(deck))]
)
def test_a_copy_changes_on_its_own(backend, clone):
    deck = sf.Deck.of(range(2000), backend)
    deck.in_shuffle()
    before, twin = list(deck), clone(deck)
    assert (twin, twin.backend.name) == (deck, backend)
    twin.in_shuffle()
    assert list(deck) == before != list(twin)


@each_backend
def test_an_empty_deck_has_no_top_card(backend):
    with pytest.raises(sf.EmptyDeckError, match="empty deck"):
        sf.Deck.of([], backend).peek_top()


def test_size_and_peek_do_not_walk_the_deck():
    class Unwalkable(list):
        __iter__ = None

    deck = sf.Deck(13, sf.Backend("unwalkable", Unwalkable))
    assert (len(deck), str(deck.peek_top())) == (52, "AC")


def crash(cards, rng):
    cards.reverse()
    raise KeyError("midway")


def interrupted(cards, rng):
    cards.reverse()
    raise KeyboardInterrupt


@each_backend
@pytest.mark.parametrize(
    ("shuffle", "error", "message"),
    [
        (crash, KeyError, "midway"),
        (interrupted, KeyboardInterrupt, None),
        (lambda cards, rng: cards.pop(), sf.BrokenShuffleError, "lost AS"),
        (lambda cards, rng: [*cards, 0], sf.BrokenShuffleError, "duplicated AC"),
        (lambda cards, rng: [*cards[:3], -1], sf.BrokenShuffleError, "lost AS and invented -1"),
        (lambda cards, rng: itertools.cycle(cards), sf.BrokenShuffleError, "duplicated"),
        ("riffle,nonsense", sf.UsageError, "no strategy 'nonsense'"),
        (random.shuffle, sf.UsageError, r"function of \(cards, rng\)"),
        (random.Random(1), sf.UsageError, "a name or a function, not a Random"),
    ],
)
def test_a_shuffle_that_goes_wrong_leaves_the_deck_as_it_was(backend, shuffle, error, message):
    deck = sf.Deck(1, backend)
    with pytest.raises(error, match=message):
        deck.shuffle(shuffle)
    assert str(deck) == "AC AD AH AS"


def test_a_seed_is_not_a_generator():
    with pytest.raises(sf.UsageError, match=r"rng=random.Random\(42\)"):
        sf.Deck().shuffle(rng=42)


def test_the_default_generator_is_the_operating_systems():
    handed = []
    sf.Deck().shuffle(lambda cards, rng: handed.append(type(rng)))
    assert handed == [random.SystemRandom]
