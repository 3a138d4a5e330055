"""Everything that a compiled function's machine code depends on."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from enum import Enum, EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_KNOWN_TO_NUMBA = {"numba", "numpy", *sys.stdlib_module_names}


def dependencies(function: Callable[..., Any]) -> tuple[list[FunctionType], str]:
    """Return the Python functions that `function` can reach, itself first, and their digest.

    Numba compiles in the helpers and constants of other files, yet its cache watches only one
    file. The digest covers them all: their code, and the values that they read.
    """
    functions: list[FunctionType] = []
    digest = hashlib.sha256()
    pending: list[Any] = [function]
    while pending:
        value = pending.pop()
        if hasattr(value, "py_func") or _is_users(value):
            plain = getattr(value, "py_func", value)
            if plain not in functions:
                functions.append(plain)
                defaults = plain.__defaults__, tuple((plain.__kwdefaults__ or {}).items())
                pending += [plain.__code__, defaults, *_values_read(plain)]
            value = (plain.__module__, plain.__qualname__)
        elif isinstance(value, CodeType):
            pending += value.co_consts
            value = (value.co_code, value.co_names, value.co_varnames, value.co_argcount)
        elif isinstance(value, tuple):
            pending += value
            value = getattr(value, "_fields", len(value))
        elif isinstance(value, Enum | EnumType):
            kind: Any = type(value) if isinstance(value, Enum) else value
            value = (value, dict(kind.__members__))
        elif isinstance(value, np.ndarray):
            value = (value.dtype, value.shape, value.tobytes())
        elif callable(value) or isinstance(value, ModuleType):
            # Its repr may hold an address.
            value = getattr(value, "__module__", ""), getattr(value, "__name__", type(value))
        digest.update(repr(value).encode() + b"\0")
    return functions, digest.hexdigest()


def _is_users(value: object) -> bool:
    return (
        isinstance(value, FunctionType)
        and str(value.__module__).partition(".")[0] not in _KNOWN_TO_NUMBA
    )


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _values_read(function: FunctionType) -> list[Any]:
    """List the closure and globals that a function names, and what it names within modules."""
    names = list(dict.fromkeys(_names(function.__code__)))
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    values += [function.__globals__[name] for name in names if name in function.__globals__]
    opened: list[ModuleType] = []
    for value in values:  # grows as modules are opened
        if isinstance(value, ModuleType) and value not in opened:
            opened.append(value)
            if value.__name__.partition(".")[0] not in _KNOWN_TO_NUMBA:
                values += [vars(value)[name] for name in names if name in vars(value)]
    return values
