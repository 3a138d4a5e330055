"""How code was called or a log was read, in the form that reports and errors show."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from shuffleframe.contracts import UsageError


@dataclass(frozen=True)
class SpecField:
    """One choice in a spec: `given` by the user with `option`, or else inferred."""

    name: str
    value: str
    option: str
    given: bool


class Spec(ABC):
    """The frozen value in which all guessing ends. What executes it guesses nothing."""

    @abstractmethod
    def lines(self) -> list[str]:
        """Say it in sentences. The first stands alone in an error, and shows a record as read."""

    @abstractmethod
    def fields(self) -> list[SpecField]:
        """List each choice, with the option that overrules it."""


@contextmanager
def explaining(spec: Callable[[], Spec | None]) -> Iterator[None]:
    """Add to a UsageError the first line of the spec, as it stands when the error is raised."""
    try:
        yield
    except UsageError as error:
        if (known := spec()) is not None:
            # A message may end in code to copy, after a blank line. That stays last.
            message, gap, code = str(error).partition("\n\n")
            line = known.lines()[0]
            error.args = (f"{line}\n{message}{gap}{code}" if code else f"{message}\n{line}",)
        raise
