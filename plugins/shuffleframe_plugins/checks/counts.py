"""Checks on one count per shuffle whose law is known: its mean, and its whole histogram."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Histogram, Tally, stats
from shuffleframe.toolkit import apart, rate
from shuffleframe_plugins.checks import views

BARS = 60  # the most in a plot


@dataclass(frozen=True)
class Count:
    """Something to count in a shuffle: `words` name it, and `gloss` explains them."""

    words: str
    gloss: str
    view: Callable[[sf.Batch], Array]
    law: Callable[[int], stats.Law]

    def __str__(self) -> str:
        return f"{self.words} ({self.gloss})" if self.gloss else self.words


FIXED_POINTS = Count(
    "cards left where they started", "", views.fixed_points, lambda n: stats.rencontres(n)
)
CYCLES = Count(
    "cycles",
    "rings of cards that took each other's places",
    views.cycles,
    lambda n: stats.stirling(n),
)
DESCENTS = Count(
    "descents",
    "neighbours in the reverse of their starting order",
    views.descents,
    lambda n: stats.eulerian(n),
)
RISING_SEQUENCES = Count(
    "rising sequences",
    "unbroken threads of the starting order",
    views.rising_sequences,
    lambda n: stats.rising_sequences(n),
)


class CountCheck(sf.Check):
    def __init__(self, name: str, count: Count, description: str) -> None:
        self.name, self.count, self.description = name, count, description

    def tally(self, batch: sf.Batch) -> Tally:
        return tally_counts(batch.view(self.count.view), self.count.law(batch.layout.size))

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        return judge_counts(tally, self.count.law(look.layout.size), str(self.count))

    def figure(self, tally: Tally, look: sf.Look) -> Histogram:
        law, observed = self.count.law(look.layout.size), tally["histogram"]
        shown = np.flatnonzero((observed > 0) | (law.chances > 1e-4 * law.chances.max()))
        starts = np.arange(shown[0], shown[-1] + 1, (shown[-1] - shown[0]) // BARS + 1)
        labels = [f"{law.start + start:,}" for start in starts]
        if not law.exact or len(law.chances) < look.layout.size:
            # The law was cut short, and its ends took what lay beyond.
            if starts[0] == 0 and law.start > 1:
                labels[0] = f"≤{labels[0]}"
            if shown[-1] == len(observed) - 1:
                labels[-1] += "+"
        return Histogram(
            title=self.name.replace("-", " ").capitalize(),
            axis=self.count.words,
            labels=labels,
            observed=np.add.reduceat(observed, starts).tolist(),
            expected=np.add.reduceat(law.chances * look.samples, starts).tolist(),
        )


def tally_counts(counts: Array, law: stats.Law) -> Tally:
    return {"histogram": law.histogram(counts), "total": np.array([counts.sum(dtype=np.int64)])}


def judge_counts(tally: Tally, law: stats.Law, what: str) -> list[sf.Finding]:
    """Test the mean of a count, and its histogram once that fills two cells."""
    observed, total = tally["histogram"], int(tally["total"][0])
    records = int(observed.sum())
    findings = [judge_mean(total, records, law, what)]
    if law.exact and len(starts := stats.pool(law.chances * records)) > 1:
        observed, expected = (
            np.add.reduceat(each, starts) for each in (observed, law.chances * records)
        )
        statistic, df, p_value = stats.g_test(observed, expected)
        worst = int(((observed - expected) ** 2 / expected).argmax())
        values = _span([law.start + start for start in starts], worst)
        share = rate(observed[worst] / records, expected[worst] / records)
        summary = f"The number of {what} was {values} {share}."
        findings.append(sf.Finding(summary, p_value, part="histogram", statistic=statistic, df=df))
    return findings


def judge_mean(total: int, records: int, law: stats.Law, what: str, part: str = "") -> sf.Finding:
    z, p_value = stats.sum_tails(total, records, law)
    return sf.Finding(average(what, total / records, law.mean), p_value, part=part, statistic=z)


def average(what: str, seen: float, fair: float) -> str:
    return "The average number of {} was {}; fair is {}.".format(what, *apart(seen, fair))


def _span(edges: list[int], cell: int) -> str:
    if cell == len(edges) - 1:
        return f"{edges[cell]:,} or more"
    low, high = edges[cell], edges[cell + 1] - 1
    if low == high:
        return f"{low:,}"
    return f"{low:,} to {high:,}" if cell else f"at most {high:,}"


def count_checks() -> list[CountCheck]:
    return [
        CountCheck(
            "fixed-points", FIXED_POINTS, "Too many or too few cards left where they started."
        ),
        CountCheck(
            "rising-sequences",
            RISING_SEQUENCES,
            "Long threads of the starting order that survive, as after too few riffles.",
        ),
        CountCheck(
            "descents", DESCENTS, "Neighbours that keep their starting order, as ties in a sort do."
        ),
        CountCheck(
            "cycles", CYCLES, "Too many or too few cycles, as when no card may swap with itself."
        ),
    ]
