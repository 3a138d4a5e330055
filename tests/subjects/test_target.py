import os
import random

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.loading import load
from shuffleframe.subjects.target import resolve

GAME = """
import shuffleframe as sf

def shuffle(cards, rng):
    rng.shuffle(cards)

class Dealer:
    def mix(self, cards, rng):
        rng.shuffle(cards)

dealer, strategy, LIMIT = Dealer(), sf.Strategy("mine", shuffle), 3
"""


@pytest.mark.parametrize(
    "subject",
    [
        "game.py:shuffle",
        "game:shuffle",
        "game.py:dealer.mix",
        "game.py:strategy",
        "random:shuffle",
        "numpy.random:shuffle",
        "numpy.random:permutation",
    ],
)
def test_every_way_to_name_a_function(write, subject):
    write("game.py", GAME)
    random.seed(1)
    np.random.seed(1)
    report = sf.verify(subject, size=4, samples=2**13, seed=1, reproducible=True)
    assert (report.subject, report.verdict) == (subject, "pass")


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        ("game.py", "as in game.py:shuffle"),
        ("game.py:", "write file.py:function"),
        (":shuffle", "write file.py:function"),
        ("game.py:shufle", "did you mean 'shuffle'"),
        ("game.py:*shuffle", "a pattern may stand for files"),
        ("game.py:LIMIT", "not a function"),
        ("gone.py:shuffle", "there is no file gone.py"),
        ([1, 2], "cannot verify a list"),
    ],
)
def test_a_subject_that_is_not_there_gives_no_verdict(write, subject, message):
    write("game.py", GAME)
    with pytest.raises(sf.UsageError, match=message):
        sf.verify(subject)


def test_a_function_has_a_command_line_name_only_if_that_finds_it(write):
    game = load(write("src/game.py", GAME))
    for function, argument in [
        (random.shuffle, "random:shuffle"),
        (game.shuffle, f"src{os.sep}game.py:shuffle"),
        (random.Random(1).shuffle, None),
        (game.dealer.mix, None),
        (game.strategy, None),
        (lambda cards: None, None),
    ]:
        with resolve(function) as target:
            assert target.argument == argument
