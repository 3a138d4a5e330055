"""Past a limit a log is refused, and below it the work grows no faster than the log."""

import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.items import spelling
from shuffleframe.logs.infer.sheet import plain_rows
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.source import open_log
from shuffleframe_plugins.readers import json as json_reader
from shuffleframe_plugins.readers import limits, npy, text, xlsx
from tests.dealt_logs import draw, line, refusal, saved

DRAWS = [draw(random.Random(seed)) for seed in range(20)]
LONG = 300_000  # characters, which would take hours if each were compared with every other


@pytest.fixture
def narrow(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ITEMS", 100)
    monkeypatch.setattr(limits, "SPARE", 4)
    monkeypatch.setattr(text, "BULK", 200)
    monkeypatch.setattr(text.bulk, "words", lambda *arguments: None)


def records(name, **options):
    return open_log(name, LogOptions(**options)).available


def test_the_readers_take_the_widest_record_that_can_be_judged():
    assert limits.MAX_ITEMS == spelling.MAX_ITEMS


@pytest.mark.usefixtures("narrow")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.txt", "1 " * 200),
        ("log.csv", '"a",' * 200),
        ("log.txt", "[1, 2]\n" * 9 + str([1] * 200).replace(" ", "")),
        ("log.txt", f"Dealt to Hero [{'As ' * 200}]"),
        ("log.json", json.dumps([1] * 200)),
        ("log.json", json.dumps({"deals": [[[]] * 200]})),
        ("log.jsonl", f"{[1] * 200}\n" * 2),
    ],
    ids=range(7),
)
def test_a_row_that_is_too_wide_is_refused_by_its_reader(name, content):
    assert "more items than the limit of 100" in refusal(saved(content, name))


@pytest.mark.usefixtures("narrow")
def test_so_is_one_of_an_array():
    np.save("log.npy", np.ones(200, np.uint8))
    assert "more items than the limit of 100" in refusal("log.npy")


@pytest.mark.usefixtures("narrow")
def test_the_commas_in_a_note_are_no_items_and_records_have_no_limit():
    note = "a, " * 200
    assert (
        records(saved([f'{line(each)},"{note}"' for each in DRAWS]), columns="1-6", pool=49) == 20
    )
    lines = [json.dumps({"note": note, "draw": each}) for each in DRAWS]
    assert records(saved(lines, "log.jsonl"), columns="draw", pool=49) == 20
    assert records(saved(json.dumps(DRAWS * 10), "log.json"), rows=1, pool=49) == 200


@pytest.mark.parametrize("cell", ["1-" * 200, "As" * 200, "a > " * 200, str(["a"] * 200)])
def test_a_cell_is_split_no_further_than_the_limit(monkeypatch, cell):
    monkeypatch.setattr(spelling, "_MOST_PARTS", 100)
    with pytest.raises(sf.UsageError, match="more items than the limit"):
        sf.audit([cell, cell[2:] if cell[0] != "[" else cell])


@pytest.mark.parametrize("number", ["9" * 5000, "-" + "9" * 50_000, "1e" + "9" * 30], ids=range(3))
@pytest.mark.parametrize("before", ["", "\n", " " * (2**14 - 20), " " * (2**14 - 3000)], ids=len)
def test_a_number_that_would_crash_the_parser_is_refused(before, number):
    assert "number that is too long" in refusal(saved(f"[[1, 2, {before}{number}\n]]", "log.json"))


def pieces_of(document, size):
    source = json_reader._Utf8(io.StringIO(document))
    return list(iter(lambda: source.read(size), b""))


@given(st.lists(st.text('\\"9e,', max_size=9)), st.integers(1, 9), st.sampled_from([None, 0]))
def test_digits_in_a_string_are_no_number_wherever_the_pieces_end(strings, size, indent):
    strings = [each + "e" + "9" * 20 + each for each in strings]
    document = json.dumps(strings, indent=indent)
    assert b"".join(pieces_of(document, size)).decode() == document
    with pytest.raises(sf.UsageError, match="too long"):
        pieces_of(f"[{document}, 1e{'9' * 20}]", size)


@pytest.mark.parametrize("part", ["a", ", ", '"', "\\"])
def test_a_long_string_reaches_the_parser_in_three_pieces(part):
    assert len(pieces_of(json.dumps({"note": part * 10_000}), 64)) <= 3


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
def test_a_vast_key_is_not_repeated_for_each_part(name):
    record = json.dumps({"k" * 5000: {"a": 1, "b": 2}})
    content = f"[{record}]" if name == "log.json" else [record, record]
    assert "a key is longer than the limit" in refusal(saved(content, name))


def workbook(old, new):
    book = openpyxl.Workbook()
    for each in DRAWS:
        book.active.append(each)
    book.save("clean.xlsx")
    with zipfile.ZipFile("clean.xlsx") as clean, zipfile.ZipFile("log.xlsx", "w") as log:
        for name in clean.namelist():
            log.writestr(name, clean.read(name).replace(old, new))
    return "log.xlsx"


def test_a_workbook_is_read_to_excels_last_row_and_not_to_row_two_billion():
    assert "more empty rows than" in refusal(workbook(b'<row r="20"', b'<row r="2000000000"'))
    file = sf.LogFile(Path(workbook(b'<row r="20"', b'<row r="1048576"')))
    assert xlsx.XlsxReader().tables(file)[0].length == 20


def test_a_vast_row_of_a_workbook_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_LINE", 2**17)
    assert "a row is larger" in refusal(workbook(b'<c r="A20"', b"<c/>" * 10**5 + b'<c r="A20"'))


def test_a_gzipped_array_of_columns_is_unpacked_once(monkeypatch):
    monkeypatch.setattr(npy, "PIECE_ITEMS", 12)
    np.save(data := io.BytesIO(), np.asfortranarray(DRAWS))
    file = sf.LogFile(Path(saved(gzip.compress(data.getvalue()), "log.npy.gz")))
    seeks, seek = [], gzip.GzipFile.seek
    monkeypatch.setattr(gzip.GzipFile, "seek", lambda *given: seeks.append(1) or seek(*given))
    rows = plain_rows(npy.NpyReader().tables(file)[0])
    assert [list(map(int, row.cells)) for row in rows] == DRAWS
    assert len(seeks) <= 2


@pytest.mark.parametrize(
    ("before", "part", "after"),
    [
        ("[(1,2), ", "a", "]"),
        ("[(1,", "a", ")]"),
        ("['", "\\'", "]"),
        ("a", " ", 'b"'),
        ("a", "\u0301\u0316", ""),
        ("Dealt to Hero [As Kd]\nHand", " ", "x"),
        ('[Deal "N:', "A", '... ... ... ..."]'),
    ],
    ids=range(7),
)
def test_a_long_run_of_one_thing_is_gone_through_once(before, part, after):
    file = sf.LogFile(Path(saved(before + part * LONG + after + "\n")))
    readers = sorted(registry.readers, key=lambda each: each.rank)
    (table,) = next(each for each in readers if each.accepts(file)).tables(file)
    (row,) = plain_rows(table)
    assert row.fault or any(spelling.fold(str(cell)) for cell in row.cells)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"columns": "1-" * 2000 + "x"}, "there is no column"),
        ({"columns": "0" * 5000 + "1"}, "there is no column"),
        ({"records": " " * LONG + "x"}, "--records takes"),
    ],
)
def test_so_is_a_long_option(option, message):
    assert message in refusal(saved(map(line, DRAWS)), **option)


def test_what_lies_among_pairs_is_not_dropped_in_silence():
    assert "holds pairs, and something else" in refusal(saved(f"[(1,2), {'a' * LONG}]"))
