import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe_plugins.checks import decoding, views
from shuffleframe_plugins.checks.position import Position
from tests.stats.test_laws import COUNTS
from tests.support import fair_orders

SIZES = st.sampled_from([2, 3, 52, 256, 257])


@given(SIZES, st.sampled_from([1, 260]), st.booleans())
def test_decoding_recovers_the_draws_of_a_loop(size, count, upward):
    draws = np.random.default_rng(size).integers(0, np.arange(1, size + 1), (count, size))
    orders, rows = np.tile(np.arange(size), (count, 1)), np.arange(count)
    for step in reversed(range(size)):
        i, j = (size - 1 - step, size - 1 - draws[:, step]) if upward else (step, draws[:, step])
        orders[rows, i], orders[rows, j] = orders[rows, j], orders[rows, i]
    decode = decoding.upward if upward else decoding.downward
    assert (decode(sf.Batch(orders, sf.Layout(size))) == draws.T).all()


@given(SIZES)
def test_counts_agree_with_their_definitions(size):
    layout, start = sf.Layout(size), np.arange(size)
    orders = np.vstack([fair_orders(np.random.default_rng(size), layout, 3), start, start[::-1]])
    for view, law in [
        (views.fixed_points, "rencontres"),
        (views.cycles, "stirling"),
        (views.descents, "eulerian"),
        (views.rising_sequences, "rising_sequences"),
    ]:
        assert view(sf.Batch(orders, layout)).tolist() == list(map(COUNTS[law], orders.tolist()))


@given(st.sampled_from([2, 3, 13]), st.sampled_from([5, 700, 4500]))
def test_places_and_successors_agree_with_their_definitions(size, count):
    layout = sf.Layout(size)
    batch = sf.Batch(fair_orders(np.random.default_rng(size), layout, count), layout)
    places, successors = np.zeros((size, size), int), np.zeros((size + 1, size + 1), int)
    closed = np.pad(batch.orders, ((0, 0), (1, 1)), constant_values=size)
    np.add.at(places, (batch.orders, np.arange(size)), 1)
    np.add.at(successors, (closed[:, :-1], closed[:, 1:]), 1)
    assert (Position().tally(batch)["table"] == places).all()
    assert (views.successors(batch) == successors).all()
