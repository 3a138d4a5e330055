"""However a log was saved, it gives the figures of its bare records."""

import functools
import gzip
import json
import random

import numpy as np
import pytest

import shuffleframe as sf
from tests.dealt_logs import CARDS, SONGS, day, draw, figures, line, refusal, saved, shuffled

_rng = random.Random(1)
RECORDS = {
    "draws": [sorted(draw(_rng, 20, 5)) for _ in range(120)],
    "orders": [shuffled(_rng, range(8)) for _ in range(60)],
    "hands": [_rng.sample(CARDS, 5) for _ in range(60)],
    "songs": [shuffled(_rng, SONGS) for _ in range(60)],
}


@functools.cache
def clean(kind):
    return figures(RECORDS[kind])


def table(rows, separator=","):
    names = ["Date", "Draw", *(f"N{place + 1}" for place in range(len(rows[0]))), "Machine"]
    body = ([day(at), 1000 + at, *row, "Merlin"] for at, row in enumerate(rows))
    return "".join(line(cells, separator) + "\n" for cells in [names, *body])


def each(spell):
    return lambda rows: [spell(row, at) for at, row in enumerate(rows)]


def swapping_case(row, at):
    return line(str(item).swapcase() if at % 3 else item for item in row)


FOR_ALL = {
    "bare": each(lambda row, at: line(row)),
    "table": table,
    "semicolons": lambda rows: table(rows, ";"),
    "tabs": lambda rows: table(rows, "\t"),
    "pipes": lambda rows: table(rows, " | "),
    "bom": lambda rows: table(rows).encode("utf-8-sig"),
    "powershell": lambda rows: table(rows).replace("\n", "\r\n").encode("utf-16"),
    "gzip": lambda rows: gzip.compress(table(rows).encode()),
    "titles": lambda rows: "Results of the club\nExported on Friday\n\n" + table(rows),
    "footer": lambda rows: table(rows) + "\nEnd of report\n",
    "blank rows": lambda rows: table(rows).replace("\n", "\n\n,,,\n", 9),
    "blank cells": lambda rows: table(rows).replace("\n", ",,\n"),
    "letter case": each(swapping_case),
    "quoted": each(lambda row, at: line(f'"{item}"' for item in row)),
    "print": each(lambda row, at: row),
    "json": json.dumps,
    "json lines": each(lambda row, at: json.dumps({"id": at, "items": row})),
}
CAPTIONS = {
    "logging": lambda at: f"{day(at)} 12:00:07,{at * 37 % 1000:03} INFO [table-{at % 3}] dealt: ",
    "key": lambda at: f"{day(at)}T12:00:00Z deck=",
    "root": lambda at: "INFO:root:",
    "game": lambda at: f"Game {at + 1}: ",
    "serial": lambda at: f"{at + 1}: ",
    "stamp": lambda at: f"[{day(at)} 12:00:00] ",
}


@pytest.mark.parametrize("kind", RECORDS)
@pytest.mark.parametrize("way", FOR_ALL)
def test_ways_of_saving(kind, way):
    assert figures(saved(FOR_ALL[way](RECORDS[kind]))) == clean(kind)


@pytest.mark.parametrize("kind", ["draws", "hands"])
@pytest.mark.parametrize("spell", [str, line, lambda row: line(row, " ")], ids=["[]", ",", " "])
@pytest.mark.parametrize("caption", CAPTIONS)
def test_an_application_s_log(kind, spell, caption):
    lines = [CAPTIONS[caption](at) + spell(row) for at, row in enumerate(RECORDS[kind])]
    assert figures(saved(lines)) == clean(kind)


@pytest.mark.parametrize(
    ("kind", "spell"),
    [
        ("draws", lambda row, at: f"{day(at, '%m/%d/%Y')},{line((f'{n:02}' for n in row), ' ')},2"),
        ("draws", lambda row, at: f"{day(at, '%d %b %Y')};{line(row, '-')}"),
        ("draws", lambda row, at: line(map(float, row))),
        ("draws", lambda row, at: line((f"{n:.18e}" for n in row), " ")),
        ("orders", lambda row, at: line(row, "")),
        ("orders", lambda row, at: list(np.array(row))),
        ("hands", lambda row, at: "".join(card.title() for card in row)),
        ("hands", lambda row, at: line(row, " ").replace("T", "10").replace("S", "♠")),
        ("songs", lambda row, at: f"{day(at)},{line(row, '|')}"),
    ],
)
def test_spellings(kind, spell):
    assert figures(saved(each(spell)(RECORDS[kind]))) == clean(kind)


def test_files_that_were_joined_repeat_their_header():
    header, *lines = table(RECORDS["draws"]).splitlines()
    assert figures(saved([header, *lines[:50], header, *lines[50:]])) == clean("draws")


def test_a_title_a_line_is_never_split_at_its_spaces():
    titles = [title for row in RECORDS["songs"] for title in row]
    assert figures(saved(titles), rows=len(SONGS)) == clean("songs")


def test_a_row_for_each_item():
    rows = [(at, *each) for at, row in enumerate(RECORDS["songs"]) for each in enumerate(row)]
    log = saved(["shuffle,place,track", *map(line, rows)])
    assert figures(log, columns="track", group_by="shuffle") == clean("songs")


def test_a_total_is_no_part_of_a_single_order():
    lines = ["name,rank", *(f"P{at},{n}" for at, n in enumerate(draw(random.Random(2), 60, 60)))]
    options = {"columns": "rank", "one_order": True, "ranks": True}
    assert figures(saved([*lines, "Total,1830"]), **options) == figures(saved(lines), **options)


def test_an_array_named_as_json_lines():
    text = json.dumps([{"numbers": row} for row in RECORDS["draws"]])
    assert figures(saved(text, "log.jsonl")) == clean("draws")


@pytest.mark.parametrize("text", ["", "\n\n", "Date,N1,N2\n"])
def test_no_records(text):
    assert "holds no records" in refusal(saved(text))


@pytest.mark.parametrize("header", [[], ["first,second,third,prize"]])
def test_a_first_record_beside_a_price_is_no_title(header):
    rng = random.Random(1)
    prizes = ["7654.321", *(f"{rng.randrange(20)}.{rng.randrange(10, 20)}" for _ in range(149))]
    rows = [line([*shuffled(rng, ["ann", "bob", "cy"]), prize]) for prize in prizes]
    assert sf.audit(saved(header + rows)).samples == 150
