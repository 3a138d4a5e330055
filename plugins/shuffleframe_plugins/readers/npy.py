"""NumPy's .npy, a piece at a time. Only the header is parsed, so nothing is ever unpickled."""

import gzip
import io
import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

import shuffleframe as sf
from shuffleframe import Array, Block, LogFile, Row, Table
from shuffleframe.toolkit import MAX_LINE, PIECE_ITEMS, array_rows, check_shape
from shuffleframe_plugins.readers import limits

MAX_HEADER = 2**16  # bytes; NumPy takes less, but only after reading all that a header claims


class NpyReader(sf.Reader):
    name = "npy"
    description = "A NumPy array of numbers or strings, a record a row."
    rank = 100

    def accepts(self, file: LogFile) -> bool:
        return file.suffix == ".npy" or file.head().startswith(npy.MAGIC_PREFIX)

    def tables(self, file: LogFile) -> list[Table]:
        return [Table(lambda: _rows(file), names=(), unit="row")]


def _rows(file: LogFile) -> Iterator[Row | Block]:
    with ExitStack() as files:
        data = files.enter_context(file.binary())
        shape, by_column, dtype = _header(data)
        records, *record = shape if len(shape) > 1 else (1, *shape)
        width, start = math.prod(record), data.tell()
        if width * dtype.itemsize > 8 * MAX_LINE:
            raise sf.UsageError(f"a row is larger than the limit of {8 * MAX_LINE:,} bytes")
        if width > limits.MAX_ITEMS + limits.SPARE:
            raise limits.too_wide("a row")
        step = max(8 * PIECE_ITEMS // (width * dtype.itemsize), 1)
        if by_column and step < records and isinstance(data, gzip.GzipFile):
            # Each piece goes back to the first column, which would unpack it all again.
            unpacked = files.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(data, unpacked)
            data, start = unpacked, 0
        for at in range(0, records, step):
            count = min(step, records - at)
            if by_column and count < records:
                columns = []
                for column in range(width):
                    data.seek(start + (column * records + at) * dtype.itemsize)
                    columns.append(_read(data, dtype, count))
                values = np.concatenate(columns)
            else:
                values = _read(data, dtype, count * width)
            piece = values.reshape(count, *record, order="F" if by_column else "C")
            yield from array_rows(piece, at + 1)


def _header(data: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    head = io.BytesIO(data.read(MAX_HEADER))
    try:
        first = npy.read_magic(head) == (1, 0)
        header = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(head)
    except (ValueError, TokenError) as error:
        raise sf.UsageError(f"it is not a NumPy array ({str(error)[:100]})") from None
    if header[2].hasobject:
        raise sf.UsageError("it holds pickled objects, which are never loaded; save plain numbers")
    check_shape(header[0], header[2])
    data.seek(head.tell())
    return header


def _read(data: IO[bytes], dtype: np.dtype[Any], count: int) -> Array:
    raw = data.read(count * dtype.itemsize)
    if len(raw) < count * dtype.itemsize:
        raise sf.UsageError("it ends before the last row that its header promises")
    return np.frombuffer(raw, dtype)
