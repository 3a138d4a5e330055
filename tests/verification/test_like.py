import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.util.shell import command_line

CODE = """
    import random

    def fair(cards, rng):
        rng.shuffle(cards)

    def by_sorting(cards, rng):
        return sorted(cards, key=lambda card: rng.random())

    def top_stays(cards, rng):
        return [cards[0], *rng.sample(cards[1:], len(cards) - 1)]

    def by_seed(cards, seed):
        random.Random(seed).shuffle(cards)

    def by_seed_turned(cards, seed):
        by_seed(cards, seed)
        return [cards[1], cards[2], cards[0], *cards[3:]]

    def blocks(rng):
        return rng.sample("AABB", 4) + rng.sample("AABB", 4)

    def blocks_too(rng):
        return rng.sample("BABA", 4) + rng.sample("ABBA", 4)

    def unblocked(rng):
        return rng.sample("AABB" * 2, 8)

    def other_arms(rng):
        return rng.sample("AAAAABBB", 8)

    def letters(rng):
        return rng.sample("abcde", 5)

    def lottery(rng):
        return sorted(rng.sample(range(1, 9), 3))

    def loses(cards, rng):
        rng.shuffle(cards)
        return cards[:-1] + cards[:1]

    calls = []

    def breaks_late(cards):
        calls.append(1 / (len(calls) < 100))
        random.shuffle(cards)
"""
QUICK = {"samples": 512, "seed": 1, "backend": "array", "jobs": 1}


@pytest.fixture(autouse=True)
def _code(write):
    write("mine.py", CODE)


def like(subject, reference, **options):
    named = [each if set(each) & set("-:") else f"mine.py:{each}" for each in (subject, reference)]
    return sf.verify(named[0], like=named[1], **QUICK | options)


@pytest.mark.parametrize(
    ("subject", "reference", "options"),
    [
        ("by_sorting", "fair", {"size": 5}),
        ("by_seed", "by_seed_turned", {"size": 5}),
        ("blocks", "blocks_too", {}),
        ("unblocked", "fair", {}),
        ("letters", "fisher-yates", {}),
        ("fair", "fisher-yates", {"size": 6, "pairs": True}),
        ("fair", "fisher-yates", {"size": 5, "take": 2}),
        ("fair", "letters", {"start": "e,d,c,b,a"}),
        ("lottery", "fair", {"take": 3}),
        ("faro-out", "faro-out", {"size": 6}),
    ],
)
def test_the_same_law_passes_with_a_bound(subject, reference, options):
    report = like(subject, reference, **options)
    assert report.verdict == "pass", report.summary
    assert "percentage points" in report.summary
    assert any(each.heat_map for each in report.checks)


@pytest.mark.parametrize(
    ("subject", "reference", "options", "said"),
    [
        ("top_stays", "fair", {"size": 5}, "Item 0 came first 100% of the time; in the reference"),
        ("fair", "top_stays", {"size": 5, "take": 1}, "; in the reference 100%"),
        ("lottery", "top_stays", {"take": 3}, "1 was not in the draw"),
        ("unblocked", "blocks", {}, "in the reference"),
        ("faro-out", "faro-in", {"size": 6}, "100% of the time; in the reference 0%"),
    ],
)
def test_another_law_fails_in_words_about_the_two(subject, reference, options, said):
    report = like(subject, reference, **options)
    assert report.verdict == "fail"
    assert said in report.summary
    assert not report.diagnosis
    assert "two that are alike" in report._repr_html_()


def test_too_few_pairs_are_inconclusive():
    assert like("faro-out", "faro-out", size=2, samples=100).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("subject", "reference", "cause"),
    [
        ("blocks", "other_arms", "it has 5 of 'A', and the subject has 4"),
        ("fair", "letters", "it has other items"),
        ("letters", "loses", "lost"),
        ("letters", "breaks_late", "ZeroDivisionError"),
        ("letters", "missing", "missing"),
    ],
)
def test_a_bad_reference_is_no_verdict_on_the_subject(subject, reference, cause):
    with pytest.raises(sf.UsageError, match=f"(?s)the reference mine.py:{reference} .*{cause}"):
        like(subject, reference)


def test_a_program_is_named_with_exec(write):
    write("port.py", "import random\nfor _ in range(999): print(*random.sample(range(1, 5), 4))")
    program = "exec:" + command_line([sys.executable, "-S", "port.py"])
    assert like("fair", program, size=4, alpha=1e-9).verdict == "pass"
    assert like("top_stays", program, size=4).verdict == "fail"


def test_the_seed_and_the_replay_decide_both_sides(cli):
    report = like("fisher-yates", "fair", size=4)
    assert report.reproducible
    assert "mine.py" in report.sha256
    (again,) = cli(*shlex.split(report.replay)[1:], "--json").reports
    assert sf.Report.from_dict(again).checks == report.checks


def test_a_run_resumes_unless_the_reference_has_changed(write):
    def stop(done, planned):
        if done == 128:
            raise KeyboardInterrupt

    def run(**options):
        return like("fisher-yates", "fair", size=4, **options)

    assert run(checkpoint="run.npz", progress=stop).interrupted
    saved = Path("run.npz").read_bytes()
    assert replace(run(checkpoint="run.npz"), notes=[]) == replace(run(), notes=[])
    Path("run.npz").write_bytes(saved)
    write("mine.py", CODE + "\n    more = 1")
    with pytest.raises(sf.UsageError, match="changed"):
        run(checkpoint="run.npz")


def test_assert_fair_takes_a_function_as_the_reference():
    options = QUICK | {"size": 4}
    assert (
        sf.assert_fair("fisher-yates", like=lambda x, rng: rng.shuffle(x), **options).replay is None
    )
    with pytest.raises(AssertionError, match="in the reference"):
        sf.assert_fair("fisher-yates", like="mine.py:top_stays", **options)


def test_a_log_is_audited_against_a_reference(write):
    log = [[0, *order] for order in [(1, 2), (2, 1)] * 200]
    assert sf.audit(log, like="mine.py:top_stays").verdict == "pass"
    assert sf.audit(log, like="fisher-yates").verdict == "fail"


def test_a_proof_compares_the_exact_chances():
    assert sf.prove("mine.py:fair", like="fisher-yates", size=4).verdict == "pass"
    report = sf.prove("mine.py:fair", like="mine.py:top_stays", size=3)
    assert (report.verdict, report.total_variation) == ("fail", "2/3")
    assert "proved unlike the reference" in report._repr_html_()
    with pytest.raises(sf.UsageError, match=r"the reference mine\.py:loses"):
        sf.prove("mine.py:fair", like="mine.py:loses", size=3)
