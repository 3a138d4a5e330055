"""The options that say how a subject is run and read."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shuffleframe.cards.layouts import MAX_SIZE
from shuffleframe.contracts import UsageError
from shuffleframe.contracts.text import unknown
from shuffleframe.contracts.values import whole
from shuffleframe.sources.containers import CONTAINERS

Start = str | os.PathLike[str] | Iterable[Any]

TIMEOUT = 30  # seconds for one shuffle of a program, or of one subject among many
MAX_TIMEOUT = 86_400


@dataclass(frozen=True)
class Form:
    """`verify` describes the fields. `sized` and `packed`: the user chose the size, or a pack."""

    start: Start | None = None
    take: int | None = None
    items: str | None = None
    reuse: bool = False
    container: str | None = None
    timeout: float | None = None
    sized: bool = False
    packed: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.start, Iterable | os.PathLike | None):
            raise UsageError(f"the start must be some items or a file, not {self.start!r}")
        if not isinstance(self.start, str | os.PathLike | None):
            object.__setattr__(self, "start", list(self.start))  # it is read once for each size
        if self.take is not None:
            object.__setattr__(self, "take", whole("take", self.take, 1, MAX_SIZE))
        if self.container not in (None, *CONTAINERS):
            raise UsageError(unknown("container", str(self.container), CONTAINERS))
        if self.container == "rows" and self.start is not None:
            raise UsageError("the container rows holds numbers of its own, so it takes no start")
        timeout = TIMEOUT if self.timeout is None else self.timeout
        if not (isinstance(timeout, int | float) and 0 < timeout <= MAX_TIMEOUT):
            raise UsageError(f"the timeout must be above 0 and at most a day, not {timeout!r}")

    def refuse(self, subject: str, *options: str) -> None:
        """An option that would be ignored must not seem to have been tested."""
        for option in options:
            if getattr(self, option) not in (None, False, "list"):
                raise UsageError(f"--{option} does not apply to {subject}")
