"""Helpers for plugins: the same that the built-in ones use. docs/plugins.md lists them."""

from shuffleframe.contracts.batch import aligned_like
from shuffleframe.contracts.exact import shown
from shuffleframe.contracts.layout import BINS, TABLE_LIMIT, bin_edges
from shuffleframe.contracts.reader import MAX_LINE, OTHER, too_long
from shuffleframe.logs.arrays import PIECE_ITEMS, array_rows, check_shape
from shuffleframe.util.text import (
    UNPREDICTABLE,
    about,
    abridged,
    apart,
    describe,
    listed,
    ordinal,
    percent,
    pluralize,
    printable,
    rate,
    sentence,
)
from shuffleframe.util.values import require_int

__all__ = [
    "BINS",
    "MAX_LINE",
    "OTHER",
    "PIECE_ITEMS",
    "TABLE_LIMIT",
    "UNPREDICTABLE",
    "about",
    "abridged",
    "aligned_like",
    "apart",
    "array_rows",
    "bin_edges",
    "check_shape",
    "describe",
    "listed",
    "ordinal",
    "percent",
    "pluralize",
    "printable",
    "rate",
    "require_int",
    "sentence",
    "shown",
    "too_long",
]
