"""Running the structural checks with each backend."""

import operator
from collections import deque
from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from shuffleframe.contracts import (
    Backend,
    BrokenShuffleError,
    Finding,
    StructuralCheck,
    Subject,
    UsageError,
)
from shuffleframe.engine.results import result_of
from shuffleframe.report.model import Result
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.subjects.target import Target
from shuffleframe.util.text import describe


class _Reference(MutableSequence[int]):
    """A sound backend with nothing beyond the contract, so a check that wants more fails on it."""

    def __init__(self, values: list[int]) -> None:
        self._values = list(values)

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[int]:
        return iter(self._values)

    def __getitem__(self, index: Any) -> Any:
        return self._values[operator.index(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._values[operator.index(index)] = value

    def __delitem__(self, index: Any) -> None:
        del self._values[operator.index(index)]

    def insert(self, index: int, value: int) -> None:
        self._values.insert(index, value)


class Inspection:
    """Runs the structural checks, and blames the right one of shuffle, backend and check."""

    def __init__(
        self, target: Target, source: SubjectSource, seed: int, deterministic: bool
    ) -> None:
        self._source = source
        self._fault: BrokenShuffleError | UsageError | None = None
        self._given: list[list[int]] = []  # the orders that the check in hand has had
        self._again: deque[list[int]] = deque()  # those that it is to have once more
        steps = target.routine.steps if target.routine else ()
        names = tuple(step.strategy.name for step in steps for _ in range(step.repeats))
        self._subject = Subject(
            target.name, source.layout, self._shuffle, seed, deterministic, names
        )

    def results(
        self, checks: Sequence[StructuralCheck], backends: Sequence[Backend]
    ) -> Iterator[Result]:
        for backend in backends:
            for check in checks:
                for finding in self._findings(check, backend):
                    yield result_of(check, finding, self._subject.layout, backend=backend.name)

    def _shuffle(self, cards: list[int], rng: Random) -> None:
        """Reorder `cards` as the subject does a list of its own, which no backend can spoil."""
        try:
            order = self._again.popleft() if self._again else self._source.order(rng)
        except (BrokenShuffleError, UsageError) as fault:
            self._fault = fault
            raise
        self._given.append(order)
        cards[:] = [cards[index] for index in order]

    def _findings(self, check: StructuralCheck, backend: Backend) -> list[Finding]:
        self._given, self._again = [], deque()
        findings = self._attempt(check, backend)
        if isinstance(findings, BaseException):
            findings = [Finding(f"Using it raised {describe(findings)}", broken=True)]
        if not any(finding.broken for finding in findings):
            return findings
        # What also goes wrong on a sound backend, with the same orders, is not the backend's doing.
        self._again = deque(self._given)
        control = self._attempt(check, Backend("reference", _Reference))
        if isinstance(control, BaseException):
            raise RuntimeError(f"the check {check.name!r} crashed") from control
        if any(finding.broken for finding in control):
            return control
        blame = f"The backend {backend.name!r} is broken. "
        return [
            replace(each, summary=blame + each.summary) if each.broken else each
            for each in findings
        ]

    def _attempt(self, check: StructuralCheck, backend: Backend) -> list[Finding] | BaseException:
        """Return the findings, or what was raised. The subject's own fault ends the inspection."""
        outcome: list[Finding] | BaseException
        try:
            outcome = list(check.inspect(self._subject, backend))
        except (Exception, SystemExit) as error:
            outcome = error
        if self._fault:
            raise self._fault from self._fault.__cause__
        return outcome
