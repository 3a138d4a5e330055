"""Calling a user's Python as a CallSpec says, and reading its items. Nothing here guesses.

Nor does it seed or draw from `random` or `numpy.random`, which may be the code's own generators.
"""

import atexit
import functools
import inspect
import math
import operator
import os
import reprlib
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from random import Random
from typing import Any, TypeVar

import numpy as np

from shuffleframe.cards.grid import in_rows
from shuffleframe.cards.layouts import MAX_SIZE
from shuffleframe.contracts import BrokenShuffleError
from shuffleframe.items.streams import EndlessError, Meter
from shuffleframe.loading import runs_users_code, where
from shuffleframe.shuffling.routine import is_result
from shuffleframe.subjects.python import objects
from shuffleframe.subjects.python.blame import CallError, StopCall, blamed, with_adapter
from shuffleframe.subjects.python.spec import Arguments, CallSpec, Nesting, Output
from shuffleframe.util.text import abridged, describe, text_of, unknown

T = TypeVar("T")
Hook = Callable[[Any], object]  # is shown the object just before its method is called

ROW_WIDTH = 3  # of the array that the container `rows` hands over
NESTINGS: dict[Nesting, Callable[[list[Any]], list[Any]]] = {
    Nesting.JOINED: objects.joined,
    Nesting.COLUMNS: objects.zipped,
    Nesting.SPLIT: lambda parts: objects.zipped(parts[::2]) + objects.zipped(parts[1::2]),
}


def new_rng(kind: str | None, seed: np.random.SeedSequence) -> Any:
    """Make a generator of one of the kinds that `--rng` names."""
    if kind is None:
        return None
    if kind == "generator":
        return np.random.default_rng(seed)
    if kind == "randomstate":
        return np.random.RandomState(np.random.MT19937(seed))
    rng = Random(int.from_bytes(seed.generate_state(8).astype(">u4").tobytes()))
    return rng if kind == "random" else rng.random


