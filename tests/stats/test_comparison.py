import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.stats import events
from shuffleframe.stats.comparison import compare, comparisons
from tests import two_laws as laws


@pytest.mark.parametrize(
    ("layout", "pairs"),
    [
        (sf.Layout(3), [("012", "120")] * 4 + [("021", "120"), ("012", "012"), ("102", "210")]),
        (sf.Layout(4, kinds=(0, 1, 0, 1), hands=(2,)), [("00", "01")] * 5 + [("11", "00")] * 2),
    ],
)
def test_every_p_value_is_valid_over_all_the_ways_to_swap_the_pairs(layout, pairs):
    rows = np.array([[list(map(int, side)) for side in pair] for pair in pairs])
    look = sf.Look(layout, len(rows))
    for check in [each for each in comparisons() if each.skip_reason(look) is None]:
        found = []
        for swaps in itertools.product([1, -1], repeat=len(rows)):
            swapped = [np.hstack(pair[::step]) for pair, step in zip(rows, swaps, strict=True)]
            tally = check.tally(sf.Batch(np.array(swapped), layout))
            found.append([each.p_value for each in check.judge(tally, look)])
        for p_values in np.sort(found, axis=0).T:
            assert (p_values >= np.arange(1, len(found) + 1) / len(found) - 1e-12).all(), check.name
        assert np.min(found) < 1


@pytest.mark.parametrize(("law", "size"), [(laws.weighted, 4), (laws.blocks, 8), (laws.cut, 9)])
def test_false_alarms_stay_within_alpha(law, size):
    failed = [laws.fails_at(law, law, size, 128, 0.2, seed) for seed in range(30)]
    assert sum(map(bool, failed)) <= 6


@pytest.mark.parametrize(
    ("subject", "reference", "size", "samples"),
    [
        (laws.coin_blocks, laws.blocks, 24, 512),
        (laws.echoed_blocks, laws.blocks, 24, 8192),
        (laws.cut, laws.fair, 12, 64),
        (laws.even, laws.fair, 12, 128),
        (laws.sticky, laws.fair, 12, 4096),
        (laws.few_orders, laws.fair, 12, 2048),
        (laws.ring, laws.deranged, 100, 64),
    ],
)
def test_dependence_between_positions_is_caught(subject, reference, size, samples):
    assert laws.fails_at(subject, reference, size, samples, 0.001, seed=1)


def test_long_orders_are_compared_too():
    rng, layout = np.random.default_rng(1), sf.Layout(3000)
    near, far = (np.argsort(np.arange(3000) + rng.normal(0, sd, (80, 3000))) for sd in (50, 55))
    assert compare(near[:40], near[40:], layout).p_value > 0.01
    assert compare(near, far, layout).p_value < 1e-15


def test_the_bound_covers_a_difference_too_small_to_show():
    rng, layout = np.random.default_rng(1), sf.Layout(2, hands=(1,))
    found = compare(*((rng.random((4000, 1)) < p).astype(int) for p in (0.52, 0.5)), layout)
    assert 0.02 < max(each.bound or 0 for each in found.findings) < 0.1


@pytest.mark.parametrize("rows", [[[0, 1]], [[0, 1, 3]], [[0, 1, 1]], [[0.0, 1, 2]], []])
def test_rows_that_do_not_fit_the_layout_are_refused(rows):
    with pytest.raises(sf.UsageError):
        compare(rows, [[0, 1, 2]], sf.Layout(3))


@given(st.integers(2, 700), st.sampled_from([1, 2, 300]), st.integers(1, 700), st.booleans())
def test_every_answer_is_in_range_and_has_words(size, copies, take, ordered):
    classes, take = max(size // copies, 2), min(take, size)
    hands = None if take == size else (1,) * take if ordered else (take,)
    kinds = tuple(item % classes for item in range(size)) if classes < size else None
    layout = sf.Layout(size, kinds=kinds, hands=hands)
    records = (laws.fair(np.random.default_rng(size), 3, size)[:, :take] % classes).astype(
        layout.dtype
    )
    for kind in [each for each in events.FAMILIES if each.skip_reason(layout) is None]:
        answers = (family := kind(layout)).ask(records)
        assert answers.shape == (3, family.questions)
        assert 0 <= answers.min() <= answers.max() < family.answers
        assert family.questions * family.answers <= 2 * events.MAX_EVENTS
        assert family.phrase(family.questions - 1, int(answers[0, -1]))


def test_cycles_follow_stirlings_numbers():
    orders = np.array(list(itertools.permutations(range(4))))
    assert Counter(events.cycles(orders).tolist()) == {1: 6, 2: 11, 3: 6, 4: 1}
