import os
import subprocess
import sys
from pathlib import Path

import pytest

LOOPS = """
    import logging, sys
    import numpy as np
    import shuffleframe as sf

    @sf.kernel
    def total(values):
        return values.sum()

    def main():
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        print(*(total(np.arange(5).astype(kind)) for kind in sys.argv[1:]))
"""
RUN = ["-c", "import loops; loops.main()"]


@pytest.fixture(autouse=True)
def _loops(write, monkeypatch):
    write("loops.py", LOOPS)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)


def test_first_runs_side_by_side_leave_a_sound_cache(python):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, *RUN, kind], **pipes) for kind in ("u1", "f8")]
    said = "Compiling. Later runs start sooner.\n"
    assert [run.communicate() for run in runs] == [("10\n", said), ("10.0\n", said)]
    later = python(*RUN, "u1", "f8")
    assert (later.out, later.err) == ("10 10.0\n", "")


def test_it_runs_where_nothing_can_be_written(write, python):
    """Files stand where the folders would go, which stops even root."""
    write("__pycache__")
    home = str(Path(write("home")).absolute())
    outcome = python(*RUN, "u1", env=os.environ | {"HOME": home, "XDG_CACHE_HOME": home})
    assert (outcome.status, outcome.out) == (0, "10\n")
