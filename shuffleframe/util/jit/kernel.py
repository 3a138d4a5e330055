"""Hot loops, compiled on first use so that importing a check does not import Numba."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Run `function` through Numba, cached on disk and free of the GIL.

    Indices are not checked, and one kernel cannot call another.
    """

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        result: R = _dispatcher(function)(*args, **kwargs)
        return result

    return call


@functools.cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    from shuffleframe.util.jit.dispatchers import compiled

    return compiled(function, [function], error_model="numpy")
