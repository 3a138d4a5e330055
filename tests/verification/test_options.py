"""Sizes, packs, the choice of checks, the error budget and the pass rule, through `sf.verify`."""

import shlex

import pytest

import shuffleframe as sf
from shuffleframe.verification.settings import SWEEP


def verify(subject="fisher-yates", **options):
    return sf.verify(subject, **{"seed": 1, "backend": "array", "diagnose": False, **options})


def judged(report):
    return [each for each in report.checks if each.p_value is not None]


def wrong_at_three(cards, rng):
    rng.shuffle(cards)
    if len(cards) == 3 and rng.random() < 0.3:
        cards.sort()


def test_several_sizes_give_one_report_that_names_those_that_fail():
    report = verify(wrong_at_three, size=[2, 3, 9], samples=1024)
    assert (report.verdict, report.sizes) == ("fail", [2, 3, 9])
    assert report.summary.startswith("It failed only at size 3.")
    assert {each.size for each in report.checks if each.status == "fail" or each.heat_map} == {3}


@pytest.mark.parametrize("sizes", [[52], [2, 5, 52]])
def test_the_thresholds_of_all_checks_sizes_and_looks_add_up_to_alpha_at_most(sizes):
    report = verify(size=sizes, samples=4096, alpha=0.01)
    last_look = sum(each.threshold for each in judged(report) if each.samples == 4096)
    looks = len([64, 128, 256, 512, 1024, 2048, 4096, "a run cut short"])
    assert 0.01 / 2 < last_look * looks <= 0.01


def test_a_sweep_spans_tiny_sizes_and_the_neighbours_of_powers_of_two():
    assert {2, 3, 255, 256, 257, 4097, 32_769, 65_537} < set(SWEEP)
    assert len(SWEEP) == 38  # as the help and the manual say


@pytest.mark.parametrize(("size", "needed"), [(2, 50), (52, 2550), (1024, 50)])
def test_a_pass_needs_enough_shuffles(size, needed):
    assert verify(size=size, samples=needed).verdict == "pass"
    short = verify(size=size, samples=needed - 1)
    assert short.verdict == "inconclusive"
    assert "1 more" in short.summary


def test_a_run_stops_at_the_first_failure_unless_told_to_keep_going():
    assert verify("flawed-sattolo", samples=4096).samples == 64
    report = verify("flawed-sattolo", samples=4096, keep_going=True)
    assert (report.verdict, report.samples) == ("fail", 4096)


def test_checks_can_be_chosen_and_skipped():
    chosen = verify("flawed-even-only", samples=4096, checks="position")
    assert (chosen.verdict, {each.check for each in judged(chosen)}) == ("pass", {"position"})
    assert any("left out" in note for note in chosen.notes)
    assert "parity" not in {each.check for each in judged(verify(samples=64, skip=["parity"]))}
    with pytest.raises(sf.UsageError, match="did you mean 'parity'"):
        verify(checks="parrity")


def test_no_pass_rests_on_no_check():
    assert verify(samples=4096, checks="orders").verdict == "inconclusive"


def keys_by_value(cards, rng):
    keys = {card: rng.random() for card in cards}
    cards.sort(key=keys.get)


def copies_keep_their_order(cards, rng):
    """Unfair on distinct items, but only in a way that identical ones hide."""
    rng.shuffle(cards)
    first, second = (i for i, card in enumerate(cards) if card % 4 == 0)
    cards[first], cards[second] = sorted([cards[first], cards[second]])


def test_identical_items_are_judged_as_they_are_seen():
    assert verify(keys_by_value, size=4, samples=1024).verdict == "pass"
    assert verify(keys_by_value, size=4, packs=2, samples=1024).verdict == "fail"
    assert verify(copies_keep_their_order, size=8, samples=1024).verdict == "fail"
    assert verify(copies_keep_their_order, size=8, pairs=True, samples=1024).verdict == "pass"


def test_shoes_and_memory_boards():
    assert verify(packs=6, samples=4096).verdict == "pass"
    assert verify("riffle*7", packs=6, samples=4096).verdict == "fail"
    assert verify("grid", shape="4x4", pairs=True, samples=4096).verdict == "pass"
    assert verify("flawed-rows-only", shape="4x4", pairs=True).verdict == "fail"


def test_a_shoe_that_loses_its_copies_is_broken():
    report = verify(lambda cards: list(set(cards)), max_rank=1, packs=2, diagnose=True)
    assert "lost 4 cards (AC, AD" in report.summary
    assert report.diagnosis[0].cause == "not-a-permutation"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--size", "10,000"], "commas separate sizes"),
        (["--size", "5", "--sweep"], "own sizes"),
        (["--size", "4,8", "--shape", "2x2"], "several"),
        (["--size", "5", "--pairs"], "not 2 copies"),
        (["--pairs", "--packs", "2"], "pairs go with"),
        (["--packs", "0"], "packs must be"),
    ],
)
def test_contradictory_options_are_refused(cli, options, words):
    outcome = cli("verify", "fisher-yates", *options)
    assert outcome.status == 2
    assert words in outcome.err


@pytest.mark.parametrize(
    "options",
    [
        "fisher-yates --size 3,8 --packs 2 --skip parity",
        "grid --pairs --checks position,serial",
        "grid --packs 2",
        "grid --size 6 --packs 2",
        "cut --max-rank 2 --packs 3 --keep-going --no-diagnosis",
    ],
)
def test_the_replay_command_gives_the_same_figures(cli, options):
    quiet = "--json", "--no-report"
    (first,) = cli("verify", *options.split(), "--samples", 256, *quiet).reports
    (again,) = cli(*shlex.split(first["replay"])[1:], *quiet).reports
    assert again["checks"] == first["checks"]


class Always(sf.Diagnosis):
    name = "always"

    def explain(self, case):
        seen = sum(case.survey(len, 300))
        return [sf.Cause("ours", f"{seen} shuffles after {sorted(case.failed)}", "Mend it.")]


class Crashing(sf.Diagnosis):
    name = "crashing"

    def explain(self, case):
        raise KeyError("oops")


def test_a_plugin_s_diagnosis_is_asked_first_and_may_draw_more(offer):
    offer(diagnoses=[Always()])
    report = verify("flawed-even-only", checks="parity", diagnose=True)
    assert report.diagnosis == [sf.Cause("ours", "300 shuffles after ['parity']", "Mend it.")]
    assert verify(samples=4096, diagnose=True).diagnosis == []


def test_a_diagnosis_that_crashes_costs_neither_the_verdict_nor_the_cause(offer):
    offer(diagnoses=[Crashing()])
    report = verify("cut", size=8, diagnose=True)
    assert (report.verdict, report.diagnosis[0].cause) == ("fail", "rotation")
    assert any("'crashing' crashed" in note for note in report.notes)
