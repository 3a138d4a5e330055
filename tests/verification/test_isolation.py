import errno
import io
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from shuffleframe.cli import runner
from shuffleframe.engine.checkpoint import read_header
from shuffleframe.verification import isolation
from tests.support import posix_only

GAME = """
import itertools, os, signal, subprocess, time

DECK = list("abcd")
calls = itertools.count(1)

def reverse(cards): cards.reverse()
def quits(cards): os._exit(0)
def crashes(cards): os.abort()
def loops_in_c(cards): sum(range(10**15))
def fills_the_disk(cards): raise OSError(%d, "No space left on device")

def loops(cards):
    while True:
        pass

def outside(script, seconds):
    '''Shuffle fairly, while another process signals this one part way.'''
    def shuffle(cards, rng):
        if next(calls) == 5000:
            subprocess.Popen(script.format(me=os.getpid(), parent=os.getppid()), shell=True).wait()
            time.sleep(seconds)
        rng.shuffle(cards)
    return shuffle

killed = outside("kill -KILL {me}", 60)
terminated = outside("kill -TERM {me}", 60)
command_terminated = outside("kill -TERM {parent}", 60)
both_terminated = outside("kill -TERM {parent} {me}", 60)
paused = outside("kill -STOP {me}; sleep 2.5; kill -CONT {me}", 0)

def ends_the_command(cards):
    os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(60)
""".replace("%d", str(errno.ENOSPC))
QUIET = "--size", 4, "--json", "--no-report"
RUN = *QUIET, "--samples", 2**13, "--seed", 1, "--checks", "position", "--jobs", 1
signals = posix_only("it sends signals from a shell")


@pytest.fixture(autouse=True)
def _game(write):
    write("game.py", GAME)


@pytest.mark.parametrize(
    ("name", "words"), [("quits", "exited with status 0"), ("loops", "within 0.3 seconds")]
)
def test_prove_and_mix_outlive_their_subject(cli, name, words):
    proved = cli("prove", f"game.py:{name}", "--timeout", 0.3, "--format", "html,markdown")
    assert (proved.status, words in proved.out, ": broken" in proved.out) == (1, True, True)
    assert "Mend this fault first" in next(Path("reports").glob("*.html")).read_text("utf-8")
    mixed = cli("mix", f"game.py:{name}", "--timeout", 0.3, *QUIET)
    assert (mixed.status, words in mixed.err) == (1, True)


def test_one_subject_that_exits_costs_no_other_its_proof(cli, either_start):
    outcome = cli("prove", "game.py:quits", "fisher-yates", *QUIET)
    assert [each["verdict"] for each in outcome.reports] == ["fail", "pass"]


@pytest.mark.parametrize(
    "name", ["quits", "loops", *(["crashes", "loops_in_c"] if os.name == "posix" else [])]
)
def test_a_fault_is_laid_at_the_door_of_the_code_that_was_running(cli, monkeypatch, name):
    monkeypatch.setattr(isolation, "GRACE", 2 if name == "loops_in_c" else 20)
    options = *QUIET, "--timeout", 0.3
    subject = cli("verify", f"game.py:{name}", "--expect", "game.py:reverse", *options)
    assert (subject.status, subject.reports[0]["verdict"]) == (1, "fail")
    reference = cli("verify", "game.py:reverse", "--expect", f"game.py:{name}", *options)
    assert (reference.status, reference.out) == (2, "")
    assert reference.err.startswith(f"Error: cannot use --expect game.py:{name}, so there is no")


@pytest.mark.parametrize(
    "command",
    [
        ["verify", "faro-out", "--expect"],
        ["verify", "faro-out", "game.py:reverse", "--expect"],
        ["verify", "game.py:reverse", "--start"],
        ["verify", "fisher-yates", "--valid"],
        ["prove", "fisher-yates", "--weights"],
        ["verify", "--exec", "echo a b", "--start"],
        ["audit", "game.py", "--start"],
    ],
)
def test_code_in_an_option_cannot_exit_for_us(cli, write, command):
    outcome = cli(*command, write("exits.py", "import os; os._exit(0)") + ":f", "--no-report")
    assert (outcome.status, outcome.out, outcome.err.count("Error")) == (2, "", 1)
    assert f"cannot use {command[-1]} exits.py:f" in outcome.err


def test_a_fault_that_may_be_either_ones_gives_no_verdict(cli, write):
    write("both.py", "import os; os._exit(0)")
    outcome = cli("verify", "both.py:f", "--expect", "both.py:g", *QUIET)
    assert (outcome.status, "it may be --expect both.py:g" in outcome.err) == (2, True)


def test_a_piped_log_reaches_the_isolated_process(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"b a d c\nd c a b\nc a b d\n")))
    outcome = cli("audit", "-", "--start", "game.py:DECK", "--json", "--no-report")
    assert (outcome.status, outcome.reports[0]["samples"]) == (3, 3)


@signals
@pytest.mark.parametrize("name", ["killed", "terminated"])
def test_a_kill_from_outside_is_no_verdict(cli, monkeypatch, name):
    awaited = isolation._await

    def until_it_has_exited(child, *arguments):
        news = awaited(child, *arguments)
        child.process.wait()
        return news

    monkeypatch.setattr(isolation, "_await", until_it_has_exited)
    outcome = cli("verify", f"game.py:{name}", *RUN)
    assert (outcome.status, outcome.out) == (2, "")
    assert "another program ended it" in outcome.err


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="a paused process looks like a busy one")
def test_a_pause_is_no_hang(cli):
    assert cli("verify", "game.py:paused", *RUN, "--timeout", 1).status == 0


def test_a_full_disk_is_not_the_subjects_fault(cli):
    outcome = cli("verify", "game.py:fills_the_disk", *QUIET)
    assert (outcome.status, "the disk is full" in outcome.err) == (2, True)


@signals
@pytest.mark.parametrize("name", ["command_terminated", "both_terminated"])
def test_sigterm_saves_and_reports_and_is_no_pass(cli, name):
    outcome = cli("verify", f"game.py:{name}", "--checkpoint", "run.npz", *RUN)
    (report,) = outcome.reports
    assert (outcome.status, report["verdict"], report["interrupted"]) == (143, "inconclusive", True)
    assert "SIGTERM ended the run" in report["summary"]  # so it had seen enough for a pass
    assert read_header(Path("run.npz")).stages[0].samples == report["samples"]


@signals
@pytest.mark.parametrize("command", ["prove", "mix"])
def test_sigterm_ends_every_command_alike(cli, command):
    outcome = cli(command, "game.py:ends_the_command", "fisher-yates", *QUIET)
    assert (outcome.status, outcome.out) == (143, "")
    assert "Stopped before game.py:ends_the_command, fisher-yates." in outcome.err


@pytest.mark.parametrize(
    ("subject", "verdict"), [("fisher-yates", "inconclusive"), ("flawed-sattolo", "fail")]
)
def test_sigterm_in_a_strategys_run_keeps_only_a_failure(cli, monkeypatch, subject, verdict):
    def advance(done, planned):
        if done >= 4096:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(runner.streams, "progress", lambda *_: nullcontext(advance))
    outcome = cli("verify", subject, "--keep-going", *RUN)
    assert (outcome.status, outcome.reports[0]["verdict"]) == (143, verdict)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
