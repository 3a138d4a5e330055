"""The fast way through a text must give just what the careful way does."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe.contracts.reader import OTHER
from shuffleframe.items import spelling
from shuffleframe.logs import gather
from shuffleframe_plugins.readers import bulk, text
from tests.dealt_logs import CARDS, day, draw, figures, line, refusal, saved, shuffled

WORDS = st.one_of(
    st.integers(0, 10**18 - 1).map(str),
    st.sampled_from([*CARDS, "10h", "as", "007", "1S", "11C", "-3", "2.5", "x", "9" * 19]),
)


def code(word):
    item = spelling.normalize_caseless(word)
    if item in spelling.CARDS:
        return ~spelling.CARDS.index(item)
    return item if word.isdigit() and len(word) < 19 else OTHER


@given(st.integers(1, 5), st.sampled_from([" ", ",", ", ", "\t", ";", "|"]), st.data())
def test_each_word_gets_its_code(width, separator, data):
    rows = data.draw(st.lists(st.lists(WORDS, min_size=width, max_size=width), min_size=1))
    numbers, cells = bulk.words("".join(f"{line(row, separator)}\n" for row in rows), separator[0])
    assert numbers.tolist() == [list(map(code, row)) for row in rows]
    assert cells.tolist() == list(range(width))


@given(st.text("12 ,\nAS[]'-", max_size=30), st.sampled_from(" ,\n"))
def test_whatever_it_takes_has_a_row_for_each_line(piece, delimiter):
    if found := bulk.words(piece + "\n", delimiter):
        rows = list(text._split_lines(piece, 1, delimiter))
        assert len(found[0]) == len(rows) == piece.count("\n") + 1


@pytest.mark.parametrize(
    "piece",
    ["1,2\n3\n", "1,2\n\n3,4\n", "1,2\n3,4,5\n", "1,,2\n3,4,\n", '"1",2\n', "[1 2\n 3 4]\n"],
)
def test_what_needs_care_is_left_alone(piece):
    assert bulk.words(piece, ",") is None


FORMS = {
    "numbers": lambda rng, at: line(draw(rng), " "),
    "lists": lambda rng, at: draw(rng),
    "card lists": lambda rng, at: rng.sample(CARDS, 5),
    "dated": lambda rng, at: f"{day(at)}T20:00,{10**11 + at},{line(draw(rng))},Merlin",
    "one cell": lambda rng, at: f"{10**11 + at};{line(rng.sample(CARDS, 5), ' ')};2.50",
    "orders": lambda rng, at: line(shuffled(rng, range(9))),
}


@pytest.fixture
def hurry(monkeypatch):
    """Once called, short files are read in bulk too. It returns the rows that then are."""
    taken, items = [], gather.block_items

    def watched(*arguments):
        found = items(*arguments)
        taken.extend([] if found is None else found)
        return found

    def start():
        monkeypatch.setattr(text, "BULK", 2**10)
        monkeypatch.setattr(text, "PIECE", 2**12)
        monkeypatch.setattr(gather, "block_items", watched)
        return taken

    return start


@pytest.mark.parametrize("form", FORMS)
def test_both_ways_agree(form, hurry):
    rng = random.Random(1)
    log = saved(FORMS[form](rng, at) for at in range(900))
    careful = figures(log, records="20:880")
    taken = hurry()
    assert figures(log, records="20:880") == careful
    assert len(taken) > 700


def test_slips_and_totals_are_still_found(hurry):
    rng = random.Random(2)
    lines = ["day,a1,a2,a3", *(f"{day(at)},{line(draw(rng, 20, 3))}" for at in range(900))]
    hurry()
    assert figures(saved([*lines, "Total,9000,9001,9002"]))[1] == 900
    lines[500] = f"{day(499)},1,x,3"
    assert "line 501: 'x' is not in the pool" in refusal(saved(lines))


def test_dates_still_name_a_trap(hurry):
    rng = random.Random(3)
    lines = [f"{day(at)},{line(draw(rng, 40 if at < 400 else 49))}" for at in range(900)]
    careful = refusal(log := saved(shuffled(rng, lines)))
    hurry()
    assert refusal(log) == careful
    assert "grew from 40 to 49 between 2011-0" in careful
