"""Python code that gives items of its own as a source: a dealer, a loader, a method."""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from shuffleframe.cards.grid import in_rows
from shuffleframe.cards.layouts import MAX_SIZE
from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.engine.schedule import Chunk
from shuffleframe.items.hands import DEALS
from shuffleframe.items.lists import read_start
from shuffleframe.items.pool import Pool
from shuffleframe.items.spelling import in_fixed_order, normalize_item
from shuffleframe.loading import runs_users_code
from shuffleframe.shuffling.routine import is_result
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.pooled import PooledSource, Values, are_hands, only_some, survey
from shuffleframe.subjects.python import signature
from shuffleframe.subjects.python.calling import Rngs, blamed
from shuffleframe.subjects.python.method import Method
from shuffleframe.subjects.python.nesting import PARTS, Reading, reading_of, with_rows
from shuffleframe.subjects.python.objects import is_group, joined, listable, name_of, value_of
from shuffleframe.util.text import abridged

GLANCES = 6  # shuffles that show what kind of thing its items are
BEYOND_TAKE = 2**16  # items read past those that are judged, to learn the pool


class ProducerSource(PooledSource):
    """`adapter.call` gives the items. If it takes cards, it is handed the start."""

    def __init__(
        self,
        name: str,
        adapter: signature.Adapter,
        counter: signature.Counter,
        layout: Layout,
        options: SubjectOptions,
        method: Method | None = None,
    ) -> None:
        super().__init__(layout, options)
        self._name, self._adapter, self._counter, self._method = name, adapter, counter, method
        self._rngs = Rngs(adapter.rngs)
        self.seeded, self.counted = bool(adapter.rngs), "seed" in adapter.roles
        self._start = None if options.start is None else self._packed(read_start(options.start))
        if self._start is None and "cards" in adapter.roles:
            self._start = list(layout.kinds or range(layout.size))
        self._limit = (options.take + BEYOND_TAKE) if options.take else MAX_SIZE + 1
        self._board, self._relative = layout.shape, False
        self._reading: Reading | None = joined if layout.shape else None
        self._value: Callable[[Any], Hashable] | None = value_of
        self._names: dict[Hashable, str] = {}
        self._first: list[list[int]] = []

    def prepare(self, seed: int) -> None:
        if self._method:
            self._method.watching = True
        trial = Chunk(0, 0, GLANCES, seed)
        glances = self._rngs.choose(lambda: list(self._outputs(trial)))
        self.generator = self._rngs.words()
        glances = self._learn_nesting(glances)
        start, known = self._find_start(self._rngs.make(trial.seed), glances)
        if self._start is None and self._is_pack(start, glances):
            start, known = self._pack, False
        self._learn_spelling(start, glances[0])
        more = self._outputs(Chunk(1, GLANCES, 2**32, seed))
        least = DEALS if self._hands else GLANCES
        pilot = survey(map(self._noted, itertools.chain(glances, more)), least)
        values = self._noted(start) if start else self._found(pilot)
        self._settle(Pool(values if known else in_fixed_order(values), known, self._label), pilot)
        self._first = [self._record(each) for each in pilot]
        self._limit = max(self._take or 2 * self.layout.size, PARTS)
        self._settle_method()
        if self.seeded or self.counted:
            trial = replace(trial, count=max(2, 128 // self.layout.width))
            self.reproducible = self._records(trial) == self._records(trial)
        self._counter.value = -1

    def order(self, rng: Random) -> list[int]:
        chunk = Chunk(0, self._counter.value + 1, 1, rng.getrandbits(128))
        return self._identified(self._records(chunk)[0])

    def draw(self, chunk: Chunk) -> Array:
        return self._as_laid_out(np.array(self._records(chunk), self.layout.dtype))

    def opening(self, count: int, seed: int) -> list[list[int]]:
        first, self._first = self._first[:count], []
        return first + self._records(Chunk(0, len(first), count - len(first), seed))

    def distinct(self) -> "ProducerSource":
        source = super().distinct()
        assert isinstance(source, ProducerSource)
        source._limit = max(source._take or 2 * source.layout.size, PARTS)
        return source

    def _records(self, chunk: Chunk) -> list[list[int]]:
        records = []
        for items in self._outputs(chunk):
            record = self._record(self._values(items))
            if self._relative and self._method:
                before = self._record(self._values(self._flattened(self._method.before or [])))
                places = {item: place for place, item in enumerate(before)}
                record = [places[item] for item in record]
            records.append(record)
        return records

    def _outputs(self, chunk: Chunk) -> Iterator[list[Any]]:
        rng = self._rngs.make(chunk.seed)
        for number in range(chunk.start, chunk.start + chunk.count):
            self._counter.value = number
            yield self._flattened(self._output(rng))

    @runs_users_code
    def _output(self, rng: Any) -> list[Any]:
        cards = self._cards()
        try:
            result = self._adapter.call(cards, rng)
            if self._take == 1 and self._is_one_item(result, cards):
                return [result]
            if isinstance(result, str):
                spelt = _parted(result)
                result = spelt if cards is None or all(each in cards for each in spelt) else None
            if cards is not None and not is_result(result):
                result = cards
            if is_result(result) or hasattr(result, "__len__"):
                return with_rows(list(itertools.islice(listable(result), self._limit)))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too: a subject does not get to end the run
            raise blamed(error, self._cards(), rng) from error
        raise signature.misfit(
            f"{self._name} takes no list and returned {abridged(repr(result), 80)}, not some "
            "items. If it draws one item, add --take 1. If the items are an attribute or a "
            "global, name that with --items"
        )

    def _is_one_item(self, result: Any, cards: list[Any] | None) -> bool:
        """Whether it drew one item, and did not give an order of which the first is wanted."""
        if result is None or isinstance(result, bool):
            return False
        if cards is not None:
            return value_of(result) in map(value_of, self._start or ())
        if isinstance(result, tuple):  # (rank, suit), or a card that is a named tuple
            return len(result) == 2 and not any(map(is_group, result))
        return not (is_result(result) or hasattr(result, "__len__")) or isinstance(result, str)

    def _cards(self) -> list[Any] | None:
        if "cards" not in self._adapter.roles or self._start is None:
            return None
        return in_rows(self._start, self._board[1]) if self._board else self._start.copy()

    def _flattened(self, items: list[Any]) -> list[Any]:
        return self._reading(items) if self._reading else items

    def _values(self, items: list[Any]) -> Values:
        if self._value is None:
            try:
                hash(tuple(items))
            except TypeError:  # something new, which is no item of the pool
                return list(map(value_of, items))
            return items
        return list(map(self._value, items))

    def _noted(self, items: list[Any]) -> Values:
        """The items' values, whose names are kept for the report."""
        if len(items) > MAX_SIZE:
            raise UsageError(f"{self._name} gives over {MAX_SIZE:,} items; judge some with --take")
        values = self._values(items)
        pairs = zip(values, items, strict=True)
        self._names |= {value: name_of(item) for value, item in pairs if value not in self._names}
        return values

    def _label(self, value: Hashable) -> str:
        return self._names.get(value) or str(value)

    def _learn_nesting(self, glances: list[list[Any]]) -> list[list[Any]]:
        """Groups that change from one shuffle to the next are batches, hands or rows."""
        if self._reading or not (glances[0] and all(map(is_group, glances[0]))):
            return glances
        started = bool(self._start or (self._method and self._method.before))
        repeats = self._copies > 1 or len(set(self._pack)) < len(self._pack)
        due = len(self._start or ()) or (self._options.sized and self.layout.size)
        cells = len(glances[0]) != due == len(joined(glances[0]))
        self._reading = joined if cells else reading_of(glances, started, repeats)
        if self._reading is joined:
            self.notes += ("Its batches, hands or rows were joined into one order.",)
            sizes = {tuple(map(len, items)) for items in glances}
            self._hands = sizes.pop() if len(sizes) == 1 else ()
        elif self._reading:
            self.notes += ("Its lists moved together, and were read as the columns of one table.",)
        elif not isinstance(glances[0][0], tuple):
            self.notes += ("Each of its lists always held the same, and was judged as one item.",)
        return [self._flattened(items) for items in glances]

    def _is_pack(self, start: list[Any] | None, glances: list[list[Any]]) -> bool:
        """Whether to hold it to the user's pack: it has no start of its own that is just that."""
        if not (self._pack and self._shows_pack([[*map(_spelling, each)] for each in glances])):
            return False
        return Counter(map(_spelling, start or ())) != Counter(self._pack)

    def _learn_spelling(self, start: list[Any] | None, items: list[Any]) -> None:
        """Know items by name if that fits the start better; or as they are, which is quickest."""
        if start:
            by_value, by_name = (
                len(set(map(read, start)) & set(map(read, items))) for read in (value_of, _spelling)
            )
            if by_name > by_value:
                self._value = _remembered(_spelling)
                return
            if items and not by_value:
                raise UsageError(
                    f"the start holds none of the items: it has {name_of(start[0])!r:.80}, and "
                    f"{self._name} gave {name_of(items[0])!r:.80}"
                )
        if all(value_of(item) is item for item in items):
            self._value = None

    def _find_start(self, rng: Any, glances: list[list[Any]]) -> tuple[list[Any] | None, bool]:
        """The items before the shuffle, if they can be had, and whether their order is true."""
        method = self._method
        if self._start or not (method and method.before):
            return self._start, bool(self._start)
        start = self._flattened(method.before)
        if not set(map(value_of, start)) & set(map(value_of, glances[0])):
            return None, False  # it returns something else, such as indices into them
        fresh = [self._flattened(method.fresh_start(rng) or []) for _ in range(GLANCES)]
        steady = bool(fresh[0]) and len({value_of(each, 3) for each in fresh}) == 1
        self._relative = (method.kept or not steady) and not method.rebuilds(rng)
        return fresh[0] or start, steady

    def _settle_method(self) -> None:
        """Where the deck starts in another order each time, judge what one call does to it."""
        if self._method is None:
            return
        self._method.watching = self._relative = self._relative and self.layout.whole
        if self._relative:
            self.layout = replace(self.layout, labels=None, start_known=True)
            self.notes += ("Each shuffle was compared with the order just before it.",)
        if self._method.items and not self._options.items:
            self.notes += (f"The items were read from .{self._method.items}.",)

    def _found(self, pilot: list[Values]) -> Values:
        """The pool of a subject that has no start: what it gives, and what it should have."""
        seen = list(dict.fromkeys(itertools.chain(*pilot)))
        usual, times = Counter(frozenset(Counter(each).items()) for each in pilot).most_common(1)[0]
        sized = self._options.sized or "size" in self._adapter.roles
        if not (sized or self._take) and are_hands(pilot) and times <= len(pilot) / 2:
            raise only_some(len(pilot[0]), len(seen))
        values = seen * self._copies
        if self._copies == 1 and times > len(pilot) / 2 and (not self._take or times == len(pilot)):
            values = list(Counter(dict(usual)).elements())
        if "size" in self._adapter.roles or (sized and self._take):
            values += _missing(values, self.layout.size)
        return values


def _parted(text: str) -> list[str]:
    """The items of a shuffle that came as text: between commas, or spaces, or else its letters."""
    if text.count(",") > 1:
        return [item.strip() for item in text.split(",")]
    return text.split() if " " in text else list(text)


def _spelling(item: Any) -> Hashable:
    return normalize_item(name_of(item))


def _remembered(read: Callable[[Any], Hashable]) -> Callable[[Any], Hashable]:
    known: dict[Hashable, Hashable] = {}

    def value(item: Any) -> Hashable:
        if (key := value_of(item)) not in known:
            known[key] = read(item)
        return known[key]

    return value


def _missing(values: Values, size: int) -> Values:
    """Stand-ins for the items that never came up."""
    first, seen = int(size in values), set(values)
    numbers: Values = [number for number in range(first, first + size) if number not in seen]
    if len(numbers) + len(values) == size:
        return numbers
    return [f"unseen item {number + 1}" for number in range(size - len(values))]
