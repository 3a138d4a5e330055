import pickle
import random
import tracemalloc
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.items.lists import PACKS

BACKENDS = [backend.name for backend in registry.backends]
counts, seeds = st.integers(0, 9), st.integers(0, 99)


class DecksAgainstAList(RuleBasedStateMachine):
    """Each step is taken on a deck of every backend, and by other means on a plain list."""

    @initialize(items=st.lists(st.integers(0, 9), max_size=20))
    def new(self, items):
        self.new_items, self.model = items, items.copy()
        self.decks = [sf.Deck.of(items, backend) for backend in BACKENDS]

    def each(self, action, due):
        assert [action(deck) for deck in self.decks] == [due] * len(self.decks)

    def refused(self, action, error=sf.EmptyDeckError):
        for deck in self.decks:
            with pytest.raises(error):
                action(deck)

    @rule(count=counts)
    def draw(self, count):
        if count > len(self.model):
            return self.refused(lambda deck: deck.draw(count))
        hand, self.model = self.model[:count], self.model[count:]
        return self.each(lambda deck: deck.draw(count), hand)

    @rule(count=counts, seed=seeds)
    def draw_random(self, count, seed):
        if count > len(self.model):
            return self.refused(lambda deck: deck.draw_random(count))
        rng, hand = random.Random(seed), []
        for _ in range(count):
            hand.append(self.model[place := rng.randrange(len(self.model))])
            self.model[place] = self.model[-1]
            self.model.pop()
        return self.each(lambda deck: deck.draw_random(count, random.Random(seed)), hand)

    @precondition(lambda self: self.model)
    @rule(seed=seeds)
    def one_card(self, seed):
        anywhere = random.Random(seed).choice(self.model)
        self.each(lambda deck: deck.random_card(random.Random(seed)), anywhere)
        self.each(sf.Deck.peek_top, self.model[0])
        self.each(sf.Deck.draw, self.model.pop(0))

    @rule(players=st.integers(1, 3), cards=st.integers(0, 5), block=st.integers(1, 4))
    def deal(self, players, cards, block):
        if players * cards > len(self.model):
            return self.refused(lambda deck: deck.deal(players, cards, block=block))
        hands = [[] for _ in range(players)]
        while len(hands[-1]) < cards:
            for hand in hands:
                hand += [self.model.pop(0) for _ in range(min(block, cards - len(hand)))]
        return self.each(lambda deck: deck.deal(players, cards, block=block), hands)

    @rule(cards=st.lists(counts, max_size=5), bottom=st.booleans())
    def put(self, cards, bottom):
        self.model = self.model + cards if bottom else cards + self.model
        self.each(lambda deck: deck.put(*cards, bottom=bottom), None)

    @rule(card=counts)
    def remove(self, card):
        if card not in self.model:
            return self.refused(lambda deck: deck.remove(card), sf.UsageError)
        return self.each(lambda deck: deck.remove(card), self.model.remove(card))

    @rule(seed=seeds)
    def shuffle(self, seed):
        random.Random(seed).shuffle(self.model)
        self.each(lambda deck: deck.shuffle(rng=random.Random(seed)), None)

    @rule(down=st.booleans())
    def sort(self, down):
        self.each(lambda deck: deck.sort(descending=down), self.model.sort(reverse=down))

    @rule()
    def reset(self):
        self.model = self.new_items.copy()
        self.each(sf.Deck.reset, None)

    @rule()
    def empty_a_copy(self):
        self.each(lambda deck: deck.copy().draw(len(deck)), self.model)

    @invariant()
    def all_agree(self):
        self.each(lambda deck: (list(deck), len(deck)), (self.model, len(self.model)))


TestDecksAgainstAList = DecksAgainstAList.TestCase
TestDecksAgainstAList.settings = settings(stateful_step_count=20)


@pytest.mark.filterwarnings("ignore:.*unfair on purpose")
@pytest.mark.parametrize("pack", [*PACKS, "a,b,b,c,c,c,d"])
def test_every_strategy_and_backend_keeps_every_pack(pack):
    for strategy in registry.strategies:
        decks = [sf.Deck(pack=pack, backend=backend, seed=1) for backend in BACKENDS]
        before = Counter(decks[0])
        for deck in decks:
            deck.shuffle(strategy)
        assert all(deck == decks[0] for deck in decks)
        assert Counter(decks[0]) == before


