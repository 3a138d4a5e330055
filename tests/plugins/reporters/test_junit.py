from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
