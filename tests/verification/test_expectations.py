import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.verification.expectations import ExactOrder


def weave(cards):
    result, half = cards.copy(), (len(cards) + 1) // 2
    result[::2], result[1::2] = cards[:half], cards[half:]
    return result


@pytest.mark.parametrize(
    ("subject", "named"),
    [
        ("faro-in", ["in-out-swapped"]),
        (lambda cards: cards[::2] + cards[1::2], ["inverse"]),
        (lambda cards: cards[1::2] + cards[::2], ["in-out-swapped", "inverse"]),
        (lambda cards: weave(cards)[::-1], ["upside-down"]),
        (lambda cards: None, ["unchanged"]),
        (lambda cards: cards[1:] + cards[:1], []),
        ("fisher-yates", []),
    ],
)
def test_the_usual_slips_are_recognised(subject, named):
    report = sf.verify(subject, expect="faro-out", seed=1)
    assert (report.verdict, [each.cause for each in report.diagnosis]) == ("fail", named)


@given(st.permutations(range(6)))
def test_only_the_very_order_passes_and_the_first_difference_is_shown(order):
    report = sf.verify(
        lambda cards: order, size=6, expect="faro-out", backend="array", diagnose=False
    )
    wrong = [i for i, due in enumerate([0, 3, 1, 4, 2, 5]) if order[i] != due]
    assert report.verdict == ("fail" if wrong else "pass")
    assert (
        not wrong
        or f"position {wrong[0]} (0 is the top): it held item {order[wrong[0]]}," in report.summary
    )


def test_each_size_is_compared():
    def even_only(cards):
        return weave(cards) if len(cards) % 2 == 0 else cards

    assert sf.verify(weave, expect="faro-out", size=[2, 7, 52]).verdict == "pass"
    report = sf.verify(even_only, expect="faro-out", size=[6, 7, 52])
    assert report.summary.startswith("It failed only at size 7.")


def test_an_order_that_is_right_only_at_first_fails():
    kept = []

    def shuffle(cards):
        kept[:] = weave(kept or cards)
        return kept

    assert "On call 2, the first difference" in sf.verify(shuffle, expect="faro-out").summary


def test_a_reference_may_be_a_routine_or_a_file_with_its_own_helper(write):
    for folder, step in ("key", 2), ("work", 1):
        write(f"{folder}/helper.py", f"STEP = {step}")
        write(
            f"{folder}/deck.py", "from helper import STEP\ndef cut(c): return c[STEP:] + c[:STEP]"
        )
    assert ExactOrder("faro-out*2").order(sf.Layout(6)) == [0, 4, 3, 2, 1, 5]
    report = sf.verify("work/deck.py:cut", expect="key/deck.py:cut")
    assert "it held item 1, not item 2" in report.summary


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (weave, {"expect": "riffle"}, "it is random"),
        (weave, {"expect": "random:shuffle"}, "it is random"),
        (weave, {"expect": "faro-ot"}, "did you mean 'faro-out'"),
        (weave, {"expect": "gone.py:key"}, "cannot expect gone.py:key: there is no file"),
        (weave, {"expect": "faro-out", "take": 3}, "--take cannot go"),
        (lambda: "acbd", {"expect": "faro-out"}, "give --start"),
    ],
)
def test_what_cannot_be_compared_gives_no_verdict(subject, options, message):
    with pytest.raises(sf.UsageError, match=message):
        sf.verify(subject, **options)
