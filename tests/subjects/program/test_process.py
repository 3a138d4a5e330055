from contextlib import closing

from shuffleframe.subjects.program.process import Launch
from tests.support import has_ended, program

INTERRUPTED = """
import signal, subprocess, sys, threading, time
from shuffleframe.subjects.program.process import Launch

def popen(*arguments, real=subprocess.Popen, **options):
    process = real(*arguments, **options)
    print(process.pid, flush=True)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    time.sleep(0.1)
    return process

signal.signal(signal.SIGINT, signal.default_int_handler)
subprocess.Popen = popen
Launch(sys.argv[1], 1)
"""


def test_ctrl_c_just_as_a_program_starts_leaves_no_child(python):
    outcome = python("-c", INTERRUPTED, program("import time; time.sleep(99)"))
    assert "KeyboardInterrupt" in outcome.err
    assert has_ended(int(outcome.out))


def test_closing_a_launch_ends_what_its_shell_started():
    sleeper = program("import os, time; print(os.getpid(), flush=True); time.sleep(99)")
    with closing(Launch(f"{sleeper} && echo done", 60)) as launch:
        pid = int(next(launch.blocks()))
        assert not has_ended(pid, within=0)
    assert has_ended(pid, within=30)


def test_a_python_program_prints_utf_8_whatever_the_locale(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    with closing(Launch(program("print(chr(0x2660))"), 60)) as launch:
        assert b"".join(launch.blocks()).decode().strip() == "♠"
