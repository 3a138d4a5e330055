import json
import subprocess
import sys

import pytest

from shuffleframe.util.shell import command_line, quote_for_cmd

WORDS = ["a b", "", "riffle*7,cut", "it's", 'say "a&b"', "x>=1|y", "2^20", "%PATH%", "$(id)"]
WORDS += ["class\\ada\\deck.py:f", "my folder\\", 'a\\"b', "Zoë", "{size}"]


def test_each_word_arrives_as_it_is_through_this_systems_shell():
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    printed = subprocess.check_output(command_line([*echo, *WORDS]), shell=True)
    assert json.loads(printed) == WORDS


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("game.py:shuffle", "game.py:shuffle"),
        ("", '""'),
        ("riffle*7,cut", '"riffle*7,cut"'),
        ("2^20", '"2^20"'),
        ('say "a&b"', '"say ""a&b"""'),
        ("C:\\my folder\\", '"C:\\my folder\\\\"'),
        ("%PATH%", '^%"PATH"^%'),
    ],
)
def test_quoting_for_cmd(word, quoted):
    assert quote_for_cmd(word) == quoted
