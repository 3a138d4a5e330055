"""What `verify` asks of code, beyond what the engine asks of any source."""

from abc import abstractmethod
from random import Random

from shuffleframe.engine.source import Source
from shuffleframe.report.spec import Spec


class SubjectSource(Source):
    """A source that runs code. Its attributes are final only after `prepare`."""

    spec: Spec | None = None  # how the code is called; a strategy has none
    seeded = True
    once = False  # whether each shuffle comes from a process of its own
    inspected = True  # whether it is also tried on a deck of each backend
    patience: float | None = None  # seconds to spend on it, if the user names no sample count

    @abstractmethod
    def prepare(self, seed: int) -> None:
        """Try the shuffle out, before any chunk is drawn. What it shows may change the layout."""

    @abstractmethod
    def order(self, rng: Random) -> list[int]:
        """Shuffle one list."""

    def opening(self, count: int, seed: int) -> list[list[int]]:
        """Return its first records in this process, without loading anything slow."""
        rng = Random(seed)
        return [self.order(rng) for _ in range(count)]

    def name_items(self) -> None:
        """Put the subject's own items in the layout, if it has any besides numbers."""

    def affordable(self, samples: int) -> int:
        """Lower the default sample count, if each shuffle is known to be costly."""
        return samples
