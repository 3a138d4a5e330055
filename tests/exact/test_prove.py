"""Shuffles as people write them, and what `prove` says of each."""

import heapq
import json
import math
import os
import random
import secrets
from fractions import Fraction
from functools import cmp_to_key, partial
from itertools import permutations
from random import getrandbits, randint
from random import random as uniform01

import numpy as np
import pytest
from numpy.random import randint as numpy_randint

import shuffleframe as sf

SYSTEM = secrets.SystemRandom()


def fisher_yates(cards, below):
    for i in range(len(cards) - 1, 0, -1):
        j = below(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


def drawing(below):
    return lambda cards: fisher_yates(cards, below)


def sorting(key):
    return lambda cards: cards.sort(key=key)


def swap_with_any(cards, rng):
    for i in range(len(cards)):
        j = rng.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]


def by_default(cards, draw=random.random):
    fisher_yates(cards, lambda k: int(draw() * k))


class Dealer:
    draw = random.random

    def shuffle(self, cards):
        fisher_yates(cards, lambda k: math.floor(self.draw() * k))


def by_heap(cards):
    heap = [(random.uniform(-1, 1), card) for card in cards]
    heapq.heapify(heap)
    while heap:
        yield heapq.heappop(heap)[1]


def by_dict(cards):
    keyed = {uniform01(): card for card in cards}
    return [keyed[key] for key in sorted(keyed)]


def by_comparing_keys(cards):
    keys = {card: uniform01() for card in cards}
    return sorted(cards, key=cmp_to_key(lambda a, b: keys[a] - keys[b]))


def by_reservoir(cards):
    while cards:
        yield cards.pop(max(i for i in range(len(cards)) if uniform01() < 1 / (i + 1)))


def by_one_float(cards):
    rest = uniform01()
    while cards:
        index, rest = divmod(rest * len(cards), 1)
        yield cards.pop(int(index))


def by_one_integer(cards):
    rest = random.randrange(math.factorial(len(cards)) * 1000)
    while cards:
        rest, index = divmod(rest, len(cards))
        yield cards.pop(index)


def by_legacy(cards, rng: np.random.RandomState):
    fisher_yates(cards, lambda k: rng.randint(0, k))


def by_array(cards: np.ndarray, rng=None):
    picks = np.random.default_rng(rng).integers(np.arange(1, len(cards) + 1))
    for i, j in enumerate(picks):
        cards[[i, j]] = cards[[j, i]]


FAIR = {
    "name": "fisher-yates",
    "stdlib": "random:shuffle",
    "sample": lambda cards: random.sample(cards, len(cards)),
    "rng": lambda cards, rng: fisher_yates(cards, rng.randrange),
    "callable rng": lambda cards, rng: fisher_yates(cards, lambda k: int(rng() * k)),
    "from import": drawing(lambda k: randint(0, k - 1)),
    "from import random": drawing(lambda k: int(uniform01() * k)),
    "default": by_default,
    "class attribute": Dealer().shuffle,
    "partial": drawing(partial(random.randrange, 0)),
    "round": drawing(lambda k: round(uniform01() * k - 0.5)),
    "ceil": drawing(lambda k: math.ceil(random.uniform(0, k)) - 1),
    "choices": drawing(lambda k: random.choices(range(k), [1] * k)[0]),
    "secrets": drawing(secrets.randbelow),
    "secrets.choice": drawing(lambda k: secrets.choice(range(k))),
    "SystemRandom": lambda cards: random.SystemRandom().shuffle(cards),
    "kept SystemRandom": sorting(lambda card, draw=SYSTEM.random: draw()),
    "numpy.random.randint": drawing(lambda k: np.random.randint(k)),
    "from numpy import": drawing(numpy_randint),
    "integers": lambda cards, rng: fisher_yates(cards, rng.integers),
    "endpoint": drawing(lambda k: np.random.default_rng().integers(0, k - 1, endpoint=True)),
    "RandomState": by_legacy,
    "array": by_array,
    "argsort": lambda cards: np.argsort(np.random.rand(len(cards))),
    "keys": sorting(lambda card: random.random()),
    "heap": by_heap,
    "dict": by_dict,
    "compared keys": by_comparing_keys,
    "reservoir": by_reservoir,
    "one float": by_one_float,
    "one integer": by_one_integer,
    "fair step in a routine": "riffle,fisher-yates,cut",
}


@pytest.fixture(autouse=True)
def _seeded():
    random.seed(1)
    np.random.seed(1)


@pytest.mark.parametrize("shuffle", FAIR.values(), ids=FAIR)
def test_fair_shuffles_are_proved(shuffle):
    report = sf.prove(shuffle, size=4, seed=1)
    assert (report.verdict, report.total_variation) == ("pass", "0"), report.summary
    assert set(report.proofs[0].chances.values()) == {"1/24"}


# Each at 3 items, where the last swap is fair and the chances can be worked out on paper.
BIASED = {
    "Sattolo": (drawing(lambda k: random.randrange(k - 1)), "2/3"),
    "rounded index": (drawing(lambda k: round(uniform01() * (k - 1))), "1/6"),  # 1/4, 1/2, 1/4
    "byte modulo": (drawing(lambda k: getrandbits(8) % k), "1/384"),  # 86/256 - 1/3
    "word modulo": (drawing(lambda k: getrandbits(32) % k), f"1/{3 * 2**31}"),
    "word scaled": (drawing(lambda k: getrandbits(32) * k >> 32), f"1/{3 * 2**31}"),
    "rand() / RAND_MAX": (drawing(lambda k: int(randint(0, 32767) / 32768 * k)), "1/49152"),
    "coin keys": (sorting(lambda card: uniform01() < 0.5), "1/3"),  # no change half the time
    "no shuffle": (lambda cards: None, "5/6"),
    "rare skip": (lambda cards: uniform01() < 1e-6 or random.shuffle(cards), "1/1200000"),
}


