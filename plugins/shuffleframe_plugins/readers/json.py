"""JSON and JSON Lines: records are lists or objects, and nested keys become dotted names."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any

import shuffleframe as sf
from shuffleframe import Cell, LogFile, Row, Table
from shuffleframe.toolkit import MAX_LINE

MAX_DEPTH = 32
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels"

Values = Callable[[], Iterator[tuple[int, Any]]]  # each record, or a ValueError, with its number


class JsonReader(sf.Reader):
    name = "json"
    description = "JSON and JSON Lines: a list or an object for each record."
    rank = 130

    def accepts(self, file: LogFile) -> bool:
        starts = re.match(r'\{\s*"|\[\s*[\[{]\s*["\d\[{]|\[\s*\n|\[{8}', file.opening())
        return file.suffix in (".json", ".jsonl", ".ndjson") or bool(starts)

    def tables(self, file: LogFile) -> list[Table]:
        if _is_json_lines(file):
            return [_table(partial(_lines, file))]
        return [
            _table(partial(_elements, file, path), "record", path, length)
            for path, length in _lists(file).items()
        ]


def _is_json_lines(file: LogFile) -> bool:
    """Detect JSON Lines: whole values on consecutive lines, with no comma between them."""
    with file.text() as text:
        lines = [line.strip() for line in text.read(MAX_LINE).split("\n", 20) if line.strip()]
    whole = [line[0] + line[-1] in ("[]", "{}") for line in lines]
    return any(whole[at] and lines[at + 1][0] in "[{" for at in range(len(lines) - 1))


def _lines(file: LogFile) -> Iterator[tuple[int, Any]]:
    for number, line in file.lines():
        try:
            if line.strip() and not line.startswith(("#", "//", "```")):
                yield number, json.loads(line)
        except json.JSONDecodeError as error:
            yield number, ValueError(f"it is not JSON ({error.msg}, column {error.pos + 1:,})")
        except ValueError:
            yield number, ValueError("it holds a number that is too long")
        except RecursionError:
            raise sf.UsageError(f"line {number:,}: {_TOO_DEEP}") from None


class _Utf8:
    """A byte stream for ijson that counts lines, to say roughly where a document breaks."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self.line, self._run = text, 0, 0

    def read(self, size: int) -> bytes:
        piece = self._text.readline(size)
        self.line += piece.endswith("\n")
        self._run = 0 if "," in piece else self._run + len(piece)
        if self._run > MAX_LINE:
            raise sf.UsageError(f"a value is longer than the limit of {MAX_LINE:,} characters")
        return piece.encode()


@contextmanager
def _document(file: LogFile) -> Iterator[_Utf8]:
    import ijson

    with file.text() as text:
        source = _Utf8(text)
        try:
            yield source
        except (ijson.JSONError, UnicodeError) as error:
            cause = str(error).strip().partition("\n")[0][:100]
            raise sf.UsageError(f"line {max(source.line, 1):,}: it is not JSON ({cause})") from None


def _lists(file: LogFile) -> dict[str, int]:
    """Find the outermost lists, and map the keys that lead to each to its length."""
    import ijson

    lengths: Counter[str] = Counter()
    keys: list[str] = []
    depth = 0  # within a list
    with _document(file) as source:
        for event, value in ijson.basic_parse(source, buf_size=2**14):
            opens, closes = event.startswith("start"), event.startswith("end")
            if depth == 1 and not closes:
                lengths[".".join(keys)] += 1
            if depth or event == "start_array":
                depth += opens - closes
            elif event == "map_key":
                keys[-1] = value
            elif opens or closes:
                keys = [*keys, ""] if opens else keys[:-1]
            if depth + len(keys) > MAX_DEPTH:
                raise sf.UsageError(_TOO_DEEP)
    if len(lengths) > 100:
        raise sf.UsageError("it holds over 100 lists under keys; put the records in one list")
    return lengths


def _elements(file: LogFile, path: str) -> Iterator[tuple[int, Any]]:
    import ijson

    with _document(file) as source:
        values = enumerate(ijson.items(source, f"{path}.item" if path else "item"), 1)
        for number, value in values:
            if number == 1 and isinstance(value, int):  # a flat list of numbers is one record
                value = [value, *(each for _, each in islice(values, MAX_LINE // 2))]
            yield number, value


def _table(values: Values, unit: str = "line", title: str = "", length: int = 0) -> Table:
    names: dict[str, None] = {}
    for _, value in islice(values(), 200):
        if isinstance(value, dict):
            names |= dict.fromkeys(name for name, _ in _fields(value))
        elif isinstance(value, list):
            break

    def rows() -> Iterator[Row]:
        for number, value in values():
            if isinstance(value, ValueError):
                yield Row(number, (), str(value))
            elif isinstance(value, dict) != bool(names):
                yield Row(number, (), "it is not of the same form as the other records")
            elif names:
                fields = dict(_fields(value))
                cells = [fields.get(name, "") for name in names]
                yield Row(number, cells, "" if any(cells) else "it has none of the usual keys")
            else:
                yield Row(number, list(map(_cell, value if isinstance(value, list) else [value])))

    return Table(rows, names=list(names) or None, unit=unit, title=title, length=length)


def _fields(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Cell]]:
    if depth > MAX_DEPTH:
        raise sf.UsageError(_TOO_DEEP)
    for key, value in record.items():
        if isinstance(value, list) and value and _holds_a_hand(value[0]):
            value = {str(place): hand for place, hand in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key.casefold(), _cell(value)


def _holds_a_hand(value: Any) -> bool:
    """Return whether a value is a list, or an object with one, such as a player with cards."""
    parts = value.values() if isinstance(value, dict) else [value]
    return any(isinstance(part, list) for part in parts)


def _cell(value: Any) -> Cell:
    return tuple(map(_text, value)) if isinstance(value, list) else _text(value)


def _text(value: Any, depth: int = 2) -> str:
    """Turn an item into text.

    An object or a list, such as a rank and a suit, gives all its values.
    """
    if not isinstance(value, dict | list):
        return "" if value is None else str(value)
    if depth >= MAX_DEPTH:
        raise sf.UsageError(_TOO_DEEP)
    parts = [value[key] for key in sorted(value)] if isinstance(value, dict) else value
    return " ".join(_text(part, depth + 1) for part in parts)
