import random

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe_plugins.flawed import ZOO
from tests import versions

VERSION_OF = {cause: flaw for flaw, cause in reversed(versions.VERSIONS)}


def diagnosed(subject, **options):
    report = sf.verify(subject, seed=1, backend="array", **options)
    assert report.verdict == "fail"
    assert not [note for note in report.notes if "crashed" in note]
    return report


def causes(subject, **options):
    return [cause.cause for cause in diagnosed(subject, **options).diagnosis]


@pytest.mark.parametrize("flaw", ZOO, ids=lambda flaw: flaw.__name__)
def test_each_flaw_of_the_zoo_is_named(flaw):
    name = f"flawed-{flaw.__name__.replace('_', '-')}"
    # The two that are not compiled take a smaller deck, and the one for boards its own.
    sizes = {"flawed-coin-sort": 10, "flawed-carried-over": 10, "flawed-rows-only": None}
    assert causes(name, size=sizes.get(name, 52))[:1] == ([ZOO[flaw]] if ZOO[flaw] else [])


@pytest.mark.parametrize("cause", VERSION_OF)
def test_another_version_of_each_bug_is_named(cause):
    """The scorecard tries every version, at three sizes."""
    deck = {"shape": "2x5"} if cause == "one-axis" else {"size": 10}
    assert causes(VERSION_OF[cause], **deck)[0] == cause


@pytest.mark.parametrize(
    "flaw", [versions.first_card_favoured, versions.no_card_stays_put, versions.sum_of_two_dice]
)
def test_an_unknown_flaw_gets_a_symptom_and_no_name(flaw):
    report = diagnosed(flaw, size=10)
    assert report.diagnosis == []
    assert "fair is" in report.summary


@pytest.mark.parametrize(
    ("flaw", "cause"), [("flawed-naive-swap", "naive-swap"), ("flawed-sattolo", "sattolo")]
)
def test_three_items_are_enough(flaw, cause):
    assert causes(flaw, size=3) == [cause]


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("flawed-small-seed(bits=20)", "about 20 bits"),
        ("riffle*5", "about 5 riffles"),
        ("flawed-modulo(bits=7)", "7-bit"),
    ],
)
def test_the_evidence_measures_the_flaw(flaw, words):
    assert words in diagnosed(flaw).diagnosis[0].evidence


def within_pages(items, rng: np.random.Generator):
    return rng.permuted(np.reshape(items, (-1, 500)), axis=1).ravel()


def blocks_of_eight(items, rng: np.random.Generator):
    return rng.permuted(rng.permutation(np.reshape(items, (-1, 8))), axis=1).ravel()


def first_hundred(items, rng):
    items[:100] = rng.sample(items[:100], 100)


@pytest.mark.parametrize(
    "flaw", ["flawed-buffer(slots=1000)", within_pages, blocks_of_eight, first_hundred]
)
def test_local_mixing_fails_from_one_long_order(flaw):
    assert sf.verify(flaw, size=20_000, samples=1, seed=1, diagnose=False).verdict == "fail"


def test_a_long_list_is_diagnosed():
    assert causes("flawed-buffer(slots=1000)", size=20_000) == ["local-mixing"]


def test_a_seed_from_the_clock_is_a_small_seed():
    ticks = iter(range(10**9))

    def shuffle(cards):
        random.Random(next(ticks) // 300).shuffle(cards)

    cause = diagnosed(shuffle, size=10).diagnosis[0]
    assert cause.cause == "small-seed"
    assert "clock" in cause.evidence


def test_a_buffer_of_sixteen_is_no_four_bit_number():
    def buffered(cards, rng):
        return [cards.pop(rng.randrange(min(len(cards), 16))) for _ in range(len(cards))]

    assert causes(buffered, size=52) == ["local-mixing"]
