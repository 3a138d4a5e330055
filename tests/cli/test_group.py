import os
import subprocess

import click
import pytest

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cli import status
from shuffleframe.cli.group import expand_wildcards

HELLO = '''
import click

print("loading")

@click.command()
def hello():
    """Say hello."""
    click.echo("Hello.")

def shuffleframe_commands():
    return [hello]
'''
SPAWNING = """
from shuffleframe.verification import isolation

isolation.FORK = False

def shuffleframe_strategies():
    return []
"""


def test_version(cli):
    assert cli("--version").out == f"shuffleframe, version {sf.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((), "Usage:"), (["verfy"], "did you mean 'verify'"), (["verify", "--sead"], "--seed")],
)
def test_wrong_usage_exits_with_2(cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_plugin_adds_a_command(cli, write):
    assert "Say hello." in cli("--plugin", write("hello.py", HELLO), "--help").out
    outcome = cli("--plugin", "hello.py", "hello")
    assert (outcome.status, outcome.out) == (0, "Hello.\n")


@pytest.mark.parametrize(
    ("error", "expected", "traceback"),
    [
        (click.ClickException("no"), 2, False),
        (sf.UsageError("no"), 2, False),
        (KeyboardInterrupt(), 3, False),
        (click.Abort(), 3, False),
        (KeyError("no"), 4, True),
    ],
)
def test_no_error_in_a_command_reads_as_biased(cli, offer, error, expected, traceback):
    @click.command()
    def trouble():
        raise error

    offer(commands=[trouble])
    outcome = cli("trouble")
    assert (outcome.status, "Traceback" in outcome.err) == (expected, traceback)


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [([0, 0], 0), ([0, 3], 3), ([3, 1, 0], 1), ([1, 2, 3], 2), ([2, 4, 1], 4)],
)
def test_the_status_of_several_subjects(statuses, expected):
    assert status.overall(statuses) == expected


@pytest.mark.parametrize(
    ("stream", "arguments", "expected"),
    [
        ("stdout", ["shuffle"], 141),
        ("stdout", ["--help"], 141),
        ("stderr", ["shuffle", "nonsense"], 2),
        ("stderr", ["shuffle", "--nonsense"], 2),
    ],
)
def test_a_closed_pipe_is_quiet_and_never_reads_as_biased(python, stream, arguments, expected):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stderr": subprocess.PIPE, stream: writer}
    outcome = python("-m", "shuffleframe", *arguments, **streams)
    os.close(writer)
    assert (outcome.status, outcome.err or "") == (expected, "")


def test_redirected_output_is_utf_8_whatever_the_locale(python, write):
    write("pack.txt", "Zoë\nK♠\nŁukasz\n")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = ["-m", "shuffleframe", "shuffle", "--pack", "pack.txt"]
    outcome = python(*command, env=os.environ | ascii_only, encoding="utf-8")
    assert {"Zoë", "Łukasz"} < set(outcome.out.split())


def test_on_windows_wildcards_name_files_but_not_in_an_options_value(write):
    write("b1.csv"), write("b2.csv")
    words = ["--json", "b*", "--columns", "b*", "none*", "100%%$PATH"]
    expanded = expand_wildcards(registry.commands["audit"], words)
    assert list(expanded) == ["--json", "b1.csv", "b2.csv", *words[2:]]


def test_files_named_like_pythons_own_do_no_harm(python, write):
    for name in "select", "random", "queue", "logging", "signal":
        write(f"{name}.py", "raise SystemExit('shadowed')")
    write("deck.py", "def out(c): return [c[i // 2 + i % 2 * 4] for i in range(8)]")
    command = ["verify", "deck.py:out", "--expect", "faro-out", "--size", "8", "--no-report"]
    outcome = python("-m", "shuffleframe", *command, "--plugin", write("my/spawning.py", SPAWNING))
    assert outcome.status == 0, outcome.err
