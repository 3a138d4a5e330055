import re
import shlex
from pathlib import Path

import pytest

import shuffleframe as sf

SUITE = """
import pytest
import shuffleframe as sf

def fair(cards, rng):
    rng.shuffle(cards)

@pytest.mark.parametrize("copy", [1, 2])
def test_fair(copy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sf.assert_fair(fair, size=4)

def test_twice():
    sf.assert_fair(fair, size=4, seed=2, samples=512)
    sf.assert_fair(fair, size=4, seed=2, samples=512)

def test_lazy():
    sf.assert_fair(lambda cards, rng: rng.sample(cards, 4) if rng.random() < 0.5 else cards, size=4)
"""
STEERED = ["--shuffleframe-seed=7", "--shuffleframe-samples", "1k", "--shuffleframe-reports=out"]
ALONE = ["-p", "no:cacheprovider", "-p", "no:hypothesispytest", "--import-mode=importlib"]


@pytest.fixture
def inner(write, capfd):
    """Run pytest within this process."""
    write("test_game.py", SUITE)

    def run(*arguments):
        return pytest.main([*ALONE, *arguments]), "".join(capfd.readouterr())

    return run


def assert_steered(out):
    assert "1 failed, 3 passed" in out
    reports = [sf.Report.read(path) for path in Path("out").glob("*.json")]
    passed = [(each.seed, each.samples) for each in reports if each.verdict == "pass"]
    assert sorted(passed) == [(2, 512), (2, 512), (7, 1000), (7, 1000)]
    index = Path("out/index.html").read_text("utf-8")
    assert "4 of 5 shuffles passed" in index
    assert all(Path("out", page).exists() for page in re.findall(r'<a href="(.*?)"', index))
    assert "test_game.py::test_lazy" in index
    assert str(Path("out/index.html")) in out


def test_the_options_steer_what_a_call_leaves_out_and_a_rerun_replaces_its_reports(inner):
    inner(*STEERED, "-k", "twice")
    assert_steered(inner(*STEERED)[1])
    assert sf.assert_fair("fisher-yates", size=2, seed=1).samples > 1000


def test_workers_are_steered_alike_and_share_one_index(inner, python):
    assert_steered(python("-m", "pytest", "-n2", *ALONE, *STEERED).out)


def test_a_failure_prints_the_pytest_line_that_replays_it(inner):
    status, out = inner("-k", "lazy", "--shuffleframe-seed=3", "--rootdir=..")
    finding = re.search(r"E +AssertionError: <lambda> is not fair.*", out)[0]
    assert (status, "def assert_fair" in out) == (1, False)
    assert finding in inner(*shlex.split(re.search("Replay: pytest (.*)", out)[1]))[1]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--shuffleframe-seed=-1", "a seed is a whole number"),
        ("--shuffleframe-samples=lots", "'lots' is not a count"),
        ("--shuffleframe-samples=0", "at least one shuffle"),
        ("--shuffleframe-reports=test_game.py/out", "cannot write reports in"),
    ],
)
def test_a_bad_option_is_refused_before_any_test_runs(inner, option, message):
    status, out = inner(option)
    assert (status, message in out) == (pytest.ExitCode.USAGE_ERROR, True)


def test_another_suite_pays_nothing(python, write):
    write(
        "test_other.py",
        """
        import sys

        def test_other(pytestconfig):
            assert pytestconfig.pluginmanager.has_plugin("shuffleframe")
            assert not {"numpy", "click", "shuffleframe.registry"} & set(sys.modules)
        """,
    )
    outcome = python("-m", "pytest", "-q", "-W", "error", *ALONE)
    assert (outcome.status, "shuffleframe" in outcome.out) == (0, False)


def test_it_needs_nothing_that_pytest_6_lacks(write, python):
    write(
        "old.py",
        """
        from pathlib import Path
        from types import SimpleNamespace as Fake
        import pytest

        del pytest.StashKey, pytest.Config, pytest.Parser
        from shuffleframe import pytest_plugin

        plugins = []
        config = Fake(
            getoption=lambda name: None,
            rootdir="root",
            invocation_params=Fake(dir=Path()),
            add_cleanup=lambda action: None,
            pluginmanager=Fake(register=lambda plugin, name: plugins.append(plugin)),
        )
        pytest_plugin.pytest_configure(config)
        plugins[0].pytest_sessionfinish(Fake(config=config))
        print(pytest_plugin.sessions[-1].root)
        """,
    )
    assert python("old.py").out == "root\n"
