import base64
import re
from dataclasses import replace

import pytest

import shuffleframe as sf
from shuffleframe import registry

NASTY = "<script>[bold]$x^$\x1b[31m"


@pytest.fixture(scope="module")
def failed():
    return sf.verify("flawed-naive-swap", seed=1)


def rendered(report, name="html"):
    return registry.reporters[name].render(report)


@pytest.mark.parametrize("name", ["html", "terminal"])
def test_a_failure_leads_with_the_effect_and_then_the_cause_and_its_fix(failed, name):
    text = " ".join(rendered(failed, name).split())
    marks = ["not fair", failed.summary, "naive-swap", "Fix:", "p-value", "--seed 1"]
    position = 0
    for mark in marks:
        position = text.index(mark, position)
    assert re.search(r"fair is [\d.]+", failed.summary)


def test_a_page_holds_its_figures_and_every_check_and_fetches_nothing(failed):
    page = rendered(failed)
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(source.startswith("data:") for source in sources)
    assert sum("svg" in source for source in sources) == 5
    assert all(f">{each.name}<" in page for each in failed.checks)


def test_a_failure_is_told_and_pictured_from_the_larger_sample_of_its_diagnosis(failed):
    assert failed.samples <= 256
    assert re.fullmatch(r"\w+ came \w+ [\d.]+% of the time; fair is 1.92%.", failed.summary)
    assert "over 32,768 shuffles" in rendered(failed)


def test_a_pass_states_what_could_have_been_missed():
    page = rendered(sf.verify("fisher-yates", samples=2**14, seed=1))
    bound = float(re.search(r"off by up to ([\d.]+)%", page)[1]) / 100
    assert bound == pytest.approx(7 * (51 / 2**14) ** 0.5, rel=0.25)


def test_each_size_has_its_own_tables():
    page = rendered(sf.verify("flawed-sattolo", size=[3, 8], seed=1, diagnose=False))
    assert page.count('<details class="size fail">') == 2


def test_users_text_stays_text(failed):
    pictured = next(each for each in failed.checks if each.heat_map)
    heat_map = replace(pictured.heat_map, rows=[NASTY] * 52, title=NASTY)
    checks = [replace(pictured, heat_map=heat_map, summary=NASTY, name=NASTY)]
    failed = replace(failed, closer_look=[])
    report = replace(
        failed, subject=NASTY, checks=checks, diagnosis=[sf.Cause(NASTY, NASTY, NASTY)]
    )
    page, text = rendered(report), rendered(report, "terminal")
    figure = base64.b64decode(re.search(r'base64,([^"]*)', page)[1]).decode()
    assert "<script>" not in page + figure
    assert "[bold]$x^$" in figure
    assert "<script>[bold]$x^$\\x1b[31m" in text
    assert "\x1b" not in page + text
