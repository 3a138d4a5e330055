"""Running a strategy's own function, compiled, over every row of a batch."""

import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.extending import intrinsic, register_jitable

from shuffleframe.contracts import Array, Strategy
from shuffleframe.shuffling.dependencies import dependencies
from shuffleframe.shuffling.rng import stack_rng
from shuffleframe.shuffling.twin import STATE_WORDS

shuffle: Any = None  # each strategy gets a copy of _drive in whose globals this is its function


@intrinsic  # type: ignore[untyped-decorator]
def _unowned(typing_context: Any, array: Any) -> Any:
    """A view with no owner, so that taking a row of it costs no atomic reference counting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate


def _drive(orders: Array, state: Array, parameters: tuple[float, ...]) -> None:
    rng = stack_rng()
    for word in range(STATE_WORDS):
        rng.state[word] = state[word]
    rows = _unowned(orders)
    for row in range(len(rows)):
        shuffle(rows[row], rng, *parameters)
    for word in range(STATE_WORDS):
        state[word] = rng.state[word]


@functools.cache
def driver(strategy: Strategy) -> Callable[[Array, Array, tuple[float, ...]], None]:
    """A function that shuffles each row of `orders` once, and advances the rng's `state`.

    The strategy is inlined into the loop, which keeps the rng in registers. Numba files its
    cache under the function's name, so the name carries a digest of all that was compiled in.
    """
    functions, digest = dependencies(strategy.function)
    for function in functions:
        _make_callable(function)
    ours = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    key = hashlib.sha256(digest.encode() + ours).hexdigest()
    drive = FunctionType(_drive.__code__, {**globals(), "shuffle": functions[0]})
    drive.__qualname__ = f"drive_{key[:24]}"
    # Loading from the cache imports each function's module by name.
    cache = all(function.__module__ in sys.modules for function in functions)
    compiled: Callable[..., None] = numba.njit(drive, nogil=True, cache=cache)
    return compiled


@functools.cache
def _make_callable(function: FunctionType) -> None:
    """Let compiled code call a plain function. Unchecked, a wrong index would corrupt memory."""
    register_jitable(boundscheck=True, forceinline=True)(function)
