import builtins
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.loading import borrowed, load


def value_of(target):
    with borrowed(target) as module:
        return module.VALUE


@pytest.fixture
def two_games(write):
    for folder in "ab":
        write(f"{folder}/helper.py", f"VALUE = '{folder}'")
        write(f"{folder}/game.py", "from helper import VALUE")


def test_each_file_gets_its_own_siblings(two_games):
    assert [value_of("a/game.py"), value_of("b/game.py")] == ["a", "b"]


def test_a_sibling_wins_over_a_module_imported_before_which_is_then_put_back(two_games):
    load("a/game.py")
    first = sys.modules["helper"]
    assert value_of("b/game.py") == load("b/game.py").VALUE == "b"
    assert sys.modules["helper"] is first


def test_a_sibling_can_be_imported_late(write):
    write("src/helper.py", "VALUE = 7")
    write("src/game.py", "def late():\n    import helper\n    return helper.VALUE")
    with borrowed("src/game.py") as module:
        assert module.late() == 7


def test_a_late_import_finds_the_sibling_though_another_was_imported(two_games, write):
    load("a/game.py")
    first = sys.modules["helper"]
    write("b/late.py", "def late():\n    import helper\n    return helper.VALUE")
    with borrowed("b/late.py") as module:
        assert module.late() == "b"
    assert sys.modules["helper"] is first


def test_a_sibling_does_not_take_an_installed_package_from_us(write):
    write("src/numpy.py")
    with borrowed(write("src/game.py")):
        assert hasattr(__import__("numpy"), "ndarray")


@pytest.mark.parametrize("target", ["pkg/rules/game.py", "pkg.rules.game", "pkg/__init__.py"])
def test_relative_imports_work_in_a_package(write, target):
    write("pkg/__init__.py", "from .helper import VALUE")
    write("pkg/helper.py", "VALUE = 7")
    write("pkg/rules/__init__.py")
    write("pkg/rules/game.py", "from ..helper import VALUE")
    assert value_of(target) == 7


def test_two_packages_of_one_name_are_kept_apart(write):
    for folder in "ab":
        write(f"{folder}/pkg/__init__.py")
        write(f"{folder}/pkg/game.py", f"VALUE = '{folder}'")
    assert [value_of("a/pkg/game.py"), value_of("b/pkg/game.py")] == ["a", "b"]


def test_a_module_in_a_package_does_not_shadow_the_standard_library(write, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    write("pkg/__init__.py")
    write("pkg/colorsys.py")
    write("pkg/game.py", "from colorsys import ONE_THIRD as VALUE")
    assert value_of("pkg/game.py") == 1 / 3


@pytest.mark.parametrize("name", ["random.py", "my game-2.v1.py", "./script"])
def test_any_file_name_will_do(write, name):
    assert value_of(write(name, "import random\nVALUE = random.Random.__name__")) == "Random"


def test_an_edit_is_seen_at_once(write):
    assert [value_of(write("game.py", f"VALUE = {n}")) for n in (1, 2)] == [1, 2]


def test_a_borrowed_module_leaves_no_trace(write):
    write("src/helper.py")
    write("src/game.py", "import os, sys, helper\nos.chdir('src')\nsys.path.append('x')\nVALUE = 1")
    before = Path.cwd(), list(sys.path)
    value_of("src/game.py")
    assert (Path.cwd(), sys.path) == before
    assert "helper" not in sys.modules


def test_the_main_block_does_not_run(write):
    assert value_of(write("game.py", "VALUE = 1\nif __name__ == '__main__':\n    VALUE = 2")) == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\n1 / 0", r"ZeroDivisionError.*\(game.py, line 2\)"),
        ("def (", r"SyntaxError.*game.py, line 1"),
        ("import sys\nsys.exit()", r"SystemExit \(game.py, line 2\).*__main__"),
        ("input('Your name? ')", r"EOFError.*line 1.*__main__"),
    ],
)
def test_a_file_that_cannot_be_imported_says_where_and_why(write, code, message):
    with pytest.raises(sf.UsageError, match=message):
        load(write("game.py", code))


@pytest.mark.parametrize(
    ("target", "message"), [("no.py", "there is no file no.py"), ("no_such", "No module named")]
)
def test_what_is_not_there_is_named(write, target, message):
    with pytest.raises(sf.UsageError, match=message):
        load(target)


def test_a_thread_keeps_its_siblings_while_another_wants_its_own(write):
    for folder in "ab":
        write(f"{folder}/helper.py", f"VALUE = '{folder}'")
        write(f"{folder}/game.py", "def late():\n    import helper\n    return helper.VALUE")
    entered, read = threading.Event(), threading.Event()

    def other():
        with borrowed("b/game.py") as module:
            entered.set()
            read.wait()
            return module.late()

    with ThreadPoolExecutor(1) as pool:
        with borrowed("a/game.py") as module:
            second = pool.submit(other)
            entered.wait(0.2)  # its chance to cut in
            first = module.late()
            read.set()
        assert (first, second.result()) == ("a", "b")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_fork_does_not_wait_for_a_thread_that_it_lacks(write, python):
    write("game.py")
    write(
        "forking.py",
        """
        import os, signal, threading
        from shuffleframe.loading import borrowed, load

        def fork():
            if not os.fork():
                signal.alarm(60)
                load("game.py")
                os._exit(7)
            print(os.waitstatus_to_exitcode(os.wait()[1]))

        with borrowed("game.py"):
            thread = threading.Thread(target=fork)
            thread.start()
            thread.join()
        """,
    )
    assert python("forking.py").out == "7\n"


@pytest.mark.parametrize("imported", [True, False])
@pytest.mark.parametrize("name", ["colorsys", "iniconfig"])
def test_a_sibling_named_like_a_library_is_the_users_alone(write, monkeypatch, name, imported):
    usual_import, library = builtins.__import__, __import__(name)
    if not imported:
        monkeypatch.delitem(sys.modules, name)
    write(f"src/{name}.py", "VALUE = 7")
    write("src/helper.py", f"from {name} import VALUE")
    write("src/game.py", f"import helper\ndef late():\n    import {name}\n    return {name}.VALUE")
    with borrowed("src/game.py") as module:
        assert module.helper.VALUE == module.late() == 7
        assert __import__(name).__file__ == library.__file__
    assert builtins.__import__ is usual_import


def test_a_library_that_the_user_imports_is_not_given_the_sibling(write, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    monkeypatch.syspath_prepend(Path(write("site/paint.py", "import colorsys")).parent.absolute())
    write("src/colorsys.py", "1 / 0")
    assert value_of(write("src/game.py", "import paint\nVALUE = paint.colorsys.ONE_THIRD")) == 1 / 3


def test_what_a_sibling_lacks_comes_from_the_standard_module_of_its_name(write):
    write("random.py", "import random\nOWN = random.Random.__name__")
    write("game.py", "from random import OWN, SystemRandom\nVALUE = OWN, SystemRandom.__name__")
    assert value_of("game.py") == ("Random", "SystemRandom")


def test_a_sibling_never_stands_for_a_module_that_is_built_into_python(write):
    write("time.py", "1 / 0")
    assert value_of(write("game.py", "import time\nVALUE = time.__name__")) == "time"


def test_a_module_in_this_folder_is_found_before_an_installed_one(write):
    write("click.py", "VALUE = 7")
    assert value_of("click") == 7
