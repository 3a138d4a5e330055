"""Rejection loops, summed exactly.

A `while` loop that comes round with nothing changed, but for variables that it will overwrite,
has the same future as before. So the run can stop there, and a geometric series does the rest.
"""

import dis
import functools
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from inspect import CO_GENERATOR
from types import CodeType, FrameType
from typing import Any

from shuffleframe.exact.symbolic.object_graph import MAX_PLACES, SCALARS, Place, named_by, places
from shuffleframe.exact.symbolic.state import OPAQUE, contents
from shuffleframe.exact.symbolic.tree import Path, Walker, odds

_OURS = "shuffleframe.exact.", "shuffleframe.subjects."
_ENDS = {"RETURN_VALUE", "RETURN_CONST", "JUMP_FORWARD", "JUMP_BACKWARD", "RAISE_VARARGS"}
_INTROSPECTION = {"locals", "vars", "eval", "exec", "globals", "f_locals"}


class Retries:
    """Watches runs for loops that start afresh, and works out what those add to each leaf."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self.found: dict[Path, list[tuple[Path, Fraction]]] = defaultdict(list)

    @contextmanager
    def watching(self) -> Iterator[None]:
        previous = sys.gettrace()
        sys.settrace(self._entered)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _entered(self, frame: FrameType, event: str, argument: object) -> Any:
        heads = loop_heads(frame.f_code)
        if not heads or str(frame.f_globals.get("__name__")).startswith(_OURS):
            return None
        # Entering a loop that is written on one line starts no new line.
        frame.f_trace_opcodes = not heads.keys() <= _line_starts(frame.f_code)
        visits: list[tuple[int, int, list[Any], list[Place]]] = []

        def stepped(frame: FrameType, event: str, argument: object) -> Any:
            here, depth = frame.f_lasti, self._walker.depth
            if event in ("line", "opcode") and not self._walker.abandoned:
                # Going back past a loop may advance a `for` around it, which no variable shows.
                visits[:] = [visit for visit in visits if visit[0] <= here]
                if here in heads and (state := _state(frame, heads[here])):
                    for head, then, before, _ in visits:
                        if head == here and then < depth and before == state[0]:
                            self._retry(then)
                    visits.append((here, depth, *state))
            return stepped

        return stepped

    def _retry(self, depth: int) -> None:
        path, forks = tuple(self._walker.path), self._walker.forks
        steps = (Fraction(*odds(*step)) for step in zip(forks[depth:], path[depth:], strict=True))
        self.found[path[:depth]].append((path, math.prod(steps, start=Fraction(1))))
        self._walker.abandon()

    @functools.cached_property
    def _tries(self) -> dict[Path, Fraction]:
        """How often a run that reaches the start of a loop will be there, on average."""
        tries: dict[Path, Fraction] = {}
        for start in sorted(self.found, key=len, reverse=True):  # inner loops first
            back = sum(chance * _along(path, tries) for path, chance in self.found[start])
            if back < 1:
                tries[start] = 1 / (1 - Fraction(back))
        return tries

    def factor(self, path: Path) -> Fraction:
        """Return what retries multiply a leaf's chance by, once the walk is over."""
        return _along(path, self._tries)


def _along(path: Path, tries: dict[Path, Fraction]) -> Fraction:
    starts = (path[:depth] for depth in range(len(path)))
    return math.prod((tries[start] for start in starts if start in tries), start=Fraction(1))


def _state(frame: FrameType, live: set[str]) -> tuple[list[Any], list[Place]] | None:
    """Read all that a frame's future depends on. Its objects come too, to keep their ids."""
    roots = [Place(name, value) for name, value in frame.f_locals.items() if name in live]
    found = list(places([*roots, *named_by(frame.f_code, frame.f_globals)]))
    state = [
        (name, contents(value), type(value) in SCALARS or id(value)) for name, value, _ in found
    ]
    unread = len(found) >= MAX_PLACES or any(held is OPAQUE for _, held, _ in state)
    return None if unread else (state, found)


@functools.lru_cache(1024)
def _line_starts(code: CodeType) -> set[int]:
    return {offset for offset, _ in dis.findlinestarts(code)}


@functools.lru_cache(1024)
def loop_heads(code: CodeType) -> dict[int, set[str]]:
    """Map the start of each `while` loop to the variables that may be read from there on."""
    if code.co_flags & CO_GENERATOR or _INTROSPECTION & set(code.co_names):
        return {}
    steps = list(dis.get_instructions(code))
    after = _successors(code, steps)
    targets = {s.argval for s in steps if s.opcode in dis.hasjrel and s.argval <= s.offset}
    shared = {*code.co_cellvars, *code.co_freevars}
    return {
        head: shared | {name for name in code.co_varnames if _is_live(name, head, steps, after)}
        for head in targets
        if next(s for s in steps if s.offset >= head and s.opname != "EXTENDED_ARG").opname
        != "FOR_ITER"
    }


def _successors(code: CodeType, steps: list[dis.Instruction]) -> dict[int, list[int]]:
    after: dict[int, list[int]] = {step.offset: [] for step in steps}
    handlers = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if following and step.opname not in _ENDS:
            after[step.offset].append(following.offset)
        if step.opcode in dis.hasjrel:
            after[step.offset].append(step.argval)
        after[step.offset] += [
            each.target for each in handlers if each.start <= step.offset < each.end
        ]
    return after


def _is_live(
    name: str, start: int, steps: list[dis.Instruction], after: dict[int, list[int]]
) -> bool:
    """Whether some way on from `start` reads a variable before it assigns it."""
    uses = {}
    for step in steps:
        if step.opcode in dis.haslocal:  # newer Pythons pack two uses into one instruction
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            if name in names:
                uses[step.offset] = re.findall("STORE|LOAD|DELETE|$", step.opname)[
                    names.index(name)
                ]
    pending, seen = [start], set()
    while pending:
        if (offset := pending.pop()) not in seen:
            seen.add(offset)
            if offset not in uses:
                pending += after[offset]
            elif uses[offset] != "STORE":
                return True
    return False
