"""The host's side of the protocol, with a language whose files are their own drivers."""

import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.subjects.foreign.function import dotted
from shuffleframe.subjects.foreign.protocol import words_in
from shuffleframe.toolkit.runners import BuildError
from tests.plugins.runners.driving import assert_rotates, driven

PRELUDE = """
import os, random, sys
count, *items = sys.stdin.read().split()
def send(*words): print("@sf", "\\t".join(words), flush=True)
def serve(shuffle):
    send("call", "f(items)"), send("handed")
    for _ in range(int(count)): send("order", *shuffle(items))
"""
TURN = "serve(lambda a: a[1:] + a[:1])"
PYTHON = [sys.executable, "-S", "-I"]


class Toy(sf.Runner):
    """Each line of a file is one driver."""

    name = "toy"
    suffixes = (".toy",)

    def drivers(self, call):
        for line in call.text.splitlines():
            yield sf.Driver(
                files={"driver.py": PRELUDE + line.replace("\\n", "\n")},
                run=[*PYTHON, Path("driver.py")],
                seeded_elsewhere=call.name != "alone",
            )


@pytest.fixture
def toy(offer, write):
    offer(runners=[Toy()])
    return lambda code, name="f": f"{write('x.toy', code)}:{name}"


def failures(report):
    return [each.name for each in report.checks if each.status == "fail"]


def test_all_but_messages_is_ignored(toy):
    assert_rotates(driven(toy('serve(lambda a: print("1\\t2\\r", end="@s") or a[1:] + a[:1])')))


def test_a_driver_that_is_unfit_gives_way_to_the_next(toy):
    assert_rotates(driven(toy(f'send("unfit", "no.")\n{TURN}')))
    with pytest.raises(sf.UsageError, match=r"(?s)f in x\.toy: first\..*--exec"):
        driven(toy('send("unfit", "first.")\nsend("unfit", "second.")'))


def test_an_end_is_a_failure_only_once_the_function_is_called(toy):
    with pytest.raises(BuildError, match="its last words"):
        driven(toy('sys.exit("its last words")'))
    with pytest.raises(sf.BrokenShuffleError, match="status 3"):
        driven(toy("serve(lambda a: sys.exit(3))"))


def test_printing_does_not_put_off_the_timeout(toy):
    code = 'import time\\nsend("call", "f()")\\nwhile True: print(1, flush=True), time.sleep(0.05)'
    with pytest.raises(sf.BrokenShuffleError, match=r"within 0\.1 seconds"):
        driven(toy(code), timeout=0.1)


@pytest.mark.parametrize("end", ["chr(10)", "chr(13) + chr(10)"], ids=["lf", "crlf"])
def test_equal_items_are_handed_as_equal_numbers(toy, end):
    seen = driven(toy(f"sys.stdout.reconfigure(newline={end}); serve(sorted)"), start="x,y,x")
    assert (seen.layout.labels, seen.orders[0]) == (("x", "y"), [0, 0, 1])


def test_an_order_is_read_against_the_one_before_it(toy):
    code = (
        'send("call", "f()")\\nfor _ in range(int(count)): a = random.sample("abcde", 5); '
        'send("before", *a); send("order", *a[1:], a[0])'
    )
    assert_rotates(driven(toy(code)))


def test_a_seed_that_start_up_may_set_gives_only_a_warning(toy):
    code = "random.seed(1); serve(lambda a: random.sample(a, len(a)))"
    options = {"size": 20, "samples": 256, "checks": ["launches", "duplicates"], "diagnose": False}
    excused = sf.verify(toy(code), **options)
    assert not failures(excused)
    assert any("launches dealt alike" in each for each in excused.warnings)
    assert failures(sf.verify(toy(code, "alone"), **options)) == ["launches"]


def test_a_seed_that_is_set_in_each_call_fails(toy):
    code = "serve(lambda a: random.Random(1).sample(a, len(a)))"
    report = sf.verify(toy(code), size=20, checks=["launches", "duplicates"], diagnose=False)
    assert failures(report) == ["launches", "duplicates"]
    assert not report.warnings


@pytest.mark.parametrize("command", [sf.prove, sf.mix])
def test_no_proof_follows_another_language(toy, command):
    with pytest.raises(sf.UsageError, match="Use verify"):
        command(toy(TURN))


def test_a_build_is_kept_until_a_source_changes(offer, write, tmp_path):
    class Counted(Toy):
        def drivers(self, call):
            build = [*PYTHON, "-c", "import sys; open(sys.argv[1], 'a').write('x')", log]
            for each in super().drivers(call):
                yield sf.Driver(files=each.files, run=each.run, build=[build], sources=[header])

    log, header = tmp_path / "log", tmp_path / "header"
    offer(runners=[Counted()])
    for text in "a", "a", "b":
        header.write_text(text)
        driven(write("x.toy", TURN) + ":f")
    assert log.read_text() == "xx"


def test_a_language_without_a_runner_gets_an_adapter(write):
    with pytest.raises(sf.UsageError, match=r"(?s)GDScript.*scan.*code\.mix\(items\).*--exec"):
        sf.verify(write("pile.gd") + ":mix")


def test_a_python_module_may_be_named_like_a_file(write):
    write("board_games/__init__.py")
    write("board_games/go.py", "def f(a): a.reverse()")
    assert sf.verify("board_games.go:f", expect="deterministic", size=3).verdict == "pass"


@pytest.mark.parametrize(
    ("subject", "meant"),
    [
        (r"C:\a.b\d.php:A\D::f", r"C:\a.b\d.php:A\D.f"),
        ("d.lua:Deck:f", "d.lua:Deck.f"),
        (r"C:\d.py:f", r"C:\d.py:f"),
    ],
)
def test_a_method_may_be_named_as_in_its_language(subject, meant):
    assert dotted(subject) == meant


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n"), min_size=1)))
def test_any_items_are_read_back(items):
    assert words_in("\t".join(items).encode() + b"\r") == items
