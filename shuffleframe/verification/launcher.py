"""Starting a Python subject in new processes, and in forked ones, to see how each begins."""

import os
import pickle
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any

from shuffleframe.contracts import Layout
from shuffleframe.contracts.launches import Opening
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import Target, resolve
from shuffleframe.util.processes import Channel, PythonChild

INSIDE = "SHUFFLEFRAME_LAUNCH"  # set in a launch, whose module may itself call `verify`
FORKS = 4


@dataclass(frozen=True)
class LaunchRequest:
    """What a launch is to do: give `count` records at the size that was asked for."""

    layout: Layout
    options: SubjectOptions
    count: int
    seconds: float


def fresh_openings(
    target: Target, request: LaunchRequest, copies: int, seed: int
) -> tuple[list[Opening], list[Opening]]:
    """Return the openings of so many new processes, and of the first one's forks.

    They wait for each other before they import the subject, so that a clock reads the same.
    Those that fail are left out.
    """
    try:
        pickle.dumps(request)
    except (pickle.PicklingError, AttributeError, TypeError):  # a start of local objects
        return [], []
    where: dict[str, Any] = {"cwd": target.folder, "env": os.environ | {INSIDE: "1"}}
    deadline = time.monotonic() + request.seconds
    with ExitStack() as stack:
        children = [
            stack.enter_context(
                closing(PythonChild(_launch, target.argument, seed + k, k == 0, **where))
            )
            for k in range(copies)
        ]
        for child in children:
            _answer(child, deadline)
        for child in children:
            child.channel.send(request)
        answers = [answer for child in children if (answer := _answer(child, deadline))]
    return [fresh for fresh, _ in answers], [fork for _, forked in answers for fork in forked]


def forked_openings(source: SubjectSource, request: LaunchRequest, seed: int) -> list[Opening]:
    """Return the openings of some forks of this process, where there are such."""
    openings = []
    for k in range(FORKS if hasattr(os, "fork") else 0):
        with closing(PythonChild(_open, source, request.count, seed + k, fork=True)) as child:
            openings.append(_answer(child, time.monotonic() + request.seconds / 2 / FORKS))
    return [each for each in openings if each]


def _answer(child: PythonChild, deadline: float) -> Any:
    with suppress(TimeoutError, EOFError):
        return child.receive(deadline - time.monotonic())
    return None


def _launch(channel: Channel, argument: str, seed: int, forks: bool) -> None:
    """Be one new process."""
    channel.send("ready")
    request = channel.receive()
    with resolve(argument) as target:
        source = target.source(request.layout, request.options)
        source.prepare(seed)
        opening = source.opening(request.count, seed)
        channel.send((opening, forked_openings(source, request, seed + 1) if forks else []))


def _open(channel: Channel, source: SubjectSource, count: int, seed: int) -> None:
    """Be one fork."""
    channel.send(source.opening(count, seed))
