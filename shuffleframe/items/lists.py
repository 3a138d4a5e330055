"""Reading the items of a pack from a line of text or a file."""

import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from shuffleframe import registry
from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Block, LogFile
from shuffleframe.items.spelling import fold, kind_of, split_labels, split_plain

MAX_PACK = 2**22
DECK_LINES = 200  # more than a card game's deck list has

_RANGE = re.compile(r"\s*(\d{1,18})(?:-|\.\.)(\d{1,18})\s*")
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,7})(?:\s*[x*,;|\t]\s*|\s+)(?P<name>\S.*)", re.I)
_COUNT_LAST = re.compile(r"(?P<name>.*?\S)(?:\s+[x*]\s?|\s?[,;|\t:]\s?)(?P<count>\d{1,7})", re.I)
_PRINTING = re.compile(r" \([A-Z0-9]{3,5}\)( \S+)?$")  # a deck list's set and collector number
_SIDEBOARD = re.compile(r"(//\s*)?(sideboard[\W\d]*$|sb: )", re.I)
_SECTION = re.compile(r"[^\W\d][^\d:(]*(\(\d+\):?|:\s*\d*)")  # "Creatures (24)", "Energy: 12"
_HEADINGS = ("deck", "main", "maindeck", "main deck", "mainboard", "card", "name", "item", "title")


def from_line(line: str) -> list[str]:
    """Numbers and cards with anything between them, a range, or names between separators.

    >>> from_line("as kh Joker"), from_line("1-3"), from_line("Old Maid, Baker")
    (['as', 'kh', 'Joker'], ['1', '2', '3'], ['Old Maid', 'Baker'])
    """
    if ends := _RANGE.fullmatch(line):
        return list(map(str, range(int(ends[1]), int(ends[2]) + 1)[: MAX_PACK + 1]))
    if _kinds(line) in ({"card"}, {"number"}):
        return split_plain(line)
    separator = next((each for each in "\t;|," if each in line), None)
    return [item.strip() for item in split_labels(line, separator) if item.strip()]


def from_file(path: Path) -> list[str]:
    """A line of items, an item a line, rows of cards or numbers, or a deck list."""
    try:
        lines = _entries(islice(_lines(LogFile(path)), MAX_PACK + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"cannot read it: {getattr(error, 'strerror', 0) or error}") from None
    if len(lines) == 1:
        return from_line(lines[0])
    # Two numbers on each line are a count and an item.
    plain = {"number" if lines and len(split_plain(lines[0])) > 2 else "card"}
    if all(_kinds(line) == plain for line in lines):
        return [item for line in lines for item in split_plain(line)]
    return _counted(lines) or lines


def _kinds(line: str) -> set[str]:
    return {"card" if fold(item) == "joker" else kind_of(item) for item in split_plain(line)}


def _lines(file: LogFile) -> Iterator[str]:
    if file.suffix not in (".json", ".npy", ".xlsx"):
        if "\0" in file.opening():
            raise UsageError("it is not text")
        yield from (line for _, line in file.lines())
        return
    tables = registry.readers[file.suffix[1:]].tables(file)
    if len(tables) != 1:
        raise UsageError(f"it must hold one list of items, not {len(tables)}")
    for each in tables[0].rows():
        for row in each.rows() if isinstance(each, Block) else [each]:
            if row.fault:
                raise UsageError(f"{tables[0].unit} {row.line:,}: {row.fault}")
            yield "\t".join(filter(None, map(str, row.cells)))


def _entries(written: Iterator[str]) -> list[str]:
    """Without blank lines, comments, a heading or a sideboard."""
    bare = [each.strip(" \t\n,;").replace('"', "") for each in written]
    deck_list = 2 * len(_counts(bare)) > sum(map(bool, bare[:DECK_LINES]))
    lines: list[str] = []
    for at, line in enumerate(bare):
        if _SIDEBOARD.match(line) or (deck_list and not line and _at_sideboard(bare, at)):
            break
        section = deck_list and _SECTION.fullmatch(line)
        heading = section or (not lines and fold(line) in _HEADINGS)
        if line and not heading and not line.startswith(("# ", "//")):
            lines.append(line)
    return lines


def _counts(lines: list[str]) -> list[int]:
    found = (_COUNT_FIRST.fullmatch(line[:1000]) for line in lines[:DECK_LINES])
    return [int(each["count"]) for each in found if each]


def _at_sideboard(lines: list[str], blank: int) -> bool:
    """After 60 cards and a blank line, up to 15 more are a sideboard."""
    short = len(lines) < DECK_LINES
    return short and sum(_counts(lines[:blank])) == 60 and sum(_counts(lines[blank:])) <= 15


def _counted(lines: list[str]) -> list[str]:
    """A deck list: "4 Lightning Bolt", "4x Lightning Bolt" or "Lightning Bolt,4" on every line."""
    for pattern in _COUNT_FIRST, _COUNT_LAST:
        found = [pattern.fullmatch(line[:1000]) for line in lines]
        entries = [each for each in found if each]
        if len(entries) > 1 and all(found[1:]):  # the first may be a header
            if sum(int(each["count"]) for each in entries) > MAX_PACK:
                raise UsageError(f"it has more items than the limit of {MAX_PACK:,}")
            names = (_PRINTING.sub("", each["name"]) for each in entries)
            return [
                n for n, each in zip(names, entries, strict=True) for _ in range(int(each["count"]))
            ]
        if len(entries) > 0.8 * len(lines):
            raise UsageError(f"{lines[found.index(None, 1)][:60]!r} has no count, as the rest do")
    return []