def test_bridge_goes_round_from_north():
    deck = sf.Deck()
    cards = list(deck)
    assert deck.deal_bridge() == {seat: cards[turn::4] for turn, seat in enumerate("NESW")}
    assert len(deck) == 0


def test_by_default_the_cards_go_round_evenly():
    deck = sf.Deck()
    assert [len(hand) for hand in deck.deal(["Ann", "Bob", "Cy"]).values()] == [17] * 3
    assert str(deck) == "KS"


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda d: d.deal(4, 2), sf.EmptyDeckError, "2 each to 4 players from a deck of 4 cards"),
        (lambda d: d.deal(5), sf.EmptyDeckError, "1 each to 5 players"),
        (lambda d: d.draw(5), sf.EmptyDeckError, "cannot draw 5 cards from a deck of 4"),
        (lambda d: d.draw(-1), sf.UsageError, "whole number"),
        (lambda d: d.draw_random(1.5), sf.UsageError, "whole number"),
        (lambda d: d.draw_random(rng=7), sf.UsageError, "not a seed"),
        (lambda d: d.random_card("7"), sf.UsageError, "must be a random.Random"),
        (lambda d: d.deal(0), sf.UsageError, "number of players"),
        (lambda d: d.deal("NN"), sf.UsageError, "different name"),
        (lambda d: d.deal(2, block=0), sf.UsageError, "block"),
    ],
)
def test_a_refusal_leaves_the_deck_as_it_was(action, error, message):
    deck = sf.Deck(1)
    with pytest.raises(error, match=message):
        action(deck)
    assert deck == sf.Deck(1)


def test_a_seed_decides_a_whole_game_and_a_copy_has_its_own_generator():
    def game(deck):
        deck.shuffle()
        return deck.draw_random(5), deck.random_card(), deck.deal(2, 5)

    deck = sf.Deck(pack="jokers", seed=7)
    twins = deck.copy(), pickle.loads(pickle.dumps(deck)), sf.Deck(pack="jokers", seed=7)
    first = game(deck)
    assert [game(twin) for twin in twins] == [first] * 3
    deck.reset()
    assert game(deck) != first


def test_with_no_seed_the_operating_system_draws(monkeypatch):
    monkeypatch.setattr(random.SystemRandom, "randrange", lambda self, stop: 2)
    deck = sf.Deck(1)
    assert [str(deck.random_card()), str(deck.draw_random())] == ["AH", "AH"]


class Moves(list):
    """Counts the items that a list moves or reads out."""

    moved = 0

    def __delitem__(self, index):
        self.moved += len(self) - index
        super().__delitem__(index)

    def __iter__(self):
        self.moved += len(self)
        return super().__iter__()


@pytest.mark.parametrize("backend", ["array", "numpy"])
def test_a_hand_costs_no_more_from_a_large_deck(backend):
    deck = sf.Deck.of(range(50_000), backend, seed=1)
    watched = Moves(range(50_000))
    if backend == "array":
        deck._indices._values = watched
    tracemalloc.start()
    deck.draw(5), deck.draw_random(5), deck.random_card(), deck.deal(2, 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000
    assert watched.moved <= 20


def dealer(give, **pack):
    new, rng = sf.Deck(**pack), random.Random(1)
    return lambda: give(new.copy(), rng)


def shuffled_and_dealt(deck, rng):
    deck.shuffle(rng=rng)
    return deck.deal(2, 4, block=3)


@pytest.mark.parametrize(
    ("give", "take", "verdict"),
    [
        (lambda deck, rng: [deck.random_card(rng)], 1, "pass"),
        (lambda deck, rng: deck.draw_random(3, rng), 3, "pass"),
        (lambda deck, rng: [deck.draw_random(rng=rng) for _ in range(8)], None, "pass"),
        (shuffled_and_dealt, None, "pass"),
        (lambda deck, rng: [rng.choice(list(dict.fromkeys(deck)))], 1, "fail"),  # one joker
    ],
)
def test_samplers_and_dealers_are_uniform_with_jokers_in_proportion(give, take, verdict):
    pack = "AS KH QD JC 10S 9H Joker Joker"
    options = {"samples": 8192, "seed": 1, "backend": "array", "diagnose": False}
    assert sf.verify(dealer(give, pack=pack), pack=pack, take=take, **options).verdict == verdict
