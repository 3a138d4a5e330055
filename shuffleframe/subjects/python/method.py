"""A shuffle that lives in an object: build it, call it, and read its items."""

import inspect
import operator
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import MethodType
from typing import Any

import numpy as np

from shuffleframe.loading import runs_users_code
from shuffleframe.shuffling.routine import is_result
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.python.calling import CallError
from shuffleframe.subjects.python.objects import is_group, joined, listable, value_of
from shuffleframe.subjects.python.signature import (
    Adapter,
    Supply,
    adapter_for,
    class_of,
    is_method,
    misfit,
)
from shuffleframe.util.text import listed, unknown


def owner_of(function: Callable[..., Any], name: str, options: SubjectOptions) -> Any:
    """The class to build, or the object or module that holds the items. None if there is none."""
    if inspect.isclass(function):
        return function
    if is_method(function):
        if kind := class_of(function):
            return kind
        raise misfit(f"{name} is a method of a class that cannot be found", "Deck().shuffle()")
    if inspect.ismethod(function) and not inspect.isclass(function.__self__):
        return function.__self__
    return inspect.getmodule(function) if options.items else None


class Method:
    """`function` is a method of `owner`, a class. Or it is the class, if building one shuffles.

    An owner that is no class is there already, and is kept.
    """

    def __init__(
        self,
        owner: Any,
        function: Callable[..., Any],
        name: str,
        supply: Supply,
        options: SubjectOptions,
    ) -> None:
        self.items, self._named, self._name = options.items, bool(options.items), name
        self._builds, self._calls = inspect.isclass(owner), function is not owner
        self.kept = options.reuse or not self._builds
        self._object = None if self._builds else owner
        self.before: list[Any] | None = None  # the items before the last call, if `watching`
        self.watching, self._returns = False, ""
        self._maker = self._call = Adapter(lambda cards, rng: None, [], {})
        if self._builds:
            self._maker = self._constructor(owner, supply)
        if self._calls:
            self._call = adapter_for(self._bound(function), name, supply)

    def adapter(self) -> Adapter:
        roles = self._maker.roles | self._call.roles
        return Adapter(self._shuffle, self._call.rngs or self._maker.rngs, roles)

    def _constructor(self, kind: type, supply: Supply) -> Adapter:
        """Its defaults are left alone: a default seed, for one, is what its users get."""
        if not inspect.isfunction(kind.__init__):  # type: ignore[misc]
            return Adapter(lambda cards, rng: kind(), [], {})
        return adapter_for(kind, kind.__name__, supply, optional={"size"})

    def _bound(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The method, on whichever object is in hand."""
        if not self._builds or inspect.iscoroutinefunction(function):
            return function

        def bound(*arguments: Any, **keywords: Any) -> Any:
            return function(self._object, *arguments, **keywords)

        bound.__wrapped__ = MethodType(function, self)  # type: ignore[attr-defined]
        return bound

    def _shuffle(self, cards: Any, rng: Any) -> Any:
        if self._object is None or not self.kept:
            self._object = self._maker.call(cards, rng)
        if self.watching and self._calls:
            self.before = self._held(self._object)
        try:
            result = self._call.call(cards, rng)
        except AttributeError as error:
            if error.obj is not self._object:
                raise
            problem = f"{self._name} uses self.{error.name}, which the object lacks"
            raise CallError(str(misfit(problem, "prepared_deck().shuffle()"))) from None
        if result is not None and self.watching and not self._returns:
            self._returns = self._kind_of(result)
        if self._returns == "item":
            return [result]
        if self._returns == "deck":
            return self._read(result)
        news = self._returns == "news" or result is self._object or _is_status(result)
        if is_result(result) and not news:
            return result
        if "cards" in self._call.roles and not self.items:
            return cards
        if self.watching and not self._named and self._has_twin():
            self.items = None  # the shuffle may have gone into the other
        items = self._read(self._object)
        return items if isinstance(items, Iterable) else iter(items)

    def _has_twin(self) -> bool:
        """Whether the object now holds two lists that are as long as the deck was."""
        lengths = [len(getattr(self._object, name)) for name in _lists(self._object)]
        return lengths.count(len(self.before or ())) > 1

    def _kind_of(self, result: Any) -> str:
        """What it returns, if not items: one "item" of the deck, a new "deck", or other "news"."""
        holds = self.items and hasattr(result, self.items.partition(".")[0])
        if result is not self._object and holds and not is_result(result):
            return "deck"
        if result is self._object or not self.before:
            return ""
        before = list(map(value_of, self.before))
        after = list(map(value_of, self._held(self._object) or ()))
        if before != after and len(before) == len(after) and _is_unrelated(result, before):
            return "news"
        item = value_of(result)
        drawn = before.count(item) > after.count(item)
        picked = before == after and item in before and not isinstance(item, int)  # not a count
        return "item" if drawn or picked else ""

    @runs_users_code
    def fresh_start(self, rng: Any) -> list[Any] | None:
        """The items of a new object, before any call."""
        if self._builds and self._calls:
            with suppress(Exception):
                return self._held(self._maker.call(None, rng))
        return None

    @runs_users_code
    def rebuilds(self, rng: Any) -> bool:
        """Whether it starts from a new deck, as it does if a card taken out comes back."""
        kept = self._object
        with suppress(Exception):
            self._object = self._maker.call(None, rng)
            size = len(self._read(self._object))
            self._read(self._object).pop()
            self._call.call(None, rng)
            size, self._object = size - len(self._read(self._object)), kept
            return size == 0
        self._object = kept
        return False

    def _held(self, holder: Any) -> list[Any] | None:
        """A copy of its items, if it has any yet."""
        with suppress(CallError, TypeError):
            items = self._read(holder)
            rows = items.tolist() if isinstance(items, np.ndarray) else items
            return [row.copy() if isinstance(row, list) else row for row in rows] or None
        return None

    def _read(self, holder: Any) -> Any:
        if self.items is None:
            if _can_list(holder) and not (self._calls and len(_lists(holder)) == 1):
                return holder
            self.items = self._only_list(holder)
        try:
            items = operator.attrgetter(self.items)(holder)
        except AttributeError:
            problem = unknown("attribute", self.items, _lists(holder))
            raise CallError(f"in {self._name}, {problem}") from None
        items = items() if inspect.isroutine(items) else items
        if not _can_list(items):
            raise CallError(f"--items {self.items} is a {type(items).__name__}, not some items")
        return items

    def _only_list(self, holder: Any) -> str:
        names = _lists(holder)
        if len(names) != 1:
            choice = f" It holds {listed(names)}." if names else ""
            raise CallError(
                f"{self._name} returns no items, so name the attribute that holds them, "
                f"as in --items cards.{choice}"
            )
        return names[0]


def _can_list(thing: Any) -> bool:
    return isinstance(thing, Iterable) or hasattr(thing, "__getitem__")


def _is_status(result: Any) -> bool:
    """Such as {"ok": True}, as against {"north": [...], "south": [...]}."""
    return isinstance(result, dict) and not all(map(is_group, result.values()))


def _is_unrelated(result: Any, items: list[Any]) -> bool:
    """Whether it is a list that neither holds any of the items nor could stand for them all."""
    if not isinstance(result, list | tuple):
        return False
    parts = list(listable(result))
    levels = [parts, joined(parts)]
    return all(len(each) != len(items) and not {*map(value_of, each)} & {*items} for each in levels)


def _lists(holder: Any) -> list[str]:
    """The attributes that could be the items."""
    return [
        name
        for name, value in getattr(holder, "__dict__", {}).items()
        if isinstance(value, list | deque | np.ndarray) and len(value) > 1
    ]
