"""A log gives its records chunk by chunk, wherever its pieces were stored."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from shuffleframe.engine.schedule import Chunk, largest_chunk
from shuffleframe.logs import arrays
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.source import open_log

ORDERS = np.random.default_rng(1).permuted(np.tile(np.arange(300), (9000, 1)), axis=1)


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(arrays, "PIECE_ITEMS", 300 * 700)
    return open_log(ORDERS, LogOptions())


def test_chunks_are_whole_and_end_with_the_log(log):
    length = largest_chunk(300)
    chunks = list(log.chunks(10**9, seed=7))
    assert [each.count for each in chunks] == [length, length, 9000 - 2 * length]
    assert list(log.chunks(5, 7)) == chunks[:1]
    assert list(log.chunks(9000, 7, done=length)) == chunks[1:]
    assert (chunks[1].seed.entropy, chunks[1].seed.spawn_key) == (0, (length,))


def test_threads_draw_any_stretch_of_records(log):
    chunks = [Chunk(0, start, 1500, 0) for start in range(0, 7501, 125)]
    with ThreadPoolExecutor(4) as threads:
        for chunk, records in zip(chunks, threads.map(log.draw, chunks), strict=True):
            assert records.dtype == log.layout.dtype
            assert np.array_equal(records, ORDERS[chunk.start : chunk.start + 1500])


def test_nothing_is_drawn_past_the_end(log):
    with pytest.raises(IndexError):
        log.draw(Chunk(0, 8999, 2, 0))
