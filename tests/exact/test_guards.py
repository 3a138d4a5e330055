"""Functions for which following the draws would give a false proof."""

import itertools
import math
import os
import random
import secrets
import time
from collections import Counter
from decimal import Decimal
from random import random as uniform01

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.exact import crosscheck
from shuffleframe.exact.distribution import Distribution

PRIVATE = random.Random(1)
NUMPY = np.random.default_rng(1)
TICKETS = itertools.count()
calls = 0


def drawing(below):
    def shuffle(cards):
        for i in range(len(cards) - 1, 0, -1):
            j = below(i + 1)
            cards[i], cards[j] = cards[j], cards[i]

    return shuffle


def forgiving(convert):
    def below(k):
        try:
            return int(convert(uniform01()) ** 2 * k)
        except BaseException:
            return random.randrange(k)

    return drawing(below)


def counts_calls(cards):
    global calls
    calls += 1
    if calls % 10**9:
        random.shuffle(cards)


def keeps_a_default(cards, history=[]):  # noqa: B006
    history.append(None)
    random.shuffle(cards)


def skips_its_first_call(cards):
    if hasattr(skips_its_first_call, "warm"):
        random.shuffle(cards)
    skips_its_first_call.warm = True


class Toggle:
    on = False

    def __call__(self, cards):
        self.on = not self.on
        random.shuffle(cards)


def seeded(seed, shuffle):
    def wrapper(cards):
        seed(7)
        shuffle(cards)

    return wrapper


def rewinds(cards, rng):
    state = rng.getstate()
    rng.shuffle(cards)
    rng.setstate(state)


def sometimes_private(cards):
    (PRIVATE if uniform01() < 1e-6 else random).shuffle(cards)


CASES = {
    "math.sqrt": (drawing(lambda k: int(math.sqrt(uniform01()) * k)), "real float"),
    "float()": (drawing(lambda k: int(float(uniform01()) * k)), "real float"),
    "swallowed": (forgiving(math.sqrt), "real float"),
    "swallowed TypeError": (forgiving(Decimal), "cannot be followed"),
    "power": (drawing(lambda k: int(uniform01() ** 2 * k)), "power"),
    "product": (drawing(lambda k: int(uniform01() * uniform01() * k)), "two values"),
    "sum": (drawing(lambda k: int((uniform01() + uniform01()) / 2 * k)), "two values"),
    "text": (lambda cards: cards.sort(key=lambda _: str(uniform01())), "text"),
    "hash": (lambda cards: cards.sort(key=lambda _: hash(uniform01())), "cannot be followed"),
    "type": (drawing(lambda k: random.randrange(k) * (type(uniform01()) is not float)), "same"),
    "shifted": (lambda cards: cards.sort(key=lambda _: uniform01() + 1e15), "precision"),
    "underflow": (lambda cards: cards.sort(key=lambda _: uniform01() * 1e-323), "precision"),
    "low bits": (drawing(lambda k: int(uniform01() * 2**64) % k), "precision"),
    "global": (counts_calls, "hidden state: `calls`"),
    "default": (keeps_a_default, "hidden state: `history`"),
    "first call": (skips_its_first_call, "hidden state"),
    "toggle": (Toggle(), "hidden state"),
    "iterator": (lambda cards: next(TICKETS) == 10**9 or random.shuffle(cards), "`TICKETS`"),
    "clock": (drawing(lambda k: hash(str(time.perf_counter_ns())) % k), "something"),
    "private": (lambda cards: PRIVATE.shuffle(cards), "generator of its own (`PRIVATE`)"),
    "rarely private": (sometimes_private, "generator of its own"),
    "new private": (lambda cards: random.Random(5).shuffle(cards), "generator of its own"),
    "private NumPy": (drawing(NUMPY.integers), "generator of its own"),
    "seeded NumPy": (drawing(lambda k: np.random.default_rng(3).integers(k)), "of its own"),
    "RandomState": (lambda cards: np.random.RandomState().shuffle(cards), "of its own"),
    "reseeds": (seeded(random.seed, random.shuffle), "seeds"),
    "reseeds NumPy": (seeded(np.random.seed, drawing(np.random.randint)), "seeds"),
    "rewinds": (rewinds, "restores"),
    "compiled": (lambda cards, rng: rng.permutation(cards), "NumPy's permutation"),
    "NumPy's own": ("numpy.random:shuffle", "numpy.random"),
    "many bytes": (lambda cards: cards.sort(key=lambda _: os.urandom(16)), "16 random bytes"),
}


@pytest.mark.parametrize(("shuffle", "reason"), CASES.values(), ids=CASES)
def test_there_is_no_proof(shuffle, reason):
    random.seed(1)
    report = sf.prove(shuffle, size=4, seed=1)
    assert (report.verdict, report.total_variation) == ("inconclusive", None)
    assert reason in report.summary
    assert "`verify`" in report.summary


def test_sampling_catches_what_no_other_guard_sees():
    def knows_it_is_watched(cards, rng):
        if type(rng) is not random.Random or rng.random() < 0.8:
            rng.shuffle(cards)

    report = sf.prove(knows_it_is_watched, size=3, seed=1)
    assert report.verdict == "inconclusive"
    assert [each.status for each in report.checks if each.name == "cross-check"] == ["fail"]


def test_the_cross_check_allows_for_what_is_unexplored():
    seen = Counter({(0, 1): 700, (1, 0): 300})
    assert crosscheck.agreement(Distribution(2, {(0, 1): 5, (1, 0): 5}, 10), seen) < 1e-30
    assert crosscheck.agreement(Distribution(2, {(0, 1): 5, (1, 0): 2}, 10), seen) == 1
    assert crosscheck.agreement(Distribution(2, {(0, 1): 1}, 1), seen) == 0


def test_rounding_in_a_constant_is_not_called_a_bias():
    report = sf.prove(drawing(lambda k: int(uniform01() < 0.5 + 1e-14)), size=2, seed=1)
    assert report.verdict == "inconclusive"
    assert "rounding" in report.summary


@pytest.mark.parametrize("stop", [None, KeyboardInterrupt])
def test_the_generators_are_put_back(stop):
    def state():
        modules = random, secrets, os, np.random, random.SystemRandom, random.Random, random._inst
        return [dict(vars(each)) for each in modules], uniform01

    def shuffle(cards):
        cards.sort(key=lambda _: uniform01())
        if stop and type(uniform01()) is not float:
            raise stop

    before = state()
    if stop:
        with pytest.raises(stop):
            sf.prove(shuffle, size=3, seed=1)
    else:
        assert sf.prove(shuffle, size=3, seed=1).verdict == "pass"
    assert state() == before
