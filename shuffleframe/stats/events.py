"""The events by which two shuffles are compared.

A family asks each record several questions, such as "which item is third?", and each has one of
a few answers. An event is one answer to one question.
"""

import itertools
from abc import ABC, abstractmethod

import numpy as np

from shuffleframe.contracts import Array, Layout, kernel
from shuffleframe.contracts.layout import BINS, TABLE_LIMIT
from shuffleframe.util.text import listed, ordinal

MAX_EVENTS = 2**18  # in one family
PAIRED = 64  # the most positions or items that are taken two at a time
MAX_COUNT = 8  # of one class in a hand; more count as this many


class Family(ABC):
    """Some `questions` about the records of a layout, each with so many `answers`."""

    name: str
    description: str
    questions: int
    answers: int

    def __init__(self, layout: Layout) -> None:
        self.layout, self.classes = layout, len(layout.copies())
        self.groups = self.classes  # fewer, where a table with a row for each would be too large

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return None

    @abstractmethod
    def ask(self, records: Array) -> Array:
        """Return each record's answer to each question."""

    @abstractmethod
    def phrase(self, question: int, answer: int) -> str:
        """Say that an event happened."""

    def grouped(self, items: Array) -> Array:
        return items.astype(np.int64) * self.groups // self.classes

    def group(self, group: int) -> str:
        first, end = (-(-each * self.classes // self.groups) for each in (group, group + 1))
        label = self.layout.label
        return label(first) if end == first + 1 else f"one of {label(first)} to {label(end - 1)}"

    def _fit_groups(self, questions: int) -> None:
        self.groups = self.classes if self.classes * questions <= MAX_EVENTS else BINS


class Position(Family):
    name = "position"
    description = "An item that lands somewhere more or less often than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.positions = spread(layout.width, TABLE_LIMIT)
        self._fit_groups(len(self.positions))
        self.questions, self.answers = len(self.positions), self.groups

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return None if layout.ordered else "needs the order within a hand"

    def ask(self, records: Array) -> Array:
        return self.grouped(records[:, self.positions])

    def phrase(self, question: int, answer: int) -> str:
        return f"{self.group(answer)} came {_place(self.positions[question])}"


class Holding(Family):
    name = "hands"
    description = "An item that a hand holds more or less often than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.hands = hands = layout.hands or ()
        self.groups = self.classes if self.classes <= TABLE_LIMIT else BINS
        self._hand_at = np.repeat(np.arange(len(hands)), hands)
        self.questions = len(hands) * self.groups
        self.answers = 2 if self.groups == layout.size else MAX_COUNT + 1

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return "needs hands whose order is not seen" if layout.ordered else None

    def ask(self, records: Array) -> Array:
        rows = np.arange(len(records))[:, None] * self.questions
        cells = rows + self._hand_at * self.groups + self.grouped(records)
        counts = np.bincount(cells.ravel(), minlength=len(records) * self.questions)
        return counts.reshape(len(records), -1).clip(max=self.answers - 1)

    def phrase(self, question: int, answer: int) -> str:
        hand, group = divmod(question, self.groups)
        holder = self.layout.hand(hand) if len(self.hands) > 1 else "the draw"
        if answer < 2 == self.answers or not answer:
            return f"{self.group(group)} was {'' if answer else 'not '}in {holder}"
        times = f"{answer} times{' or more' if answer == MAX_COUNT else ''}"
        return f"{self.group(group)} was in {holder} {'once' if answer == 1 else times}"


class TwoPositions(Family):
    """Which two items two positions hold; or, among many, how far apart those are in the pool."""

    name = "two-positions"
    description = "Two positions that go together otherwise than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._first, self._second = _pairs(layout.width)
        self.questions = len(self._first)
        self._by_gap = self.questions * self.classes**2 > MAX_EVENTS
        if self._by_gap and self.questions * self.classes > MAX_EVENTS:
            self._by_gap, self.groups = False, 8
        self.answers = self.classes if self._by_gap else self.groups**2

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return None if layout.width > 1 else "needs two items a record"

    def ask(self, records: Array) -> Array:
        first, second = self._first, self._second
        if self.groups < self.classes:
            records = self.grouped(records)
        records = records.astype(np.int32)
        if not self._by_gap:
            both: Array = records.take(first, 1) * self.groups + records.take(second, 1)
            return both
        gaps: Array = records.take(second, 1) - records.take(first, 1)
        gaps += (gaps >> 31) & self.classes  # modulo the classes, without dividing
        return gaps

    def phrase(self, question: int, answer: int) -> str:
        first, second = _place(self._first[question]), _place(self._second[question])
        if not self._by_gap:
            one, other = map(self.group, divmod(answer, self.groups))
            return f"{one} came {first} and {other} {second}{_if_sorted(self.layout)}"
        example = f"as {self.group(answer)} is after {self.group(0)}"
        return (
            f"The {second} item{_if_sorted(self.layout)} was {answer:,} after the {first} one in "
            f"the pool, counting round ({example}),"
        )


class Equal(Family):
    name = "equal-items"
    description = "Two positions that hold equal items more or less often than in the reference."
    answers = 2

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._first, self._second = _pairs(layout.width)
        self.questions = len(self._first)

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return TwoPositions.skip_reason(layout) if layout.kinds else "needs identical items"

    def ask(self, records: Array) -> Array:
        equal: Array = records.take(self._first, 1) == records.take(self._second, 1)
        return equal

    def phrase(self, question: int, answer: int) -> str:
        first, second = _place(self._first[question]), _place(self._second[question])
        alike = "the same" if answer else "different"
        return f"The {first} and {second} items{_if_sorted(self.layout)} were {alike}"


class Before(Family):
    name = "pairwise"
    description = "An item that comes before another more or less often than in the reference."
    answers = 2

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._first, self._second = _pairs(layout.size)
        self.questions = len(self._first)

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return None if layout.whole else "needs whole orders of distinct items"

    def ask(self, records: Array) -> Array:
        places = inverted(records)
        before: Array = places.take(self._first, 1) < places.take(self._second, 1)
        return before

    def phrase(self, question: int, answer: int) -> str:
        one, other = map(self.layout.label, (self._first[question], self._second[question]))
        return f"{one} came {'before' if answer else 'after'} {other}"


class Successor(Family):
    name = "successor"
    description = "An item that follows another more or less often than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._items = spread(layout.size, TABLE_LIMIT)
        self._fit_groups(len(self._items))
        self.questions, self.answers = len(self._items), self.groups + 1

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        able = layout.ordered and not layout.kinds and layout.width > 2
        return None if able else "needs three or more distinct items in order"

    def ask(self, records: Array) -> Array:
        after = np.full((len(records), self.layout.size), self.groups, np.int32)
        np.put_along_axis(after, records[:, :-1], self.grouped(records[:, 1:]), 1)
        return after[:, self._items]

    def phrase(self, question: int, answer: int) -> str:
        item = self.layout.label(self._items[question])
        if answer == self.groups:
            return f"Nothing came after {item}"
        return f"{self.group(answer)} came straight after {item}"


class Stretch(Family):
    """What three or more positions in a row hold: all of them, if the record is short."""

    name = "stretches"
    description = "Several positions in a row that go together otherwise than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._length = layout.width
        if layout.width * np.log2(self.classes) > np.log2(MAX_EVENTS):
            self._length = max(3, int(8 / np.log2(self.classes)))
        self._starts = spread(layout.width - self._length + 1, PAIRED)
        self.questions, self.answers = len(self._starts), self.classes**self._length

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        if layout.width < 3:
            return "needs three items a record"
        events = len(layout.copies()) ** 3 * min(layout.width - 2, PAIRED)
        return None if events <= MAX_EVENTS else "needs fewer different items"

    def ask(self, records: Array) -> Array:
        answers = np.zeros((len(records), self.questions), np.int32)
        for step in range(self._length if self.classes > 1 else 0):
            answers = answers * self.classes + records[:, self._starts + step]
        return answers

    def phrase(self, question: int, answer: int) -> str:
        powers = reversed(range(self._length))
        items = [self.layout.label(answer // self.classes**k % self.classes) for k in powers]
        first = int(self._starts[question])
        span = f"The {_place(first)} to {_place(first + self._length - 1)} items"
        return f"{span}{_if_sorted(self.layout)} were {listed(items)}"


class Parity(Position):
    """A sliding puzzle can be solved only if its parity goes with the place of its gap."""

    name = "parity"
    description = "A parity that goes with a position otherwise than in the reference."

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.answers *= 2

    @staticmethod
    def skip_reason(layout: Layout) -> str | None:
        return Before.skip_reason(layout) or (
            None if layout.size <= PAIRED else "needs fewer items"
        )

    def ask(self, records: Array) -> Array:
        odd = (self.layout.size - cycles(records)) % 2
        answers: Array = 2 * super().ask(records) + odd[:, None]
        return answers

    def phrase(self, question: int, answer: int) -> str:
        parity = "odd" if answer % 2 else "even"
        return f"{super().phrase(question, answer // 2)} after an {parity} number of swaps"


FAMILIES = Position, Holding, Equal, TwoPositions, Before, Successor, Stretch, Parity


def counts_of(records: Array, layout: Layout) -> dict[str, Array]:
    """Count a few things in each record. These take in every position, however many there are."""
    items = records.astype(np.int32)
    steps, start = np.diff(items), np.array(layout.kinds or range(layout.size))[: layout.width]
    last = layout.label(len(layout.copies()) - 1)
    counts = {
        "number of items in their starting place": items == start,
        f"number of descents, such as {last} then {layout.label(0)},": steps < 0,
        "number of items that are equal to the one before": steps == 0,
        "number of neighbours that stayed together": steps == 1,
        "total of the places that items moved": np.abs(items - start),
    }
    sums = {name: each.sum(axis=1, dtype=np.int64) for name, each in counts.items()}
    if layout.kinds:  # there is no telling which of them has moved where
        return dict(itertools.islice(sums.items(), 3))
    if layout.whole:
        sums["number of rising sequences"] = 1 + (np.diff(inverted(records)) < 0).sum(axis=1)
        sums["number of cycles"] = count = cycles(records)
        sums["parity (1 for an odd number of swaps)"] = (layout.size - count) % 2
    return sums


def spread(count: int, most: int) -> Array:
    """Choose from 0 to `count`: all, or those at each end and some evenly between."""
    if count <= most:
        return np.arange(count)
    end = most // 4
    middle = end + np.arange(2 * end) * (count - 2 * end) // (2 * end)
    return np.concatenate([np.arange(end), middle, np.arange(count - end, count)])


def inverted(orders: Array) -> Array:
    places = np.empty(orders.shape, np.int32)
    np.put_along_axis(places, orders, np.arange(orders.shape[1], dtype=np.int32), 1)
    return places


def cycles(orders: Array) -> Array:
    _count_cycles(orders.astype(np.int32), counts := np.zeros(len(orders), np.int64))
    return counts


@kernel
def _count_cycles(orders: Array, counts: Array) -> None:
    """Count the cycles of each order, marking its items with -1 on the way."""
    for r in range(len(orders)):
        for first in range(orders.shape[1]):
            at = first
            if orders[r, at] >= 0:
                counts[r] += 1
            while orders[r, at] >= 0:
                following = orders[r, at]
                orders[r, at] = -1
                at = following


def _pairs(count: int) -> tuple[Array, Array]:
    chosen = spread(count, PAIRED)
    first, second = np.triu_indices(len(chosen), 1)
    return chosen[first], chosen[second]


def _place(position: int) -> str:
    return ordinal(int(position) + 1) if position else "first"


def _if_sorted(layout: Layout) -> str:
    return "" if layout.ordered else ", with each hand sorted,"
