"""How code was called or a log was read, in the form that reports and errors show."""

from abc import ABC, abstractmethod
from dataclasses import dataclass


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
