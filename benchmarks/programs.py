"""`verify --exec` on the manual's Node adapter, beside that program writing to /dev/null.

    python benchmarks/programs.py [SAMPLES...]

The whole command is timed, start-up and launches included. The contenders take turns, and each
keeps its best round, so a busy machine favours neither.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZE, ROUNDS = 52, 3
MANUAL = Path(__file__).parents[1] / "docs" / "programs.md"


def seconds(command, folder, output):
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started, done.stdout


def race(samples, folder):
    alone = ["node", "deal.js", str(SIZE), str(samples)]
    judged = [sys.executable, "-m", "shuffleframe", "verify", "--json", "--no-report"]
    judged += ["--exec", "node deal.js {size} {count}", "--samples", str(samples)]
    node, verify = [], []
    for _ in range(ROUNDS):
        node.append(seconds(alone, folder, subprocess.DEVNULL)[0])
        taken, report = seconds(judged, folder, subprocess.PIPE)
        assert json.loads(report)["samples"] == samples
        verify.append(taken)
    return min(node), min(verify)


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    print(f"{'shuffles':>12} {'node':>8} {'verify':>8} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as folder:
        adapter = re.search(r"```js\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
        Path(folder, "deal.js").write_text(adapter[1])
        for samples in map(int, sys.argv[1:] or [2**20, 2**22]):
            node, verify = race(samples, folder)
            print(f"{samples:>12,} {node:>7.2f}s {verify:>7.2f}s {verify / node:>6.2f}")


if __name__ == "__main__":
    main()
