import os

import pytest

INTERRUPTED = """
import os, signal, subprocess, time
from shuffleframe.subjects.program.process import Launch

def popen(*arguments, real=subprocess.Popen, **options):
    process = real(*arguments, **options)
    print(process.pid, flush=True)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.1)
    return process

signal.signal(signal.SIGINT, signal.default_int_handler)
subprocess.Popen = popen
Launch("exec sleep 99", 1)
"""


def test_ctrl_c_just_as_a_program_starts_leaves_no_child(python):
    outcome = python("-c", INTERRUPTED)
    assert "KeyboardInterrupt" in outcome.err
    with pytest.raises(ProcessLookupError):
        os.kill(int(outcome.out), 0)
