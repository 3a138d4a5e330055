"""What `measure` adds to a report. docs/reports.md lists the fields."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Measure:
    """One figure of how well an order is mixed, averaged over the epochs.

    fair, unshuffled: its exact mean for a fair shuffle, and its value for the order at the start.
    noise: how far from `fair` chance may take it.
    distance: from `fair`, where `unshuffled` is 1 away. It fails beyond any `limit`.
    along, fair_along: what `axis` names in each stretch of the epoch, and its fair mean there.
    """

    name: str
    title: str
    is_share: bool
    value: float
    fair: float
    unshuffled: float
    noise: float
    distance: float
    limit: float | None = None
    axis: str
    along: list[float]
    fair_along: list[float]

    def __post_init__(self) -> None:
        if not 0 < len(self.along) == len(self.fair_along):
            raise ValueError("a measure needs two values for each stretch of the epoch")
