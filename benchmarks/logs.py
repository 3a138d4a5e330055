"""`audit` on long logs, beside `numpy.loadtxt` only reading them.

    python benchmarks/logs.py [LINES...]

Each contender is a whole process, start-up included. They take turns, and each keeps its best
round, so a busy machine favours neither. Peak memory comes from `wait4`, so this needs Unix.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
KINDS = {  # the pool, the items in a record, and what loadtxt reads them as
    "orders of 52": (52, 52, "int"),
    "orders of cards": (52, 52, "U2"),
    "draws, 6 of 49": (49, 6, "int"),
}

# In a process of its own, since a child's peak memory starts from its parent's.
WRITE = """
import sys
import numpy as np
path, lines, size, width = sys.argv[1], *map(int, sys.argv[2:5])
rng, words = np.random.default_rng(1), np.arange(1, size + 1).astype(str).astype(object)
if sys.argv[5] != "int":
    words = np.array([rank + suit for suit in "CDHS" for rank in "A23456789TJQK"], object)
with open(path, "w") as log:
    for done in range(0, lines, 50_000):
        orders = rng.permuted(np.tile(np.arange(size), (min(50_000, lines - done), 1)), axis=1)
        log.writelines(" ".join(row) + "\\n" for row in words[orders[:, :width]].tolist())
"""
LOADTXT = "import sys, numpy; numpy.loadtxt(sys.argv[1], dtype=sys.argv[2])"


def cost(*arguments):
    """Seconds on the clock, seconds of CPU, and megabytes at the peak."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, f"{arguments} gave exit status {child.returncode}"
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    seconds = time.perf_counter() - started
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / megabyte


def race(path, dtype):
    contenders = [
        ("-c", LOADTXT, path, dtype),
        ("-m", "shuffleframe", "audit", "--no-report", path),
    ]
    rounds = [[cost(*each) for each in contenders] for _ in range(ROUNDS)]
    return map(min, zip(*rounds, strict=True))


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    columns = f"{'wall':>7} {'CPU':>7} {'peak':>8}"
    print(f"{'':27} {'loadtxt':>24} {'audit':>24}")
    print(f"{'log':16} {'lines':>10} {columns} {columns} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.txt")
        for name, (size, width, dtype) in KINDS.items():
            for lines in map(int, sys.argv[1:] or [250_000, 1_000_000, 4_000_000]):
                cost("-c", WRITE, path, lines, size, width, dtype)
                theirs, ours = race(path, dtype)
                both = ["{:6.2f}s {:6.2f}s {:5.0f} MB".format(*each) for each in (theirs, ours)]
                print(f"{name:16} {lines:>10,} {' '.join(both)} {ours[0] / theirs[0]:>6.2f}")


if __name__ == "__main__":
    main()
