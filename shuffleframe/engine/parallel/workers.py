"""Drawing and tallying in other processes: on this machine, or on a Dask cluster."""

import functools
import logging
import math
import os
import pickle
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from shuffleframe.contracts import Batch, UsageError
from shuffleframe.engine.ledger import Entry, Ledger
from shuffleframe.engine.parallel.threads import keep_memory
from shuffleframe.engine.schedule import Chunk
from shuffleframe.engine.source import Source
from shuffleframe.util.processes import await_orphaning
from shuffleframe.util.text import describe, text_of

CONNECTING = 10  # seconds to wait for a scheduler
DESERTED = 60  # seconds to wait for a cluster that has no worker

_one_at_a_time = threading.Lock()


class Workers(ABC):
    """Other processes, which take tasks of a few chunks each."""

    @abstractmethod
    def slots(self) -> int:
        """Say how many tasks they can work on at once."""

    @abstractmethod
    def submit(self, payload: bytes, task: list[Chunk]) -> Any:
        """Start `tally_task` on a worker, and return its future."""

    def entry(self, future: Any) -> Entry | None:
        """Return a task's result, or None if that has not come after a short wait."""
        try:
            if (error := future.exception(timeout=0.2)) is None:
                # A result may yet be lost with the last worker, before it is fetched.
                entry: Entry = future.result(timeout=DESERTED)
                return entry
        except TimeoutError:
            return None
        raise error

    def close(self) -> None:  # noqa: B027
        """Release them at the end of the run at one size."""


class Processes(Workers):
    """Workers on this machine, in new interpreters.

    A fork would copy the subject's locks and threads half way.
    """

    def __init__(self, jobs: int) -> None:
        import loky

        self._jobs = jobs
        self._pool = loky.ProcessPoolExecutor(
            jobs,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"PYTHONSAFEPATH": "1"},  # or a user's queue.py hides Python's own
        )

    def slots(self) -> int:
        return self._jobs

    def submit(self, payload: bytes, task: list[Chunk]) -> Any:
        return self._pool.submit(tally_task, payload, task)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        await_orphaning(parent)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster(Workers):
    """The workers of a Dask cluster, which gives the task of a lost one to another."""

    def __init__(self, client: Any) -> None:
        self._client, self._slots = client, 0
        self._asked, self._staffed = -math.inf, math.inf

    def slots(self) -> int:
        if (now := time.monotonic()) > self._asked + 1:  # workers come and go
            threads = self._client.nthreads(callback_timeout=DESERTED)
            self._slots, self._asked = sum(threads.values()), now
            self._staffed = now if self._slots else min(self._staffed, now)
        if now > self._staffed + DESERTED and not self._slots:
            raise UsageError(f"it has had no worker for {DESERTED} seconds")
        return max(self._slots, 1)

    def explain(self, error: Exception) -> Exception:
        """Word an error plainly if it means that the scheduler is gone."""
        lost = "scheduler-connection-lost" in text_of(error) or self._client.status != "running"
        if lost or isinstance(error, TimeoutError) or type(error).__name__ == "CommClosedError":
            return UsageError("its scheduler was lost")
        return error

    def submit(self, payload: bytes, task: list[Chunk]) -> Any:
        return self._client.submit(tally_task, payload, task, pure=False)


@contextmanager
def cluster_at(address: str | None, client: Any) -> Iterator[Cluster | None]:
    """Connect to the cluster that was asked for, if any. The user's own client is left open."""
    if address is None:
        if not (client is None or hasattr(client, "nthreads")):
            raise UsageError(f"client must be a dask.distributed.Client, not {client!r:.80}")
        yield None if client is None else Cluster(client)
        return
    if client is not None or not address:  # with no address, Dask would start a cluster
        raise UsageError("give either a scheduler's address, such as tcp://host:8786, or a client")
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            'a cluster needs Dask: in the shuffleframe folder, run pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except Exception as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {describe(error)}") from None
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # it would log a lost scheduler with pages of traceback
    try:
        yield Cluster(client)
    finally:
        with suppress(Exception):  # the run stands, though the scheduler is gone
            client.close(timeout=CONNECTING)
        logger.setLevel(level)


def payload(source: Source, ledger: Ledger) -> bytes:
    """Pickle all that a worker needs: the user's modules whole, and installed ones by name."""
    import cloudpickle

    known = cloudpickle.list_registry_pickle_by_value()
    own = [module for module in users_modules() if module.__name__ not in known]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps((source, ledger.blank())))
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def users_modules() -> list[ModuleType]:
    """List the imported modules that are neither installed, nor Python's, nor ours."""
    return [module for name, module in list(sys.modules.items()) if _is_users(name, module)]


def _is_users(name: str, module: object) -> bool:
    names = vars(module) if type(module) is ModuleType else {}
    file, package = Path(names.get("__file__") or ""), name.partition(".")[0]
    return (
        file.suffix == ".py"
        and names.get("__name__") == name
        and package not in {"shuffleframe", "shuffleframe_plugins", *sys.stdlib_module_names}
        and not {"site-packages", "dist-packages"} & set(file.parts)
    )


def tally_task(payload: bytes, task: list[Chunk]) -> Entry:
    """Draw and tally some chunks, in a worker."""
    with _one_at_a_time:
        source, ledger = _opened(payload)

    def tally(chunk: Chunk) -> Entry:
        if source.parallel:
            orders = source.draw(chunk)
        else:
            with _one_at_a_time:  # a function may seed a generator that all threads share
                orders = source.draw(chunk)
        return ledger.tally(Batch(orders, source.layout, chunk.start), chunk.seed)

    return ledger.merged([tally(chunk) for chunk in task])


@functools.lru_cache(2)
def _opened(payload: bytes) -> tuple[Source, Ledger]:
    keep_memory()
    opened: tuple[Source, Ledger] = pickle.loads(payload)
    return opened
