import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.util import processes
from shuffleframe.verification import isolation
from tests.support import posix_only

WEAVE = "[x for pair in zip(c[: len(c) // 2], c[len(c) // 2 :]) for x in pair]"
RIGHT = f"def out_shuffle(c): return {WEAVE}\n"
HELPED = "import helper\ndef out_shuffle(c): return helper.mix(c)"
LATE = "def out_shuffle(c):\n import helper\n return helper.mix(c)"
KILLED = "exited with status 9" if sys.platform == "win32" else "SIGKILL"

# Each submission's code, and the verdict and some words that its row must have.
CLASS = {
    "right": (RIGHT, "pass", ""),
    "in-place": (f"def out_shuffle(c): c[:] = {WEAVE}", "pass", ""),
    "yields": (f"def out_shuffle(c): yield from {WEAVE}", "pass", ""),
    "array": (f"import numpy\ndef out_shuffle(c): return numpy.array({WEAVE})", "pass", ""),
    "prints": (f"import sys\nprint(1); print(2, file=sys.stderr)\n{RIGHT}", "pass", ""),
    "moves-away": (f"import os\nos.chdir('..')\n{RIGHT}", "pass", ""),
    "leaves-thread": (f"import threading as t\nt.Timer(99, id).start()\n{RIGHT}", "pass", ""),
    "helper-right": (HELPED, "pass", ""),
    "helper-wrong": (HELPED, "fail", "first difference"),
    "late-helper-right": (LATE, "pass", ""),
    "late-helper-wrong": (LATE, "fail", "first difference"),
    "inverse": ("def out_shuffle(c): return c[::2] + c[1::2]", "fail", "inverse"),
    "in-shuffle": (f"def out_shuffle(c):\n c = c[4:] + c[:4]\n return {WEAVE}", "fail", "in-out"),
    "no-return": (f"def out_shuffle(c): c = {WEAVE}", "fail", "unchanged"),
    "drops-card": (f"def out_shuffle(c): return {WEAVE}[:-1]", "fail", "lost item 7"),
    "raises": ("def out_shuffle(c): return c[99]", "fail", "IndexError"),
    "recurses": ("def out_shuffle(c): return out_shuffle(c)", "fail", "RecursionError"),
    "syntax-error": ("def out_shuffle(c) return c", "fail", "SyntaxError"),
    "import-error": ("import no_such_module", "fail", "ModuleNotFoundError"),
    "other-name": (RIGHT.replace("out_shuffle", "outshuffle"), "fail", "did you mean"),
    "no-file": (None, "fail", "There is no file"),
    "asks": (f"size = input('Size? ')\n{RIGHT}", "fail", "EOFError"),
    "reads-input": ("def out_shuffle(c): input()", "fail", "EOFError"),
    "exits-at-import": (f"{RIGHT}import sys; sys.exit(0)", "fail", "SystemExit"),
    "exits-hard": ("import os\ndef out_shuffle(c): os._exit(0)", "fail", "exited with status 0"),
    "interrupts": ("def out_shuffle(c): raise KeyboardInterrupt", "fail", "KeyboardInterrupt"),
    "crashes": ("import os\ndef out_shuffle(c): os.kill(os.getpid(), 9)", "fail", KILLED),
    "loops": ("def out_shuffle(c):\n while True: pass", "fail", "line 2, in out_shuffle"),
    "loops-in-c": ("sum(range(10**15))", "fail", "did not return within 1 second"),
    "wants-more": ("def out_shuffle(c, half): pass", "inconclusive", "what to pass for half"),
}


def test_thirty_submissions_are_graded_in_one_command(cli, write, monkeypatch):
    monkeypatch.setattr(isolation, "GRACE", 5)  # which the loop in C waits out
    for name, (code, _, _) in CLASS.items():
        write(
            f"class/{name}/helper.py",
            f"def mix(c): return {WEAVE}[::{-1 if 'wrong' in name else 1}]",
        )
        if code:
            write(f"class/{name}/deck.py", code)
    options = ["--expect", "faro-out", "--size", 8, "--timeout", 1, "--format", "html,json"]
    outcome = cli("verify", "class/*/deck.py:out_shuffle", *options)
    reports = [json.loads(path.read_text()) for path in Path("reports").glob("*.json")]
    rows = {Path(each["subject"]).parent.name: each for each in reports}
    assert (outcome.status, outcome.err, len(rows)) == (2, "", 30)
    index, table = (
        Path("reports/index.html").read_text("utf-8"),
        outcome.out.rpartition("meaning")[2],
    )
    for name, (_, verdict, words) in CLASS.items():
        assert (name, rows[name]["verdict"]) == (name, verdict)
        assert words in json.dumps(rows[name])
        assert f">{name}</a>" in index
        assert re.search(rf"^{name} +{verdict} ", table, re.MULTILINE)


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("import os; os._exit(0)", 1),
        ("import sys; sys.exit(0)", 2),
        ("import os\ndef shuffle(cards): os._exit(0)", 1),
        ("import os\ndef shuffle(cards): os.execvp('true', ['true'])", 1),
    ],
)
def test_a_subject_alone_cannot_exit_for_us(cli, write, either_start, code, status):
    assert cli("verify", write("game.py", code) + ":shuffle", "--no-report").status == status


