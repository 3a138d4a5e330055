"""Who gets the blame: the shuffle, a backend, or the check."""

import itertools
import sys
from contextlib import suppress
from random import Random

import pytest

import shuffleframe as sf


class Probe(sf.StructuralCheck):
    name = "probe"

    def __init__(self, action):
        self.action = action

    def inspect(self, subject, backend):
        return [sf.Finding("Probed.", broken=bool(self.action(subject, backend)))]


@pytest.mark.parametrize(
    "action",
    [
        lambda subject, backend: 1 / 0,
        lambda subject, backend: sys.exit(1),
        lambda subject, backend: sf.Deck(99),
        lambda subject, backend: sf.Deck(1).shuffle(lambda cards, rng: cards.pop()),
        lambda subject, backend: backend.factory([0, 1])[:0],
        lambda subject, backend: backend.factory([0, 1]).sort(),
    ],
)
def test_a_check_that_crashes_or_asks_too_much_of_a_backend_gives_no_verdict(offer, action):
    offer(checks=[Probe(action)])
    with pytest.raises(RuntimeError, match="the check 'probe' crashed"):
        sf.verify("faro-out")


def test_a_finding_that_holds_on_every_backend_blames_none(offer):
    offer(checks=[Probe(lambda subject, backend: True)])
    report = sf.verify("faro-out")
    assert (report.verdict, report.summary) == ("fail", "Probed.")


def test_a_shuffle_that_strays_once_does_not_get_a_backend_blamed():
    calls = itertools.count()
    report = sf.verify(
        lambda cards: cards[::-1] if next(calls) == 50 else cards, size=8, expect="deterministic"
    )
    assert report.summary.startswith("The shuffle is meant to be deterministic, but gave 2")


def test_a_check_cannot_swallow_the_shuffles_fault(offer):
    probing = []

    def swallow(subject, backend):
        probing.append(True)
        with suppress(Exception):
            subject.shuffle([0, 1], Random(1))
        probing.clear()

    offer(checks=[Probe(swallow)])
    report = sf.verify(lambda cards: [] if probing else cards, size=2, expect="deterministic")
    assert report.summary == "The shuffle lost item 0, item 1."


def test_checks_run_with_every_backend_or_the_one_named():
    def backends(**options):
        return {each.backend for each in sf.verify("faro-in", **options).checks} - {None}

    assert backends() == {"array", "linked", "numpy"}
    assert backends(backend="linked") == {"linked"}
