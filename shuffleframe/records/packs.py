"""--pack and --start: the items of a pool, from a name, a file or a list."""

import os
import re
from itertools import islice
from pathlib import Path

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import LogFile
from shuffleframe.records.files import is_path, opened
from shuffleframe.records.items import CARDS, fold, split_labels, split_plain
from shuffleframe.records.request import MAX_POOL, Items, Request
from shuffleframe.records.sheet import cell_kind, plain_rows


def _without(*ranks: int) -> tuple[str, ...]:
    return tuple(card for card in CARDS if card[:-1] not in map(str, ranks))


PACKS = {
    "standard": CARDS,
    "jokers": (*CARDS, "Joker", "Joker"),
    "short": _without(*range(2, 6)),
    "piquet": _without(*range(2, 7)),
    "euchre": _without(*range(2, 9)),
    "pinochle": _without(*range(2, 9)) * 2,
    "spanish": _without(10),
}

_COUNT_FIRST = re.compile(r"(?P<count>\d{1,7})(?:\s*[x*,;|\t]\s*|\s+)(?P<name>\S.*)", re.I)
_COUNT_LAST = re.compile(r"(?P<name>.*?\S)(?:\s+[x*]\s?|\s?[,;|\t:]\s?)(?P<count>\d{1,7})", re.I)
_PRINTING = re.compile(r" \([A-Z0-9]{3,5}\)( \S+)?$")  # a deck list's set and collector number
_HEADINGS = ("deck", "main", "maindeck", "main deck", "mainboard", "card", "name", "item", "title")


def items_of(given: Items, option: str) -> list[str]:
    """The items, in the order given and each as often as it occurs."""
    if not is_path(given):
        items = [str(item) for item in given]  # type: ignore[union-attr]
    elif (name := os.fspath(given)).lower() in PACKS:  # type: ignore[arg-type]
        items = list(PACKS[name.lower()])
    elif os.path.isfile(name):  # noqa: PTH113 (which is false, not an error, for a long list)
        try:
            items = _from_file(Path(name))
        except (UsageError, OSError, EOFError) as error:
            raise UsageError(f"{option} {name}: {error}") from None
    elif len(items := _from_line(name)) < 2 or Path(name[-20:]).suffix[1:].isalpha():
        raise UsageError(
            f"{option} {name[:100]!r} is no file, no list of items, and none of {', '.join(PACKS)}"
        )
    if not 2 <= len(items) <= MAX_POOL:
        raise UsageError(f"{option} must have from 2 to {MAX_POOL:,} items, not {len(items):,}")
    return items


def _from_line(line: str) -> list[str]:
    if cell_kind(line) in ("numbers", "cards", "decimal"):
        return split_plain(line)
    separator = next((each for each in "\t;|," if each in line), None)
    return [item for item in split_labels(line, separator) if item.strip()]


def _from_file(path: Path) -> list[str]:
    if (file := LogFile(path)).suffix in (".json", ".npy", ".xlsx"):
        with opened(path, Request()) as (table, _):
            rows = islice(plain_rows(table), MAX_POOL + 1)
            written = ["\t".join(filter(None, map(str, row.cells))) for row in rows]
    else:
        written = [line for _, line in islice(file.lines(), MAX_POOL + 1)]
    lines: list[str] = []
    for line in (each.strip(" \t\n,;").replace('"', "") for each in written):
        if fold(line).rstrip(":") == "sideboard":
            break
        if line and not line.startswith(("# ", "//")) and (lines or fold(line) not in _HEADINGS):
            lines.append(line)
    if len(lines) == 1:
        return _from_line(lines[0])
    if all(cell_kind(line) in ("card", "cards") for line in lines):
        return [card for line in lines for card in split_plain(line)]
    return _counted(lines) or lines


def _counted(lines: list[str]) -> list[str]:
    """A deck list: "4 Lightning Bolt", "4x Lightning Bolt" or "Lightning Bolt,4" on every line."""
    for pattern in _COUNT_FIRST, _COUNT_LAST:
        found = [pattern.fullmatch(line[:1000]) for line in lines]
        entries = [each for each in found if each]
        if len(entries) > 1 and all(found[1:]):  # the first may be a header
            if sum(int(each["count"]) for each in entries) > MAX_POOL:
                raise UsageError(f"it has more items than the limit of {MAX_POOL:,}")
            names = (_PRINTING.sub("", each["name"]) for each in entries)
            return [
                n for n, each in zip(names, entries, strict=True) for _ in range(int(each["count"]))
            ]
        if len(entries) > 0.8 * len(lines):
            raise UsageError(f"{lines[found.index(None, 1)][:60]!r} has no count, as the rest do")
    return []
