"""The contract of a game: a deal, judged in a player's own terms."""

from abc import ABC, abstractmethod

from shuffleframe.contracts.check import Check
from shuffleframe.contracts.layout import Layout


class Game(ABC):
    """A card game that `--game` can name. Its checks run beside the usual ones, and share alpha.

    `players` is the value of `--players`, or None. `layout.items` is None, or holds numbers, where
    the deal is of numbers and not of named cards.
    """

    name: str
    description: str = ""

    @abstractmethod
    def checks(self, layout: Layout, players: int | None) -> list[Check]:
        """Make the checks for such records. Raise UsageError if they are no deals of this game.

        A check replaces a registered one of the same name. Workers get them pickled.
        """

    @abstractmethod
    def dealing(self, layout: Layout, players: int | None) -> str:
        """Say, for the report, which cards of a record are taken to go where."""
