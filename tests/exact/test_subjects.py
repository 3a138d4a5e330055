import pytest

import shuffleframe as sf
from shuffleframe.shuffling.routine import parse


@pytest.mark.parametrize(
    "text", ["riffle*2,cut", "monge,top-to-random*3", "overhand,pile(piles=2),strip(packets=2)"]
)
def test_convolving_gives_what_walking_the_whole_does(text):
    (convolved,) = sf.prove(text, size=4, seed=1).proofs
    (walked,) = sf.prove(parse(text).function(), size=4, seed=1).proofs
    assert convolved.chances == walked.chances
    assert convolved.branches < walked.branches


def test_a_long_routine_is_exact():
    report = sf.prove("riffle*100", size=2, seed=1)
    assert (report.verdict, report.total_variation) == ("fail", f"1/{2**101}")
    assert "close to fair" in report.summary


def test_a_step_that_looks_at_the_cards_is_not_convolved(offer):
    offer(strategies=[sf.Strategy("sort", lambda cards, rng: cards.sort())])
    assert sf.prove("fisher-yates,sort", size=3, seed=1).proofs[0].chances == {"0 1 2": "1"}


def test_a_routine_too_long_to_convolve_is_inconclusive():
    assert sf.prove("overhand(packet=9973)*700", size=2, seed=1).verdict == "inconclusive"
