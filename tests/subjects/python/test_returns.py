"""Fair functions that want other input, or give other output, than a plain list."""

import itertools
import random
from types import SimpleNamespace

import pytest

import shuffleframe as sf


def verify(function, **options):
    return sf.verify(function, samples=1024, seed=1, backend="array", **{"size": 13} | options)


def mixed(cards, rng):
    return rng.sample(cards, len(cards))


def endless(cards, rng):
    return itertools.chain.from_iterable(mixed(cards, rng) for _ in itertools.count())


def decorated(function):
    return lambda *arguments: function(*arguments)


@pytest.mark.parametrize(
    ("function", "advice", "options"),
    [
        (lambda a, rng: a[rng.permutation(len(a))], "--container", {"container": "array"}),
        (lambda a, rng: a[rng.permutation(a.shape[0])], "--container", {"container": "rows"}),
        (lambda word, rng: "".join(mixed(word, rng)), "--start", {"start": list("abcdefghijklm")}),
        (endless, "--take 13", {"take": 13}),
    ],
)
def test_the_advice_leads_to_a_pass(function, advice, options):
    with pytest.raises(sf.UsageError, match=advice):
        verify(function)
    assert verify(function, **options).verdict == "pass"


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda deck, rng: rng.shuffle(deck.cards), "an object of your own"),
        (lambda board: len(board[0]), "--shape"),
        (lambda cards, rng: enumerate(mixed(cards, rng)), "beside each item"),
        (lambda cards, rng: [{"id": card} for card in mixed(cards, rng)], "a dict for each"),
        (lambda cards, rng: SimpleNamespace(cards=mixed(cards, rng)), "left its list alone"),
        (lambda cards, rng: " ".join(map(str, mixed(cards, rng))), "returned a str"),
        (lambda cards, rng: (mixed(cards, rng), cards), "together with something else"),
        (lambda m, rng: rng.sample(range(m), m), "name that parameter n"),
        (decorated(lambda: random.sample(range(9), 9)), "decorator"),
    ],
)
def test_what_may_be_fair_gets_no_verdict(function, message):
    with pytest.raises(sf.UsageError, match=message):
        verify(function)


OWN = random.Random(1)


@pytest.mark.parametrize(
    ("function", "take"),
    [
        (lambda *cards: mixed(cards, OWN), None),
        (lambda cards, rng: dict(zip(cards, mixed(cards, rng), strict=True)), None),
        (lambda cards, rng: {card: at for at, card in enumerate(mixed(cards, rng))}, None),
        (lambda cards, rng: rng.shuffle(cards) or SimpleNamespace(ok=True), None),
        (lambda cards, rng: rng.shuffle(cards) or ([cards[:3], cards[3:6]], cards[6:]), None),
        (lambda cards, rng: map(str, mixed(cards, rng)), None),
        (lambda cards, rng: rng.choice(cards), 1),
        (lambda rng: f"card {rng.randrange(13)}", 1),
        (lambda rng: divmod(rng.randrange(13), 4), 1),
    ],
)
def test_other_fair_forms_pass(function, take):
    assert verify(function, take=take).verdict == "pass"


def test_one_card_at_a_time_can_fail():
    assert verify(lambda cards, rng: rng.choice(cards[1:]), take=1).verdict == "fail"


class Deck:
    def __init__(self):
        self.cards = list(range(13))

    def shuffled(self, rng):
        other = Deck()
        rng.shuffle(other.cards)
        return other

    def stack(self, rng):
        self.pile = mixed(self.cards, rng)

    def begin(self, rng):
        rng.shuffle(self.cards)
        return ["Ann", "Bob"]

    def draw(self, rng):
        return self.cards.pop(rng.randrange(13))

    def shuffle_and_peek(self, rng):
        rng.shuffle(self.cards)
        return self.cards[0]


def test_a_method_may_return_a_new_deck_or_one_card():
    assert verify(Deck.shuffled).verdict == verify(Deck.shuffle_and_peek).verdict == "pass"
    with pytest.raises(sf.UsageError, match="--take 1"):
        verify(Deck.draw)
    assert verify(Deck.draw, take=1).verdict == "pass"


def test_a_method_that_returns_other_things_is_judged_by_its_deck():
    report = verify(Deck.begin, size=None)
    assert (report.verdict, report.sizes) == ("pass", [13])


def test_a_function_may_return_an_object_that_holds_the_items():
    assert verify(lambda rng: Deck().shuffled(rng), items="cards").verdict == "pass"


def test_a_shuffle_into_a_second_list_is_not_taken_for_none():
    with pytest.raises(sf.UsageError, match="It holds cards and pile"):
        verify(Deck.stack)
    assert verify(Deck.stack, items="pile").verdict == "pass"
