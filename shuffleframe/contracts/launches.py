"""The contract of a check on how a subject begins in separate processes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from shuffleframe.contracts.check import Finding
from shuffleframe.contracts.layout import Layout

Opening = list[list[int]]  # the first records of one process


@dataclass(frozen=True)
class Launches:
    """How a subject with randomness of its own began.

    fresh: in new processes that were started together.
    forked: in processes that were forked from one that had already shuffled.
    later: in one more new process, over a second afterwards; only when a cause is sought.
    """

    layout: Layout
    fresh: list[Opening]
    forked: list[Opening]
    later: Opening | None = None


class LaunchCheck(ABC):
    """A statistical test that is judged once a run, on launches and not on batches."""

    name: str
    description: str = ""

    @abstractmethod
    def judge(self, launches: Launches) -> list[Finding]:
        """Give findings with p-values. How many may not depend on what the openings hold."""
