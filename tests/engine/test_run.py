"""Time budgets, on a clock that the shuffle itself winds."""

from types import SimpleNamespace

import pytest

import shuffleframe as sf
from shuffleframe.engine import run
from shuffleframe.engine.parallel import dispatcher


@pytest.fixture
def clock(monkeypatch):
    """`clock.shuffle` takes a millisecond, and nothing else takes any time."""

    def shuffle(cards, rng):
        clock.now += 0.001
        rng.shuffle(cards)

    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now, shuffle=shuffle)
    for module in (dispatcher, run):
        monkeypatch.setattr(module, "time", clock)
    return clock


def timed(clock, time, **options):
    return sf.verify(clock.shuffle, time=time, **{"size": 9, "seed": 1, "jobs": 1, **options})


@pytest.mark.parametrize("seconds", [3, 10, 70])
def test_a_run_fills_its_time_and_hardly_more(clock, seconds):
    report = timed(clock, seconds)
    assert report.verdict == "pass"
    assert 0.9 * seconds < clock.now < 1.1 * seconds
    assert not report.reproducible
    assert any("time was up" in note for note in report.notes)


def test_sizes_share_the_time(clock):
    report = timed(clock, "20s", size=[4, 9])
    assert (report.verdict, report.sizes) == ("pass", [4, 9])
    assert 18 < clock.now < 22


def test_too_little_time_is_inconclusive(clock):
    assert timed(clock, 0.1, size=52).verdict == "inconclusive"


def test_samples_may_run_out_first(clock):
    report = timed(clock, "1h", samples=1000)
    assert (report.samples, report.reproducible) == (1000, True)


def test_a_failure_does_not_wait_for_the_time():
    report = sf.verify("flawed-sattolo", time="1h", seed=1, diagnose=False)
    assert (report.verdict, report.samples) == ("fail", 64)


def test_a_resumed_run_counts_the_time_already_spent(clock, write):
    first = timed(clock, 10, checkpoint="run.npz")
    spent = clock.now
    assert timed(clock, 10, checkpoint="run.npz").samples == pytest.approx(first.samples, rel=0.02)
    assert clock.now - spent < 2.5  # only the part of a chunk that ended it
    assert 18_000 < timed(clock, 20, checkpoint="run.npz").samples < 22_000


@pytest.mark.parametrize("time", ["", "soon", "10x", "-5", "0", "1.2.3", "nan", "400d", True])
def test_what_is_no_time_is_refused(time):
    with pytest.raises(sf.UsageError, match="as in 90s"):
        sf.verify("fisher-yates", time=time)
