"""`pack=`, for each kind of subject."""

import random

import pytest

import shuffleframe as sf
from tests.support import program

NAMES = [str(card).lower().replace("10", "t") for card in sf.Deck(pack="canasta")]


def verify(subject=None, **options):
    usual = {"seed": 1, "samples": 8192, "backend": "array", "checks": "position"}
    return sf.verify(subject, **usual | options, diagnose=False, reproducible=True)


def dealer(items, count=None):
    rng = random.Random(1)
    return lambda: rng.sample(items, count or len(items))


def test_a_strategy_is_judged_on_the_cards_of_the_pack():
    fair = verify("fisher-yates", pack="euchre", packs=2)
    assert (fair.verdict, fair.sizes) == ("pass", [48])
    assert fair.replay.startswith("shuffleframe verify fisher-yates --pack euchre --packs 2 ")
    stuck = verify(lambda cards, rng: [*rng.sample(cards[:-1], 53), cards[-1]], pack="jokers")
    assert stuck.verdict == "fail"
    assert "Joker" in stuck.summary


def test_items_given_in_python_have_no_replay():
    report = verify("fisher-yates", pack=iter("aabbbc"))
    assert (report.verdict, report.sizes, report.replay) == ("pass", [6], None)


@pytest.mark.parametrize("items", [NAMES, list(sf.Deck(pack="canasta")), range(108)])
def test_a_dealer_may_give_cards_or_names_or_items_of_its_own(items):
    assert verify(dealer(items), pack="canasta", samples=4096).verdict != "fail"


def test_a_dealer_is_held_to_the_pack():
    short = verify(dealer([*NAMES[:-1], "as"]), pack="canasta")
    assert short.verdict == "fail"
    assert "lost joker and duplicated as" in short.summary
    assert verify(dealer(NAMES[:52], 5), pack="jokers", take=5, checks=None).verdict == "fail"


@pytest.mark.parametrize(
    ("items", "pack"), [([*NAMES[:52], "JK", "JK"], "jokers"), ([*range(24)] * 2, "pinochle")]
)
def test_other_names_for_its_cards_are_no_verdict(items, pack):
    with pytest.raises(sf.UsageError, match=r"not in the pack.*--start"):
        verify(dealer(items), pack=pack)


@pytest.mark.parametrize("items", ["'as kh JOKER joker'.split()", "range({size})"])
def test_a_program_may_print_the_pack_or_numbers(items):
    code = f"import random as r; r.seed(1); any(print(*r.sample({items}, 4)) for _ in iter(int, 1))"
    report = verify(exec=program(code), pack="AS KH Joker Joker")
    assert (report.verdict, report.sizes) == ("pass", [4])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 52}, "the pack has 24"),
        ({"max_rank": 6}, "no pairs or max rank"),
        ({"shape": "5x5"}, "24 items do not fill"),
        ({"pack": "a,a,a"}, "alike"),
        ({"pack": [[1], [2]]}, "hashable"),
    ],
)
def test_options_that_contradict_the_pack(options, message):
    with pytest.raises(sf.UsageError, match=message):
        verify("fisher-yates", **{"pack": "euchre", **options})
