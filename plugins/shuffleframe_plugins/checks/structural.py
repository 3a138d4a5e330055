"""Checks on decks and backends that need no statistics."""

import operator
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from itertools import islice
from random import Random
from typing import Any

import shuffleframe as sf


def _rounds(subject: sf.Subject) -> int:
    """Choose how many shuffles to try: more of a small deck, where a fault can hide by luck."""
    return max(1, min(32, 512 // subject.layout.size))


def _difference(found: Sequence[Any], wanted: Sequence[Any]) -> str | None:
    """Say where two orders first differ, if they do."""
    if len(found) != len(wanted):
        return f"it held {len(found):,} items, not {len(wanted):,}"
    for position, (held, expected) in enumerate(zip(found, wanted, strict=True)):
        if held != expected:
            return f"position {position} held {held}, not {expected}"
    return None


def _read(stored: MutableSequence[int]) -> list[int]:
    """Read a sequence to just past its length, since a broken one may never end."""
    return list(islice(stored, len(stored) + 1))


def _findings(fault: str | None, lead: str, success: str) -> list[sf.Finding]:
    return [sf.Finding(f"{lead} {fault}." if fault else success, broken=bool(fault))]


class FactoryOrder(sf.StructuralCheck):
    name = "factory-order"
    description = "A new deck that is not complete and in factory order."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        ranks = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
        size = subject.layout.size
        max_rank = size // 4 if size % 4 == 0 and size <= 52 else 13
        wanted = [rank + suit for suit in "CDHS" for rank in ranks[:max_rank]]
        deck = sf.Deck(max_rank, backend)
        fault = _difference(str(deck).split(), wanted)
        if not fault and (len(deck), str(deck.peek_top())) != (len(wanted), "AC"):
            fault = f"the size was {len(deck)} and the top card {deck.peek_top()}"
        fault = fault or _difference(list(sf.Deck.of(range(size), backend)), range(size))
        return _findings(fault, "In a new deck,", "A new deck is complete and in factory order.")


class SequenceContract(sf.StructuralCheck):
    name = "sequence-contract"
    description = "A backend that does not read, write, insert and delete as a list does."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        size = min(subject.layout.size, 1024)  # each step compares the whole sequence
        stored, model = backend.factory(list(range(size))), list(range(size))
        for step, operate in self._steps(size):
            got, wanted = operate(stored), operate(model)
            fault = _difference(_read(stored), model)
            if got != wanted or len(stored) != len(model):
                fault = f"it gave {got} and had length {len(stored)}, not {wanted} and {len(model)}"
            if fault:
                return _findings(fault, f"After {step},", "")
        return [sf.Finding("It reads, writes, inserts and deletes as a list does.")]

    def _steps(self, size: int) -> Iterator[tuple[str, Callable[[MutableSequence[int]], Any]]]:
        for i in dict.fromkeys([0, 1, size // 2, size - 1, -1]):
            yield f"reading [{i}]", operator.itemgetter(i)
            for value in (size - 1, 0):
                yield f"setting [{i}] to {value}", operator.methodcaller("__setitem__", i, value)
            yield f"deleting [{i}]", operator.methodcaller("__delitem__", i)
            yield f"inserting at {i}", operator.methodcaller("insert", i, i % size)
        yield "append", operator.methodcaller("append", 1)
        yield "pop", operator.methodcaller("pop")


class IndependentCopies(sf.StructuralCheck):
    name = "independent-copies"
    description = "A copy that differs from its deck, or changes along with it."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        deck = sf.Deck.of(range(subject.layout.size), backend)
        before, copy = list(deck), deck.copy()
        if fault := _difference(list(copy), before):
            return _findings(fault, "In a copy,", "")
        copy.shuffle(lambda cards, rng: cards.reverse())
        fault = _difference(list(deck), before) or self._shared(backend)
        return _findings(fault, "After a change to its copy,", "A copy changes on its own.")

    def _shared(self, backend: sf.Backend) -> str | None:
        """Write to a second sequence, and to the backend's own copy if it makes them."""
        first = backend.factory([0, 1, 2])
        for other in backend.factory([0, 1, 2]), getattr(first, "copy", [0].copy)():
            other[0] = 2
        return _difference(_read(first), [0, 1, 2])


class SameOrder(sf.StructuralCheck):
    name = "same-order"
    description = "A backend that loses a card, or ends in another order than the others."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        # A plain list takes the very same shuffles, so backends that match it match each other,
        # even for a subject that no seed controls.
        model = list(range(subject.layout.size))
        deck, rng = sf.Deck.of(model, backend), Random(subject.seed)
        for _ in range(_rounds(subject)):
            order = list(range(len(model)))
            subject.shuffle(order, rng)
            deck.shuffle(_rearranger(order))
            model = [model[index] for index in order]
            if fault := _difference(list(deck), model) or _difference([deck.peek_top()], model[:1]):
                return _findings(fault, "After a shuffle,", "")
        return [sf.Finding("The same shuffles leave every card where they do in a plain list.")]


def _rearranger(order: list[int]) -> Callable[[list[int], Random], list[int]]:
    return lambda cards, rng: [cards[index] for index in order]


class GridShape(sf.StructuralCheck):
    name = "grid-shape"
    description = "A grid that comes back in another shape."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        if subject.layout.shape is None:
            return []
        rows, columns = subject.layout.shape
        grid = sf.Grid((range(r * columns, (r + 1) * columns) for r in range(rows)), backend)
        grid.shuffle(subject.shuffle, Random(subject.seed))
        grid.swap(0, 0, rows - 1, columns - 1)
        board = list(grid)
        fault = _difference(sorted(cell for row in board for cell in row), range(rows * columns))
        if [len(row) for row in board] != [columns] * rows:
            fault = f"it was no longer {rows}x{columns}"
        return _findings(fault, "After a shuffle and a swap,", f"The grid stays {rows}x{columns}.")


class Deterministic(sf.StructuralCheck):
    name = "deterministic"
    description = "A shuffle that is meant to give the same order every time, and does not."

    def inspect(self, subject: sf.Subject, backend: sf.Backend) -> list[sf.Finding]:
        if not subject.deterministic:
            return []
        rng, orders = Random(subject.seed), set()
        for _ in range(tries := 2 * _rounds(subject)):
            deck = sf.Deck.of(range(subject.layout.size), backend)
            deck.shuffle(subject.shuffle, rng)
            orders.add(tuple(deck))
        fault = f"gave {len(orders)} different orders in {tries} tries" if len(orders) > 1 else None
        success = f"It gave the same order in all {tries} tries."
        return _findings(fault, "The shuffle is meant to be deterministic, but", success)
