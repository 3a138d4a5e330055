"""The compiled rng, against its Python twin and against exact uniformity."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from shuffleframe.util.jit.reference_rng import SMALL, STATE_WORDS, ReferenceRng, initial_state
from shuffleframe.util.jit.rng import stack_rng

RANGE, BETWEEN, RANDINT, RANDOM, BITS = range(5)
REJECTS_A_QUARTER = 3 * 2**61


@numba.extending.register_jitable
def draw(rng, method, a, b):
    if method == RANGE:
        return rng.randrange(a)
    if method == BETWEEN:
        return rng.randrange(a, b)
    if method == RANDINT:
        return rng.randint(a, b)
    if method == RANDOM:
        return int(rng.random() * 2**53)
    return rng.getrandbits(a)


@numba.njit
def run(states, calls):
    """The draws that some calls give, from each of some states."""
    rng, results = stack_rng(), np.empty((len(states), len(calls)), np.int64)
    for row in range(len(states)):
        for word in range(STATE_WORDS):
            rng.state[word] = states[row, word]
        for i in range(len(calls)):
            results[row, i] = draw(rng, calls[i, 0], calls[i, 1], calls[i, 2])
    return results


def compiled(calls, seed=1):
    return run(initial_state(np.random.SeedSequence(seed))[None], np.array(calls))[0]


def twin(calls, seed=1):
    rng = ReferenceRng(np.random.SeedSequence(seed))
    return [draw(rng, *call) for call in calls]


counts = st.integers(1, 2 * SMALL) | st.integers(1, 2**62)
starts = st.integers(-(2**61), 2**61)
any_call = st.one_of(
    counts.map(lambda count: (RANGE, count, 0)),
    st.builds(lambda start, count: (BETWEEN, start, start + count), starts, counts),
    st.builds(lambda start, count: (RANDINT, start, start + count - 1), starts, counts),
    st.just((RANDOM, 0, 0)),
    st.integers(0, 63).map(lambda bits: (BITS, bits, 0)),
)


@given(st.lists(any_call, min_size=10, max_size=20), st.integers(0, 2**128))
def test_any_mix_of_calls_matches_the_twin(calls, seed):
    assert compiled(calls, seed).tolist() == twin(calls, seed)


@pytest.mark.parametrize("count", [1, 993, SMALL, SMALL + 1, REJECTS_A_QUARTER, 2**63 - 1])
def test_long_runs_match_the_twin_through_rejections(count):
    calls = [(RANGE, count, 0)] * 5000  # 993 rejects 1.5% of its draws
    assert compiled(calls).tolist() == twin(calls)


def test_every_width_of_bits_matches_the_twin():
    calls = [(BITS, bits, 0) for bits in range(64)] * 8
    assert compiled(calls).tolist() == twin(calls)


@pytest.mark.parametrize("count", [1, 2, 3, 52, 993, SMALL - 1, SMALL])
def test_a_small_range_is_exactly_uniform(count):
    """Feed in all 65,536 quarters. After each comes one that gives the top value, if it is used."""
    states = np.zeros((2**16, STATE_WORDS), np.uint64)
    states[:, 4], states[:, 5] = np.arange(2**16) | 0xFFFF << 16, 2
    values = run(states, np.array([(RANGE, count, 0)]))[:, 0]
    each, rejected = divmod(2**16, count)
    assert np.bincount(values).tolist() == [each] * (count - 1) + [each + rejected]


@pytest.mark.parametrize(
    ("call", "cell", "cells"),
    [
        # Without rejection, the remainders would come up in the ratio 3 : 3 : 2.
        ((RANGE, REJECTS_A_QUARTER, 0), lambda values: values % 3, 3),
        ((RANGE, REJECTS_A_QUARTER, 0), lambda values: values >> 58, 24),
        ((RANGE, SMALL + 1, 0), lambda values: values, SMALL + 1),
        ((RANDINT, -3, 3), lambda values: values + 3, 7),
        ((RANDOM, 0, 0), lambda values: values >> 47, 64),
        ((BITS, 63, 0), lambda values: values >> 57, 64),
        ((BITS, 3, 0), lambda values: values[::2] * 8 + values[1::2], 64),
    ],
)
def test_draws_are_uniform(call, cell, cells):
    seen = np.bincount(cell(compiled(np.tile(call, (2**17, 1)))))
    assert len(seen) == cells
    assert stats.chisquare(seen).pvalue > 1e-4


@pytest.mark.parametrize("source", [compiled, twin])
@pytest.mark.parametrize(
    "call", [(RANGE, 0, 0), (RANGE, -5, 0), (BETWEEN, 3, 3), (RANDINT, 3, 2), (BITS, -1, 0)]
)
def test_an_empty_range_raises_as_in_python(source, call):
    with pytest.raises(ValueError, match=r"empty range|bits"):
        source([call])


def test_compiled_draws_stop_at_63_bits():
    with pytest.raises(ValueError, match="0 to 63 bits"):
        compiled([(BITS, 64, 0)])


@pytest.mark.parametrize("bits", [64, 65, 128, 226, 70_000])
def test_the_twin_draws_numbers_of_any_size(bits):
    """Or a sound strategy that cannot be compiled would be blamed for the twin's error."""
    rng = ReferenceRng(np.random.SeedSequence(1))
    assert max(rng.getrandbits(bits) for _ in range(40)).bit_length() == bits
    assert max(rng.randrange(2**bits - 1) for _ in range(40)).bit_length() == bits
