"""How the cells of a column split into items."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from shuffleframe.items.spelling import normalize_caseless, split_labels, split_plain
from shuffleframe.logs.infer.sheet import Sheet
from shuffleframe.logs.options import MAX_POOL
from shuffleframe.logs.spec import Splitter

SEPARATORS = ("|", ";", "\t", ",", " > ", " -> ", " / ")

# The item at the end of "Draw 7: 23" or "deck=[AS", and at the start of "41 + 7" or "KD]".
_AFTER_A_CAPTION = (re.compile(r"^.*[:=]\s*[\[({]?"), re.compile(r"^.*[\s\[({#]"))
_BEFORE_A_REMARK = (re.compile(r"[\s\])}.;].*", re.DOTALL),)


def splitter_of(sheet: Sheet, column: int, alone: bool) -> Splitter | None:
    """Find what splits a column's cells into items; None where each cell is one item.

    A column that is `alone` must hold a whole record, so more separators are tried on it.
    """
    kind, texts = sheet.kind(column), [str(cell).strip() for cell in sheet.cells(column)]
    if alone and kind in ("number", "label") and (length := anagram_length(texts)):
        return lambda cell: list(cell.strip().zfill(length) if cell.isdigit() else cell.strip())
    if kind in ("numbers", "cards", "labels") or (alone and kind in ("date", "decimal")):
        return split_plain
    if kind in ("number", "card"):
        return None
    if texts and all(text[0] + text[-1] == "[]" for text in texts[:20]):
        return partial(split_labels, separator=",")
    for separator in (*SEPARATORS, None) if alone else SEPARATORS[:2]:
        counts = Counter(len(text.split(separator, MAX_POOL)) for text in texts)
        length, rows = max(counts.items(), key=lambda each: each[1], default=(0, 0))
        if length > (2 if separator is None else 1) and rows > 0.7 * len(texts):
            return partial(split_labels, separator=separator)
    return None


def anagram_length(texts: list[str]) -> int:
    """Return the length of orders written as CABD or 2031; 0 if the texts are not such."""
    if any(len(text) > MAX_POOL for text in texts):
        return 0
    spellings = Counter("".join(sorted(text)) for text in texts if text.isalnum())
    letters, count = max(spellings.items(), key=lambda each: each[1], default=("", 0))
    orders = {text for text in texts if "".join(sorted(text)) == letters}
    return len(letters) if count > 0.9 * len(texts) and len(orders) > 1 else 0


def attached(sheet: Sheet, column: int, run: Sequence[int]) -> Splitter | None:
    """Find what frees a record's first or last item from the words that share its cell, if any.

    Without that item, the others would look biased.
    """
    if not 0 <= column < sheet.width or sheet.kind(column) in ("", "number", "card", "decimal"):
        return None
    rows = [row for row in sheet.sample if len(row) > max(column, run[-1])]
    held = [{normalize_caseless(str(row[at])) for at in run} for row in rows]
    pool = set().union(*held)
    for words in _AFTER_A_CAPTION if column < run[0] else _BEFORE_A_REMARK:
        split = partial(_without, words)
        items = [normalize_caseless(split(str(row[column]))[0]) for row in rows]
        alike = sum(item in pool or type(item) is int for item in items) > 0.9 * len(rows)
        repeats = sum(item in others for item, others in zip(items, held, strict=True))
        drawn = len(pool.intersection(items)) > len(set(items)) / 2 and len(set(items)) > 1
        if alike and drawn and repeats <= 0.01 * len(rows):
            return split
    return None


def _without(words: re.Pattern[str], cell: str) -> list[str]:
    return [words.sub("", cell.strip())]