def test_the_time_that_a_new_interpreter_takes_to_start_is_not_the_subjects(
    cli, write, monkeypatch
):
    monkeypatch.setattr(isolation, "FORK", False)
    monkeypatch.setattr(isolation, "GRACE", 1)
    monkeypatch.setattr(processes, "_SERVE", f"import time; time.sleep(6); {processes._SERVE}")
    subject = write("deck.py", RIGHT) + ":out_shuffle"
    options = ["--expect", "faro-out", "--size", 8, "--timeout", 3, "--no-report"]
    assert cli("verify", subject, *options).status == 0


def test_a_slow_subject_is_judged_on_what_there_was_time_for(cli, write):
    write("game.py", "import time\ndef slow(c, rng): time.sleep(0.001); rng.shuffle(c)")
    options = ["--size", 3, "--timeout", 0.3, "--seed", 1, "--checks", "position"]
    (report,) = cli("verify", "game.py:slow", *options, "--json", "--no-report").reports
    assert report["verdict"] == "pass"
    assert report["samples"] <= 1024
    assert "came slowly" in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["none/*.py:f"], "no file matches none/*.py"),
        (["*.py:f", "--alpha", 2], "alpha must be"),
        (["*.py:f", "--timeout", 0], "timeout must be"),
        (["*.py:f", "--expect", "riffle"], "it is random"),
        (["*.py:f", "--container", "row"], "did you mean 'rows'"),
        (["--exec", "node", "deal.js"], "quote the whole command"),
    ],
)
def test_wrong_usage_is_refused_once(cli, write, options, message):
    write("a.py"), write("b.py")
    outcome = cli("verify", *options)
    assert (outcome.status, outcome.out, outcome.err.count(message)) == (2, "", 1)


@posix_only("Windows has no SIGTERM")
@pytest.mark.parametrize("subject", [["game.py:f"], ["--exec", "echo $$ > pid; exec sleep 99"]])
def test_being_told_to_stop_leaves_no_child(write, subject):
    write(
        "game.py",
        "import os, time\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\ntime.sleep(99)",
    )
    pid = Path(write("pid"))
    with subprocess.Popen([sys.executable, "-m", "shuffleframe", "verify", *subject]) as tool:
        while not pid.read_text() and tool.poll() is None:
            time.sleep(0.02)
        tool.send_signal(signal.SIGTERM)
    assert tool.returncode == 143
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_the_library_grades_as_the_command_does(write, either_start):
    write("a/deck.py", "def shuffle(cards, rng): rng.shuffle(cards)")
    write("b/deck.py", "import os\ndef shuffle(cards): os._exit(0)")
    write("c/deck.py", "def shuffle(cards, table, dealer): pass")
    write("d/notes.txt")
    reports = sf.verify_many("*/deck.py:shuffle", size=4, samples=512, seed=1)
    assert [each.verdict for each in reports] == ["pass", "fail", "inconclusive", "fail"]
    assert [each.uncallable for each in reports] == [False, False, True, False]


def test_the_library_refuses_wrong_options_before_it_runs_anything(write):
    with pytest.raises(sf.UsageError, match="no check 'nonsense'"):
        sf.verify_many(["a.py:f", "b.py:f"], checks="nonsense")
    with pytest.raises(sf.UsageError, match="name each subject"):
        sf.verify_many([print])


UNPRINTABLE = """
import itertools, random
calls = itertools.count()

class Card:
    def __init__(self, n): self.n = n
    def __repr__(self): return self.missing

class Worse(Card):
    def __hash__(self): return self.missing
    def __eq__(self, other): return self.n == other.n

class Strict(Card):
    def __hash__(self): return self.n
    def __eq__(self, other): return self.n == other.n

class Oops(TypeError):
    def __str__(self): return 5

def fair(): return random.sample([Card(n) for n in range(4)], 4)
def strict(): return random.sample([Strict(n) for n in range(4)], 4)
def loses(): return fair() if next(calls) < 100 else [Card(1)] * 4
def invents(cards): cards[0] = Card(1)
def raises(cards): raise Oops
def raises_a_card(cards): raise KeyError(Card(1))
def unhashable(): return [Worse(n) for n in range(4)]
"""


def test_a_broken_str_or_repr_costs_nobody_a_row(write):
    write("game.py", UNPRINTABLE), write("imports.py", "import game; raise game.Oops")
    names = "fair", "loses", "invents", "raises", "raises_a_card", "unhashable", "strict"
    subjects = ["imports.py:f", *(f"game.py:{name}" for name in names)]
    reports = sf.verify_many(subjects, size=4, samples=512, checks="position", alpha=1e-9)
    verdicts = ["fail", "pass", *["fail"] * 4, "inconclusive", "pass"]
    assert [each.verdict for each in reports] == verdicts
    assert "Oops: <unprintable Oops>" in reports[4].summary
    assert "The __hash__ of its items raised AttributeError" in reports[6].summary
