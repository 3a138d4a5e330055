"""Checks on the decoded draws: is each one uniform over its range?"""

import functools
import math
from collections.abc import Iterator

import numpy as np

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.contracts import Array, Tally
from shuffleframe.contracts.layout import TABLE_LIMIT
from shuffleframe.contracts.text import apart, rate
from shuffleframe_plugins.checks import decoding
from shuffleframe_plugins.checks.tables import MARGIN

DECODINGS = {"down": decoding.downward, "up": decoding.upward}
BITS = (8, 15, 16)
READ = {
    "down": "Read as a Fisher-Yates loop from the last card to the first",
    "up": "Read as a Fisher-Yates loop from the first card to the last",
}
_EVENTS = ("picked the far end", "swapped at all", "picked from the far half")


@functools.lru_cache(4)
def _limits(size: int, way: str) -> Array:
    """For each step, the draws that are counted lie below these: _EVENTS, and then BITS.

    A b-bit value modulo k favours the first 2^b mod k choices. An upward loop adds its draw to
    the position, so there the favoured choices are the last, as we count.
    """
    choices = np.arange(1, size + 1)
    favoured = [2**bits % choices for bits in BITS]
    modulo = favoured if way == "down" else [-count % choices for count in favoured]
    return np.array([choices > 1, choices - 1, choices // 2, *modulo], np.uint32)


def _counts(batch: sf.Batch) -> dict[str, Array]:
    """For each decoding, how many draws of each step were below each limit."""
    from shuffleframe.contracts import simd

    counts = {}
    for way, view in DECODINGS.items():
        limits = _limits(batch.layout.size, way)
        counts[way] = np.empty(limits.shape, np.int64)
        simd.count_below(batch.view(view), limits.astype(batch.layout.dtype), counts[way])
    return counts


class WorstStep(sf.Check):
    name = "draw-step"
    description = "One step of the loop that is skipped, or that cannot reach an end of its range."

    def tally(self, batch: sf.Batch) -> Tally:
        steps = _watched(batch.layout.size)
        return {way: counts[: len(_EVENTS), steps] for way, counts in batch.view(_counts).items()}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        steps, findings = _watched(look.layout.size), []
        for way, counts in tally.items():
            chances = _limits(look.layout.size, way)[: len(_EVENTS), steps] / (steps + 1)
            cell, p_value = stats.worst_cell(counts, look.samples, chances)
            event, step = divmod(cell, len(steps))
            summary = (
                f"{READ[way]}, the step with {steps[step] + 1:,} choices {_EVENTS[event]} "
                f"{rate(counts.flat[cell] / look.samples, chances.flat[cell])}."
            )
            findings.append(sf.Finding(summary, p_value, part=way, statistic=counts.flat[cell]))
        return findings


@functools.lru_cache(8)
def _watched(size: int) -> Array:
    """The steps that have a choice; in a long list, those at the two ends of the loop."""
    steps = np.arange(1, size)
    return steps[(steps < TABLE_LIMIT // 2) | (steps >= size - TABLE_LIMIT // 2)]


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
            seen, fair = apart(100 - 50 * total / middle, 50)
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
        """The scores that by now have so little skew, and such small jumps, as to be normal."""
        for index in range(len(BITS)):
            for way in DECODINGS:
                _, variance, third = _score_moments(look.layout.size, way, index)
                variance, third = variance * look.samples, third * look.samples
                if variance >= (10 * look.layout.size) ** 2 and abs(third) <= 0.02 * variance**1.5:
                    yield index, way

    def tally(self, batch: sf.Batch) -> Tally:
        choices = np.arange(1, batch.layout.size + 1)
        return {way: each[len(_EVENTS) :] @ choices for way, each in batch.view(_counts).items()}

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


@functools.lru_cache(64)
def _score_moments(size: int, way: str, index: int) -> tuple[int, float, float]:
    """The mean, variance and third central moment of one shuffle's score."""
    below, choices = _limits(size, way)[len(_EVENTS) + index], np.arange(1.0, size + 1)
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
