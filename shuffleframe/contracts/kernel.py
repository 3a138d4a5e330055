"""Hot loops, compiled on first use so that importing a check does not import Numba."""

import functools
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

P = ParamSpec("P")
R = TypeVar("R")

_lock = threading.Lock()


@functools.cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    return numba.njit(function, cache=True, nogil=True, error_model="numpy")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Run `function` through Numba, cached on disk and free of the GIL.

    Indices are not checked, and one kernel cannot call another.
    """

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        with _lock:  # or two threads would each compile it
            compiled: Callable[P, R] = _dispatcher(function)
        return compiled(*args, **kwargs)

    return call
