import functools
import random
from random import Random

import numpy as np
import pytest
from numpy.random import Generator, RandomState

import shuffleframe as sf
from shuffleframe.sources.target import resolve


class Homemade(Random):
    def next(self):
        return 4


OWN = Homemade()


def handed(function):
    """What the function gets for its rng. It says so by passing that to `note`."""
    with resolve(function) as target:
        source = target.source(sf.Layout(4))
        source.prepare(1)
        assert source.order(Random(1)) == [0, 1, 2, 3]
    return note.last


def note(rng, *results):
    note.last = rng


def modern(cards, rng: np.random.Generator):
    note(rng)


def legacy(cards, rng: "np.random.RandomState | None" = None):
    note(rng)


def falls_back(cards, rng=None):
    note(rng, (rng or np.random).randint(0, 4))


def annotated(cards, rng: Random):
    note(rng, np.random.RandomState)


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (lambda cards, rng: note(rng, rng.randint(0, 3)), Random),
        (lambda rng, cards: note(rng), Random),
        (lambda r, rng: note(rng), Random),
        (lambda cards, *, rng: note(rng), Random),
        (lambda cards, times=3, rng=None: note(rng), Random),
        (lambda cards, rng=random: note(rng), Random),
        (lambda cards, rnd: note(rnd), Random),
        (annotated, Random),
        (lambda cards, rng: note(rng, rng.integers(4)), Generator),
        (lambda cards, rng: note(rng, rng.random(4)), Generator),
        (lambda cards, rng=None: note(np.random.default_rng(rng)), Generator),
        (modern, Generator),
        (lambda cards, rng: note(rng, rng.randint(4)), RandomState),
        (lambda cards, rng=np.random: note(rng), RandomState),
        (lambda cards, random_state: note(random_state, random_state.randint(0, 4)), RandomState),
        (legacy, RandomState),
        (falls_back, RandomState),
        (lambda cards, rand: note(rand()), float),
        (lambda cards, seed=None: note(seed), type(None)),
    ],
)
def test_a_function_gets_the_kind_of_generator_that_it_was_written_for(function, kind):
    assert type(handed(function)) is kind


@pytest.mark.parametrize("default", [OWN, OWN.next, 42])
def test_a_generator_of_the_users_own_is_the_one_that_is_tested(default):
    assert handed(lambda cards, rng=default: note(rng)) is default
    assert handed(functools.partial(lambda cards, rng: note(rng), rng=default)) is default


def test_a_generator_that_we_cannot_make_gives_no_verdict():
    with pytest.raises(sf.UsageError, match=r"uses rng\.next.*wrap it"):
        sf.verify(lambda cards, rng: rng.next())


class Table:
    def shuffle(self):
        random.shuffle(self.cards)


async def coroutine(cards):
    random.shuffle(cards)


async def stream(cards):
    yield cards


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: None, "must take the list"),
        (lambda rng: None, "must take the list"),
        (lambda cards, times: None, "must need nothing else"),
        (Table().shuffle, "must take the list"),
        (Table.shuffle, "is a method, and needs an object"),
        (Table, "plain function"),
        (coroutine, "plain function"),
        (stream, "plain function"),
    ],
)
def test_what_cannot_be_called_on_a_list_gives_no_verdict(function, message):
    with pytest.raises(sf.UsageError, match=message):
        sf.verify(function)
