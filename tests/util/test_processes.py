import importlib
import logging
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

from shuffleframe.util.processes import Channel, PythonChild, ending
from tests.support import has_ended

WAYS = [False, True] if hasattr(os, "fork") else [False]


@pytest.mark.parametrize("fork", WAYS)
def test_a_child_answers_and_then_ends(fork):
    with closing(PythonChild(Channel.send, "x" * 10**6, fork=fork)) as child:
        assert child.receive(30) == "x" * 10**6
        with pytest.raises(EOFError):
            child.receive(30)
        assert child.status() == 0


@pytest.mark.parametrize("fork", WAYS)
def test_a_silent_child_times_out_and_is_ended(fork):
    with closing(PythonChild(Channel.receive, fork=fork)) as child, pytest.raises(TimeoutError):
        child.receive(0.2)
    assert child.process.poll() is not None


@pytest.fixture
def jobs(write):
    """A module of functions for a child to run."""
    source = """
        import logging, time
        def wait(channel):
            try:
                channel.send("waiting")
                time.sleep(600)
            except KeyboardInterrupt:
                channel.send("interrupted")
        def notify(channel):
            logging.getLogger("shuffleframe").info("%s%% compiled", 100)
            channel.send("done")
    """
    write("jobs.py", source)
    sys.path.insert(0, str(Path.cwd()))
    return importlib.import_module("jobs")


@pytest.mark.parametrize("fork", WAYS)
def test_a_child_that_is_interrupted_can_still_answer(jobs, fork):
    with closing(PythonChild(jobs.wait, fork=fork)) as child:
        assert child.receive(30) == "waiting"
        child.interrupt()
        assert child.receive(30) == "interrupted"
    child.interrupt()


@pytest.mark.parametrize("fork", WAYS)
def test_what_a_child_logs_is_logged_in_its_parent(jobs, fork, caplog, monkeypatch):
    monkeypatch.setattr(logger := logging.getLogger("shuffleframe"), "handlers", [caplog.handler])
    monkeypatch.setattr(logger, "propagate", False)
    with (
        caplog.at_level("INFO", logger.name),
        closing(PythonChild(jobs.notify, fork=fork)) as child,
    ):
        assert child.receive(30) == "done"
    assert caplog.messages == ["100% compiled"]


@pytest.mark.parametrize("fork", WAYS)
def test_a_child_ends_when_its_parent_is_killed(python, write, fork):
    write("sleeper.py", "import time\ndef sleep(channel):\n    channel.send(1); time.sleep(600)")
    code = f"""
import os, sleeper
from shuffleframe.util.processes import PythonChild
child = PythonChild(sleeper.sleep, fork={fork})
child.receive(30)
print(child.process.pid, flush=True)
os.kill(os.getpid(), 9)
"""
    assert has_ended(int(python("-c", code).out), within=30)


def test_a_crash_on_windows_is_named_by_its_code():
    assert ending(0xC0000005) == "crashed with error 0xC0000005"
