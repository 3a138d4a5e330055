import json
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.exact.mixing import guessing
from shuffleframe.exact.mixing.curves import exact_curve
from shuffleframe.exact.mixing.decks import Decks
from shuffleframe.exact.subjects import Request
from shuffleframe.subjects.target import resolve
from shuffleframe_plugins.strategies import hand


def curve(subject, size=52):
    with resolve(subject) as target:
        return exact_curve(
            Request(target, 1), sf.Layout(size), Fraction(1, 10), Fraction(1, 100), 3
        )


def rounded(numbers, digits):
    return [round(float(number), digits) for number in numbers]


def mix(subject, **options):
    return sf.mix(subject, **{"samples": 1000, "seed": 1} | options)


def test_published_riffle_distances():
    stages = mix("riffle", repeats=12).mixing.stages
    distances = [0.9237, 0.6135, 0.3341, 0.1672, 0.0854, 0.0429, 0.0215, 0.0108]
    assert rounded((each.distance for each in stages[4:]), 4) == distances
    separations = [0.9962, 0.9315, 0.7321, 0.4795, 0.2775]
    assert rounded((each.separation for each in stages[7:]), 4) == separations


def test_published_shelf_distances():
    distances = (curve(f"shelf(shelves={m})").at(1)[0] for m in (15, 20, 25, 50, 100, 200))
    assert rounded(distances, 3) == [0.943, 0.720, 0.544, 0.159, 0.041, 0.010]


def test_published_top_to_random_distances():
    distances = (curve("top-to-random").at(moves)[0] for moves in (100, 150, 205, 300))
    assert rounded(distances, 4) == [0.9404, 0.5074, 0.1262, 0.0048]


def assert_guesses(subject, player, published):
    """To four standard errors, and the 0.02 that the published simulation is good to."""
    with resolve(subject) as target:
        decks = Decks(Request(target, 1), sf.Layout(52), 20_000, None)
        for repeats, figure in enumerate(published, 1):
            scores = player(decks.after(repeats))
            assert abs(scores.mean() - figure) < 0.02 + 4 * scores.std() / len(scores) ** 0.5


def test_published_guesses():
    riffles = [31.17, 19.69, 12.91, 8.79, 6.56, 5.51, 5.01, 4.77, 4.65, 4.60]
    assert_guesses("riffle", guessing.longest_run, riffles)
    assert_guesses("shelf(shelves=10)", guessing.zigzag, [9.30])
    assert round(guessing.fair_guesses(52), 3) == 4.538


def test_no_player_gains_on_a_fair_deck():
    for scores in guessing.played(np.array(list(permutations(range(6))), np.uint8)):
        assert scores.mean() == pytest.approx(guessing.fair_guesses(6))


@pytest.mark.parametrize(
    ("subject", "within", "enough"),
    [("riffle", 0.1, 9), ("riffle", 0.5, 7), ("riffle*2", 0.1, 5), ("shelf", 0.1, 2)],
)
def test_how_many_are_enough(subject, within, enough):
    report = mix(subject, within=within)
    assert (report.verdict, report.mixing.exact, report.mixing.enough) == ("pass", True, enough)


@pytest.mark.parametrize("function", [hand.riffle, hand.top_to_random])
def test_a_tiny_deck_needs_no_formula(function):
    by_formula, convolved = curve(function.__name__.replace("_", "-"), 5), curve(function, 5)
    assert convolved.reach > 5
    assert all(convolved.at(k) == by_formula.at(k) for k in range(1, convolved.reach + 1))


@pytest.mark.parametrize("function", [hand.riffle, hand.top_to_random])
def test_a_measured_bound_is_below_the_truth_and_near_it(function):
    report = mix(sf.Strategy("plain", function, compiled=True), samples=5000, size=12, within=0.1)
    truth = curve(function.__name__.replace("_", "-"), 12)
    assert (report.verdict, report.mixing.exact) == ("inconclusive", False)
    assert "lower bound" in report.summary
    assert 1 < report.mixing.at_least <= truth.first_within(Fraction(1, 10))
    for stage in report.mixing.stages:
        assert 0 <= truth.at(stage.repeats)[0] - stage.distance < 0.1


def test_a_fair_function_is_never_called_mixed_by_measuring():
    report = mix(lambda cards, rng: rng.shuffle(cards), size=20, within=0.1)
    assert (report.verdict, report.mixing.enough) == ("inconclusive", None)
    assert [each.distance for each in report.mixing.stages] == [0]


@pytest.mark.parametrize(("subject", "size"), [("cut", 4), ("faro-out", 52)])
def test_some_shuffles_never_mix(subject, size):
    report = mix(subject, size=size, within=0.1)
    assert (report.verdict, report.mixing.at_least) == ("fail", None)


def test_a_wrong_formula_is_named():
    wrong = sf.Strategy("wrong", hand.riffle, formula=lambda size, repeats: [(1, 1)])
    with pytest.raises(sf.PluginError, match="formula of wrong"):
        mix(wrong, size=4)


def test_mixing_round_trips_through_json():
    report = mix("riffle", size=10)
    assert sf.Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report
