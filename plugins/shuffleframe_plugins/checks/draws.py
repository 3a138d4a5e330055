"""Checks on the decoded draws: is each one uniform over its range?"""

import functools
import math
from collections.abc import Iterator

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally, stats
from shuffleframe.toolkit import TABLE_LIMIT, apart, rate
from shuffleframe_plugins.checks import decoding
from shuffleframe_plugins.checks.tables import MARGIN

DECODINGS = {"down": decoding.downward, "up": decoding.upward}
BITS = (8, 15, 16)
READ = {
    "down": "Read as a Fisher-Yates loop from the last card to the first",
    "up": "Read as a Fisher-Yates loop from the first card to the last",
}
_EVENTS = ("picked the far end", "swapped at all", "picked from the far half")


def _below(draws: Array, limits: Array) -> Array:
    """Count, for each row of limits, the draws of each step that are below its limit."""
    from shuffleframe.toolkit import simd

    counts = np.empty(limits.shape, np.uint32)
    simd.count_below(draws, limits.astype(draws.dtype, copy=False), counts)
    return counts


class WorstStep(sf.Check):
    name = "draw-step"
    description = "One step of the loop that is skipped, or that cannot reach an end of its range."

    def tally(self, batch: sf.Batch) -> Tally:
        steps, limits = _tested_steps(batch.layout.size)
        rows = steps if batch.layout.binned else slice(1, None)
        return {
            way: _below(batch.view(view)[rows], limits).astype(np.int64)
            for way, view in DECODINGS.items()
        }

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        steps, limits = _tested_steps(look.layout.size)
        chances, findings = limits / (steps + 1), []
        for way, counts in tally.items():
            cell, p_value = stats.worst_cell(counts, look.samples, chances)
            event, step = divmod(cell, len(steps))
            summary = (
                f"{READ[way]}, the step with {steps[step] + 1:,} choices {_EVENTS[event]} "
                f"{rate(counts.flat[cell] / look.samples, chances.flat[cell])}."
            )
            findings.append(sf.Finding(summary, p_value, part=way, statistic=counts.flat[cell]))
        return findings


@functools.lru_cache(8)
def _tested_steps(size: int) -> tuple[Array, Array]:
    """Return the steps with a choice (in a long list, those at its ends), and their limits."""
    steps = np.arange(1, size)
    steps = steps[(steps < TABLE_LIMIT // 2) | (steps >= size - TABLE_LIMIT // 2)]
    return steps, np.array([np.ones_like(steps), steps, (steps + 1) // 2])


class LowDraws(sf.Check):
    name = "draw-low"
    description = "Draws that run low or high, as when each card swaps with any position."

    def skip_reason(self, look: sf.Look) -> str | None:
        if self._variance(look) < 100:  # the sum must be smooth to be normal
            return "needs more shuffles"
        return super().skip_reason(look)

    def _variance(self, look: sf.Look) -> float:
        n = look.layout.size
        return look.samples * n * (n - 1) * (2 * n + 5) / 72

    def tally(self, batch: sf.Batch) -> Tally:
        return {way: np.array([_sum(batch.view(view).ravel())]) for way, view in DECODINGS.items()}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        middle, findings = look.samples * math.comb(look.layout.size, 2) / 2, []
        for way, (total,) in tally.items():
            z = (total - middle) / math.sqrt(self._variance(look))
            seen, fair = apart(100 - total / middle * 50, 50)
            summary = f"{READ[way]}, swaps reached {seen}% of the way on average; fair is {fair}%."
            p_value = stats.normal_tails(max(abs(z) - 0.5 / math.sqrt(self._variance(look)), 0))
            findings.append(sf.Finding(summary, p_value, part=way, statistic=z))
        return findings


class ModuloDraws(sf.Check):
    """The score test against a b-bit value modulo k: a favoured choice of k counts k."""

    name = "draw-modulo"
    description = "An 8, 15 or 16-bit random number taken modulo the number of choices."

    def skip_reason(self, look: sf.Look) -> str | None:
        if not any(self._testable(look)):
            return "needs more shuffles" if look.layout.size > 2 else "needs 3 items"
        return super().skip_reason(look)

    def _testable(self, look: sf.Look) -> Iterator[tuple[int, str]]:
        """Yield the scores whose skew and jumps are by now small enough to be normal."""
        for index in range(len(BITS)):
            for way in DECODINGS:
                _, variance, third = _score_moments(look.layout.size, way, index)
                variance, third = variance * look.samples, third * look.samples
                if variance >= (10 * look.layout.size) ** 2 and abs(third) <= 0.02 * variance**1.5:
                    yield index, way

    def tally(self, batch: sf.Batch) -> Tally:
        size = batch.layout.size
        choices = np.arange(1, size + 1)
        return {
            way: np.array([row @ choices for row in _below(batch.view(view), _limits(size, way))])
            for way, view in DECODINGS.items()
        }

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        findings = []
        for index, way in self._testable(look):
            mean, variance, _ = _score_moments(look.layout.size, way, index)
            total = int(tally[way][index])
            z = (total - look.samples * mean) / math.sqrt(look.samples * variance)
            share, fair = (
                each / math.comb(look.layout.size + 1, 2) for each in (total / look.samples, mean)
            )
            often = rate(share, fair) if way == "down" else rate(1 - share, 1 - fair)
            summary = (
                f"{READ[way]}, the choices that {BITS[index]}-bit modulo arithmetic favours "
                f"were made {often}."
            )
            part = f"{BITS[index]}-{way}"
            findings.append(
                sf.Finding(summary, stats.normal_tails(z), part=part, statistic=z, margin=MARGIN)
            )
        return findings


@functools.lru_cache(4)
def _limits(size: int, way: str) -> Array:
    """Return, for each number of bits and each step, the limit of the favoured choices.

    A b-bit value modulo k favours the first 2^b mod k choices.

    An upward loop adds its draw to the position, so as we count, its favoured choices are the
    last; the limit then marks off the others.
    """
    choices = np.arange(1, size + 1, dtype=np.uint32)
    favoured = np.array([2**bits % choices for bits in BITS])
    return favoured if way == "down" else np.where(favoured, choices - favoured, 0)


@functools.lru_cache(64)
def _score_moments(size: int, way: str, index: int) -> tuple[int, float, float]:
    """Return the mean, variance and third central moment of one shuffle's score."""
    below, choices = _limits(size, way)[index], np.arange(1.0, size + 1)
    spread = below * (choices - below)
    return int(below.sum()), float(spread.sum()), float(spread @ (choices - 2.0 * below))


@sf.kernel
def _sum(values: Array) -> np.int64:
    total = np.int64(0)
    for first in range(0, len(values), 256):  # so few that 32 bits hold their sum
        piece, subtotal = values[first : first + 256], np.uint32(0)
        for i in range(len(piece)):
            subtotal = np.uint32(subtotal + piece[i])
        total += np.int64(subtotal)
    return total
