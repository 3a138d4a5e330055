import csv
import io
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from shuffleframe import registry
from tests.support import rendered, saved

PASSED = saved("pass")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_grader_gets_a_row_for_each_student(cli, write):
    write("class/ada/deck.py", "def out(c): return [c[i // 2 + i % 2 * 4] for i in range(8)]")
    write("class/bob/deck.py", "def out(c): return c")
    write("class/cyd/deck.py", "def out(c:")
    cli("verify", "class/*/deck.py:out", "--expect", "faro-out", "--size", 8, "--format", "csv")
    table = rows(Path("reports/index.csv").read_text(encoding="utf-8"))
    assert [(row["name"], row["verdict"], row["cause"]) for row in table] == [
        ("ada", "pass", ""),
        ("bob", "fail", "unchanged"),
        ("cyd", "fail", ""),
    ]
    assert all(len(row["sha256"]) == 64 for row in table)


def test_a_row_holds_the_finding_and_the_way_back_to_it():
    (row,) = rows(rendered(report := saved("fail"), "csv"))
    assert (row["summary"], row["replay"]) == (report.summary, report.replay)
    assert (row["cause"], row["sizes"], row["seed"]) == ("naive-swap", "3 10", "1")


@given(st.text('=+-@\t\r\n ",;1a'))
def test_no_cell_starts_a_formula_or_spills_into_the_next(text):
    (row,) = rows(rendered(replace(PASSED, subject=text, summary=text), "csv"))
    assert row["verdict"] == "pass"
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row.values())


def test_accents_get_the_mark_that_excel_needs_and_plain_text_does_not(tmp_path):
    (marked,) = replace(PASSED, subject="Zoë").write(tmp_path, "csv")
    (plain,) = replace(PASSED, subject="Zoe").write(tmp_path, "csv")
    assert marked.read_bytes().startswith(b'\xef\xbb\xbf"subject"')
    assert rows(marked.read_text(encoding="utf-8-sig"))[0]["subject"] == "Zoë"
    assert plain.read_bytes().startswith(b'"subject"')


def test_a_students_name_is_found_in_a_windows_path():
    reports = [replace(PASSED, subject=f"class\\{name}\\deck.py:f") for name in ("ada", "bob")]
    table = rows(registry.reporters["csv"].render_index(reports))
    assert [row["name"] for row in table] == ["ada", "bob"]
