import json
import shlex
from pathlib import Path

import pytest

SHUFFLES = """
import math
from random import random, randrange

def naive(cards):
    print("noise")
    for i in range(len(cards)):
        j = randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]

def rooted(cards):
    cards.sort(key=lambda card: math.sqrt(random()))

def shouts(cards):
    raise ValueError("<b>\\x1b[31m[red]")
"""


def test_fair_strategies_exit_0(cli):
    done = cli("prove", "fisher-yates", "--json", "--no-report", "--seed", 1)
    assert done.status == 0
    assert done.reports[0]["sizes"][:6] == [2, 3, 4, 5, 6, 7]  # the clock may stop it before 8
    assert not Path("reports").exists()
    done = cli("prove", "grid", "--shape", "2x3")
    assert done.status == 0
    assert "proved fair (a 2x3 grid)" in done.out


def test_a_bias_is_shown_saved_and_replayed(cli, write):
    write("game.py", SHUFFLES)
    done = cli("prove", "game.py:naive", "--size", 3, "--out", "first")
    assert done.status == 1
    assert "1/18" in done.out
    assert "noise" not in done.out
    page, saved = sorted(Path("first").iterdir())
    assert "1/18" in page.read_text("utf-8")
    assert "data:image/svg" in page.read_text("utf-8")
    assert cli("report", saved, "--out", "second").status == 0
    assert Path("second", page.name).read_text("utf-8") == page.read_text("utf-8")
    replay = shlex.split(json.loads(saved.read_text("utf-8"))["replay"])[1:]
    assert cli(*replay, "--json", "--no-report").reports[0]["total_variation"] == "1/18"


def test_several_subjects(cli, write):
    write("game.py", SHUFFLES)
    done = cli("prove", "game.py:rooted", "fisher-yates", "--size", 3, "--json")
    assert done.status == 3
    assert [each["verdict"] for each in done.reports] == ["inconclusive", "pass"]
    assert "1 of 2 shuffles passed" in Path("reports/index.html").read_text("utf-8")


def test_users_text_stays_text(cli, write):
    write("game.py", SHUFFLES)
    done = cli("prove", "game.py:shouts", "--format", "html")
    assert done.status == 1
    assert "<b>\\x1b[31m[red]" in done.out
    assert "<b>" not in next(Path("reports").iterdir()).read_text("utf-8")


def test_a_damaged_proof_is_refused(cli, write):
    text = cli("prove", "cut", "--size", 3, "--json", "--no-report").out
    done = cli("report", write("saved.json", text.replace('"1/3"', '"1/0"')))
    assert done.status == 2
    assert "fraction" in done.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fisher-yate", "did you mean"),
        ("riffle --size 1", "the size"),
        ("riffle --size 1M", "at most 512"),
        ("riffle --budget 0", "the budget"),
    ],
)
def test_bad_input_is_named(cli, words, cause):
    done = cli("prove", *words.split())
    assert done.status == 2
    assert cause in done.err
