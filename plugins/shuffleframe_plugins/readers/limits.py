"""The widest row that the readers take. It is refused before its cells fill the memory."""

import re

import shuffleframe as sf

MAX_ITEMS = 2**22  # in a record
SPARE = 2**12  # for the cells beside it


def too_wide(place: str) -> sf.UsageError:
    """Make the error for a row, such as "line 3", of more than MAX_ITEMS."""
    return sf.UsageError(f"{place} has more items than the limit of {MAX_ITEMS:,}")


def check_width(text: str, delimiter: str, line: int) -> None:
    """Count the filled cells of a long line without keeping them. A quoted one counts once."""
    if len(text) > 2 * MAX_ITEMS:
        gap = r"\s" if delimiter == " " else re.escape(delimiter)
        cell = rf'(?:[^{gap}"]++|"(?:[^"\\]++|\\.)*+"?)++'
        if re.match(rf"(?:[{gap}\s]*+{cell}){{{MAX_ITEMS + SPARE + 1}}}+", text):
            raise too_wide(f"line {line:,}")
