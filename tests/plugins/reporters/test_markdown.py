import html
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from shuffleframe import registry
from tests.support import SAVED, rendered, saved

MIX = saved("mix")
MARKUP = [*"\\`*_[]()<>|~&$@#:!-+=.1a \n", "```", "&amp;", "<b>", "www.", "://"]


def page(markdown):
    return MarkdownIt().enable(["table", "strikethrough"]).render(markdown)


def test_a_failure_leads_with_the_finding_and_folds_the_checks_away():
    shown = page(rendered(report := saved("fail"), "markdown"))
    marks = ["<h3>FAIL", report.summary, "Likely cause", "Fix:", "<details>", "<table>", "--seed 1"]
    places = [shown.index(mark) for mark in marks]
    assert places == sorted(places)


@pytest.mark.parametrize(("kind", "cell"), [("proof", "1/18 = 0.0556"), ("mix", "0.3341")])
def test_exact_figures_are_a_table(kind, cell):
    assert f"<td>{cell}</td>" in page(rendered(saved(kind), "markdown"))


def test_an_index_has_a_row_for_each_subject():
    index = page(registry.reporters["markdown"].render_index([saved(kind) for kind in SAVED]))
    assert index.count("<tr>") == 1 + len(SAVED)
    assert "<td>not fair: naive-swap</td>" in index


@settings(max_examples=200)
@given(st.lists(st.sampled_from(MARKUP), min_size=1).map("".join).filter(str.strip))
def test_any_text_reads_as_it_was_written(text):
    shown = page(rendered(replace(MIX, notes=[text], replay=text), "markdown"))
    note = re.sub("</?span>", "", re.search("<li>(.*)</li>", shown)[1])
    assert "<" not in note
    assert html.unescape(note) == " ".join(text.split())
    assert html.unescape(re.search('"language-sh">(.*)</code>', shown, re.S)[1]).strip() == (
        text.strip()
    )
