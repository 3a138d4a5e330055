"""The speed and memory of verification, each as a ratio to a baseline taken beside it.

    pip install matplotlib  # one baseline imports it
    python benchmarks/throughput.py [WORD]   # only the rows that hold WORD

The contenders take turns, and each keeps its best round, so a busy machine favours neither.
"""

import math
import platform
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from scipy import stats

import shuffleframe as sf
from shuffleframe.engine import schedule
from shuffleframe.shuffling.routine import parse
from shuffleframe.subjects.strategy import CompiledSource

SIZE, SAMPLES, CALLS, ITEMS, ROUNDS = 52, 2**25, 2**18, 2**27, 4
BATCH = 4096  # NumPy is quickest on int64 rows that stay in the cache
COMMAND = Path(sys.executable).with_name("shuffleframe")
# A child's peak starts at its parent's size, so a small process stands between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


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


def verification(jobs=2, subject="fisher-yates", samples=SAMPLES, size=SIZE):
    report = sf.verify(subject, size=size, samples=samples, seed=1, jobs=jobs)
    assert report.samples == samples


def plain_shuffle(cards, rng):
    rng.shuffle(cards)


def only_calling():
    cards, rng = list(range(SIZE)), Random(1)
    for _ in range(CALLS):
        plain_shuffle(cards, rng)


def long_decks(size):
    return partial(verification, size=size, samples=ITEMS // size)


def run(*command):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def command(line):
    return partial(run, COMMAND, *line.split())


def importing(modules):
    return partial(run, sys.executable, "-c", f"import {modules}")


def race(*contenders):
    """The seconds that each takes, warm."""
    best = [math.inf] * len(contenders)
    for _ in range(ROUNDS):
        for lane, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            best[lane] = min(best[lane], time.perf_counter() - started)
    return best


def faster(ours, theirs):
    we, they = (seconds * 1e9 / SAMPLES for seconds in race(ours, theirs))
    return f"{we:.0f} ns | {they:.0f} ns | {they / we:.2f}x as fast"


def slower(ours, theirs):
    we, they = race(ours, theirs)
    return f"{we:.2f} s | {they:.2f} s | {we / they:.2f}x the time"


def memory():
    verify = [sys.executable, "-c", PEAK, COMMAND, "verify", "fisher-yates", "--seed", "1"]
    unit = 2**20 if sys.platform == "darwin" else 2**10
    we, they = (int(run(*verify, "--samples", count)) / unit for count in ("1e8", "1e7"))
    return f"{we:.0f} MiB | {they:.0f} MiB | {we / they:.2f}x the memory"


HEAVY, LIGHT = "scipy.stats, numba, matplotlib.pyplot", "numpy, click, rich.console"
ROWS = [
    (
        "generation, one core",
        "`Generator.permuted`",
        partial(faster, generation, numpy_generation),
        4,
    ),
    (
        "every check, two cores",
        "NumPy, one chi-square",
        partial(faster, verification, numpy_script),
        3,
    ),
    ("two cores", "one core", partial(faster, verification, partial(verification, 1)), 1.8),
    (
        "a Python function, `--jobs 1`",
        "only calling it",
        partial(slower, partial(verification, 1, plain_shuffle, CALLS), only_calling),
        1.25,
    ),
    (
        "the process `verify fisher-yates`",
        f"`import {HEAVY}`",
        partial(slower, command("verify fisher-yates --seed 1"), importing(HEAVY)),
        1.5,
    ),
    *(
        (
            f"the process `{line}`",
            f"`import {LIGHT}`",
            partial(slower, command(line), importing(LIGHT)),
            2,
        )
        for line in ("--help", "list", "shuffle", "deal")
    ),
    ("peak memory at 10^8", "at 10^7", memory, 1.2),
    (
        "2^27 items in decks of 100,000",
        "in decks of 10,000",
        partial(slower, long_decks(100_000), long_decks(10_000)),
        2,
    ),
]


def main(word=""):
    print(f"{platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}\n")
    print("| work | baseline | ours | baseline's | ratio | target |\n" + "|---" * 6 + "|")
    for work, baseline, measure, target in ROWS:
        if word in work:
            print(f"| {work} | {baseline} | {measure()} | {target}x |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
