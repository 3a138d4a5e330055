"""Hot loops, compiled on first use so that importing a check does not import Numba."""

import functools
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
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
    return compiled(function, [function], error_model="numpy")


def compiled(function: Callable[..., Any], parts: list[Any], **options: Any) -> Any:
    """Make Numba's dispatcher for a function made of `parts`, cached on disk if it can be."""
    import numba

    dispatcher = numba.njit(function, nogil=True, **options)
    # Loading from the cache imports each part's module by name.
    if all(part.__module__ in sys.modules for part in parts):
        with suppress(RuntimeError):  # no folder can be written to
            dispatcher.enable_caching()
            dispatcher.compile = functools.partial(_compile_locked, dispatcher.compile, dispatcher)
    return dispatcher


def _compile_locked(compile_or_load: Callable[[Any], Any], dispatcher: Any, signature: Any) -> Any:
    """Compile or load a function while holding a lock on Numba's cache.

    Two processes that write the cache at once may file code under the wrong signature.
    """
    from filelock import FileLock

    with FileLock(Path(dispatcher.stats.cache_path, "numba.lock"), mode=0o666):
        code = compile_or_load(signature)
    if dispatcher.stats.cache_misses:
        _say_compiling()
    return code


@functools.cache
def _say_compiling() -> None:
    logging.getLogger("shuffleframe").info("Compiling. Later runs start sooner.")
