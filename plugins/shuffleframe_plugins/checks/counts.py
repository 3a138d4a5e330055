"""Checks on one count per shuffle whose law is known: its mean, and its whole histogram."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace

import numpy as np

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.contracts import Array, Histogram, Tally
from shuffleframe.contracts.text import apart, rate
from shuffleframe_plugins.checks import draws

BARS = 60  # the most in a plot


class CountCheck(sf.Check):
    counted: str  # what is counted, in the plural, in words that need no statistics

    @abstractmethod
    def count(self, batch: sf.Batch) -> Array:
        """The count for each record."""

    @abstractmethod
    def law(self, layout: sf.Layout) -> stats.Law:
        """Its law for a fair shuffle."""

    def tally(self, batch: sf.Batch) -> Tally:
        counts = self.count(batch)
        histogram = self.law(batch.layout).histogram(counts)
        return {"histogram": histogram, "total": np.array([counts.sum(dtype=np.int64)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        law, observed = self.law(look.layout), tally["histogram"]
        records = int(observed.sum())
        expected = law.chances * records
        z, p_value = stats.sum_tails(observed, law.chances)
        mean, fair = apart(tally["total"][0] / records, law.mean)
        summary = f"The average number of {self.counted} was {mean}; fair is {fair}."
        findings = [
            sf.Finding(summary, p_value, statistic=z, figure=self._plot(law, observed, expected))
        ]
        if law.exact and len(starts := stats.pool(expected)) > 1:
            findings.append(self._shape(law, starts, observed, expected))
        return findings

    def _shape(
        self, law: stats.Law, starts: list[int], observed: Array, expected: Array
    ) -> sf.Finding:
        observed, expected = np.add.reduceat(observed, starts), np.add.reduceat(expected, starts)
        statistic, df, p_value = stats.g_test(observed, expected)
        worst = int(((observed - expected) ** 2 / expected).argmax())
        edges = [law.start + law.step * start for start in starts]
        if worst == df:
            values = f"{edges[worst]:,} or more"
        elif edges[worst + 1] == edges[worst] + 1:
            values = f"{edges[worst]:,}"
        else:
            high = f"{edges[worst + 1] - 1:,}"
            values = f"{edges[worst]:,} to {high}" if worst else f"at most {high}"
        share = rate(observed[worst] / observed.sum(), expected[worst] / observed.sum())
        summary = f"The number of {self.counted} was {values} {share}."
        return sf.Finding(summary, p_value, part="histogram", statistic=statistic, df=df)

    def _plot(self, law: stats.Law, observed: Array, expected: Array) -> Histogram:
        shown = np.flatnonzero((observed > 0) | (law.chances > 1e-4 * law.chances.max()))
        starts = np.arange(shown[0], shown[-1] + 1, (shown[-1] - shown[0]) // BARS + 1)
        return Histogram(
            title=self.name.replace("-", " ").capitalize(),
            axis=self.counted.partition(" (")[0],
            labels=[f"{law.start + law.step * start:,}" for start in starts],
            observed=np.add.reduceat(observed, starts).tolist(),
            expected=np.add.reduceat(expected, starts).tolist(),
        )


class FixedPoints(CountCheck):
    name = "fixed-points"
    description = "Too many or too few cards left where they started."
    counted = "cards left where they started"

    def count(self, batch: sf.Batch) -> Array:
        return draws.in_place(batch.columns)

    def law(self, layout: sf.Layout) -> stats.Law:
        return stats.rencontres(layout.size)


class Cycles(CountCheck):
    name = "cycles"
    description = "Too many or too few cycles, as when no card may swap with itself."
    counted = "cycles (rings of cards that took each other's places)"

    def count(self, batch: sf.Batch) -> Array:
        return batch.view(draws.cycles)

    def law(self, layout: sf.Layout) -> stats.Law:
        return stats.stirling(layout.size)


class Descents(CountCheck):
    name = "descents"
    description = (
        "Neighbours that are still in their starting order too often, as after a tied sort."
    )
    counted = "descents (neighbours in the reverse of their starting order)"

    def count(self, batch: sf.Batch) -> Array:
        return descents(batch.columns)

    def law(self, layout: sf.Layout) -> stats.Law:
        return stats.eulerian(layout.size)


class RisingSequences(CountCheck):
    name = "rising-sequences"
    description = "Long threads of the starting order that survive, as after too few riffles."
    counted = "rising sequences (unbroken threads of the starting order)"

    def count(self, batch: sf.Batch) -> Array:
        return descents(batch.positions) + np.int64(1)

    def law(self, layout: sf.Layout) -> stats.Law:
        law = stats.eulerian(layout.size)
        return replace(law, start=law.start + 1, mean=law.mean + 1)


def descents(columns: Array) -> Array:
    return draws.count_true(columns[:-1] > columns[1:])