@pytest.mark.parametrize(("shuffle", "distance"), BIASED.values(), ids=BIASED)
def test_biased_shuffles_get_their_exact_distance(shuffle, distance):
    report = sf.prove(shuffle, size=3, seed=1)
    assert (report.verdict, report.total_variation) == ("fail", distance)
    low, high = report.total_variation_bounds
    assert low <= Fraction(distance) <= high < low * (1 + 1e-15)


def test_a_float_comparator_is_a_coin():
    comparators = (
        lambda a, b: uniform01() - 0.5,
        lambda a, b: 0.5 - uniform01(),
        lambda a, b: uniform01() - uniform01(),
        lambda a, b: random.choice([-1, 1]),
    )
    proofs = [sf.prove(sorting(cmp_to_key(each)), size=4, seed=1).proofs[0] for each in comparators]
    assert proofs[0].result == "biased"
    assert all(proof.chances == proofs[-1].chances for proof in proofs)


def test_swap_with_any_position():
    (proof,) = sf.prove(swap_with_any, size=3, seed=1).proofs
    assert [Fraction(each) * 27 for each in proof.chances.values()] == [4, 5, 5, 5, 4, 4]
    assert list(proof.chances) == [" ".join(map(str, each)) for each in permutations(range(3))]
    assert (proof.likeliest.chance, proof.rarest.orders) == ("5/27", ["0 1 2", "2 0 1", "2 1 0"])
    distances = [sf.prove(swap_with_any, size=n, seed=1).total_variation for n in (3, 4, 6)]
    assert distances == ["1/18", "25/384", "2285/23328"]


def test_orders_that_cannot_occur_are_named():
    assert sf.prove("cut", size=3, seed=1).proofs[0].impossible.orders == [
        "0 2 1",
        "1 0 2",
        "2 1 0",
    ]
    assert sf.prove("cut", size=52, seed=1).proofs[0].impossible.count == math.factorial(52) - 52


def test_bytes_from_the_system_are_followed():
    report = sf.prove(drawing(lambda k: int(os.urandom(1)[0] < 100)), size=2, seed=1)
    assert report.proofs[0].chances == {"0 1": "25/64", "1 0": "39/64"}


def test_a_board_is_handed_over_in_rows():
    report = sf.prove(lambda rows: random.shuffle(rows), shape="2x2", seed=1)
    assert report.proofs[0].chances == {"0 1 2 3": "1/2", "2 3 0 1": "1/2"}


def test_a_crash_too_rare_to_sample_is_found():
    report = sf.prove(drawing(lambda k: k if uniform01() < 1e-7 else randint(0, k - 1)), seed=1)
    assert report.verdict == "fail"
    assert "IndexError" in report.checks[0].details["traceback"]


def test_the_sweep_finds_a_flaw_that_needs_several_items():
    report = sf.prove(lambda cards: len(cards) == 4 or random.shuffle(cards), budget=1000, seed=1)
    assert report.verdict == "fail"
    assert [each.size for each in report.proofs if each.result == "biased"] == [4]
    assert report.summary.startswith("At 4 items")


def test_two_fair_items_are_not_enough_for_a_pass():
    report = sf.prove("fisher-yates", budget=5, seed=1)
    assert [each.result for each in report.proofs] == ["uniform", "unknown"]
    assert report.verdict == "inconclusive"


def test_a_function_for_52_cards_is_not_blamed_for_small_decks():
    def shuffle(cards):
        return [cards[i] for i in random.sample(range(52), 52)]

    report = sf.prove(shuffle, seed=1)
    assert report.verdict == "inconclusive"
    assert "works on 52 cards" in report.summary


def test_sizes_turned_down_are_left_out_but_failed_self_checks_are_not():
    def even_only(cards):
        if len(cards) % 2:
            raise ValueError("the deck must be even")
        random.shuffle(cards)

    def loses_one(cards):
        result = random.sample(cards, len(cards) // 2 * 2)
        if len(result) != len(cards):
            raise ValueError("a card is missing")
        return result

    report = sf.prove(even_only, budget=4000, seed=1)
    assert (report.verdict, report.sizes) == ("pass", [2, 4, 6])
    assert sf.prove(loses_one, budget=4000, seed=1).verdict == "fail"


def test_an_error_at_one_size_is_a_fault():
    def shuffle(cards):
        if len(cards) == 3:
            raise RuntimeError("unreachable")
        random.shuffle(cards)

    assert sf.prove(shuffle, budget=1000, seed=1).verdict == "fail"


def test_a_hopeless_size_is_given_up_early():
    report = sf.prove("fisher-yates", size=52, seed=1)
    assert (report.verdict, report.total_variation) == ("inconclusive", None)
    assert "budget" in report.summary
    assert "`verify`" in report.summary
    assert report.proofs[0].branches < 1000


@pytest.mark.parametrize(("subject", "size"), [(swap_with_any, 4), ("cut", 52), ("riffle", 30)])
def test_a_proof_round_trips_through_json(subject, size):
    report = sf.prove(subject, size=size, seed=1)
    assert sf.Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report
