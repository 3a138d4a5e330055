"""Starting a Python subject in new processes, and in forked ones, to see how each begins.

Run as a module, this is one such process.
"""

import json
import os
import pickle
import select
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from shuffleframe.contracts import Layout
from shuffleframe.contracts.launches import Opening
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.program.process import kill_group
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import Target, resolve

INSIDE = "SHUFFLEFRAME_LAUNCH"  # set in a launch, whose module may itself call `verify`
FORKS = 4


@dataclass(frozen=True)
class LaunchRequest:
    """What a launch is to do: give `count` records at the size that was asked for."""

    layout: Layout
    form: SubjectOptions
    count: int
    seconds: float


def fresh_openings(
    target: Target, request: LaunchRequest, copies: int, seed: int
) -> tuple[list[Opening], list[Opening]]:
    """The openings of so many new processes, and of the first one's forks; of those that ran.

    They wait for each other before they import the subject, so that a clock reads the same.
    """
    try:
        orders = [pickle.dumps((target.argument, request, seed + k, not k)) for k in range(copies)]
    except (pickle.PicklingError, AttributeError, TypeError):  # a start of local objects
        return [], []
    with ExitStack() as stack:
        children = [_started(target, request.seconds, stack) for _ in orders]
        for child in children:
            assert child.stdout
            child.stdout.read(1)
        for child, order in zip(children, orders, strict=True):
            assert child.stdin
            with suppress(OSError), child.stdin:
                child.stdin.write(order)
        answers = [_parsed(child.stdout.readline()) for child in children if child.stdout]
    answers = [each for each in answers if each]
    return [each[0] for each in answers], [fork for each in answers for fork in each[1]]


def forked_openings(source: SubjectSource, request: LaunchRequest, seed: int) -> list[Opening]:
    if not hasattr(os, "fork"):
        return []
    openings = [_in_fork(source, request, seed + k) for k in range(FORKS)]
    return [each for each in openings if each]


def _started(target: Target, seconds: float, stack: ExitStack) -> subprocess.Popen[bytes]:
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *filter(None, map(str, sys.path))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=target.folder,
        env=os.environ | {INSIDE: "1"},
        start_new_session=True,
    )
    alarm = threading.Timer(seconds, kill_group, [child.pid])
    stack.enter_context(child)
    stack.callback(kill_group, child.pid)
    stack.callback(alarm.cancel)
    alarm.start()
    return child


def _parsed(answer: bytes) -> Any:
    with suppress(ValueError):
        return json.loads(answer)
    return None


def _in_fork(source: SubjectSource, request: LaunchRequest, seed: int) -> Any:
    reader, writer = os.pipe()
    if not (pid := os.fork()):
        try:
            with os.fdopen(writer, "w") as answer:
                print(json.dumps(source.opening(request.count, seed)), file=answer)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with os.fdopen(reader, "rb") as reply:
            ready, _, _ = select.select([reply], [], [], request.seconds / 2 / FORKS)
            return _parsed(reply.readline()) if ready else None
    finally:
        os.kill(pid, 9)
        os.waitpid(pid, 0)


def _main() -> None:
    sys.path += [folder for folder in sys.argv[1:] if folder not in sys.path]
    del sys.argv[1:]
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    print(end=".", file=answer, flush=True)
    argument, request, seed, forks = pickle.load(sys.stdin.buffer)
    # If whoever asked is killed, nobody else would stop a subject that hangs.
    threading.Thread(target=_expire, args=[request.seconds], daemon=True).start()
    with resolve(argument) as target:
        source = target.source(request.layout, request.form)
        source.prepare(seed)
        opening = source.opening(request.count, seed)
        forked = forked_openings(source, request, seed + 1) if forks else []
        print(json.dumps([opening, forked]), file=answer, flush=True)


def _expire(seconds: float) -> None:
    time.sleep(seconds)
    kill_group(os.getpid())


if __name__ == "__main__":
    _main()
