import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.shuffling.routine import parse


@pytest.fixture
def calls(offer):
    """The arguments with which two strategies were called."""
    seen = []

    def tuned(cards, rng, count=3, /, share=0.5, *, extra: int = 0):
        seen.append((count, share, extra))

    def needy(cards, rng, amount):
        seen.append(amount)

    bounded = sf.Strategy("tuned", tuned, bounds={"share": (0, 1)})
    offer(strategies=[bounded, sf.Strategy("needy", needy)])
    return seen


def test_steps_run_in_turn_with_their_parameters(calls):
    sf.Deck().shuffle(" tuned ( share = 1 , count=1e1 ) * 2 , needy(amount=-2.5),tuned(extra=4)")
    assert repr(calls) == "[(10, 1.0, 0), (10, 1.0, 0), -2.5, (3, 0.5, 4)]"


def test_a_routine_is_its_steps_one_after_another():
    whole, stepwise, rng = sf.Deck(), sf.Deck(), random.Random(1)
    whole.shuffle("riffle*2,cut", random.Random(1))
    for step in "riffle", "riffle", "cut":
        stepwise.shuffle(step, rng)
    assert whole == stepwise != sf.Deck()


def test_a_routine_prints_as_it_can_be_typed(calls):
    text = "tuned(share=1e-07,count=2)*3,cut"
    assert str(parse("tuned(share=.0000001, count=2) *3, cut()*1")) == str(parse(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "from character 1"),
        ("riffle,", "from character 8"),
        ("7*riffle", "write steps such as"),
        ("riffle 7", "write steps such as"),
        ("riffle*-1", "write steps such as"),
        ("(riffle,cut)*2", "write steps such as"),
        ("tuned(count=__import__('os'))", "write steps such as"),
        ("riffle*0", "at least once"),
        ("riffle*10000,cut", "at most 10,000"),
        pytest.param("cut," * 10**6, "at most 10,000", id="long"),
        ("rifle", "did you mean 'riffle'"),
        ("faro-out(n=1)", "takes no parameters"),
        ("tuned(3)", r"as in tuned\(count=10\)"),
        ("tuned(cont=3)", "did you mean 'count'"),
        ("tuned(count=1,count=2)", "count twice"),
        ("tuned(count=1.5)", "must be a whole number"),
        ("tuned(count=1+1)", "must be a whole number"),
        ("tuned(count=inf)", "must be a whole number"),
        ("tuned(share=nan)", "from 0 to 1"),
        ("tuned(share=2)", "from 0 to 1"),
        ("tuned,needy", r"needy\(amount=...\)"),
    ],
)
def test_a_bad_routine_is_refused_before_any_step_runs(calls, text, message):
    with pytest.raises(sf.UsageError, match=message):
        sf.Deck().shuffle(text)
    assert calls == []


@given(st.lists(st.sampled_from(["cut", "grid", "columns", *"*(),= 02.-e\n"])).map("".join))
def test_any_text_is_a_routine_or_a_usage_error(text):
    try:
        routine = parse(text)
    except sf.UsageError:
        return
    assert parse(str(routine)) == routine


def test_a_routine_is_deterministic_only_if_every_step_is():
    assert parse("faro-in*2,faro-out").deterministic
    assert not parse("faro-in,cut").deterministic


def test_a_width_that_contradicts_the_board_is_refused():
    with pytest.raises(sf.UsageError, match="does not fit a board of 2 columns"):
        sf.Grid(["ab", "cd"]).shuffle("grid(columns=4)")
