import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.engine.schedule import Chunk
from shuffleframe.shuffling.conservation import first_broken


@pytest.mark.parametrize("size", [2, 52, 64, 65, 256, 257])
@given(st.data())
def test_any_changed_card_is_found(size, data):
    dtype = sf.Layout(size).dtype
    orders = np.random.default_rng(1).permuted(
        np.tile(np.arange(size, dtype=dtype), (3, 1)), axis=1
    )
    row, position = data.draw(st.integers(0, 2)), data.draw(st.integers(0, size - 1))
    card = int(orders[row, position])
    aliases = st.sampled_from([card, (card + 64) % 256])
    orders[row, position] = new = data.draw(aliases | st.integers(0, np.iinfo(dtype).max))
    assert first_broken(orders) == (-1 if new == card else row)


def test_a_chunk_draws_from_its_own_child_of_the_seed():
    child = np.random.SeedSequence(7).spawn(4)[3]
    assert Chunk(3, 0, 1, 7).seed.generate_state(4).tolist() == child.generate_state(4).tolist()
