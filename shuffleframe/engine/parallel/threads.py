"""Running work on threads, with the results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from shuffleframe.engine.source import Source

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 4  # tasks queued for each thread


def threads(source: Source, jobs: int) -> int:
    """Say how many threads to draw from a source with; 0 for the calling thread itself."""
    return jobs if source.parallel and jobs > 1 else 0


def keep_memory() -> None:
    """Make glibc keep freed memory, which it does once it has freed one large block.

    It would otherwise hand each chunk's arrays back to the system, and fault them in again.
    """
    np.empty(30 * 2**20, np.uint8)


def in_order(
    work: Callable[[T], R], tasks: Iterable[T], jobs: int, ahead: int = AHEAD
) -> Generator[R, None, None]:
    """Yield `map(work, tasks)` from `jobs` threads, or this one if that is 0. Close it to stop."""
    keep_memory()
    if not jobs:
        yield from map(work, tasks)
        return
    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[R]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) >= ahead * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
