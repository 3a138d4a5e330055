import random
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.util.shell import command_line
from shuffleframe_plugins.expectations.weighted import Weighted
from tests import laws
from tests.support import rendered

BRIEF = {"seed": 1, "samples": 1024, "jobs": 1, "backend": "array", "skip": "launches"}


def verify(subject=None, **options):
    return sf.verify(subject, **BRIEF | options)


@pytest.mark.parametrize("law", laws.LAWS)
@pytest.mark.parametrize("size", [4, 9])
def test_correct_records_fail_no_more_often_than_alpha(law, size):
    assert laws.false_alarms(law, size, runs=40, samples=128, alpha=0.1) <= 4


@pytest.mark.parametrize(("flaw", "options", "cause"), laws.FLAWS)
def test_each_flaw_is_caught_and_named_only_if_its_model_fits(monkeypatch, flaw, options, cause):
    monkeypatch.setattr(
        "shuffleframe_plugins.expectations.diagnoses.MOST", 2**15 if "valid" in options else 2**13
    )
    smaller = {"size": 5} if "size" in options and flaw is not laws.ring_modulo_32 else {}
    report = verify(flaw, **options | smaller, samples=2**15)
    assert report.verdict == "fail"
    assert [each.cause for each in report.diagnosis] == ([cause] if cause else [])
    assert not any("crashed" in note for note in report.notes)


@settings(max_examples=15)
@given(st.lists(st.sampled_from([1, 2, 7.5, 1e-9, 1e-300, 1e300]), min_size=2, max_size=4))
def test_the_integral_agrees_with_exact_fractions(weights):
    law, layout = Weighted(weights), sf.Layout(len(weights))
    table = np.zeros((layout.size, layout.size))
    for order, chance in law.chances(layout).items():
        table[order, range(layout.size)] += float(chance)
    assert law.known("position", layout) == pytest.approx(table, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": [1e-300, 1e300, 1, 2, 0, 0, 5e-324]},
        {"weights": [1, 0]},
        {"weights": np.arange(5), "take": 2, "ordered": False},
        {"weights": {"a": 1, "b": 2, "c": 0, "d": 0}, "take": 3},
        {"weights": [0, 0, *range(200, 330)], "take": 40, "samples": 2048},
    ],
)
def test_the_weighted_strategy_passes_with_zero_tiny_and_huge_weights(options):
    assert verify("weighted", **options).verdict == "pass"


def test_tiny_weights_that_underflow_are_caught():
    def by_powers(items, weights, rng):
        return sorted(items, key=lambda item: -(rng.random() ** (1 / weights[item])))

    assert verify(by_powers, weights=[1, 2, 3]).verdict == "pass"
    assert verify(by_powers, weights=[1e-5, 2e-5, 3e-5], diagnose=False).verdict == "fail"


def test_an_item_of_weight_zero_fails_at_once_and_is_shown():
    report = verify(laws.unweighted, weights={"gone": 0, "a": 1, "b": 1})
    assert "gone, with weight 0, was drawn" in report.summary
    assert (report.samples, report.diagnosis[0].cause) == (0, "invalid-result")
    assert "gone" in report.checks[0].details["output"]


def test_code_that_leaves_out_items_of_weight_zero_is_not_said_to_lose_them():
    def without_zeros(items, weights, rng):
        return [item for item in laws.weighted(items, weights, rng) if weights[item]]

    with pytest.raises(sf.UsageError, match="add --take 2"):
        verify(without_zeros, weights="1,0,2")
    assert verify(without_zeros, weights="1,0,2", take=2).verdict == "pass"


def test_launches_that_deal_alike_are_caught_under_weights(write):
    write(
        "drop.py",
        "import random\nrandom.seed(1)\nprint(*random.choices('ab', [9, 1], k=9999), sep='\\n')",
    )
    options = {"exec": f'"{sys.executable}" drop.py', "take": 1, "skip": None}
    assert verify(**options, weights="a=9,b=1").diagnosis[0].cause == "same-every-launch"


def test_a_rare_item_needs_more_draws_and_a_pass_bounds_each_chance():
    options = {"weights": "sword=90%,shield=9.9%,crown=0.1%", "take": 1}
    assert "a pass needs 49,950" in verify(laws.loot, **options).summary
    report = verify(laws.loot, **options | {"weights": "sword=80,shield=15,crown=5"})
    assert all(f"{item} is drawn" in report.summary for item in ("sword", "shield", "crown"))
    assert "Which item was drawn" in rendered(report)


def test_a_failure_speaks_of_the_weights():
    report = verify(laws.times_weight, weights="1,2,3,4,5,6", diagnose=False, keep_going=True)
    assert report.summary.startswith("Item 0, with weight 1, came first")
    assert report.summary.endswith("it should be 4.76%.")
    assert "exactly the order" not in rendered(report)
    assert command_line(["--weights", "1,2,3,4,5,6"]) in report.replay


def from_dict(weights, rng):
    return rng.choices(list(weights), weights.values())[0]


def from_pairs(choices, rng):
    return rng.choices(*zip(*choices, strict=True))[0]


def from_array(items, weights, rng: np.random.Generator):
    return rng.choice(items, p=weights / weights.sum())


def from_chances(items, p, size, rng: np.random.Generator):
    return rng.choice(items, size, replace=False, p=p)


def index(weights, rng):
    return rng.choices(range(len(weights)), weights)[0]


