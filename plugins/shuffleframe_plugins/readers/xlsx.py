"""Excel workbooks: a table for each visible sheet."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any

import shuffleframe as sf
from shuffleframe import LogFile, Row, Table
from shuffleframe.toolkit import describe

MAX_UNPACKED = 2**30  # bytes
ROWS_TO_COUNT = 2000  # rows; enough to tell a log from a sheet of notes


class XlsxReader(sf.Reader):
    name = "xlsx"
    description = "An Excel workbook, a record a row."
    rank = 110

    def accepts(self, file: LogFile) -> bool:
        return file.suffix == ".xlsx" or file.head().startswith(b"PK\x03\x04")

    def tables(self, file: LogFile) -> list[Table]:
        with _workbook(file) as book:
            sheets = [each for each in book.worksheets if each.sheet_state == "visible"]
            lengths = {
                each.title: len(list(islice(_nonempty_rows(each), ROWS_TO_COUNT)))
                for each in sheets
            }
        return [
            Table(partial(_rows, file, title), unit="row", title=title, length=length)
            for title, length in lengths.items()
            if length
        ]


@contextmanager
def _workbook(file: LogFile) -> Iterator[Any]:
    import openpyxl

    try:
        with file.binary() as data:
            if sum(each.file_size for each in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED:
                raise sf.UsageError(f"it unpacks to more than the limit of {MAX_UNPACKED:,} bytes")
            with warnings.catch_warnings(action="ignore"):  # about styles and the like
                book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            with closing(book):
                yield book
    except sf.UsageError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise sf.UsageError(f"it is not a whole .xlsx workbook ({describe(error)})") from None


def _nonempty_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # which some programs write wrongly
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cells := ["" if value is None else str(value) for value in values]):
            yield Row(number, cells)


def _rows(file: LogFile, title: str) -> Iterator[Row]:
    with _workbook(file) as book:
        yield from _nonempty_rows(book[title])
