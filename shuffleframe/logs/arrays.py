"""Arrays as tables, for the readers and for `audit` itself."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shuffleframe.contracts.reader import Block, Row
from shuffleframe.errors import UsageError
from shuffleframe.util.jit.kernel import Array

PIECE_ITEMS = 2**20


def check_shape(shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> None:
    """Raise UsageError for an array that cannot be a log."""
    if dtype.kind not in "iufUS" or not dtype.itemsize:
        raise UsageError(f"it holds values of type {dtype}, not numbers or strings")
    if not 1 <= len(shape) <= 3 or min(shape) < 1:
        raise UsageError(f"its shape is {shape}; it needs a row for each record")


def array_rows(records: Array, line: int = 1) -> Iterator[Row | Block]:
    """Yield an array's records: each a row, or a stack of rows that are its hands."""
    step = max(PIECE_ITEMS // records[0].size, 1)
    for at in range(0, len(records), step):
        piece = records[at : at + step]
        if piece.dtype.kind == "f" and (abs(piece) < 2**31).all() and (piece % 1 == 0).all():
            piece = piece.astype(np.int64)
        rows = partial(_rows, piece, line + at)
        if piece.dtype.kind in "iu" and piece.ndim == 2 and piece.min() >= 0:
            yield Block(line + at, piece, np.arange(piece.shape[1]), rows)
        else:
            yield from rows()


def _rows(records: Array, line: int) -> Iterator[Row]:
    if records.dtype.kind == "S":
        records = np.char.decode(records, errors="backslashreplace")
    for number, record in enumerate(records, line):
        cells = record.astype(str).tolist()
        yield Row(number, cells if record.ndim == 1 else list(map(tuple, cells)))
