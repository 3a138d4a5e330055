"""All that a function can reach besides its arguments: where state and generators hide."""

import functools
import gc
import itertools
import operator
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

MAX_PLACES = 50_000

SCALARS = frozenset([type(None), bool, int, float, complex, str, bytes, range])
METHODS = (MethodType, BuiltinFunctionType, MethodWrapperType)
_TRUSTED = {"numpy", "shuffleframe", *sys.stdlib_module_names} - {"__main__"}
_WRAPPED = {
    METHODS: ("__self__", "__func__"),
    (staticmethod, classmethod): ("__func__",),
    (property,): ("fget", "fset"),
    (functools.partial,): ("func", "args", "keywords"),
}


class Place(NamedTuple):
    """A value, its name in the user's terms, and a way to put another there if there is one."""

    name: str
    value: Any
    put: Callable[[Any], object] | None = None


def places(roots: Iterable[Place]) -> Iterator[Place]:
    """Yield the roots and all that they lead to, nearest first, outside trusted libraries."""
    queue, opened = deque(roots), {}
    for _ in range(MAX_PLACES):
        if not queue:
            return
        yield (place := queue.popleft())
        if type(place.value) not in SCALARS and id(place.value) not in opened:
            opened[id(place.value)] = place.value
            queue.extend(itertools.islice(_inside(place.name, place.value), MAX_PLACES))


def is_users(thing: Any) -> bool:
    """Whether a module, class or function comes from outside the libraries that we know."""
    if isinstance(thing, FunctionType):  # a wrapper may have borrowed its __module__
        home = thing.__globals__.get("__name__")
    else:
        home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    return str(home).partition(".")[0] not in _TRUSTED


def is_open(kind: type) -> bool:
    """Whether all that its instances hold is found by `places`."""
    holders = (list, tuple, deque, dict, set, frozenset, SimpleNamespace, threading.local)
    known = issubclass(kind, (*holders, *itertools.chain(*_WRAPPED)))
    return known or all(base is object or is_users(base) for base in kind.__mro__)


def named_by(code: CodeType, scope: dict[str, Any]) -> Iterator[Place]:
    """Yield the globals that some code names, and what it names in the user's modules."""
    names = _names(code)
    found = [_item(name, scope, name) for name in names if name in scope]
    found += [Place(name, sys.modules[name]) for name in names if name in sys.modules]
    opened = []
    for place in found:  # grows as modules are opened
        yield place
        module = place.value
        if type(module) is ModuleType and module not in opened and is_users(module):
            opened.append(module)
            inner = vars(module)
            found += [_item(f"{place.name}.{name}", inner, name) for name in names if name in inner]


@functools.lru_cache(1024)
def _names(code: CodeType) -> list[str]:
    nested = [_names(each) for each in code.co_consts if isinstance(each, CodeType)]
    return list(dict.fromkeys(itertools.chain(code.co_names, *nested)))


def _item(name: str, holder: Any, key: Any) -> Place:
    return Place(name, holder[key], functools.partial(operator.setitem, holder, key))


def _inside(name: str, value: Any) -> Iterator[Place]:
    kind = type(value)  # not isinstance, which our stand-ins deceive
    if kind is FunctionType and is_users(value):
        yield from _of_function(value)
    elif issubclass(kind, dict):
        for index, (key, item) in enumerate(dict.items(value)):
            label = f"{name}[{key!r}]" if type(key) in SCALARS else f"{name}[{index}]"
            yield Place(label, item, functools.partial(dict.__setitem__, value, key))
            yield Place(f"a key of {label}", key)
    elif issubclass(kind, list | tuple | deque | set | frozenset) and not is_flat(value):
        for index, item in enumerate(value):
            put = functools.partial(value.__setitem__, index) if kind is list else None
            yield Place(f"{name}[{index}]", item, put)
    elif issubclass(kind, type) and is_users(value):
        for key, item in vars(value).items():
            if callable(item) or not key.startswith(("__", "_abc_")):
                yield Place(f"{value.__name__}.{key}", item, functools.partial(setattr, value, key))
        yield from (Place(base.__name__, base) for base in value.__bases__)
    for kinds, attributes in _WRAPPED.items():
        if issubclass(kind, kinds):
            yield from (Place(name, getattr(value, each, None)) for each in attributes)
    if not issubclass(kind, (type, ModuleType, *METHODS)):
        yield from _attributes(name, value)
        if kind is not FunctionType and callable(value):  # such as what cmp_to_key returns
            held = gc.get_referents(value)
            yield from (Place(name, each) for each in held if type(each) is FunctionType)


def is_flat(values: Iterable[Any]) -> bool:
    return SCALARS.issuperset(map(type, values))


def _attributes(name: str, value: Any) -> Iterator[Place]:
    kind = type(value)
    if is_users(kind):
        yield Place(kind.__name__, kind)
        for slot in (each for base in kind.__mro__ for each in vars(base).values()):
            if type(slot) is MemberDescriptorType and hasattr(value, slot.__name__):
                put = functools.partial(slot.__set__, value)
                yield Place(f"{name}.{slot.__name__}", slot.__get__(value), put)
    if is_users(kind) or is_open(kind) or callable(value):  # a decorator keeps __wrapped__ here
        attributes = vars(value) if kind.__dictoffset__ or kind is threading.local else {}
        yield from (_item(f"{name}.{key}", attributes, key) for key in list(attributes))


def _of_function(function: FunctionType) -> Iterator[Place]:
    code, defaults = function.__code__, function.__defaults__ or ()

    def put_default(index: int, value: Any) -> None:
        values = list(function.__defaults__ or ())
        values[index] = value
        function.__defaults__ = tuple(values)

    yield from named_by(code, function.__globals__)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if cell != type(cell)():  # it is not empty
            yield Place(name, cell.cell_contents, functools.partial(setattr, cell, "cell_contents"))
    for index, value in enumerate(defaults):
        name = code.co_varnames[code.co_argcount - len(defaults) + index]
        yield Place(name, value, functools.partial(put_default, index))
    keywords = function.__kwdefaults__ or {}
    yield from (_item(name, keywords, name) for name in keywords)
