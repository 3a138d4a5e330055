"""The contract of an expectation: what a shuffle is meant to do."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from shuffleframe.contracts.check import Check
from shuffleframe.contracts.layout import Layout
from shuffleframe.errors import UsageError
from shuffleframe.util.text import percent

if TYPE_CHECKING:
    from shuffleframe.report.model import Result


class Expectation:
    """What a shuffle is meant to do, if not to make every order equally likely.

    Return an instance from the hook `shuffleframe_expectations`, and `--expect` takes its `name`.
    One that needs a value is made by an option instead: `--weights` calls `given` on the one
    named "weighted", and `--valid` on "valid".

    A run calls `require` with its layout, and then judges the records with the expectation's own
    `checks`, and with those registered checks that list its `kind` in `Check.expectations`.
    A check that meets a record which must never occur raises BrokenShuffleError from `tally`,
    which fails the run at once. Diagnoses are chosen by `kind` too. With no failure, the run
    passes in the words of `passed`, unless it drew fewer than `enough` or there is a `doubt`.

    It is pickled for workers, with its checks. Several threads and sizes share it.
    """

    name: str
    description: str = ""
    hint: str = ""  # a sentence for a shuffle that is not uniform, but fits this
    random = True  # whether shuffles are drawn and judged by statistics

    @property
    def kind(self) -> str:
        """What checks and diagnoses list, to say that they can judge it. By default, its name."""
        return self.name

    def given(self, value: Any) -> "Expectation":
        """Return the expectation that an option's value makes, or this one for None."""
        if value is not None:
            raise UsageError(f"the expectation {self.name} takes no value")
        return self

    def require(self, layout: Layout) -> None:
        """Raise UsageError if such records cannot be judged against it."""

    def checks(self) -> list[Check]:
        """List the checks that it brings. Their names stand in reports and checkpoints."""
        return []

    def enough(self, layout: Layout) -> int | None:
        """Return the fewest records that a pass needs, or None for as many as uniform needs."""
        return None

    def affordable(self, layout: Layout, samples: int) -> int:
        """Lower the default sample count, if each record is costly to judge."""
        return samples

    def doubt(self, layout: Layout) -> str | None:
        """Say why no number of such records can pass, if none can."""
        return None

    def passed(self, drawn: str, sizes: int) -> str:
        """Say that it holds, after `drawn` (such as "100 shuffles") at so many sizes.

        The bounds that its checks found are stated after this.
        """
        return f"No bias was found in {drawn}{f' at {sizes} sizes' if sizes > 1 else ''}."

    def bounded(self, bound: float) -> str:
        """Complete "the chance that ... may still", from the `bound` that a check gave."""
        return f"be off by up to {percent(bound, 2)} of its fair value"

    def likeliest(self, layout: Layout) -> float | None:
        """Return the log of a chance that no one record exceeds.

        Launches are compared only if it is known, since likely records agree by chance.
        """
        return None

    def chances(self, layout: Layout) -> dict[tuple[int, ...], Fraction] | None:
        """For `prove`: map each order that may occur to its chance, at 8 items or fewer.

        If the last positions may hold their items in any order, leave them off every key.
        """
        return None

    def order(self, layout: Layout) -> list[int] | None:
        """Return the one order that is expected, if there is one."""
        return None

    def inspect(
        self, layout: Layout, shuffle: Callable[[Random], list[int]], seed: int
    ) -> list["Result"]:
        """Judge what needs no statistics, by calling the `shuffle`. Only `verify` does so."""
        return []