class Sampler:
    def __init__(self, items, weights):
        self.items, self.cumulative = items, np.cumsum(weights).tolist()

    def draw(self, rng):
        return rng.choices(self.items, cum_weights=self.cumulative)[0]


@pytest.mark.parametrize("code", [from_dict, from_pairs, from_array, from_chances, Sampler.draw])
@pytest.mark.parametrize("weights", ["0,3,1", "axe=0,sword=3,crown=1"])
def test_code_gets_its_weights_in_the_form_that_it_can_use(code, weights):
    assert verify(code, weights=weights, take=1, samples=256).verdict == "pass"


def test_an_index_is_judged_though_the_first_is_never_drawn():
    assert verify(index, weights="0,3,1", take=1).verdict == "pass"


def test_a_program_is_held_to_weights_and_a_heavy_one_does_not_alarm_its_launches(write):
    lines = "print(*random.choices('ab', [99, 1], k=int(sys.argv[1])), sep='\\n')"
    write("drop.py", f"import random, sys\n{lines}")
    options = {"exec": f'"{sys.executable}" drop.py {{count}}', "take": 1, "alpha": 1e-6}
    report = verify(**options, weights="a=99,b=1", samples=8192, skip=None)
    assert report.verdict == "pass"
    assert [each.status for each in report.checks if each.check == "launches"] == ["pass"]


@pytest.mark.parametrize(
    ("code", "name"), [(laws.santa, "derangement"), (laws.ring, "single-cycle")]
)
def test_a_failure_against_uniform_names_the_expectation_that_fits(code, name):
    assert verify(code, size=5).summary.endswith(f"--expect {name}.")
    assert sf.assert_fair(code, size=5, expect=name, **BRIEF).expectation == name


def test_a_predicate_gets_the_subjects_own_items():
    def deal(rng):
        return [*rng.sample(["Ann", "Ben", "Cy"], 3), "Di"]

    assert verify(deal, valid=lambda names: names[-1] == "Di").verdict == "pass"
    assert verify(deal, valid=lambda names: names[0] != "Di", diagnose=False).verdict == "fail"


def test_valid_orders_that_are_too_rare_give_no_verdict():
    report = verify(lambda items: items.sort(), size=10, valid=lambda x: x == sorted(x))
    assert report.verdict == "inconclusive"
    assert "too rare" in report.summary
    assert "--like" in report.summary


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": "1,2,3", "size": 5}, "3 weights"),
        ({"weights": "1,2,3", "expect": "derangement"}, "give only one"),
        ({"weights": "1,2,3,4", "pairs": True}, "all differ"),
        ({"valid": lambda order: 1 / 0, "size": 4}, "raised ZeroDivisionError"),
        ({"valid": lambda order: None, "size": 4}, "accepts no order"),
        ({"valid": lambda order: None, "size": 9}, "accepts nothing"),
        ({"valid": "nowhere.py:rule"}, "no file nowhere.py"),
        ({"expect": "weighted"}, "--weights"),
        ({"expect": "derangement", "take": 2}, "whole orders"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(sf.UsageError, match=cause):
        verify("fisher-yates", **options)


def test_a_log_is_held_to_weights_or_a_rule():
    rng = random.Random(1)
    draws = [laws.weighted([0, 1, 2, 3], [1, 2, 3, 4], rng)[:2] for _ in range(1000)]
    assert sf.audit(draws, weights="1,2,3,4").verdict == "pass"
    assert sf.audit(draws, weights="1,2,3,4", ordered=False).verdict == "pass"
    assert sf.audit(draws, weights="1,1,3,4").verdict == "fail"
    santas = [laws.hat([0, 1, 2, 3], rng) for _ in range(3000)]
    assert sf.audit(santas, expect="derangement").diagnosis[0].cause == "drawn-in-turn"
    assert "11th result" in sf.audit([*santas[:10], [0, 2, 3, 1]], valid=laws.nobody_stays).summary


def test_proofs_hold_a_shuffle_to_its_law():
    def one_too_many(items, weights, rng):
        return items[0] if rng.randint(0, sum(weights)) <= weights[0] else items[1]

    assert sf.prove("weighted", weights="1,2,0,0,3.5").verdict == "pass"
    assert sf.prove("derangement", expect="derangement", size=4).verdict == "pass"
    assert sf.prove(laws.loot, weights="a=9,b=1,c=0", take=1).verdict == "pass"
    report = sf.prove(one_too_many, weights="3,1", take=1)
    assert "a chance of 4/5; it should be 3/4" in report.summary
    assert "should be" in rendered(report, "terminal")
    assert "dashed line" in rendered(report)
    assert "is invalid" in sf.prove("fisher-yates", expect="single-cycle", size=3).summary


def test_a_resumed_run_gives_the_same_report_and_other_weights_are_refused(write):
    def stop(done, planned):
        if done >= 256:
            raise KeyboardInterrupt

    options = {"weights": write("weights.txt", "1\n2\n3"), "checkpoint": "run.npz"}
    assert verify("weighted", **options, progress=stop).interrupted
    whole = verify("weighted", weights="weights.txt")
    assert verify("weighted", **options).checks == whole.checks
    write("weights.txt", "1\n2\n4")
    with pytest.raises(sf.UsageError, match="has changed"):
        verify("weighted", **options)


def test_an_older_plugin_keeps_its_own_strategy_named_weighted(offer):
    offer(strategies=[own := sf.Strategy("weighted", lambda cards, rng: cards.reverse())])
    assert registry.strategies["weighted"] is own
