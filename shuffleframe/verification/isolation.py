"""Verifying a subject in a process of its own, so that nothing it does can end the run.

This keeps accidents apart. It is no sandbox: the subject can do whatever its user can.
"""

import math
import signal
import sys
import threading
import time
import traceback
from contextlib import closing
from dataclasses import replace
from types import FrameType

import numpy as np

from shuffleframe import registry
from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.engine.plan import Progress
from shuffleframe.loading import GATES, is_ours
from shuffleframe.report.model import Report
from shuffleframe.shuffling.conservation import first_broken
from shuffleframe.util.processes import Channel, PythonChild, ending
from shuffleframe.verification.options import VerifyOptions
from shuffleframe.verification.verify import verify_with

FORK = sys.platform == "linux"  # elsewhere it is missing, or unsafe with the system's libraries
BEAT = 0.1  # seconds between looks at what the subject is doing
GRACE = 20  # more seconds of silence that are allowed to our own compiling
STOPPING = 5  # seconds of silence that are allowed after Ctrl-C
FRAMES = 6


def warm_up() -> None:
    """Load Numba here once, and not again in each of many forks."""
    if FORK:
        first_broken(np.zeros((1, 2), np.uint8))


def isolated(options: VerifyOptions, among_others: bool) -> Report:
    """Verify in a new process, where no one call of the subject may outlast the timeout.

    If that process hangs, crashes or exits, raise BrokenShuffleError. A subject `among_others`
    has its standard error discarded too, and may not stop the run as if by Ctrl-C.
    """
    job = replace(options, progress=None), registry.plugin_arguments()
    with closing(PythonChild(_serve, *job, fork=FORK, quiet=among_others)) as child:
        try:
            outcome = _await(child, options.timeout, options.progress)
            stopped = isinstance(outcome, Report) and outcome.interrupted
            if among_others and (stopped or isinstance(outcome, KeyboardInterrupt)):
                outcome = BrokenShuffleError("It raised KeyboardInterrupt.", "runs")
        except KeyboardInterrupt:  # it has its own session, so Ctrl-C did not reach it
            child.interrupt()
            outcome = _await(child, STOPPING, options.progress)
            if not isinstance(outcome, Report):
                raise
            outcome = replace(outcome, interrupted=True)
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _await(
    child: PythonChild, timeout: float | None, progress: Progress | None
) -> Report | BaseException:
    """Follow the child's messages until one is its outcome."""
    inside = False  # whether it is in a call of the subject
    while True:
        try:
            # A loop in C can keep the watcher from running at all.
            message = child.receive((timeout or math.inf) + (1 if inside else GRACE))
        except TimeoutError:
            return _hung(timeout or 0)
        except EOFError:
            how = ending(child.status())
            return BrokenShuffleError(f"Its process {how} before it could be judged.", "runs")
        if isinstance(message, Report | BaseException):
            return message
        inside, done = message
        if done and progress:
            progress(*done)


def _hung(timeout: float, **details: str) -> BrokenShuffleError:
    limit = f"{timeout:g} {'second' if timeout == 1 else 'seconds'}"
    summary = f"It did not return within {limit}: an endless loop, or a long wait."
    return BrokenShuffleError(summary, "runs", **details)


def _serve(channel: Channel, options: VerifyOptions, plugins: list[str]) -> None:
    """Verify, in the child, and send the outcome."""
    watcher = _Watcher(channel, options.timeout)
    signal.signal(signal.SIGINT, watcher.interrupt)
    watcher.start()
    try:
        for plugin in plugins:
            registry.register(plugin)
        channel.send(verify_with(replace(options, progress=watcher.advance)))
    except (UsageError, KeyboardInterrupt) as error:
        channel.send(error)
    except BaseException as error:
        channel.send(RuntimeError("".join(traceback.format_exception(error))))


class _Watcher(threading.Thread):
    """Tells the parent how the run goes, and where the subject is stuck if it is."""

    def __init__(self, channel: Channel, timeout: float | None) -> None:
        super().__init__(daemon=True)
        self._channel, self._timeout = channel, timeout
        self._watched = threading.get_ident()
        self._done: tuple[int, int] | None = None
        self._stop_by = math.inf

    def interrupt(self, number: int, frame: FrameType | None) -> None:
        """Raise Ctrl-C and remember it, since a bare `except:` in the subject may swallow it."""
        self._stop_by = time.monotonic() + STOPPING
        raise KeyboardInterrupt

    def advance(self, done: int, planned: int) -> None:
        self._done = done, planned
        if self._stop_by < math.inf:
            raise KeyboardInterrupt

    def run(self) -> None:
        call, since = None, 0.0
        while True:
            frame = sys._current_frames().get(self._watched)
            if (now := _gate(frame)) is not call:
                call, since = now, time.monotonic()
            elif call and self._timeout and time.monotonic() - since > self._timeout:
                self._channel.send(_hung(self._timeout, traceback=_stack(frame, call)))
            if call and time.monotonic() > self._stop_by:
                self._channel.send(KeyboardInterrupt())
            self._channel.send((call is not None, self._done))
            time.sleep(BEAT)


def _stack(frame: FrameType | None, call: FrameType) -> str:
    """Format the subject's own frames, from its `call` down to `frame`."""
    frames = traceback.extract_stack(frame)[len(traceback.extract_stack(call)) :]
    own = [each for each in frames if not is_ours(each)]
    return "".join(traceback.format_list(own[-FRAMES:])).rstrip()


def _gate(frame: FrameType | None) -> FrameType | None:
    """Find the call into the subject that is under way, if any."""
    while frame and frame.f_code not in GATES:
        frame = frame.f_back
    return frame
