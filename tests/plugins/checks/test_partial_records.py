"""Each kind of partial record: fair ones raise few alarms, and a planted bias is caught."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cards.card import factory_order
from shuffleframe.engine.completion import complete
from shuffleframe.engine.ledger import Ledger
from shuffleframe_plugins.checks.duplicates import possible_orders

CARDS = tuple(map(str, factory_order()))
KINDS = {
    "first-k": sf.Layout(52, hands=(1,) * 5, labels=CARDS),
    "most": sf.Layout(12, hands=(1,) * 9),
    "lottery": sf.Layout(49, hands=(6,)),
    "raffle": sf.Layout(2000, hands=(5,)),
    "bridge": sf.Layout(52, hands=(13,) * 4, labels=CARDS),
    "four-ofs": sf.Layout(60, hands=(7,), kinds=(*range(10),) * 4 + (10,) * 20),
    "shoe-top": sf.Layout(104, hands=(1,) * 6, kinds=(*range(52),) * 2, labels=CARDS),
}


def deal(layout, count, rng, weights=1):
    items = np.argsort(rng.exponential(size=(count, layout.size)) / weights)[:, : layout.width]
    return np.array(layout.kinds)[items] if layout.kinds else items


def judge(layout, records, pieces=1):
    checks = [each for each in registry.checks if isinstance(each, sf.Check)]
    ledger, start = Ledger(checks, layout, [len(records)], 0.001), 0
    for piece in np.array_split(records, pieces):
        ledger.add(ledger.tally(sf.Batch(piece, layout, start), np.random.SeedSequence(start)))
        start += len(piece)
    return {each.name: each for each in ledger.results() if each.p_value is not None}


def failed(layout, records):
    return {each.check for each in judge(layout, records).values() if each.status == "fail"}


@pytest.mark.parametrize("kind", KINDS)
def test_fair_records_raise_no_more_alarms_than_they_should(kind):
    layout, rng, runs = KINDS[kind], np.random.default_rng(1), 15 if kind == "raffle" else 50
    found = [judge(layout, deal(layout, 400, rng)) for _ in range(runs)]
    for name in found[0]:
        alarms = sum(each[name].p_value < 0.1 for each in found)
        assert stats.binom.sf(alarms - 1, runs, 0.1) > 1e-4, name


@pytest.mark.parametrize("kind", KINDS)
def test_favoured_items_are_caught(kind):
    layout = KINDS[kind]
    weights = np.where(np.arange(layout.size) <= layout.size // 30, 3, 1)
    records = deal(layout, 1000, np.random.default_rng(2), weights)
    assert failed(layout, records) & {"frequency", "position"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_record_that_echoes_the_last_is_caught(kind):
    records = deal(KINDS[kind], 1000, np.random.default_rng(3))
    records[1::10] = records[::10]
    assert "serial-overlap" in failed(KINDS[kind], records)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"four-ofs"}))
def test_repeats_are_caught_however_a_hand_is_written(kind):
    layout = KINDS[kind]
    records = deal(layout, 500, np.random.default_rng(4))
    records[-8:] = records[:8]
    first = layout.hands[0]
    records[-8:, :first] = records[-8:, :first][:, ::-1]
    assert "duplicates" in failed(layout, records)


@pytest.mark.parametrize("kind", ["lottery", "bridge", "first-k"])
def test_clumps_are_caught_though_every_item_is_as_likely(kind):
    layout, rng = KINDS[kind], np.random.default_rng(5)
    records = deal(layout, 600, rng)
    records[::12] = (rng.integers(layout.size, size=(50, 1)) + range(layout.width)) % layout.size
    assert "together" in failed(layout, records)


def test_identical_cards_that_stick_together_are_caught():
    layout, rng = KINDS["four-ofs"], np.random.default_rng(6)
    records = deal(layout, 600, rng)
    records[::4] = np.sort(layout.kinds)[(rng.integers(60, size=(150, 1)) + range(7)) % 60]
    assert "together" in failed(layout, records)


def test_draws_that_tend_to_rise_are_caught():
    records = deal(KINDS["first-k"], 600, np.random.default_rng(7))
    records[::5].sort()
    assert "leaning" in failed(KINDS["first-k"], records)


@pytest.mark.parametrize("kind", ["first-k", "bridge", "four-ofs"])
def test_the_cuts_between_batches_change_nothing(kind):
    records = deal(KINDS[kind], 101, np.random.default_rng(8))
    assert judge(KINDS[kind], records) == judge(KINDS[kind], records, pieces=7)


@pytest.mark.parametrize("kinds", [None, (0, 0, 0, 1, 1, 2)])
@pytest.mark.parametrize("hands", [(3,), (1, 1, 1), (2, 2)])
def test_the_chance_of_a_match_against_enumeration(kinds, hands):
    cuts = list(itertools.pairwise(np.cumsum([0, *hands])))
    counts = Counter(
        tuple(tuple(sorted(order[a:b])) for a, b in cuts)
        for order in itertools.permutations(kinds or range(6))
    )
    odds = 720**2 / sum(count**2 for count in counts.values())
    found = possible_orders(sf.Layout(6, hands=hands, kinds=kinds))
    assert found < odds if kinds and hands == (2, 2) else found == pytest.approx(odds)


@given(st.lists(st.integers(1, 3), min_size=2, max_size=6), st.data())
def test_a_lifted_order_is_whole_and_starts_with_its_record(copies, data):
    kinds = tuple(np.repeat(range(len(copies)), copies).tolist())
    layout = sf.Layout(len(kinds), hands=(1,) * data.draw(st.integers(1, len(kinds))), kinds=kinds)
    records = deal(layout, 5, np.random.default_rng(9))
    orders = complete(sf.Batch(records, layout), np.random.SeedSequence(0)).orders
    assert (np.sort(orders) == range(layout.size)).all()
    assert (np.array(kinds)[orders[:, : layout.width]] == records).all()


def test_only_records_that_show_most_of_an_order_are_lifted():
    rng = np.random.default_rng(10)
    assert "rising-sequences" in judge(KINDS["most"], deal(KINDS["most"], 99, rng))
    assert "rising-sequences" not in judge(KINDS["lottery"], deal(KINDS["lottery"], 99, rng))
