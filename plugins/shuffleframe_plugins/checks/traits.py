"""What an item is, such as its rank or its suit, and the patterns that two items can make."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

import shuffleframe as sf
from shuffleframe import Array

RANKS = [str(rank) for rank in sf.Rank]
SUITS = [suit.name.lower() for suit in sf.Suit]
PACK = 52
STRETCHES = 13  # into which other items are divided, by where they started
SMALLEST_PACK = 20  # of numbers that may stand for cards


@dataclass(frozen=True, eq=False)
class Pattern:
    """Two items make it if `holds[a, b]` for their classes. `words` end "the two items ..."."""

    words: str
    holds: Array


@dataclass(frozen=True, eq=False)
class Trait:
    """A way to sort items into classes.

    classes: the class of each value in a record.
    chances: the fair chance that two given positions hold the classes a and b.
    same: the pattern of two items of one class. It cannot occur if each class has one item.
    related: the other patterns that a rig is likely to follow.
    note: what the classes assume, if the items do not say so themselves.
    """

    name: str
    classes: Array
    labels: list[str]
    chances: Array
    same: Pattern
    related: list[Pattern]
    note: str

    def chance(self, pattern: Pattern) -> float:
        return float(self.chances[pattern.holds].sum())

    def cell(self, first: int, second: int) -> Pattern:
        holds = np.zeros(self.chances.shape, bool)
        holds[first, second] = True
        return Pattern(f"were {self.labels[first]} and {self.labels[second]}", holds)


@functools.lru_cache(8)
def traits(layout: sf.Layout) -> list[Trait]:
    """List the traits of a layout's items, leaving out any that sorts them as another does."""
    different: list[Trait] = []
    for trait in _traits(layout):
        if np.ptp(trait.classes) and not any(_alike(trait, other) for other in different):
            different.append(trait)
    return different


@functools.lru_cache(8)
def faces(layout: sf.Layout) -> tuple[Array, Array] | None:
    """Return each value's rank and suit from 0, if the items are cards. A joker's are 13 and 4."""
    if not layout.labels or len(layout.labels) > 2 * PACK:
        return None
    ranks, suits = (np.full(len(layout.labels), len(each)) for each in (RANKS, SUITS))
    for value, label in enumerate(layout.labels):
        with suppress(sf.UsageError):
            card = sf.Card.parse(label)
            ranks[value], suits[value] = card.rank - 1, list(sf.Suit).index(card.suit)
    return (ranks, suits) if np.mean(ranks < len(RANKS)) > 0.75 else None


def numbers(layout: sf.Layout) -> Array:
    """Number the values from 0: in numerical order if they are numbers, else as they started."""
    if layout.labels and all(each.isdecimal() and len(each) <= 18 for each in layout.labels):
        return np.argsort(np.argsort([int(each) for each in layout.labels]))
    return np.arange(len(layout.copies()))


