"""What is inferred from a log, and how reports and errors say it. No statistics are run."""

import random

import pytest

import shuffleframe as sf
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.source import open_log
from tests.dealt_logs import CARDS, SONGS, day, draw, line, pbn, refusal, saved, shuffled

_rng = random.Random(1)
DRAWS = [[2, 3, 5, 7], *(sorted(draw(_rng, 12, 4)) for _ in range(119))]
DECKS = [shuffled(_rng, CARDS) for _ in range(30)]
ORDERS = [shuffled(_rng, SONGS) for _ in range(30)]
PRIZES = [
    "Results",
    "draw,date,b1,b2,b3,b4,prize",
    *(line([at, day(at), *each, 5000 + at * 7919 % 900]) for at, each in enumerate(DRAWS)),
    "End of report",
]
LOTTERY = "4 drawn from the numbers 1 to 12"


def spec_of(lines, **options):
    return open_log(saved(lines), LogOptions(**options)).spec


# The lines of a log, the options, and the fields that must be inferred.
INFERRED = {
    "bare": (map(line, DRAWS), {}, {"header": "0 lines", "columns": "all", "hands": LOTTERY}),
    "a table": (PRIZES, {}, {"header": "2 lines", "columns": "b1-b4", "ignored": "draw, prize"}),
    "a key is not ignored": (PRIZES, {"order_by": "draw"}, {"ignored": "prize"}),
    "one cell": (
        (f"{day(at)},{line(each, ' ')},{at % 3}" for at, each in enumerate(DRAWS)),
        {},
        {"columns": "2", "ignored": "3", "hands": LOTTERY},
    ),
    "a caption": (
        (f"Game {at}: {line(each)}" for at, each in enumerate(DRAWS)),
        {},
        {"columns": "1-4", "hands": LOTTERY},
    ),
    "a data frame's header": (
        [line(range(52)), *map(line, DECKS)],
        {},
        {"header": "1 line", "pool": "the 52 cards", "start": "AC, 2C, 3C, ..."},
    ),
    "titles and numbers mixed": (
        map(line, ORDERS),
        {},
        {"header": "0 lines", "hands": "a whole order of 7 items"},
    ),
    "a header over titles": (
        [line("abcdefg"), *map(line, ORDERS)],
        {},
        {"header": "1 line", "columns": "a-g"},
    ),
    "a row for each item": (
        (title for order in ORDERS for title in order),
        {"rows": 7},
        {"hands": "a whole order of 7 items"},
    ),
    "bridge": (
        (f"{pbn(deck)}\n" for deck in DECKS),
        {},
        {"format": "pbn", "hands": "4 hands of 13 from the 52 cards"},
    ),
}


@pytest.mark.parametrize("name", INFERRED)
def test_inference(name):
    lines, options, expected = INFERRED[name]
    inferred = {
        each.name: each.value for each in spec_of(lines, **options).fields() if not each.given
    }
    assert {key: inferred.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ({}, {}),
        ({"columns": "3-6"}, {"columns": "--columns", "ignored": "--columns"}),
        ({"pool": 12, "rows": 1}, {"pool": "--pool", "grouping": "--rows"}),
        ({"pack": range(1, 13)}, {"pool": "--pack"}),
        ({"ordered": False}, {"hands": "--ordered/--unordered"}),
        ({"pool": 12, "start": range(12, 0, -1)}, {"pool": "--pool", "start": "--start"}),
    ],
)
def test_what_was_given_is_marked_with_its_option(options, given):
    fields = spec_of(PRIZES, **options).fields()
    assert {each.name: each.option for each in fields if each.given} == given


def test_the_first_line_says_where_the_records_are_and_shows_one():
    assert sf.audit(saved(PRIZES)).reading[0] == (
        "Read as text, columns b1-b4, below 2 header or title lines, above 1 closing line. "
        "First record: 2, 3, 5, 7. The numbers in columns draw, prize are ignored."
    )


def test_the_record_shown_is_the_first_that_is_judged():
    first = spec_of(map(line, DECKS), records="3:", take=2).lines()[0]
    assert first.endswith(f"First record: {line(DECKS[2][:2], ', ').replace('T', '10')}.")
    assert spec_of(map(line, DECKS)).lines()[0].endswith(" and 42 more.")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"columns": "b9"}, "First row: 0 | 2010-01-01 | 2 | 3 | 5 | 7 | 5000."),
        ({"take": 5}, "columns b1-b4"),
        ({"where": "draw>999"}, "First record: 2, 3, 5, 7. The numbers in column prize are"),
        ({"pool": 8}, "First record: 2, 3, 5, 7."),
    ],
)
def test_an_error_ends_with_how_the_log_was_read_so_far(options, words):
    _, reading = refusal(saved(PRIZES), **options).split("\n")
    assert reading.startswith("Read as text")
    assert words in reading


def test_a_file_that_was_never_opened_has_no_reading():
    assert "Read as" not in refusal("absent.csv")
