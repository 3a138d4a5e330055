import os

import pytest

from shuffleframe.subjects.digests import words_of
from shuffleframe.subjects.program.source import Program
from shuffleframe.subjects.target import resolve


@pytest.mark.parametrize(
    ("command", "path"),
    [
        (r"node games\deal.js {size}", r"games\deal.js"),
        (r'"C:\Program Files\deal.exe" 52', r"C:\Program Files\deal.exe"),
        (r"C:\O'Neil\C#\deal.exe|more", r"C:\O'Neil\C#\deal.exe"),
        (r'"\\server\games\deal.exe"', r"\\server\games\deal.exe"),
        (r"./my\ game 'a b'", "./my game"),
    ],
)
def test_a_path_in_a_command_is_found_for_either_shell(command, path):
    assert path in words_of(command)


def test_a_path_with_backslashes_gets_its_digest(write):
    write(r"games\deal.js", "// deals")
    with resolve(Program(r"node games\deal.js")) as target:
        assert list(target.sha256) == ["games/deal.js" if os.name == "nt" else r"games\deal.js"]
