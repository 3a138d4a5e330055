"""Generation and verification at 52 cards, side by side with NumPy.

    python benchmarks/throughput.py

The contenders take turns, and each keeps its best round, so a busy machine favours neither.
"""

import math
import platform
import time

import numpy as np
from scipy import stats

import shuffleframe as sf
from shuffleframe.shuffling.routine import parse
from shuffleframe.sources.strategy import CompiledSource
from shuffleframe.verification import schedule

SIZE, SAMPLES, ROUNDS = 52, 2**23, 3
BATCH = 4096  # NumPy is quickest on int64 rows that stay in the cache


def numpy_batches():
    rng, start = np.random.default_rng(1), np.tile(np.arange(SIZE), (BATCH, 1))
    batch = start.copy()
    for _ in range(SAMPLES // BATCH):
        yield rng.permuted(start, axis=1, out=batch)


def numpy_generation():
    for _ in numpy_batches():
        pass


def numpy_script():
    table, offsets = np.zeros(SIZE * SIZE, np.int64), np.arange(SIZE) * SIZE
    for batch in numpy_batches():
        batch += offsets
        table += np.bincount(batch.ravel(), minlength=SIZE * SIZE)
    stats.chisquare(table)


def generation():
    """Includes the test that every order is a permutation."""
    source = CompiledSource(parse("fisher-yates"), sf.Layout(SIZE))
    for chunk in schedule.chunks(SIZE, SAMPLES, seed=1):
        source.draw(chunk)


def verification():
    report = sf.verify("fisher-yates", samples=SAMPLES, seed=1, jobs=2)
    assert report.samples == SAMPLES


def race(*contenders):
    """Nanoseconds a shuffle for each."""
    best = [math.inf] * len(contenders)
    for _ in range(ROUNDS):
        for lane, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            best[lane] = min(best[lane], (time.perf_counter() - started) * 1e9 / SAMPLES)
    return best


def main():
    print(f"{platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}\n")
    print("| work | shuffleframe | NumPy | ratio | target |\n|---|---|---|---|---|")
    for work, ours, theirs, target in [
        ("generation, one core", generation, numpy_generation, 4),
        ("whole verification, two cores", verification, numpy_script, 2),
    ]:
        we, they = race(ours, theirs)
        print(f"| {work} | {we:.0f} ns | {they:.0f} ns | {they / we:.1f}x | {target}x |")


if __name__ == "__main__":
    main()
