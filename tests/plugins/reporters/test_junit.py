from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from tests.support import SAVED, rendered, saved

PROOF = saved("proof")


def suite_of(report):
    (suite,) = ElementTree.fromstring(rendered(report, "junit").encode())
    return suite


@pytest.mark.parametrize("kind", SAVED)
def test_a_build_is_green_only_on_a_pass(kind):
    suite = suite_of(report := saved(kind))
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    assert (suite.get("failures") != "0") == (report.verdict == "fail")
    assert (suite.get("errors") != "0") == (report.verdict == "inconclusive")


def test_each_check_is_one_test_however_many_sizes_it_ran_at():
    report = saved("fail")
    names = [case.get("name") for case in suite_of(report).iter("testcase")]
    assert sorted(names) == sorted({"verdict", *(each.check for each in report.checks)})


def test_a_failure_has_the_cause_the_fix_and_the_replay():
    failure = suite_of(report := saved("fail")).find("testcase/failure")
    assert failure.get("message") == report.summary
    assert all(
        part in failure.text for part in ("naive-swap", report.diagnosis[0].fix, report.replay)
    )


@given(st.text("<>&\"']a\0\x1b\ufffe\udc80"))
def test_any_text_leaves_it_well_formed(text):
    suite = suite_of(replace(PROOF, subject=text, summary=text, notes=[text]))
    assert suite.get("name").count("<") == text.count("<")


def test_names_follow_what_was_asked_and_not_the_workspace(write, monkeypatch, tmp_path):
    def names(workspace, subject, **options):
        monkeypatch.chdir(tmp_path)
        write(f"{workspace}/game.py", "def lose(cards):\n    cards[0] = cards[1]")
        monkeypatch.chdir(workspace)
        suite = suite_of(sf.verify(subject.format(Path.cwd() / "game.py"), **options))
        assert workspace not in suite.get("name")
        return {case.get("classname") for case in suite.iter("testcase")}

    first = names("job-1", "game.py:lose", size=4, seed=1)
    assert first == names("builds/job-2", "{}:lose", size=4, seed=2)
    assert first.isdisjoint(names("job-1", "game.py:lose", size=5))
