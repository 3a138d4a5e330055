"""How long `measure` takes on a long order, against SciPy's rank correlation alone.

    python -m benchmarks.measure

Each figure is the least CPU time of five runs.
"""

import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

import shuffleframe as sf


def seconds(work):
    return min(timeit.repeat(work, timer=time.process_time, repeat=5, number=1))


def main(size=10**6):
    order = np.random.default_rng(0).permutation(size)
    items = order.tolist()
    base = seconds(partial(stats.spearmanr, np.arange(size), order))
    print(f"scipy.stats.spearmanr on {size:,} items: {base:.3f} s\n")
    print("| the order comes from | seconds | times spearmanr |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        np.save(npy := Path(folder, "order.npy"), order)
        np.savetxt(text := Path(folder, "order.txt"), order, "%d")
        subjects = {
            "an array": order,
            "a .npy file": npy,
            "a text file": text,
            "a generator": lambda: (item for item in items),
        }
        for name, subject in subjects.items():
            took = seconds(partial(sf.measure, subject, batch=64, labels=100))
            print(f"| {name} | {took:.3f} | {took / base:.1f} |", flush=True)


if __name__ == "__main__":
    main()
