"""Each option picks out just the records that it names; malformed ones are found by line."""

import random

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.logs.options import MAX_POOL
from tests.dealt_logs import CARDS, day, draw, figures, line, refusal, saved, shuffled

_rng = random.Random(1)
DRAWS = [draw(_rng, 12, 4) for _ in range(120)]
HEADER = "Draw Date,id,b1,b2,b3,b4,site"


def lines(form="%Y-%m-%d"):
    return [line([day(at, form), at, *each, "AB"[at % 2]]) for at, each in enumerate(DRAWS)]


@pytest.mark.parametrize(
    ("options", "records"),
    [
        ({"columns": "3-6"}, DRAWS),
        ({"columns": "B1-b4"}, DRAWS),
        ({"columns": [3, "b2", "5:6"]}, DRAWS),
        ({"columns": "b4,b1"}, [each[::-3] for each in DRAWS]),
        ({"take": 2}, [each[:2] for each in DRAWS]),
        ({"records": "11:100"}, DRAWS[10:100]),
        ({"records": (11, 100)}, DRAWS[10:100]),
        ({"records": "31:"}, DRAWS[30:]),
        ({"where": "draw date>=2010-02-01"}, DRAWS[31:]),
        ({"where": ["id<100", "site=b"]}, DRAWS[1:100:2]),
    ],
)
def test_choosing(options, records):
    assert figures(saved([HEADER, *lines()]), pool=12, **options) == figures(records, pool=12)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
@pytest.mark.parametrize("column", ["Draw Date", "id"])
def test_order_by(form, column):
    log = saved([HEADER, *shuffled(random.Random(2), lines(form))])
    assert figures(log, order_by=column) == figures(DRAWS)


def test_dates_that_could_be_either_way_round_are_asked_about():
    dates = [f"{date}/{month}/2010" for month in range(1, 11) for date in range(1, 13)]
    log = saved(line([date, *each]) for date, each in zip(dates, DRAWS, strict=True))
    assert "--dates dmy or --dates mdy" in refusal(log, order_by=1)
    assert figures(log, order_by=1, dates="dmy") == figures(DRAWS)
    assert figures(log, order_by=1, dates="mdy") != figures(DRAWS)


def test_ranks_are_the_inverse_of_orders():
    rng = random.Random(3)
    orders = np.array([shuffled(rng, range(6)) for _ in range(50)])
    assert figures(np.argsort(orders) + 1, ranks=True) == figures(orders)


def test_start_is_the_order_before_the_shuffle():
    rng = random.Random(4)
    start, orders = shuffled(rng, "abcdefgh"), [shuffled(rng, range(8)) for _ in range(50)]
    assert figures([[start[at] for at in each] for each in orders], start=start) == figures(orders)


def test_one_order_down_a_column():
    order = draw(random.Random(5), 80, 80)
    assert figures(saved(["pick", *order]), one_order=True) == figures([order])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"columns": "b5"}, "choose from Draw Date, b1"),
        ({"columns": "3-9"}, "columns 1 to 7"),
        ({"columns": "3,3"}, "twice"),
        ({"take": 5}, "more than the 4 items"),
        ({"records": "100:121"}, "it has 120 records"),
        ({"records": "0:5"}, "from 1"),
        ({"where": "id"}, "a comparison"),
        ({"where": "id>999"}, "none of its 120"),
        ({"order_by": "site"}, "neither numbers nor dates"),
        ({"pool": 8}, "does not fit"),
        ({"pool": 12, "pack": "standard"}, "give one of them"),
        ({"pool": MAX_POOL + 1}, "4,194,304"),
        ({"pool": MAX_POOL, "packs": 2}, "4,194,304"),
    ],
)
def test_wrong_options(options, words):
    assert words in refusal(saved([HEADER, *lines()]), **options)


def test_what_is_ambiguous_names_the_option_that_settles_it():
    rng = random.Random(6)
    two = ["a1,a2,a3,b1,b2", *(line(draw(rng, 9, 3) + draw(rng, 9, 2)) for _ in range(50))]
    assert "'a1-a3' or 'b1,b2'; say which with --columns" in refusal(saved(two))
    assert "--pool N" in refusal([draw(rng) for _ in range(10)])
    assert "--one-order" in refusal(saved(draw(rng, 50, 50)))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ("1,2,3", "it has 3 items, not 4"),
        ("1,2,,4", "it has 3 items, not 4"),
        ("1,2,2,4", "'2' appears twice"),
        ("1,2,33,4", "'33' is not in the pool"),
        ("1,2,x,4", "'x' is not in the pool"),
    ],
)
@pytest.mark.parametrize("at", [0, 60, 120])
def test_a_malformed_record(slip, cause, at):
    log = saved([*map(line, DRAWS[:at]), slip, *map(line, DRAWS[at:])])
    assert f"line {at + 1}: {cause}" in refusal(log)
    assert figures(log, skip_bad=True) == figures(DRAWS)
    assert "Skipped 1 malformed record" in " ".join(sf.audit(log, skip_bad=True).reading)


def test_a_deck_with_a_card_twice_says_which_is_missing():
    rng = random.Random(7)
    decks = [shuffled(rng, CARDS) for _ in range(9)]
    decks[4][decks[4].index("AS")] = "KH"
    assert "row 5: 'KH' appears twice, and 'AS' is missing" in refusal(decks)
