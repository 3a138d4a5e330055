import json
from random import Random

import pytest

import shuffleframe as sf
from shuffleframe import registry

FLAWED = [each.name for each in registry.strategies if each.name.startswith("flawed-")]


@pytest.mark.parametrize("name", FLAWED)
@pytest.mark.parametrize("size", [0, 1, 2, 7, 52])
def test_dealing_with_a_flaw_warns_and_keeps_every_card(name, size):
    deck = sf.Deck.of(range(size))
    with pytest.warns(UserWarning, match="unfair on purpose"):
        deck.shuffle(name, Random(1))
    assert sorted(deck) == list(range(size))


def test_the_shuffle_command_warns(cli):
    outcome = cli("shuffle", "flawed-sattolo", "--json")
    assert (outcome.status, len(json.loads(outcome.out))) == (0, 52)
    assert "unfair on purpose" in outcome.err


def test_the_list_keeps_the_flaws_apart_with_their_fixes(cli):
    sound, flawed = cli("list", "strategies").out.split("Flawed on purpose")
    assert "flawed-" not in sound
    assert flawed.count("Fix:") == flawed.count("flawed-") == len(FLAWED)
