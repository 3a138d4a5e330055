"""Taking over the clock and the process id, in a launch that ends straight afterwards.

Only the subject's own code is affected: the standard library and ours read the real ones.
"""

import datetime
import gc
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

_SECONDS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
CLOCKS = (*_SECONDS, *(f"{name}_ns" for name in _SECONDS))
PROCESS_IDS = ("getpid", "getppid")
TICK = 1_001_003  # nanoseconds a reading, so that code which waits for the clock goes on
_OTHERS = (sys.stdlib_module_names - {"uuid"}) | {"shuffleframe", "numba", "llvmlite"}


@dataclass(frozen=True)
class Frozen:
    """The time at which a launch begins, in nanoseconds, and the process id that it is told."""

    time: int
    pid: int


def is_subject(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _OTHERS


def take_over(frozen: Frozen | None) -> Counter[str]:
    """Give the subject a `frozen` clock and process id, or with None the real ones.

    Return a live count of its readings, by file. There is no way back.
    """
    readings: Counter[str] = Counter()

    def standing_in(real: Callable[..., Any], fake: Callable[..., Any]) -> Callable[..., Any]:
        def read(*args: Any, **kwargs: Any) -> Any:
            if not is_subject(caller := sys._getframe(1)):
                return real(*args, **kwargs)
            readings[file := caller.f_code.co_filename] += 1
            if frozen is None:
                return real(*args, **kwargs)
            return fake(frozen.time + TICK * readings[file], *args, **kwargs)

        return read

    def replace(module: Any, name: str, fake: Callable[..., Any]) -> None:
        if hasattr(module, name):
            # Like a built-in function, this is not bound when a class keeps it.
            setattr(module, name, staticmethod(standing_in(getattr(module, name), fake)))

    for name in _SECONDS:
        replace(time, name, lambda now, *clock: now / 1e9)
        replace(time, f"{name}_ns", lambda now, *clock: now)
    for module, name in *((os, each) for each in PROCESS_IDS), (threading, "get_native_id"):
        replace(module, name, lambda now: frozen and frozen.pid)

    # A subclass in its place would break libraries, so the type itself is changed.
    methods = gc.get_referents(vars(datetime.datetime))[0]
    for name, fake in ("now", _now), ("utcnow", _utc_now):
        methods[name] = classmethod(standing_in(methods[name], fake))
    sys._clear_type_cache()
    return readings


def _now(now: int, kind: type[datetime.datetime], tz: Any = None) -> datetime.datetime:
    return kind.fromtimestamp(now / 1e9, tz)


def _utc_now(now: int, kind: type[datetime.datetime]) -> datetime.datetime:
    return _now(now, kind, datetime.UTC).replace(tzinfo=None)