def _traits(layout: sf.Layout) -> Iterator[Trait]:
    cards, n = faces(layout), numbers(layout)
    if cards:
        yield from _card_traits(layout, *cards, "")
    # Code is handed numbers, and may read them as cards in either of two ways.
    if pack := _pack_size(len(n), bool(cards)):
        ranks, jokers = pack // 4, n >= len(n) - len(n) % pack
        readings = {
            f"rank n % {ranks} and suit n // {ranks}": (n % ranks, n % pack // ranks),
            "rank n // 4 and suit n % 4": (n % pack // 4, n % 4),
        }
        for words, (rank, suit) in readings.items():
            numbered = "the cards of each pack" if len(n) >= 2 * pack else "the cards"
            note = f"This numbers {numbered} from 0, and gives card n the {words}."
            rank, suit = np.where(jokers, len(RANKS), rank), np.where(jokers, len(SUITS), suit)
            yield from _card_traits(layout, rank, suit, note)
    if not cards:
        yield from _start_traits(layout)


def _pack_size(values: int, cards: bool) -> int:
    """Return the size of the pack that so many numbers could stand for, or 0."""
    if (values % PACK == 0 and values <= 8 * PACK) or values in (PACK + 1, PACK + 2):
        return PACK
    return values if values % 4 == 0 and (cards or values >= SMALLEST_PACK) and values < PACK else 0


def _card_traits(layout: sf.Layout, ranks: Array, suits: Array, note: str) -> Iterator[Trait]:
    # Which number is the ace, or clubs, is for the code that reads the numbers to say.
    rank_labels = [f"rank {rank}" for rank in range(len(RANKS))] if note else RANKS
    suit_labels = [f"suit {suit}" for suit in range(len(SUITS))] if note else SUITS
    top = int(ranks[ranks < len(RANKS)].max()) + 1
    patterns = _rank_patterns(top, rank_labels)
    yield _trait(layout, "rank", ranks, [*rank_labels, "a joker"], patterns, note)
    yield _trait(
        layout, "suit", suits, [*suit_labels, "a joker"], _suit_patterns(suit_labels), note
    )


def _rank_patterns(ranks: int, labels: Sequence[str]) -> Iterator[Pattern]:
    a, b = np.indices((ranks, ranks))
    high_a, high_b = (a - 1) % ranks, (b - 1) % ranks  # with the ace on top
    yield Pattern("were of one rank", a == b)
    yield Pattern("were one rank apart", abs(a - b) == 1)
    yield Pattern("were one or two ranks apart", (a != b) & (abs(a - b) <= 2))
    for ace, first, second in ("low", a, b), ("high", high_a, high_b):
        counting = f"(counting {labels[0]} as {ace})"
        upper_a, upper_b = 2 * first >= ranks - 1, 2 * second >= ranks - 1
        yield Pattern(f"had the higher rank first {counting}", first > second)
        yield Pattern(f"had the lower rank first {counting}", first < second)
        yield Pattern(f"were both high or both low {counting}", upper_a == upper_b)
        top = (first >= ranks - 5) & (second >= ranks - 5)
        yield Pattern(f"were both of the five highest ranks {counting}", top)
    natural = (np.minimum(a, b) == 0) & (np.maximum(a, b) >= 9)
    yield Pattern(f"were {labels[0]} with {labels[9]} or higher, a blackjack", natural)
    for step in range(1, ranks):
        way = f"up by {step}" if 2 * step <= ranks else f"down by {ranks - step}"
        yield Pattern(f"went {way} in rank, counting round the corner", (b - a) % ranks == step)
    for total in range(2 * ranks - 1):
        words = f"had ranks that add up to {total + 2} (counting {labels[0]} as 1)"
        yield Pattern(words, a + b == total)


def _suit_patterns(labels: Sequence[str]) -> Iterator[Pattern]:
    a, b = np.indices((4, 4))
    yield Pattern("were of one suit", a == b)
    for mate in 3, 2, 1:
        usual = mate == 3 and labels[0] == SUITS[0]
        pairing = "" if usual else f" (if {labels[0]} and {labels[mate]} share one)"
        yield Pattern(f"were of one colour{pairing}", (a == b) | (a ^ b == mate))
    yield Pattern("had the later suit first", a > b)
    yield Pattern("had the earlier suit first", a < b)
    for step in 1, 2, 3:
        yield Pattern(f"went on by {step} in suit, counting round the corner", (b - a) % 4 == step)


def _start_traits(layout: sf.Layout) -> Iterator[Trait]:
    values = np.arange(len(layout.copies()))
    count = min(len(values), STRETCHES)
    stretches = values * count // len(values)
    a, b = np.indices((count, count))
    known = layout.start_known and not layout.kinds
    where = "started" if known else "lie"
    among = "the list" if known else "the pool"
    if len(values) == count:
        same, near, part = "were identical", f"{where} side by side in {among}", "part"
        labels = [layout.label(value) for value in range(count)]
    else:
        part = "thirteenth"
        same = f"{where} in the same {part} of {among}"
        near = f"{where} in neighbouring {part}s of {among}"
        ends = [np.flatnonzero(stretches == each)[[0, -1]] for each in range(count)]
        labels = [_span(layout, first, last) for first, last in ends]
    patterns = [
        Pattern(same, a == b),
        Pattern(near, abs(a - b) == 1),
        Pattern(f"{where} in the same half of {among}", (2 * a < count) == (2 * b < count)),
        Pattern(f"had the one from a later {part} of {among} first", a > b),
        Pattern(f"had the one from an earlier {part} of {among} first", a < b),
    ]
    yield _trait(layout, "start", stretches, labels, iter(patterns))
    if len(values) > count:
        a, b = np.indices((4, 4))
        patterns = [
            Pattern(f"{where} a multiple of 4 places apart in {among}", a == b),
            Pattern(f"{where} an even number of places apart in {among}", (a - b) % 2 == 0),
        ]
        labels = [f"one of every fourth from {layout.label(value)}" for value in range(4)]
        yield _trait(layout, "start", values % 4, labels, iter(patterns))


def _span(layout: sf.Layout, first: int, last: int) -> str:
    if first == last:
        return layout.label(first)
    return f"one of {layout.label(first)} to {layout.label(last)}"


def _trait(
    layout: sf.Layout,
    name: str,
    classes: Array,
    labels: list[str],
    patterns: Iterator[Pattern],
    note: str = "",
) -> Trait:
    """Make a trait. Its first pattern is that of one class; classes past a pattern make none."""
    sizes = np.bincount(classes, layout.copies())
    chances = (np.outer(sizes, sizes) - np.diag(sizes)) / math.perm(layout.size, 2)
    same, *others = (
        Pattern(each.words, np.pad(each.holds, (0, len(sizes)))[: len(sizes), : len(sizes)])
        for each in patterns
    )
    same = Pattern(same.words, np.eye(len(sizes), dtype=bool))
    related = [each for each in others if 0 < chances[each.holds].sum() < 1 - 1e-9]
    return Trait(name, classes.astype(np.uint8), labels, chances, same, related, note)


def _alike(one: Trait, other: Trait) -> bool:
    """Whether two traits put the same items together, in classes of the same order."""
    return bool(np.array_equal(one.classes, other.classes))
