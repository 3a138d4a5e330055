"""How often the gaming battery fails a fair shuffle. Its promise is 1%.

python benchmarks/gaming.py [RUNS]
"""

import sys

import numpy as np

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.engine.ledger import Ledger

CASES = {
    "a pack": (sf.Layout(52), 2550),
    "5 items": (sf.Layout(5), 1024),
    "a lottery, 6 of 49": (sf.Layout(49, hands=(6,)), 1024),
}


def false_alarms(layout, samples, runs):
    battery, rng = registry.batteries["gaming"], np.random.default_rng(1)
    start, failed = np.tile(np.array(layout.kinds or range(layout.size)), (samples, 1)), 0
    for _ in range(runs):
        ledger = Ledger(battery.checks, layout, [samples], battery.alpha)
        batch = sf.Batch(rng.permuted(start, axis=1)[:, : layout.width], layout)
        ledger.add(ledger.tally(batch, np.random.SeedSequence(0)))
        failed += ledger.failed
    return failed


def main(runs=2000):
    print("| records | games | runs | failed |\n|---|---|---|---|")
    for name, (layout, samples) in CASES.items():
        failed = false_alarms(layout, samples, runs)
        print(f"| {name} | {samples:,} | {runs:,} | {failed} ({failed / runs:.2%}) |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
