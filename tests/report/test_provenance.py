import hashlib
import linecache
import math
import platform
import random
import shlex
from pathlib import Path

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.exact.attempt import attempt
from shuffleframe.report.provenance import digests
from tests.support import CAT

GAME = """
    def fair(cards, rng):
        rng.shuffle(cards)

    def naive(cards, rng):
        for i in range(len(cards)):
            j = rng.randrange(len(cards))
            cards[i], cards[j] = cards[j], cards[i]

    def seeded(cards, seed):
        __import__("random").Random(seed).shuffle(cards)
"""


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture
def files(write):
    rng = np.random.default_rng(1)
    draws = (",".join(map(str, rng.permutation(9)[:4] + 1)) for _ in range(1500))
    write("my draws.csv", "\n".join(["a,b,c,d", *draws]))
    write("game.py", GAME)
    write("pack.txt", "red\ngreen\nblue\ngold\n")


@pytest.mark.parametrize(
    "command",
    [
        "verify fisher-yates --samples 8192 --alpha 1e-6",
        "verify 'riffle*2,cut' --size 5,9 --keep-going --samples 2000",
        "verify flawed-sattolo --shape 2x3 --no-diagnosis",
        "verify fisher-yates --max-rank 2 --packs 2 --quick --skip drift",
        "verify faro-in --expect faro-out --size 8",
        "verify game.py:naive --size 6",
        "verify game.py:fair --pack pack.txt --take 2 --samples 2048",
        "verify game.py:seeded --size 4 --samples 1024 --checks position",
        "audit 'my draws.csv' --columns a-c --records 2:1400 --alpha 0.01",
        "prove game.py:naive --size 3",
        "mix overhand --size 12 --samples 500 --repeats 4",
    ],
)
def test_the_replay_of_a_reproducible_report_gives_the_same_figures(cli, files, command):
    (first,) = cli(*shlex.split(command), "--json").reports
    assert first["reproducible"]
    (again,) = cli(*shlex.split(first["replay"])[1:], "--json").reports
    assert again | {"key": first["key"]} == first


def test_a_shuffle_that_no_seed_decides_is_not_called_reproducible():
    assert not sf.verify(lambda cards: random.shuffle(cards), size=3, samples=64).reproducible


@pytest.mark.parametrize(("slow", "sizes"), [(3, [2, 3]), (5, [2, 3, 4])])
def test_a_proof_that_the_clock_cut_short_is_not_called_reproducible(monkeypatch, slow, sizes):
    def hurried(request, layout, budget):
        budget.seconds = 1e-9 if layout.size == slow else math.inf
        return attempt(request, layout, budget)

    monkeypatch.setattr("shuffleframe.exact.sweep.attempt", hurried)
    report = sf.prove("fisher-yates", seed=1)
    assert (report.sizes, report.reproducible) == (sizes, False)


@pytest.mark.parametrize(
    ("judge", "file"),
    [
        (lambda: sf.verify("game.py:fair", size=3, quick=True, seed=1), "game.py"),
        (lambda: sf.prove("game.py:fair", size=4), "game.py"),
        (lambda: sf.audit("my draws.csv"), "my draws.csv"),
    ],
    ids=["verify", "prove", "audit"],
)
def test_a_pass_names_its_source_its_tools_and_its_limit(files, judge, file):
    report = judge()
    assert report.sha256 == {file: sha256(file)}
    assert report.versions["python"] == platform.python_version()
    assert report.versions["numpy"] == np.__version__
    assert report.platform
    assert f"Generator: {report.generator}" in report.notes
    assert "predictable" in report.generator


def test_a_function_of_a_notebook_is_known_by_its_text(monkeypatch):
    text, cell = "def flip(cards): cards.reverse()\n", {}
    monkeypatch.setitem(linecache.cache, "<cell>", (len(text), None, [text], "<cell>"))
    exec(compile(text, "<cell>", "exec"), cell)
    digest = hashlib.sha256(text.encode()).hexdigest()
    assert sf.prove(cell["flip"], size=2).sha256 == {"the source of flip": digest}


def test_a_program_is_known_by_the_files_that_its_command_names(write):
    path = str(Path(write("my/deal.txt", "1 1 2\n")))  # with a backslash, on Windows
    assert sf.verify(exec=f"{CAT} {path}", size=3).sha256 == {"my/deal.txt": sha256(path)}


def test_a_log_on_standard_input_has_its_digest(python, files):
    with Path("my draws.csv").open() as log:
        (report,) = python("-m", "shuffleframe", "audit", "-", "--json", stdin=log).reports
    assert report["sha256"] == {"standard input": sha256("my draws.csv")}


def test_a_file_elsewhere_is_named_from_its_package_unless_that_name_is_taken(write, monkeypatch):
    files = [Path(write(f"{top}/cards/__init__.py", top)).absolute() for top in "ab"]
    monkeypatch.chdir(Path(write("here/notes")).parent)
    assert list(digests([*files, "missing", "."])) == ["cards/__init__.py", str(files[1])]
