"""Verifying a subject in a process of its own, so that nothing it does can end the run.

This keeps accidents apart. It is no sandbox: the subject can do whatever its user can.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import FrameType
from typing import Any

import numpy as np

from shuffleframe import registry
from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.engine.run import Progress
from shuffleframe.loading import GATES, is_ours
from shuffleframe.report.model import Report
from shuffleframe.shuffling.conservation import first_broken
from shuffleframe.subjects.program.process import ending, kill_group
from shuffleframe.verification.verify import verify

BEAT = 0.1  # seconds between looks at what the subject is doing
GRACE = 20  # more seconds of silence that are allowed to our own compiling
STOPPING = 5  # seconds of silence that are allowed after Ctrl-C
FRAMES = 6


def warm_up() -> None:
    """Load Numba here once, and not again in each of many forks."""
    if sys.platform == "linux":
        first_broken(np.zeros((1, 2), np.uint8))


def isolated(
    subject: str, options: Mapping[str, Any], timeout: float | None, among: bool, progress: Progress
) -> Report:
    """`verify` in a new process, where no one call of the subject may outlast `timeout`.

    If that process hangs, crashes or exits, raise BrokenShuffleError. A subject `among` others
    has its standard error discarded too, and may not stop the run as if by Ctrl-C.
    """
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    reader, writer = context.Pipe(duplex=False)
    plugins = registry.plugin_arguments()
    process = context.Process(
        target=_serve, args=(subject, dict(options), plugins, timeout, among, writer)
    )
    process.start()
    writer.close()
    try:
        outcome = _await(process, reader, timeout, progress)
        stopped = isinstance(outcome, Report) and outcome.interrupted
        if among and (stopped or isinstance(outcome, KeyboardInterrupt)):
            outcome = BrokenShuffleError("It raised KeyboardInterrupt.", "runs")
    except KeyboardInterrupt:  # it has its own session, so Ctrl-C did not reach it
        os.kill(process.pid, signal.SIGINT)
        outcome = _await(process, reader, STOPPING, progress)
        if not isinstance(outcome, Report):
            raise
        outcome = replace(outcome, interrupted=True)
    finally:
        kill_group(process.pid)
        process.kill()
        process.join()
        reader.close()
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _await(
    process: BaseProcess, reader: Connection, timeout: float | None, progress: Progress
) -> Report | BaseException:
    heard, inside = time.monotonic(), False
    while process.is_alive() or reader.poll():
        if not reader.poll(BEAT):
            # A loop in C can keep the watcher from running at all.
            if timeout and time.monotonic() - heard > timeout + (1 if inside else GRACE):
                return _hung(timeout)
            continue
        try:
            message, heard = reader.recv(), time.monotonic()
        except EOFError:
            break
        if isinstance(message, Report | BaseException):
            return message
        inside, done = message
        if done:
            progress(*done)
    process.join(1)
    how = ending(process.exitcode or 0)
    return BrokenShuffleError(f"Its process {how} before it could be judged.", "runs")


def _hung(timeout: float, **details: str) -> BrokenShuffleError:
    limit = f"{timeout:g} second{'s' * (timeout != 1)}"
    summary = f"It did not return within {limit}: an endless loop, or a long wait."
    return BrokenShuffleError(summary, "runs", **details)


def _serve(
    subject: str,
    options: dict[str, Any],
    plugins: list[str],
    timeout: float | None,
    among: bool,
    writer: Connection,
) -> None:
    if hasattr(os, "setsid"):
        os.setsid()
    watcher = _Watcher(writer, timeout)
    signal.signal(signal.SIGINT, watcher.interrupt)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2) if among else (0, 1):
        os.dup2(nowhere, stream)
    # New objects, since the progress bar's thread may have held the old ones' locks at the fork.
    sys.stdout = os.fdopen(nowhere, "w", errors="replace")
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    sys.argv[1:] = []  # a script that reads its arguments must not find ours
    watcher.start()
    try:
        for plugin in plugins:
            registry.register(plugin)
        watcher.send(verify(subject, progress=watcher.advance, **options))
    except (UsageError, KeyboardInterrupt) as error:
        watcher.send(error)
    except BaseException as error:
        watcher.send(RuntimeError("".join(traceback.format_exception(error))))


class _Watcher(threading.Thread):
    """Tells the parent how the run goes, and where the subject is stuck if it is."""

    def __init__(self, writer: Connection, timeout: float | None) -> None:
        super().__init__(daemon=True)
        self._writer, self._timeout = writer, timeout
        self._lock, self._parent, self._pid = threading.Lock(), os.getppid(), os.getpid()
        self._watched = threading.get_ident()
        self._done: tuple[int, int] | None = None
        self._stop_by = math.inf

    def interrupt(self, number: int, frame: FrameType | None) -> None:
        """Ctrl-C is remembered, since a bare `except:` in the subject may swallow it."""
        self._stop_by = time.monotonic() + STOPPING
        raise KeyboardInterrupt

    def advance(self, done: int, planned: int) -> None:
        self._done = done, planned
        if self._stop_by < math.inf:
            raise KeyboardInterrupt

    def send(self, message: object) -> None:
        if os.getpid() != self._pid:  # the subject forked, and both halves came back
            os._exit(0)
        with self._lock, suppress(OSError):
            self._writer.send(message)

    def run(self) -> None:
        call, since = None, 0.0
        while os.getppid() == self._parent:
            frame = sys._current_frames().get(self._watched)
            if (now := _gate(frame)) is not call:
                call, since = now, time.monotonic()
            elif call and self._timeout and time.monotonic() - since > self._timeout:
                self.send(_hung(self._timeout, traceback=_stack(frame, call)))
            if call and time.monotonic() > self._stop_by:
                self.send(KeyboardInterrupt())
            self.send((call is not None, self._done))
            time.sleep(BEAT)
        kill_group(self._pid)


def _stack(frame: FrameType | None, call: FrameType) -> str:
    frames = traceback.extract_stack(frame)[len(traceback.extract_stack(call)) :]
    own = [each for each in frames if not is_ours(each)]
    return "".join(traceback.format_list(own[-FRAMES:])).rstrip()


def _gate(frame: FrameType | None) -> FrameType | None:
    """The call into the subject that is under way, if any."""
    while frame and frame.f_code not in GATES:
        frame = frame.f_back
    return frame
