"""Within an isolated process: telling the parent how the run goes, and where it hung or ended."""

import faulthandler
import functools
import math
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from shuffleframe.loading import GATES, is_ours
from shuffleframe.util.processes import POLL, Channel
from shuffleframe.verification.suspects import Stack, Suspect

BEAT = POLL  # seconds between looks at what users' code is doing
PAUSE = 5 * BEAT  # the most that one beat counts for: the machine may have stood still
STOPPING = 5  # seconds that a call is allowed after Ctrl-C
FRAMES = 6

_LAST_WORDS = "last-words"
_FRAME = re.compile(r'File "(.*)", line \S+ in (.*)')


class Beat(NamedTuple):
    """Whether a call of users' code is under way, and the work done and planned."""

    inside: bool
    progress: tuple[int, int] | None


class Outcome(NamedTuple):
    """What a job returned or raised, and the first signal that told it to stop."""

    value: Any
    signal: int | None


class Stuck(NamedTuple):
    """Where a call is that has run out of time, with the user's own frames as `text`."""

    stack: Stack
    text: str


class Watcher:
    """Times each call of users' code. `signal` is the first one that told this process to stop."""

    def __init__(self, channel: Channel, timeout: float | None, suspects: list[Suspect]) -> None:
        self._channel, self._timeout = channel, timeout or math.inf
        self._helpers = [each for each in suspects if each.flag]
        self._progress: tuple[int, int] | None = None
        self._pid, self._stoppable = os.getpid(), True
        self.signal: int | None = None

    @contextmanager
    def watching(self, folder: Path | None) -> Iterator[None]:
        """Watch from now on. If the process ends meanwhile, it says where in that folder."""
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, self._interrupt)
        plain_exit = os._exit
        if folder:
            with suppress(OSError):
                _leave_last_words(os.open(folder / _LAST_WORDS, os.O_WRONLY | os.O_CREAT))
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            yield
        finally:
            self._stoppable = False
            os._exit = plain_exit  # our own exit must not look like the subject's

    def advance(self, done: int, planned: int) -> None:
        self._progress = done, planned
        if self.signal:  # a bare `except:` in the subject has swallowed it
            raise KeyboardInterrupt

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Raise Ctrl-C only once, so that a second signal does not cut the saving short."""
        if os.getpid() != self._pid:  # a fork that the subject made
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        elif self._stoppable:
            self.signal, self._stoppable = number, False
            raise KeyboardInterrupt

    def _watch(self) -> None:
        ages: dict[FrameType, float] = {}  # of the calls under way, in any thread
        last, stopping = time.monotonic(), 0.0
        while True:
            passed, last = min(time.monotonic() - last, PAUSE), time.monotonic()
            frames = sys._current_frames().values()
            calls = {call: frame for frame in frames if (call := self._call_at(frame))}
            ages = {call: ages[call] + passed if call in ages else 0 for call in calls}
            if self.signal:
                stopping += passed
            if calls and stopping > STOPPING:
                self._channel.send(Outcome(KeyboardInterrupt(), self.signal))
            for call, age in ages.items():
                if age > self._timeout:
                    self._channel.send(_stuck(calls[call], call))
            self._channel.send(Beat(bool(calls), self._progress))
            time.sleep(BEAT)

    def _call_at(self, frame: FrameType | None) -> FrameType | None:
        """Find the call into users' code that a frame is part of, if any."""
        helper = None
        while frame and (code := frame.f_code) not in GATES:
            if any(each.owns(code.co_filename, code.co_name) for each in self._helpers):
                helper = frame
            frame = frame.f_back
        return frame or helper


def _stuck(frame: FrameType, call: FrameType) -> Stuck:
    frames = traceback.extract_stack(frame)[len(traceback.extract_stack(call)) - 1 :]
    own = [each for each in frames if not is_ours(each)]
    text = "".join(traceback.format_list(own[-FRAMES:])).rstrip()
    return Stuck([(each.filename, each.name) for each in own], text)


def _leave_last_words(file: int) -> None:
    """Have the stack written to a file if this process crashes, exits or signals itself."""
    pid = os.getpid()

    def telling(function: Callable[..., Any], ends_us: Callable[..., bool]) -> Any:
        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if os.getpid() == pid and ends_us(*arguments):
                faulthandler.dump_traceback(file, all_threads=False)
            return function(*arguments, **keywords)

        return call

    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, file)
        os.killpg = telling(os.killpg, lambda group, number: number and group in (0, pid))
    os._exit = telling(os._exit, lambda *status: True)
    os.kill = telling(os.kill, lambda target, number: number and target in (0, pid, -pid))
    signal.raise_signal = telling(signal.raise_signal, lambda number: True)


def ask_for_last_words(pid: int) -> None:
    """Have a process that no longer answers write down where it is, if the system allows."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.kill(pid, signal.SIGUSR1)
        time.sleep(PAUSE)


def last_words(folder: Path | None) -> Stack:
    """Read where a process was when it ended. That is nowhere if another process killed it."""
    with suppress(OSError):
        if folder:
            return _FRAME.findall((folder / _LAST_WORDS).read_text("ascii", "replace"))[::-1]
    return []
