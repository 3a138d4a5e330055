import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.util.jit import simd
from tests.support import fair_orders

batches = st.builds(
    lambda size, count: sf.Batch(
        fair_orders(np.random.default_rng(count), sf.Layout(size), count), sf.Layout(size)
    ),
    st.sampled_from([2, 7, 8, 9, 52, 255, 256, 257]),
    st.sampled_from([1, 15, 16, 63, 64, 65, 300, 2200]),
)


@given(batches)
def test_views_agree_with_numpy(batch):
    assert (batch.columns == batch.orders.T).all()
    assert (batch.positions == batch.orders.argsort().T).all()


@given(batches)
def test_vector_counts_agree_with_numpy(batch):
    size, positions = batch.layout.size, batch.positions
    simd.count_above(positions, above := np.zeros((size, size), np.int64))
    assert (above == np.triu((positions[:, None] < positions).sum(axis=2))).all()
    if size <= 128:
        simd.count_above(positions.view(np.int8), signed := np.zeros_like(above))
        assert (signed == above).all()
    limits = np.array([range(size)], positions.dtype)
    simd.count_below(positions, limits, below := np.empty(limits.shape, np.uint32))
    assert (below == (positions < limits.T).sum(axis=1)).all()


def test_a_view_is_computed_once():
    batch, calls = sf.Batch(np.array([[1, 0]]), sf.Layout(2)), []
    assert [batch.view(calls.append) for _ in range(2)] == [None, None]
    assert calls == [batch]
