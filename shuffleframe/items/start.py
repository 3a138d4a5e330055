"""Reading `--start`: the items in their order before the shuffle."""

import csv
import os
from itertools import islice
from pathlib import Path
from typing import Any

from shuffleframe.cards.layouts import MAX_SIZE
from shuffleframe.contracts import UsageError
from shuffleframe.items.words import is_standard, normalize_item, words
from shuffleframe.loading import attribute, borrowed
from shuffleframe.subjects.options import Start
from shuffleframe.util.text import abridged, describe

MAX_BYTES = 2**26


def read_start(start: Start) -> list[Any]:
    """From some items, a text file, `file.py:NAME`, or the text itself."""
    items = _named(os.fspath(start)) if isinstance(start, str | os.PathLike) else list(start)
    if not 2 <= len(items) <= MAX_SIZE:
        raise UsageError(f"the start must hold from 2 to {MAX_SIZE:,} items, not {len(items):,}")
    return items


def _named(name: str) -> list[Any]:
    if os.path.exists(name):  # noqa: PTH110 (pathlib raises on a long list of items)
        return _parsed(_text(name), name)
    place, _, dotted = name.rpartition(":")
    if place and dotted.replace(".", "_").isidentifier():
        return _imported(place, dotted)
    if len(words(name)) < 2:
        raise UsageError(f"there is no file {name} to read the start from")
    return _parsed(name, "the start")


def _imported(place: str, dotted: str) -> list[Any]:
    with borrowed(place) as module:
        found = attribute(module, dotted, place)
        try:
            # An Enum of cards can be called, but is meant to be listed.
            items = found if hasattr(type(found), "__iter__") or not callable(found) else found()
            return list(islice(items, MAX_SIZE + 1))
        except (Exception, SystemExit) as error:
            raise UsageError(f"cannot list {place}:{dotted}: {describe(error)}") from None


def _text(name: str) -> str:
    try:
        with Path(name).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"cannot read {name}: save it as UTF-8 text") from None
    if len(text) > MAX_BYTES:
        raise UsageError(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MiB")
    if "\0" in text:
        raise UsageError(f"cannot read {name}: save it as UTF-8 text")
    return text


def _parsed(text: str, where: str) -> list[Any]:
    """Numbers and cards may be laid out in any way; other names go one a line, or on one line."""
    names = words(text)
    strays = [name for name in names if not is_standard(normalize_item(name))]
    lines = [line.strip() for line in text.splitlines() if words(line)]
    cells = [cell for line in lines[1:] for cell in words(line)]
    if strays and len(cells) > 1 and all(is_standard(normalize_item(cell)) for cell in cells):
        raise UsageError(
            f"in {where}, {abridged(strays[0], 80)!r} is not a number or a card as the rest are. "
            "Leave out any heading"
        )
    if strays and len(lines) > 1:
        names = [line.removeprefix('"').removesuffix('"') for line in lines]
    elif strays and (mark := max("\t;|,", key=text.count)) in text:
        (cells,) = csv.reader([lines[0].strip("[]")], delimiter=mark, skipinitialspace=True)
        names = [cell.strip(" '") for cell in cells]
    return [
        number if isinstance(number := normalize_item(name), int) else name
        for name in names
        if name
    ]
