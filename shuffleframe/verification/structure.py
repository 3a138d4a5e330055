"""Running the structural checks with each backend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from shuffleframe.contracts import Backend, BrokenShuffleError, Finding, StructuralCheck, Subject
from shuffleframe.contracts.text import describe
from shuffleframe.report import Result
from shuffleframe.sources.base import Source
from shuffleframe.sources.target import Target
from shuffleframe.verification.results import result_of

_PLAIN_LIST = Backend("list", list)


class Inspection:
    """Keeps three culprits apart: the shuffle, a backend, and the check itself."""

    def __init__(self, target: Target, source: Source, seed: int, deterministic: bool) -> None:
        self._source = source
        self._fault: BrokenShuffleError | None = None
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
        """The subject shuffles a list of its own, so no backend can make it go wrong."""
        try:
            order = self._source.order(rng)
        except BrokenShuffleError as fault:
            self._fault = fault
            raise
        cards[:] = [cards[index] for index in order]

    def _findings(self, check: StructuralCheck, backend: Backend) -> list[Finding]:
        try:
            findings = check.inspect(self._subject, backend)
        except (Exception, SystemExit) as error:
            if self._fault:
                raise self._fault from self._fault.__cause__
            findings = [Finding(f"Using it raised {describe(error)}", broken=True)]
        if not any(finding.broken for finding in findings):
            return findings
        # What goes wrong on a plain list as well is not the backend's doing.
        if any(finding.broken for finding in check.inspect(self._subject, _PLAIN_LIST)):
            return findings
        blame = f"The backend {backend.name!r} is broken. "
        return [
            replace(each, summary=blame + each.summary) if each.broken else each
            for each in findings
        ]
