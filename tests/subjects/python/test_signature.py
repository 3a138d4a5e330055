import functools
import random
import textwrap
from random import Random

import numpy as np
import pytest
from numpy.random import Generator, RandomState

import shuffleframe as sf
from shuffleframe.engine.schedule import Chunk
from shuffleframe.subjects.target import resolve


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


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: None, "takes no list and returned None"),
        (lambda rng: 7, "takes no list and returned 7"),
        (lambda cards, times: None, "what to pass for times"),
        (lambda num_players: [], "what to pass for num_players"),
        (Table().shuffle, "uses self.cards, which the object lacks"),
        (Table.shuffle, "uses self.cards, which the object lacks"),
    ],
)
def test_what_fits_no_form_gives_an_adapter_and_no_verdict(function, message):
    with pytest.raises(sf.UsageError, match=rf"(?s){message}.*def shuffle\(cards, rng\):"):
        sf.verify(function)


def test_the_adapter_works_once_it_is_completed(cli, write):
    code = "def mix(deck, times, rng):\n    for _ in range(times): rng.shuffle(deck)\n"
    refusal = cli("verify", write("game.py", code) + ":mix")
    adapter = textwrap.dedent(refusal.err.partition("\n\n")[2]).replace("...", "2")
    subject = write("game.py", code + adapter) + ":shuffle"
    assert refusal.status == 2
    assert sf.verify(subject, size=4, samples=512, seed=1).verdict == "pass"


@pytest.mark.parametrize(
    ("function", "given"),
    [
        (lambda cards, seed: note(seed), [5, 6, 7]),
        (lambda epoch, cards: note(epoch), [5, 6, 7]),
        (lambda cards, *, random_seed=None: note(random_seed), [5, 6, 7]),
        (lambda cards, seed, epoch: note((seed, epoch)), [(0, 5), (0, 6), (0, 7)]),
        (lambda cards, seed=9, epoch=0: note((seed, epoch)), [(9, 5), (9, 6), (9, 7)]),
        (lambda arr, n: note(n), [4, 4, 4]),
        (lambda cards, n=7: note(n), [7, 7, 7]),
    ],
)
def test_seeds_count_the_shuffles_and_a_needed_length_is_given(function, given):
    with resolve(function) as target:
        source, seen = target.source(sf.Layout(4)), []
        for number in 5, 6, 7:
            source.draw(Chunk(0, number, 1, 1))
            seen.append(note.last)
    assert seen == given
