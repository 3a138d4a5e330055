import random

import pytest

import shuffleframe as sf


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("faro-out --max-rank 3", "AC AH 2C 2H 3C 3H AD AS 2D 2S 3D 3S"),
        ("faro-in --max-rank 1 --backend linked --json", '["AH", "AC", "AS", "AD"]'),
        ("faro-out faro-in --size 5", "1 0 4 3 2"),
        ("faro-out --shape 2x3", "0 3 1\n4 2 5"),
        ("faro-out --shape 2x3 --json", "[[0, 3, 1], [4, 2, 5]]"),
    ],
)
def test_it_prints_the_deck(cli, command, printed):
    outcome = cli("shuffle", *command.split())
    assert (outcome.status, outcome.out) == (0, printed + "\n")


def test_a_seed_gives_the_order_of_the_python_api(cli):
    deck = sf.Deck()
    deck.shuffle(rng=random.Random(0))
    assert cli("shuffle", "--seed", 0).out == f"{deck}\n"


def test_with_no_seed_each_deck_is_new(cli):
    first, second = cli("shuffle").out.split(), cli("shuffle").out.split()
    assert first != second
    assert sorted(first) == sorted(str(sf.Deck()).split())


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda cards, rng: cards.pop(), "The shuffle lost KS."),
        (lambda cards, rng: cards[52], "mine raised IndexError: list index out of range"),
    ],
)
def test_a_broken_strategy_prints_no_deck(cli, offer, function, message):
    offer(strategies=[sf.Strategy("mine", function)])
    outcome = cli("shuffle", "mine")
    assert (outcome.status, outcome.out, outcome.err) == (1, "", f"Error: {message}\n")


def test_plugins_prints_do_not_spoil_json(cli, offer):
    offer(
        strategies=[sf.Strategy("loud", lambda cards, rng: print(cards))],
        backends=[sf.Backend("loud", lambda values: print(values) or values)],
    )
    assert cli("shuffle", "loud", "--backend", "loud", "--size", 2, "--json").reports == [[0, 1]]


@pytest.mark.parametrize(
    "command", ["--max-rank 14", "--size 1e12", "--size 5 --shape 2x2", "--backend no", "--seed -1"]
)
def test_bad_options_are_refused(cli, command):
    outcome = cli("shuffle", *command.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert "Error: " in outcome.err
