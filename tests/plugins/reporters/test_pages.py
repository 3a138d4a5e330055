import re
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.contracts import HeatMap
from shuffleframe_plugins.reporters import figures
from tests.support import SAVED, rendered, saved


@pytest.fixture(scope="module")
def failed():
    return sf.verify("flawed-naive-swap", seed=1)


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
    assert sum("svg" in source for source in sources) == 6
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


def test_an_index_links_each_page_and_sets_the_heat_maps_side_by_side():
    reports = [saved(kind) for kind in SAVED]
    page = registry.reporters["html"].render_index(reports)
    assert "3 of 7 shuffles passed" in page
    assert all(f'href="{each.stem}.html"' in page for each in reports)
    mapped = [each for each in reports if any(result.heat_map for result in each.checks)]
    assert page.count("data:image/png") == len(mapped) >= 3


def test_a_heat_map_is_pale_within_chance_and_tells_too_rare_from_too_common():
    data = HeatMap("", "", "", ["a"], list("wxyz"), [[0] * 4], [[-99, 0, 2, 99]], limit=4)
    rare, fair, noise, common = np.array(Image.open(urlopen(figures.cells(data))))[0].tolist()
    assert fair == [255, 255, 255]
    assert min(noise) > 200
    assert rare[2] > 2 * rare[0]
    assert common[0] > 2 * common[2]


def test_jupyter_gets_the_page_without_its_frame_or_any_style_that_could_leak(failed):
    cell = failed._repr_html_()
    assert failed.summary in cell
    assert "<html" not in cell
    assert re.search(r"<style>\s*\.shuffleframe \{", cell)
