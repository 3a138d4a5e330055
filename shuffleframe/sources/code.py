"""From a user's Python, of whatever shape, to a source."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from shuffleframe.contracts import Layout, UsageError
from shuffleframe.sources.base import Source
from shuffleframe.sources.containers import contained
from shuffleframe.sources.form import Form
from shuffleframe.sources.function import FunctionSource
from shuffleframe.sources.identical import IdenticalItems
from shuffleframe.sources.method import Method, owner_of
from shuffleframe.sources.producer import ProducerSource
from shuffleframe.sources.signature import Adapter, Supply, adapter_for, is_method


def code_source(
    function: Callable[..., Any], owner: Any, name: str, layout: Layout, form: Form
) -> Source:
    """`owner` is what the function was looked up in, if it was named by its place."""
    supply = Supply(layout.size, form.sized)
    adapter, method = _adapted(function, owner, name, supply, form)
    if "cards" not in adapter.roles:
        form.refuse(f"{name}, which is handed no list", "container")
    if form.container == "rows" and layout.shape:
        raise UsageError("the container rows makes each item a row, so it cannot go with a shape")
    adapter = replace(adapter, call=contained(adapter.call, form.container))
    notes = _notes(adapter, form)
    if "cards" not in adapter.roles or form.take or form.start is not None:
        source = ProducerSource(name, adapter, supply.counter, layout, form, method)
        source.notes = notes
        return source

    def on_lists(faces: tuple[int, ...] | None = None) -> Source:
        counter = supply.counter if "seed" in adapter.roles else None
        source = FunctionSource(adapter.call, layout.distinct(), adapter.rngs, True, faces, counter)
        source.notes = notes
        return source

    return IdenticalItems(layout, on_lists) if layout.kinds else on_lists()


def _adapted(
    function: Callable[..., Any], owner: Any, name: str, supply: Supply, form: Form
) -> tuple[Adapter, Method | None]:
    if not (is_method(function) and isinstance(owner, type)):
        owner = owner_of(function, name, form)
    if not isinstance(owner, type):
        adapter = adapter_for(function, name, supply)
        if owner is None or ("cards" in adapter.roles and not form.items):
            form.refuse(f"{name}, which builds no object", "items", "reuse")
            return adapter, None
    method = Method(owner, function, name, supply, form)
    return method.adapter(), method


def _notes(adapter: Adapter, form: Form) -> tuple[str, ...]:
    roles = adapter.roles
    notes = {
        f"Its parameter {roles.get('seed')} was given 0, 1, 2, ..., so the serial check compared "
        "neighbouring seeds. How your program chooses them was not tested.": "seed" in roles,
        f"Its parameter {roles.get('size')} was given the number of items.": "size" in roles,
        "Each item was a row of a 2-D NumPy array.": form.container == "rows",
    }
    return tuple(note for note, holds in notes.items() if holds)
