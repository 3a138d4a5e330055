"""The pilot: a few first calls, which are not judged, and from which a CallSpec is completed."""

import copy
import inspect
import random
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.engine.schedule import Chunk
from shuffleframe.items.hands import DEALS
from shuffleframe.items.streams import EndlessError
from shuffleframe.subjects.options import RNGS, SubjectOptions
from shuffleframe.subjects.python import objects
from shuffleframe.subjects.python.blame import CallError, WrongRngError
from shuffleframe.subjects.python.call import Caller, new_rng
from shuffleframe.subjects.python.infer import items as infer
from shuffleframe.subjects.python.infer.generator import kinds_by_fallback
from shuffleframe.subjects.python.infer.output import HANDED, Observation, with_output
from shuffleframe.subjects.python.infer.signature import holds_weights, other_ways_to_weigh
from shuffleframe.subjects.python.spec import CallSpec, Nesting, Output
from shuffleframe.util.text import abridged, unknown

CALLS = 6  # enough to show what kind of thing the items are
ITEMS = 64  # to be seen in all, so that a tiny deck does not stay in order by chance
WRONG_FORM = AttributeError, LookupError, TypeError, ValueError  # as weights in a wrong form raise
SHOWN = 8  # items of the first record, in the spec's example


class Pilot:
    """Calls some code, handing it `start` if that is not None, and replaces `caller` as it learns.

    `outputs` holds what each call gave, read as the latest spec says.
    """

    def __init__(
        self, caller: Caller, start: list[Any] | None, options: SubjectOptions, seed: int
    ) -> None:
        self.caller, self._start, self._options = caller, start, options
        self._seed = Chunk(0, 0, 1, seed).seed
        self._rng: Any = None
        self._calls: list[Observation] = []
        self._kinds = (caller.spec.rng, *caller.spec.other_rngs)  # of generator, yet to rule out
        self._calls_randint = False
        self.outputs: infer.Outputs = []
        self.hands: tuple[int, ...] = ()  # the sizes of the joined lists, if those are fixed

    @property
    def spec(self) -> CallSpec:
        return self.caller.spec

    def learn_of_numbers(self) -> None:
        """Complete the spec of a function that is handed numbers and should give them all back."""
        self._learn_output()
        size = self.spec.size
        if self.spec.shape:
            self.learn(nesting=Nesting.BOARD)
        else:
            nesting, by_name = infer.nesting_of_numbers(self.outputs, size)
            self.learn(nesting=nesting, by_name=by_name)
        nested = self._arrange()
        infer.require_whole_orders(self.outputs, self._start or [])
        first, second = self.outputs[0][:size], self.outputs[0][size:]
        if first != second and infer.is_steady([first, second]) and self._calls[0].is_stream:
            raise UsageError(
                f"the function goes on to another order after its {size:,} items. If that is "
                f"meant, as for a sampler without end, add --take {size}"
            )
        if self.spec.nesting is Nesting.JOINED and not self._options.ordered:
            unread = self.caller.following(replace(self.spec, nesting=Nesting.FLAT))
            nested += [*map(_copied, self._more(unread, DEALS - len(nested)))]
            infer.require_unsorted_hands(nested, size)

    def learn_of_items(self, start: list[Any] | None, repeats: bool) -> None:
        """Complete the spec of code with items of its own, or of the user's `start`.

        `repeats` says that some of the items are known to be equal.
        """
        self._learn_output()
        if self.spec.output is not Output.ONE_ITEM:
            self._learn_nesting(start, repeats)
        key = self.spec.key
        self.learn(key=())  # the items are to be seen whole first
        self._arrange()
        key = self._checked_key(key) if key else self._inferred_key(start)
        self.learn(key=key)
        self.outputs = list(map(self.caller.keyed, self.outputs))
        self._show()

    def learn_spelling(self, start: list[Any]) -> None:
        """Know the items by name, if that matches them with the start better than their values."""
        items = self.outputs[0]
        by_value, by_name = (
            len(set(map(read, start)) & set(map(read, items)))
            for read in (objects.value_of, objects.spelling_of)
        )
        if items and not (by_value or by_name):
            raise UsageError(
                f"the start holds none of the items: it has {objects.name_of(start[0])!r:.80}, "
                f"and {self.spec.name} gave {objects.name_of(items[0])!r:.80}"
            )
        self.learn(by_name=by_name > by_value)

    def own_start(self) -> tuple[list[Any] | None, bool]:
        """Return an object's items before the call, if known, and whether their order is fixed."""
        if not (start := self._befores()[-1]):
            return None, False
        fresh = [self._fresh_items() for _ in range(CALLS)]
        had, given = (
            Counter(map(objects.value_of, x)) for x in (fresh[0] or start, self.outputs[0])
        )
        if not had & given:
            return None, False  # it returns something else, such as indices into them
        if had < given and None not in given and infer.is_steady(self.outputs):
            self._require_held_elsewhere(given - had)
            return None, False
        fixed = bool(fresh[0]) and len({objects.value_of(each, 3) for each in fresh}) == 1
        self.learn(relative=(self.spec.reuse or not fixed) and not self._rebuilds())
        return fresh[0] or start, fixed

    def learn(self, **fields: Any) -> None:
        self.caller = self.caller.following(replace(self.spec, **fields))

    def finished(self, broke: bool) -> Caller:
        """Return the caller, whose spec names the generators that could give another verdict."""
        others: tuple[str, ...] = ("randomstate",) if self._calls_randint else ()
        if broke:
            others = tuple(kind for kind in self._kinds if kind and kind != self.spec.rng)
        self.learn(other_rngs=others)
        return self.caller

    def _show(self) -> None:
        names = [abridged(objects.name_of(item), 60) for item in self.outputs[0][:SHOWN]]
        shown = (", " if any(" " in name for name in names) else " ").join(names) or "nothing"
        self.learn(example=shown + (" ..." if len(self.outputs[0]) > SHOWN else "."))

    def _arrange(self) -> infer.Outputs:
        """Undo the nesting of the outputs, and return them as they were."""
        nested = self.outputs
        self.outputs = [self._guarded(partial(self.caller.arranged, parts)) for parts in nested]
        self._show()
        return nested

    def _guarded(self, action: Callable[[], Any]) -> Any:
        return self.caller.guarded(action, self._start, self._rng)

    def _more(self, caller: Caller, count: int) -> Iterator[list[Any]]:
        for caller.number in range(len(self._calls), len(self._calls) + count):
            yield caller.items(self._start, self._rng)

    def _observe_with_some_weights(self) -> None:
        """Make the calls with the first form of the weights that the code can use."""
        errors: list[tuple[Exception, Caller]] = []
        for spec in self.spec, *other_ways_to_weigh(self.spec):
            self.caller = self.caller.following(spec) if errors else self.caller
            try:
                return self._observe_with_some_rng()
            except (BrokenShuffleError, UsageError) as error:
                errors.append((error, self.caller))
                if len(errors) == 1 and not isinstance(error.__cause__, WRONG_FORM):
                    break
        first, self.caller = errors[0]
        raise first

    # The generator

    def _observe_with_some_rng(self) -> None:
        """Make the calls with the first kind of generator that has the methods which they need."""
        if self.spec.rng is None:
            return self._observe_calls(None)
        if self._kinds == RNGS:
            self._kinds = kinds_by_fallback(self.caller, self._start, self._seed)
        errors: list[tuple[Exception, Caller]] = []
        for kind in self._kinds:
            self.learn(rng=kind, other_rngs=())
            try:
                return self._observe_calls(self._watched_rng())
            except EndlessError:
                raise  # another generator would not end it
            except UsageError as error:
                errors.append((error, self.caller))
            except BrokenShuffleError as error:
                if not isinstance(error.__cause__, AttributeError | TypeError):
                    raise
                errors.append((error, self.caller))
        # The code's own mistake shows under the first generator that was not the cause.
        errors.sort(key=lambda e: (isinstance(e[0], UsageError), isinstance(e[0], WrongRngError)))
        first, self.caller = errors[0]
        raise first

    def _watched_rng(self) -> Any:
        """Make a generator that notes a call of `randint`, which has two meanings."""
        rng = new_rng(self.spec.rng, self._seed)
        if self.spec.rng == "random" and "randomstate" in self._kinds:

            def randint(*arguments: Any, **keywords: Any) -> int:
                self._calls_randint = True
                return random.Random.randint(rng, *arguments, **keywords)

            rng.randint = randint
        return rng

    # The calls, and where they leave the items

    def _learn_output(self) -> None:
        self._observe_with_some_weights()
        spec = with_output(self.spec, self._calls, self._options.take)
        self.caller = self.caller.following(spec)
        self.outputs = [self._guarded(partial(self._parts, call)) for call in self._calls]
        if spec.output is Output.HELD and all(call.left_alone(spec.items) for call in self._calls):
            self._require_set_up(self._calls[0])
        if spec.weights and not self._options.take:
            drawn = np.count_nonzero(spec.weights.values)
            if drawn < len(spec.weights.values) and {*map(len, self.outputs)} == {drawn}:
                raise UsageError(
                    f"{spec.name} gives only as many items as have some weight. If it is meant to "
                    f"leave out those of weight 0, add --take {drawn}"
                )

    def _observe_calls(self, rng: Any) -> None:
        self._rng, self._calls = rng, []
        while not self._calls or len(self._calls) < self._calls_needed():
            self.caller.number, call = len(self._calls), Observation()
            try:
                self._guarded(partial(self._observe, call))
            except BrokenShuffleError:
                if self.spec.holds_items:
                    call.after = self._lists(self.caller.holder)
                    self._require_set_up(call)
                raise
            self._calls.append(call)

    def _calls_needed(self) -> int:
        first = self._calls[0]
        items = first.after.get(HANDED, []) if first.result is None else first.result
        if not self.spec.holds_items and self._start and self._options.take is None:
            numbers = type(items) is list and all(type(item) is int for item in items)
            if numbers and Counter(items) == Counter(self._start[: len(items) + 1]):
                return max(1, ITEMS // len(items)) if self.spec.rng else 1  # nothing is in doubt
        lengths = [len(each) for each in first.after.values() if len(each) > 1]
        length = len(items) if isinstance(items, list | tuple | np.ndarray) and len(items) else 1
        return max(CALLS, ITEMS // max([length, *lengths]))

    def _observe(self, call: Observation) -> None:
        caller = self.caller
        cards = caller.handed(self._start)
        if cards is not None:
            call.before[HANDED] = _copied(caller.listed(cards))
        result = caller.call(cards, self._rng, lambda it: call.before.update(self._lists(it)))
        call.is_holder = result is not None and result is caller.holder
        call.is_stream = isinstance(result, Iterator) and not call.is_holder
        call.result = _copied(caller.drained(result) if call.is_stream else result)
        call.after = self._lists(caller.holder)
        if cards is not None:
            call.after[HANDED] = _copied(caller.listed(cards))

    def _lists(self, holder: Any) -> dict[str, list[Any]]:
        """Copy each list in which an object may hold its items."""
        caller, name = self.caller, self.spec.items
        lists = objects.lists_in(holder)
        if self.spec.weights:
            lists = {key: items for key, items in lists.items() if not holds_weights(key)}
        if name:
            with suppress(CallError):
                lists[name] = caller.held(holder)
        elif objects.can_list(holder) and (
            self.spec.arguments is None or sum(len(each) > 1 for each in lists.values()) != 1
        ):
            lists[""] = holder
        copies = {}
        for key, items in lists.items():
            with suppress(TypeError):  # it has no items yet
                copies[key] = _copied(caller.listed(items))
        return copies

    def _parts(self, call: Observation) -> list[Any]:
        if self.spec.output is Output.HELD and self.spec.items in call.after:
            return call.after[self.spec.items or ""]
        output = self.caller.output(call.result, HANDED if HANDED in call.after else None)
        return call.after[HANDED] if output is HANDED else self.caller.listed(output)

    def _require_set_up(self, call: Observation) -> None:
        """Raise UsageError if the only lists that a method names were empty, and stayed so."""
        code = getattr(inspect.unwrap(self.caller.function), "__code__", None)
        unset = [
            k for k, value in objects.attributes_of(self.caller.holder).items() if value is None
        ]
        names = getattr(code, "co_names", ())
        named = [name for name in names if name in call.before or name in unset]
        if self.spec.parameter("cards") or "" in call.before:
            return  # its items are elsewhere
        if "items" in self.spec.given and not call.before.get(self.spec.items or "", [None]):
            named = [self.spec.items]
        if named and not any(call.before.get(name) or call.after.get(name) for name in named):
            raise UsageError(
                f".{named[0]} is empty when {self.spec.name} is called. Name the method that "
                f"fills it with --setup, and add --items {named[0]}"
            )

    # The items

    def _learn_nesting(self, start: list[Any] | None, repeats: bool) -> None:
        tables = infer.are_tables(self.outputs)
        outputs = (
            [[*map(objects.rows_of, each)] for each in self.outputs] if tables else self.outputs
        )
        size = len(start or ()) or (self.spec.size if self._options.sized else 0)
        started = bool(start or self._calls[-1].before.get(self.spec.items))  # type: ignore[arg-type]
        nesting = infer.nesting_of(outputs, size, started, repeats)
        if nesting is Nesting.JOINED and not self.spec.shape:
            sizes = {tuple(map(len, parts)) for parts in outputs}
            self.hands = sizes.pop() if len(sizes) == 1 else ()
        self.learn(tables=tables, nesting=Nesting.JOINED if self.spec.shape else nesting)

    def _fields(self) -> infer.Fields:
        """Read the fields of some outputs at once, since a later call may alter an object."""
        frozen = all(isinstance(item, tuple) for item in self.outputs[0])
        outputs = self.outputs if frozen else self._more(self.caller, len(self.outputs))
        return [list(map(objects.fields_of, items)) for items in outputs]

    def _checked_key(self, key: tuple[str, ...]) -> tuple[str, ...]:
        items = [item for output in self.outputs for item in output]
        for name in key:
            if items and not any(objects.has_field(item, name) for item in items):
                fields = objects.fields_of(items[0])
                raise UsageError(f"for --key, {unknown('attribute or key', name, fields)}")
        infer.require_moving_key(self._fields(), key)
        return key

    def _inferred_key(self, start: list[Any] | None) -> tuple[str, ...]:
        items = self.outputs[0]
        if not any(map(objects.fields_of, items)):
            return ()
        in_text = start and not any(map(objects.fields_of, start))
        if in_text and {*map(objects.spelling_of, items)} & {
            *map(objects.spelling_of, start or ())
        }:
            return ()
        if key := infer.key_for(self._fields(), whole=self._options.take is None):
            return key
        if not all(decks := self._befores()) or self.spec.reuse:
            return ()
        fields = [list(map(objects.fields_of, deck)) for deck in decks]
        return infer.key_for(fields, whole=True, shuffled=False)

    def _befores(self) -> infer.Outputs:
        """List the object's items before each call."""
        decks = [call.before.get(self.spec.items, []) for call in self._calls]  # type: ignore[arg-type]
        return [self._guarded(partial(self.caller.arranged, deck)) for deck in decks]

    def _fresh_items(self) -> list[Any]:
        """List the items of a new object, before any call; or none, if there is no such object."""
        caller = self.caller
        if self.spec.owner:
            with suppress(BrokenShuffleError, UsageError):
                return list(
                    self._guarded(lambda: caller.read(caller.held(caller.build(None, self._rng))))
                )
        return []

    def _rebuilds(self) -> bool:
        """Whether the method starts from a new deck, as it does if a card taken out comes back."""
        caller, sizes = self.caller.following(replace(self.spec, reuse=False)), []

        def take_one_out(holder: Any) -> None:
            sizes.append(len(caller.held(holder)))
            caller.held(holder).pop()

        def comes_back() -> bool:
            caller.call(None, self._rng, take_one_out)
            return len(caller.held(caller.holder)) == sizes[0]

        with suppress(BrokenShuffleError, UsageError):
            return bool(self.spec.owner and self._guarded(comes_back))
        return False

    def _require_held_elsewhere(self, added: Counter[Any]) -> None:
        """Raise UsageError unless the items that a method adds were in its other lists."""
        lists = self._calls[0].before
        others = [item for name in lists if name != self.spec.items for item in lists[name]]
        if not added <= Counter(map(objects.value_of, self.caller.keyed(others))):
            raise UsageError(
                f"{self.spec.name} ends with {added.total():,} more items than the object had. If "
                "that is meant, list all the items with --start; if not, it is inventing items"
            )


def _copied(result: Any) -> Any:
    """Copy a result and the lists in it, which the code may use again."""
    if type(result) is list:
        return [part.copy() if type(part) is list else part for part in result]
    return copy.copy(result) if type(result) in (deque, dict, set, np.ndarray) else result
