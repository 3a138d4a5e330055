"""The data behind a report's pictures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Histogram:
    """How often each value was seen, beside how often a fair shuffle gives it."""

    title: str
    axis: str
    labels: list[str]
    observed: list[int]
    expected: list[float]

    def __post_init__(self) -> None:
        if not 0 < len(self.labels) == len(self.observed) == len(self.expected):
            raise ValueError("a histogram needs a label and two counts for each bar")
        if min(self.observed) < 0 or min(self.expected) < 0:
            raise ValueError("a histogram's counts cannot be negative")


@dataclass(frozen=True)
class HeatMap:
    """A table of counts, each scored by its distance from fair in standard deviations.

    A fair shuffle takes some score beyond `limit` in about one table in a thousand. `caption`
    says what a cell counts, unless that is an item in a position.
    """

    title: str
    row_axis: str
    column_axis: str
    rows: list[str]
    columns: list[str]
    observed: list[list[int]]
    scores: list[list[float]]
    limit: float
    caption: str = ""

    def __post_init__(self) -> None:
        widths = [len(self.columns)] * len(self.rows)
        if any([len(row) for row in table] != widths for table in (self.observed, self.scores)):
            raise ValueError("a heat map needs a count and a score for each row and column")
        if not (self.rows and self.columns and self.limit > 0):
            raise ValueError("a heat map needs cells and a positive limit")


Figure = Histogram | HeatMap
