import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.engine.parallel.dispatcher import Dispatcher
from tests.engine.test_checkpoint import rewrite
from tests.support import posix_only

RUN = {"size": 4, "samples": 1024, "checks": "position", "alpha": 1e-9, "checkpoint": "run.npz"}
FLAGS = [word for name, value in RUN.items() for word in (f"--{name}", value)]
FAIR = "from random import shuffle\n"
CALL = "\ndef shuffle(cards): helper.shuffle(cards)"
ONCE = """
import itertools, os, random, time
calls = itertools.count(1)
def shuffle(cards):
    random.shuffle(cards)
    if next(calls) == {call} and not os.path.exists("once"):
        os.mkdir("once")
        {fault}
"""
DEAL = "import random\nwhile True: print(*random.sample(range(4), 4))\n"


def verify(subject="game.py:shuffle", **options):
    return sf.verify(subject, **RUN | options)


def edit(file):
    Path(file).write_text(Path(file).read_text() + "\n\n")


@pytest.mark.parametrize("call", [1, 900])
@pytest.mark.parametrize("fault", ["cards[0] = cards[1]", "raise KeyError"])
def test_a_fault_that_came_once_stands(write, fault, call):
    write("game.py", ONCE.format(call=call, fault=fault))
    first, again = verify(), verify()
    assert first.verdict == "fail"
    assert (again.verdict, again.summary, again.samples) == ("fail", first.summary, first.samples)
    assert verify(checkpoint="other.npz").verdict == "pass"


@pytest.mark.parametrize(("fault", "given_longer"), [("os._exit(0)", 1), ("time.sleep(9)", 0)])
def test_a_crash_stands_and_so_does_a_hang_until_it_is_given_longer(
    cli, write, fault, given_longer
):
    write("game.py", ONCE.format(call=900, fault=fault))
    command = "verify", "game.py:shuffle", *FLAGS, "--no-report"
    assert [cli(*command, "--timeout", 0.5).status for _ in range(2)] == [1, 1]
    assert cli(*command, "--timeout", 20).status == given_longer


def test_a_bias_that_showed_as_the_time_ran_out_stands(write, monkeypatch):
    def last_entries(self):
        orders = np.tile(np.arange(4, dtype=np.uint8), (500, 1))
        batch = sf.Batch(orders, self._source.layout, self._ledger.samples)
        return [self._ledger.tally(batch, np.random.SeedSequence(0))]

    options = {"time": 0.001, "diagnose": False}
    with monkeypatch.context() as patch:
        patch.setattr(Dispatcher, "last_entries", last_entries)
        first = verify("fisher-yates", **options)
    again = verify("fisher-yates", **options | {"time": 60})
    assert (first.verdict, again.verdict, again.summary) == ("fail", "fail", first.summary)
    assert [each.name for each in again.checks].count("position") == 1


def test_a_crash_of_other_code_is_not_recorded(cli, write):
    write("game.py", FAIR + "import os\ndef other(cards): os._exit(0)")
    verify()
    before = Path("run.npz").read_bytes()
    write("game.py", "import os; os._exit(0)")
    assert cli("verify", "game.py:shuffle", *FLAGS, "--no-report").status == 1
    assert Path("run.npz").read_bytes() == before


@pytest.mark.parametrize(
    ("game", "file"),
    [
        ("import helper" + CALL, "helper.py"),
        ("import helper" + CALL, "lib/deep.py"),
        ("def shuffle(cards):\n import helper\n helper.shuffle(cards)", "helper.py"),
        ("import runpy; shuffle = runpy.run_path('helper.py')['shuffle']", "helper.py"),
        ("import helper, pathlib; pathlib.Path('rules.txt').read_text()" + CALL, "rules.txt"),
    ],
)
def test_a_change_to_what_it_loaded_is_refused(write, game, file):
    write("game.py", game), write("rules.txt", "aces high"), write("lib/deep.py", FAIR)
    write("helper.py", "from lib.deep import shuffle"), write("lib/__init__.py")
    write("unused.py")
    first = verify()
    edit("unused.py")
    again = verify()
    assert (again.checks, again.verdict, again.warnings) == (first.checks, "pass", [])
    edit(file)
    with pytest.raises(sf.UsageError, match=f"{file} has changed since it was saved"):
        verify()


@pytest.mark.parametrize("start", ["deck.txt", "deck.py:DECK"])
def test_a_change_to_what_an_option_names_is_refused(write, start):
    (
        write("game.py", FAIR),
        write("deck.txt", "a\nb\nc\nd\n"),
        write("deck.py", "DECK = list('abcd')"),
    )
    verify(start=start)
    edit(start.partition(":")[0])
    with pytest.raises(sf.UsageError, match="has changed"):
        verify(start=start)


def test_a_helper_that_is_now_found_elsewhere_is_refused(write):
    write("game.py", "import sys; sys.path.append('lib'); import helper" + CALL)
    write("lib/helper.py", FAIR)
    verify()
    write("helper.py", "def shuffle(cards): pass")
    with pytest.raises(sf.UsageError, match=r"helper\.py is now loaded in place of lib/helper\.py"):
        verify()


def test_what_it_writes_may_change_and_its_folder_may_move(write, monkeypatch):
    counts = "from pathlib import Path\nn = Path('n.txt')\nn.write_text(n.read_text() + '.')\n"
    write("old/game.py", counts + "import helper" + CALL)
    write("old/helper.py", FAIR), write("old/n.txt")
    monkeypatch.chdir("old")
    first = verify()
    monkeypatch.chdir(shutil.copytree(".", "../new", copy_function=shutil.copy))
    assert verify().checks == first.checks


@posix_only("the wrapper is a shell script")
def test_a_wrapped_program_is_followed_as_far_as_can_be_and_the_rest_is_said(write):
    write("bin/deal.py", "import helper"), write("bin/helper.py", DEAL)
    program = {"exec": "sh " + write("run.sh", f"exec {sys.executable} bin/deal.py")}
    assert verify(None, **program).warnings == []
    assert "what another program loads cannot be seen" in verify(None, **program).warnings[0]
    edit("bin/helper.py")
    with pytest.raises(sf.UsageError, match=r"bin/helper\.py has changed"):
        verify(None, **program)


def test_a_program_that_python_starts_is_compared_too(write):
    starts = "import subprocess, sys\nsubprocess.run([sys.executable, '-S', 'deal.py'])\n"
    write("game.py", starts + FAIR), write("deal.py")
    verify()
    assert "cannot be seen" in verify().warnings[0]
    edit("deal.py")
    with pytest.raises(sf.UsageError, match=r"deal\.py has changed"):
        verify()


@pytest.mark.parametrize(("subject", "warnings"), [("game.py:shuffle", 1), ("fisher-yates", 0)])
def test_a_checkpoint_with_no_list_of_files_resumes_and_says_so(write, subject, warnings):
    write("game.py", "import helper" + CALL), write("helper.py", FAIR)
    verify(subject)
    rewrite(lambda header, _: header.pop("files"))
    report = verify(subject)
    assert report.verdict == "pass"
    assert sum("did not record them" in each for each in report.warnings) == warnings
