"""Fixtures for the whole suite: a scratch folder, plugins that last one test, the command line."""

import gc
import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cli.group import group
from shuffleframe.engine import diagnosis
from shuffleframe.verification import isolation
from tests.support import needs_ast_grep, needs_sh

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:  # marked from here, since the files in released/ are never edited
        if item.nodeid.endswith("released/test_reports.py::test_verify[program]"):
            item.add_marker(needs_sh)
        if item.nodeid.startswith(("tests/plugins/scan/", "tests/plugins/runners/")):
            item.add_marker(needs_ast_grep)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHUFFLEFRAME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_collection_finish():
    gc.freeze()  # or each `verify` of a function searches all that was collected for generators
    gc.set_threshold(50_000)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def reports(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def _no_plugin_outlives_its_test(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    before = set(registry._requested)
    yield
    for name in set(registry._requested) - before:
        sf.unregister(name)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder; `write(name, text)` puts a file there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write_file(name, text=""):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text), encoding="utf-8")
        return name

    before = sys.modules.copy()
    yield write_file
    for name, module in sys.modules.copy().items():
        if module is before.get(name):
            continue
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def no_diagnosis(monkeypatch):
    """Skip the slow search for a cause, in a test of an audit's verdict alone."""
    monkeypatch.setattr(diagnosis, "diagnose", lambda *arguments: ([], []))


@pytest.fixture(params=["fork", "spawn"] if isolation.FORK else ["spawn"])
def either_start(request, monkeypatch):
    """Isolate subjects in forks, and again in new interpreters, as on macOS and Windows."""
    monkeypatch.setattr(isolation, "FORK", request.param == "fork")


@pytest.fixture
def offer():
    """`offer(strategies=[...], checks=[...])` registers a plugin for this test."""

    def register(name="test-plugin", **kinds):
        hooks = {f"shuffleframe_{kind}": _giving(things) for kind, things in kinds.items()}
        sf.register(plugin := SimpleNamespace(**hooks), name)
        return plugin

    return register


def _giving(things):
    return lambda: things


@pytest.fixture
def cli(write, capfd):
    """Run the command line in this process, in an empty folder."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            group([str(each) for each in arguments], prog_name="shuffleframe")
        out, err = (text.replace("\r\n", "\n") for text in capfd.readouterr())  # as text=True does
        return Outcome(stop.value.code, out, err)

    return run


@pytest.fixture
def python(write):
    """Run a new Python, in an empty folder, for what one process cannot show."""

    def run(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([sys.executable, *arguments], text=True, timeout=300, **options)
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run
