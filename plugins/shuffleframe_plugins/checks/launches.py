"""Launches: do separate processes begin with the same shuffles?

Under a fair shuffle, the openings of L processes are independent. If no opening has a chance
above q, then k of them are equal with a chance of at most C(L, k) q^(k-1). That is the p-value,
for the largest k that is seen.
"""

import math
from collections import Counter

import numpy as np

import shuffleframe as sf
from shuffleframe import LaunchCheck, Launches, Opening
from shuffleframe.toolkit import pluralize

SURE = math.log(1e-20)  # an opening is cut to the fewest records that are this unlikely


class SameLaunches(LaunchCheck):
    name = "launches"
    description = "Processes that deal the same shuffles: a fixed seed, a clock, a shared state."

    def judge(self, launches: Launches) -> list[sf.Finding]:
        groups = ("", "fresh", launches.fresh), ("forked", "forked", launches.forked)
        return [
            _finding(openings, launches, part, kind)
            for part, kind, openings in groups
            if len(openings) > 1
        ]


def _finding(openings: list[Opening], launches: Launches, part: str, kind: str) -> sf.Finding:
    records, same = most_alike(openings, launches)
    log_p = math.log(math.comb(len(openings), same)) + (same - 1) * records * _likeliest(launches)
    began = "shuffle" if records == 1 else pluralize(records, "shuffle")
    summary = f"{same} of {len(openings)} {kind} processes began with the very same {began}."
    if same == 1:
        summary = f"No two of {len(openings)} {kind} processes began with the same {began}."
    return sf.Finding(summary, math.exp(min(log_p, 0)), part=part, statistic=same)


def most_alike(openings: list[Opening], launches: Launches) -> tuple[int, int]:
    """Return how many records of each opening are compared, and the most openings that agree."""
    records = min(*map(len, openings), math.ceil(SURE / min(_likeliest(launches), -1e-9)))
    alike = Counter(tuple(map(tuple, opening[:records])) for opening in openings)
    return records, max(alike.values())


def _likeliest(launches: Launches) -> float:
    """Return the log of the likeliest record's chance: each item is of the commonest kind left."""
    if launches.likeliest is not None:
        return launches.likeliest
    layout = launches.layout
    left = np.sort(np.concatenate([np.arange(1, copies + 1) for copies in _repeated(layout)]))
    ways = np.log(left[::-1][: layout.width]).sum()
    ways += sum(math.lgamma(hand + 1) for hand in layout.hands or ())  # each in any order
    return float(ways) - math.lgamma(layout.size + 1) + math.lgamma(layout.size - layout.width + 1)


def _repeated(layout: sf.Layout) -> list[int]:
    return [1, *(copies for copies in layout.copies().tolist() if copies > 1)]
