"""How much work an exact answer may take."""

import math
import time
from dataclasses import dataclass, field

from shuffleframe.engine.plan import Progress


class OutOfBudgetError(Exception):
    """The work that is left is known not to fit."""


@dataclass
class Budget:
    """A limit on work, in draws followed, so that the answer does not depend on the machine.

    The clock is there only for a function that is slow in itself.
    """

    draws: int
    seconds: float = math.inf
    progress: Progress | None = None
    spent: int = 0
    _start: float = field(default_factory=time.monotonic)

    @property
    def used(self) -> float:
        """The share that is gone."""
        return max(self.spent / self.draws, (time.monotonic() - self._start) / self.seconds)

    @property
    def late(self) -> bool:
        """Whether the clock has run out, so that another run may get further."""
        return time.monotonic() - self._start >= self.seconds

    def restarted(self) -> "Budget":
        """Start the clock now."""
        self._start = time.monotonic()
        return self

    def tell(self) -> None:
        if self.progress:
            self.progress(min(self.spent, self.draws), self.draws)

    def reserve(self, draws: int) -> None:
        if self.spent + draws > self.draws or self.used >= 1:
            raise OutOfBudgetError
        self.spent += draws
        self.tell()
