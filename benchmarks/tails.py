"""How often the approximate p-values are small for fair shuffles, where each is at its worst.

    python benchmarks/tails.py [RUNS [CHECK...]]

Each check is judged at the fewest shuffles at which its approximate findings apply. A ratio of 1
is exact, and one below the finding's margin keeps the promise of alpha.
"""

import sys
from collections import defaultdict

import numpy as np

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.stats.linear import complexity_tail, linear_complexity
from shuffleframe.verification.statistic import Statistic

LEVELS = (1e-2, 1e-3, 1e-4)
CASES = [
    ("position", 3, 64),
    ("position", 52, 64),
    ("successor", 3, 64),
    ("successor", 52, 64),
    ("pairwise", 3, 64),
    ("pairwise", 52, 64),
    ("fixed-points", 52, 64),
    ("orders", 3, 128),
    ("neighbours", 4, 256),
    ("draw-modulo", 10, 256),
    ("draw-triples", 52, 512),
    ("draw-birthday", 13, 4096),
    ("drift", 13, 1024),
    ("grid-together", (2, 3), 2048),
    ("two-positions", 4, 240),
    ("two-positions", "six cards", 4420),
    ("pocket-pairs", "hold'em", 30),
    ("suited-cards", "hold'em", 30),
    ("final-hands", "hold'em", 30),
    ("statistic", 13, 64),
    ("position-chi-square", 13, 260),
    ("position-runs", 13, 64),
    ("position-correlation", 13, 64),
    ("serial-correlation", 13, 64),
    ("overlaps", 13, 64),
    ("coupon-collector", 5, 1024),
    ("linear-complexity", 2, 64),
]
CARDS = tuple(map(str, sf.Deck()))


def layout_of(size):
    if isinstance(size, tuple):
        return sf.Layout(size[0] * size[1], shape=size)
    if isinstance(size, str):
        return sf.Layout(
            52, labels=CARDS, items=CARDS, hands=(1,) * (20 if size == "hold'em" else 6)
        )
    return sf.Layout(size)


class LinearComplexity(sf.Check):
    """What `--secure` does to one sequence of bits."""

    def tally(self, batch):
        return {"bits": batch.orders[:, 0]}

    def judge(self, tally, look):
        length = linear_complexity(tally["bits"].tolist())
        return [sf.Finding("", complexity_tail(length, look.samples))]


def check_named(name, layout):
    if name == "linear-complexity":
        return LinearComplexity()
    if name == "statistic":
        return Statistic(lambda deal: sum(deal[:3]), name, layout)
    if name in registry.checks.entries():
        return registry.checks[name]
    if gaming := [each for each in registry.batteries["gaming"].checks if each.name == name]:
        return gaming[0]
    return next(each for each in registry.games["holdem"].checks(layout, 6) if each.name == name)


def p_values(name, layout, samples, runs):
    check, look, found = check_named(name, layout), sf.Look(layout, samples), defaultdict(list)
    assert check.skip_reason(look) is None, (name, check.skip_reason(look))
    rng, start = np.random.default_rng(1), np.tile(np.arange(layout.size), (samples, 1))
    for run in range(runs):
        batch = sf.Batch(rng.permuted(start, axis=1)[:, : layout.width], layout)
        batch.seed = run
        for finding in check.judge(check.tally(batch), look):
            if not finding.part.endswith(("cell", "pair")):  # those are exact
                found[finding.part, finding.margin].append(finding.p_value)
    return found


def main(runs=30_000, *names):
    print(f"| finding | size | shuffles | margin | {' | '.join(f'{x:g}' for x in LEVELS)} |")
    print("|---" * (4 + len(LEVELS)) + "|")
    for name, size, samples in CASES:
        if names and name not in names:
            continue
        layout = layout_of(size)
        for (part, margin), values in p_values(name, layout, samples, int(runs)).items():
            ratios = [f"{np.mean(np.less(values, level)) / level:.1f}" for level in LEVELS]
            finding = f"{name}:{part}".rstrip(":")
            cells = [finding, layout.size, samples, margin, *ratios]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