class Caller:
    """Executes a spec. `owner` is the class to build, or the object or module that is kept.

    `limit` is the most items to read from one output, which may be endless.
    """

    def __init__(self, function: Callable[..., Any], owner: Any, spec: CallSpec, limit: int):
        self.function, self.owner, self.spec, self.limit = function, owner, spec, limit
        self.number = 0  # of the shuffle in hand, which a `seed` or `epoch` parameter is given
        self.holder: Any = None  # the object of the last call
        self._call = self._bound(function, spec.arguments or ())
        self._spellings: dict[Hashable, Hashable] = {}
        self._is_plain = (
            spec.parameter("cards") is not None
            and not (spec.holds_items or spec.shape or spec.tables or spec.key)
            and spec.output in (Output.IN_PLACE, Output.RETURNED)
            and (spec.container, spec.nesting) == ("list", Nesting.FLAT)
        )

    def following(self, spec: CallSpec) -> "Caller":
        """Return a caller of the same code that follows another spec."""
        caller = Caller(self.function, self.owner, spec, self.limit)
        if spec.rng == self.spec.rng or not spec.owner:  # an object may keep its generator
            caller.holder = self.holder
        return caller

    @runs_users_code
    def items(self, start: Any, rng: Any, hook: Hook | None = None) -> list[Any]:
        """Shuffle once and return the items in order. `start` is the list to hand over, or None."""
        try:
            if not self._is_plain:
                cards = self.handed(start)
                return self.read(self.output(self.call(cards, rng, hook), cards))
            cards = start.copy()
            if (result := self._call(cards, rng)) is None:
                return cards  # type: ignore[no-any-return]
            if type(result) is list:
                return result[: self.limit]
            return self.read(self.output(self._finished(result), cards))
        except (KeyboardInterrupt, StopCall):
            raise
        except BaseException as error:  # sys.exit() too: a subject does not get to end the run
            raise self._blamed(error, start, rng) from error

    @runs_users_code
    def guarded(self, action: Callable[[], T], start: Any = None, rng: Any = None) -> T:
        """Run some of the steps of `items`, and treat what they raise as it does."""
        try:
            return action()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._blamed(error, start, rng) from error

    def handed(self, start: list[Any] | None) -> Any:
        """Put the start in a new container."""
        if start is None:
            return None
        if self.spec.container == "rows":
            return np.add.outer(np.multiply(start, ROW_WIDTH), range(ROW_WIDTH))
        cards = self._as_list(start)
        return np.asarray(cards) if self.spec.container == "array" else cards

    def call(self, cards: Any, rng: Any, hook: Hook | None = None) -> Any:
        """Make the call, on a new object if need be, and return its result."""
        spec = self.spec
        if spec.holds_items and (self.holder is None or not spec.reuse):
            self.holder = self.build(cards, rng)
        if spec.arguments is None:
            return self.holder
        if hook:
            hook(self.holder)
        first = (self.holder,) if spec.owner else ()
        return self._finished(self._call(cards, rng, *first))

    def build(self, cards: Any, rng: Any) -> Any:
        """Return the object that holds the items, built and set up."""
        holder, setup = self.owner, self.spec.setup
        if self.spec.owner:
            holder = self._bound(self.owner, self.spec.constructor)(cards, rng)
        if setup:
            if not callable(method := getattr(holder, setup, None)):
                raise CallError(f"for --setup, {unknown('method', setup, objects.methods(holder))}")
            try:
                self._finished(method())
            except Exception as error:
                raise CallError(f"--setup {setup} raised {describe(error)}{where(error)}") from None
        return holder

    def output(self, result: Any, cards: Any) -> Any:
        """Pick what holds the items after a call."""
        match self.spec.output:
            case Output.ONE_ITEM:
                return [result]
            case Output.HELD:
                return self.held(self.holder)
            case Output.HELD_BY_RESULT:
                return self.held(result)
            case Output.TEXT if isinstance(result, str):
                return objects.split_text(result)
        if is_result(result) or (cards is None and objects.can_list(result)):
            return result
        if cards is None:
            returned = abridged(text_of(result, repr), 80)
            problem = (
                f"{self.spec.name} takes no list and returned {returned}, not "
                "some items. If it draws one item, add --take 1. If the items are an attribute or "
                "a global, name that with --items"
            )
            raise CallError(with_adapter(problem))
        return cards

    def held(self, holder: Any) -> Any:
        """Read the attribute, property or method that holds an object's items."""
        if not (name := self.spec.items):
            return holder
        try:
            items = operator.attrgetter(name)(holder)
        except AttributeError:
            problem = unknown("attribute", name, objects.lists_in(holder))
            raise CallError(f"for --items, {problem}") from None
        items = self._finished(items()) if inspect.isroutine(items) else items
        if not (objects.can_list(items) or isinstance(items, str)):
            advice = ". If a method fills it, name that with --setup" if items is None else ""
            raise CallError(f"--items {name} is a {type(items).__name__}, not some items{advice}")
        return items

    def read(self, output: Any) -> list[Any]:
        """List the items of an output in one order."""
        return self.arranged(self.listed(output))

    def listed(self, output: Any) -> list[Any]:
        """List the parts of an output, as they are nested."""
        parts = self.drained(objects.listable(output))
        return [*map(item_of_row, parts)] if self.spec.container == "rows" else parts

    def drained(self, stream: Iterable[Any]) -> list[Any]:
        """List the parts of a stream, as far as the limit."""
        parts = islice(stream, self.limit)
        return list(map(meter.count, parts) if (meter := self._meter(stream)) else parts)

    def arranged(self, parts: list[Any]) -> list[Any]:
        """Undo the nesting of an output's parts, and keep only the key of each item."""
        spec = self.spec
        if spec.tables:
            parts = [objects.rows_of(batch) for batch in parts]
        if spec.nesting is Nesting.BOARD:
            parts = self._cells(parts)
        elif spec.nesting in NESTINGS:
            parts = NESTINGS[spec.nesting](parts)
        return self.keyed(parts)

    def keyed(self, items: list[Any]) -> list[Any]:
        """Replace each item by its key, if the spec has one."""
        key = self.spec.key
        return [objects.key_of(item, key) for item in items] if key else items

    def values(self, items: list[Any]) -> list[Hashable]:
        """Return for each item a value that is equal for all its copies."""
        if not self.spec.by_name:
            return objects.values_of(items)
        values, known = objects.values_of(items), self._spellings
        for value, item in zip(values, items, strict=True):
            if value not in known:
                known[value] = objects.spelling_of(item)
        return [known[value] for value in values]

    def _meter(self, stream: Any) -> Meter | None:
        """Make a meter for a stream, unless a limit or a length keeps it within the memory."""
        if self.limit <= MAX_SIZE or isinstance(stream, list | tuple):
            return None
        length = operator.length_hint(stream)
        return Meter(max(self.spec.size, length if length <= MAX_SIZE else 0))

    def _as_list(self, start: list[Any]) -> list[Any]:
        return in_rows(start, self.spec.shape[1]) if self.spec.shape else start.copy()

    def _cells(self, parts: list[Any]) -> list[Any]:
        assert self.spec.shape
        rows, columns = self.spec.shape
        board = [self.listed(row) if is_result(row) else row for row in parts]
        widths = [len(row) if isinstance(row, list) else None for row in board]
        if widths != [columns] * rows:
            became = "a flat list" if None in widths else f"rows of {reprlib.repr(widths)} cells"
            raise _ShapeError(
                f"The {rows}x{columns} grid came back as {became}.", text_of(board, repr)
            )
        return [cell for row in board for cell in row]

    def _blamed(self, error: BaseException, start: Any, rng: Any) -> Exception:
        if isinstance(error, EndlessError):
            return EndlessError(
                f"{self.spec.name}: {error}. Judge the first few with --take; if it does end, "
                "give their number with --size"
            )
        given = start and self._as_list(start)
        if isinstance(error, _ShapeError):
            summary, board = error.args
            details = {"input": abridged(text_of(given, repr)), "output": abridged(board)}
            return BrokenShuffleError(summary, "grid-shape", **details)
        return blamed(error, self.spec, given, rng, self.holder)

    def _bound(self, function: Callable[..., Any], arguments: Arguments) -> Callable[..., Any]:
        """Return `function` as one of (cards, rng, *first), where `first` holds any object."""
        form = [(each.role, each.passed) for each in arguments]
        if not self.spec.owner and form == [("cards", "position"), ("rng", "position")]:
            return function
        if not self.spec.owner and form == [("cards", "position")]:
            return lambda cards, rng: function(cards)
        if not form:
            return lambda cards, rng, *first: function(*first)

        weights = self._weights()

        def call(cards: Any, rng: Any, *first: Any) -> Any:
            values = {"cards": cards, "rng": rng, "size": self.spec.size, "seed": self.number}
            if weights:
                values |= {"weights": self._handed_weights(weights, cards), "take": self.spec.take}
            leading, keywords = list(first), {}
            for name, role, passed in arguments:
                value = values.get(role, 0)
                if passed == "keyword":
                    keywords[name] = value
                else:
                    leading += list(value) if passed == "spread" else [value]
            return function(*leading, **keywords)

        return call

    def _weights(self) -> list[float]:
        if not (self.spec.weights and self.spec.parameter("weights")):
            return []
        weights, total = self.spec.weights.values, math.fsum(self.spec.weights.values)
        return [each / total for each in weights] if self.spec.as_chances else list(weights)

    def _handed_weights(self, weights: list[float], cards: Any) -> Any:
        """Put the weights in a new container, since the code may use them up."""
        if (form := self.spec.weights_as) in ("list", "array"):
            return weights.copy() if form == "list" else np.array(weights, float)
        assert self.spec.weights
        items = self.spec.weights.items or range(len(weights)) if cards is None else cards
        pairs = zip(items, weights, strict=False)
        return dict(pairs) if form == "dict" else list(pairs)

    def _finished(self, result: Any) -> Any:
        """Wait for the result of an `async def`."""
        if result is None or not (hasattr(type(result), "__await__") or _is_stream(result)):
            return result
        import asyncio  # slow to import, and seldom needed

        loop, task = _event_loop(os.getpid()), self._awaited(result)
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:  # as in a notebook; a thread can run only one loop
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(loop.run_until_complete, task).result()
        return loop.run_until_complete(task)

    async def _awaited(self, result: Any) -> Any:
        result = await result if inspect.isawaitable(result) else result
        if not _is_stream(result):
            return result
        items, meter = [], self._meter(result)
        async for item in result:
            items.append(meter.count(item) if meter else item)
            if len(items) == self.limit:
                break
        return items


class _ShapeError(Exception):
    """A board came back in another shape."""


def item_of_row(row: Any) -> Any:
    """Return the item that a row of the container `rows` stands for, or words for a torn row."""
    match row := row.tolist() if isinstance(row, np.ndarray) else row:
        case [int() | float() as a, b, c] if a % ROW_WIDTH == 0 and (b, c) == (a + 1, a + 2):
            return a // ROW_WIDTH
    return f"row {row}"


def _is_stream(result: Any) -> bool:
    return hasattr(type(result), "__aiter__") and not is_result(result)


@functools.cache
def _event_loop(process: int) -> Any:
    """Keep one loop for each process: a new one for each call would cost more than the shuffle."""
    import asyncio

    loop = asyncio.new_event_loop()
    atexit.register(loop.close)
    return loop
