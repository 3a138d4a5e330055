"""From a user's Python, of whatever shape, to a source."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from shuffleframe.contracts import Layout, UsageError
from shuffleframe.subjects.identical import IdenticalItems
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.python.containers import contained
from shuffleframe.subjects.python.function import FunctionSource
from shuffleframe.subjects.python.method import Method, owner_of
from shuffleframe.subjects.python.producer import ProducerSource
from shuffleframe.subjects.python.signature import Adapter, Supply, adapter_for, is_method
from shuffleframe.subjects.source import SubjectSource


def code_source(
    function: Callable[..., Any], owner: Any, name: str, layout: Layout, options: SubjectOptions
) -> SubjectSource:
    """`owner` is what the function was looked up in, if it was named by its place."""
    supply = Supply(layout.size, options.sized)
    adapter, method = _adapted(function, owner, name, supply, options)
    if "cards" not in adapter.roles:
        options.refuse(f"{name}, which is handed no list", "container")
    if options.container == "rows" and layout.shape:
        raise UsageError("the container rows makes each item a row, so it cannot go with a shape")
    adapter = replace(adapter, call=contained(adapter.call, options.container))
    notes = _notes(adapter, options)
    if "cards" not in adapter.roles or options.take or options.start is not None:
        source = ProducerSource(name, adapter, supply.counter, layout, options, method)
        source.notes = notes
        return source

    def on_lists(faces: tuple[int, ...] | None = None) -> SubjectSource:
        counter = supply.counter if "seed" in adapter.roles else None
        source = FunctionSource(adapter.call, layout.distinct(), adapter.rngs, True, faces, counter)
        source.notes = notes
        return source

    return IdenticalItems(layout, on_lists) if layout.kinds else on_lists()


def _adapted(
    function: Callable[..., Any], owner: Any, name: str, supply: Supply, options: SubjectOptions
) -> tuple[Adapter, Method | None]:
    if not (is_method(function) and isinstance(owner, type)):
        owner = owner_of(function, name, options)
    if not isinstance(owner, type):
        adapter = adapter_for(function, name, supply)
        if owner is None or ("cards" in adapter.roles and not options.items):
            options.refuse(f"{name}, which builds no object", "items", "reuse")
            return adapter, None
    method = Method(owner, function, name, supply, options)
    return method.adapter(), method


def _notes(adapter: Adapter, options: SubjectOptions) -> tuple[str, ...]:
    roles = adapter.roles
    notes = {
        f"Its parameter {roles.get('seed')} was given 0, 1, 2, ..., so the serial check compared "
        "neighbouring seeds. How your program chooses them was not tested.": "seed" in roles,
        f"Its parameter {roles.get('size')} was given the number of items.": "size" in roles,
        "Each item was a row of a 2-D NumPy array.": options.container == "rows",
    }
    return tuple(note for note, holds in notes.items() if holds)
