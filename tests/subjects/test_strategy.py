"""The safeguards of compiled strategies: each trap is an error, and never a verdict."""

import functools
import random

import pytest

import shuffleframe as sf
from shuffleframe_plugins.strategies.uniform import fisher_yates


def verify(function, **options):
    strategy = sf.Strategy("mine", function, compiled=True)
    return sf.verify(strategy, **{"size": 8, "samples": 4096, "seed": 1, **options})


def slice_as_copy(cards, rng):
    before = cards[:]
    for i in range(len(cards)):
        cards[i] = before[i - 1]


def overflows(cards, rng):
    j = (rng.getrandbits(60) * 1000003) % 7
    cards[0], cards[j] = cards[j], cards[0]


def returns_a_list(cards, rng):
    return [cards[i - 1] for i in range(len(cards))]


def global_random(cards, rng):
    j = random.randrange(len(cards))
    cards[0], cards[j] = cards[j], cards[0]


def unknown_to_numba(cards, rng):
    rng.shuffle(cards)


def huge_range(cards, rng):
    j = rng.randrange(2**226) % len(cards)
    cards[0], cards[j] = cards[j], cards[0]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (slice_as_copy, "loses cards, unlike on a list"),
        (overflows, "gives other orders, unlike on a list"),
        (returns_a_list, "must work in place"),
        (global_random, "draw only from rng"),
        (unknown_to_numba, "Numba cannot compile mine"),
        (huge_range, "mine"),
        (functools.partial(fisher_yates), "only a plain function"),
    ],
)
def test_what_differs_when_compiled_gets_advice_and_no_verdict(function, message):
    with pytest.raises(sf.UsageError, match=message) as caught:
        verify(function)
    assert "compiled=False" in str(caught.value)


def test_the_advice_works():
    assert (
        sf.verify(sf.Strategy("mine", unknown_to_numba), size=4, seed=1, samples=2**13).verdict
        == "pass"
    )


def rarely_broken(cards, rng, *, overrun=0):
    fisher_yates(cards, rng)
    if rng.randrange(5000) == 0:
        cards[len(cards) * overrun] = cards[1]


@pytest.mark.parametrize(("overrun", "check"), [(0, "permutation"), (1, "runs")])
def test_a_rare_fault_in_compiled_code_is_replayed_for_the_evidence(offer, overrun, check):
    offer(strategies=[sf.Strategy("rare", rarely_broken, compiled=True)])
    report = sf.verify(f"rare(overrun={overrun})", size=8, samples=2**17, seed=1)
    fault = report.checks[0]
    assert (report.verdict, fault.name, fault.status) == ("fail", check, "fail")
    assert report.samples > 0, "the fault was meant to outlast the trial on lists"
    assert ("in rarely_broken" in fault.details.get("traceback", "")) == bool(overrun)


def test_a_routine_may_mix_compiled_and_plain_steps(offer):
    offer(strategies=[sf.Strategy("plain", unknown_to_numba)])
    report = sf.verify("cut,plain", size=4, samples=2**13, seed=1)
    assert (report.verdict, report.reproducible) == ("pass", True)
