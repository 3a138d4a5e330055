"""Where a failure lies is said when the data show it, and only then."""

import random
import re

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.auditing import stretch
from tests.dealt_logs import CARDS, day, line, pbn, saved, shuffled

pytestmark = pytest.mark.usefixtures("no_diagnosis")


def lotto(seed, extra):
    """Draws of 6 from 49, in each of which the 7 has so much extra weight."""
    keys = np.random.default_rng(seed).exponential(size=(len(extra), 49))
    keys[:, 6] /= 1 + np.asarray(extra)
    return np.sort(keys.argsort()[:, :6]) + 1


def said(log, **options):
    report = sf.audit(log, **options)
    assert report.verdict == "fail"
    return " ".join(filter(re.compile("The failure|The bias|Where").match, report.notes))


def ends(note):
    return [int(each.replace(",", "")) for each in re.findall(r"row ([\d,]+)", note)]


@pytest.mark.parametrize("seed", range(2))
def test_a_bias_that_is_spread_evenly_is_not_located(seed):
    assert said(lotto(seed, [0.8] * 1500), checks="frequency") == ""


@pytest.mark.parametrize(("first", "last"), [(612, 893), (1001, 1500)])
def test_a_planted_stretch_is_found_with_about_its_ends(first, last):
    extra = np.zeros(1500)
    extra[first - 1 : last] = 1500 / (last - first)
    note = said(lotto(1, extra))
    assert np.allclose(ends(note), [first, last], atol=45), note
    assert "records would pass" in note


def test_a_brief_stretch_is_found_too():
    keys = np.random.default_rng(1).random((2000, 52))
    keys[1500:1540, :5] = np.arange(5) * 1e-9  # five cards stay on top
    assert np.allclose(ends(said(keys.argsort(), checks="position")), [1501, 1540], atol=10)


def test_a_stretch_is_found_when_the_strongest_check_cannot_place_it():
    rng = np.random.default_rng(1)
    decks = rng.permuted(np.tile(np.arange(20), (1500, 1)), axis=1)
    decks[600:900] = (np.arange(20) + rng.integers(1, 20, (300, 1))) % 20  # only cut
    assert np.allclose(ends(said(decks, checks="duplicates,successor")), [601, 900], atol=8)


def test_a_change_in_advertised_rates_is_located():
    rng = np.random.default_rng(1)
    drops = np.r_[rng.choice(3, 2000, p=[0.7, 0.2, 0.1]), rng.choice(3, 1000, p=[0.79, 0.2, 0.01])]
    assert np.allclose(ends(said(drops[:, None] + 1, weights=[7, 2, 1])), [2001, 3000], atol=90)


def test_a_stretch_is_given_by_its_dates_whatever_the_order_of_the_rows():
    draws = lotto(2, [0] * 730 + [6] * 365 + [0] * 400)  # all of 2012
    rows = [line([day(at), *each]) for at, each in enumerate(draws)]
    note = said(saved(shuffled(random.Random(0), rows)))
    assert re.search(r"about (2011-12|2012-01)-\d\d to (2012-12|2013-01)", note), note


def test_no_stretch_is_named_if_the_rest_is_biased_too():
    assert said(lotto(3, [1.2] * 1000 + [6] * 300), checks="frequency") == ""


def test_scores_with_no_stretch_seldom_have_a_window_that_stands_out():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):  # at the stated 1 in 500, more than 2 would come 1 time in 900
        noise = rng.exponential(size=41)
        scores = noise[1:] + noise[:-1] / 2  # skewed, and each like the one before
        alarms += stretch._stands_out(scores, *stretch._window(scores))
    assert alarms <= 2


def test_a_deal_that_came_twice_and_a_freak_are_named_by_line_and_board():
    rng = random.Random(1)
    deals = [shuffled(rng, CARDS) for _ in range(160)]
    deals[150], deals[60] = deals[40], CARDS[39:] + shuffled(rng, CARDS[:39])
    note = said(
        saved((f'[Board "{at}"]\n{pbn(deal)}\n' for at, deal in enumerate(deals, 1)), "a.pbn")
    )
    assert note == (
        "The failure rests on 2 records: line 452 (board 151) repeats line 122 (board 41); "
        "line 182 (board 61). Without them, the other 158 records would pass."
    )


def test_records_that_were_pasted_twice_are_named_as_a_run():
    draws = lotto(4, [0] * 300)
    note = said(np.vstack([draws, draws[100:150]]))
    assert ends(note) == [301, 350, 101]
    assert "too few for a pass" in note


def test_decks_that_were_not_shuffled_are_named_unless_they_are_many():
    decks = np.random.default_rng(5).permuted(np.tile(np.arange(20), (1000, 1)), axis=1)
    decks[777] = [1, 0, *range(2, 20)]
    assert ends(said(decks)) == [778]
    decks[5::25] = range(20)
    assert said(decks) == ""


def test_a_repeat_by_luck_is_not_blamed_for_a_narrow_failure():
    draws = lotto(6, [0.5] * 1200)
    draws[900] = draws[draws[:, 0] == 7][0]
    result = min(sf.audit(draws).checks, key=lambda each: each.p_value or 1)
    assert said(draws, alpha=1.01 * 0.001 * result.p_value / result.threshold) == ""


def test_a_check_that_cannot_judge_a_part_leaves_the_verdict_alone(monkeypatch):
    monkeypatch.setattr(stretch, "_scores", lambda *_: 1 / 0)
    assert "could not be worked out (ZeroDivisionError" in said(lotto(0, [0.8] * 1500))
