from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.items.lists import read_start


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("3 1 2", [3, 1, 2]),
        ("\ufeff03\r\n\r\n01\r\n02\r\n", [3, 1, 2]),
        ("[3, 1,\n 2]", [3, 1, 2]),
        ('"AS";"Kd"\n"2♣";;\n', ["AS", "Kd", "2♣"]),
        ("red green blue\n", ["red", "green", "blue"]),
        ('Let It Be, "Hello, Goodbye"', ["Let It Be", "Hello, Goodbye"]),
        ("Let It Be;Help!", ["Let It Be", "Help!"]),
        ('Let It Be\nHello, Goodbye\n"1999"\n', ["Let It Be", "Hello, Goodbye", 1999]),
    ],
)
def test_a_start_is_read_as_people_write_it(write, text, items):
    Path("start.txt").write_bytes(text.encode())
    assert read_start("start.txt") == read_start(Path("start.txt")) == items


@pytest.mark.parametrize("name", ["DECK", "deck", "Suit"])
def test_a_start_may_be_python(write, name):
    write(
        "game.py", "import enum\nSuit = DECK = enum.IntEnum('Suit', 'A B')\ndeck = lambda: (1, 2)"
    )
    assert read_start(f"game.py:{name}") == [1, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"deal\nAS\nKD\n", "'deal' is not a number or a card"),
        ("Café\nThé".encode("latin-1"), "save it as UTF-8"),
        (b"", "from 2 to"),
        (None, "there is no file start.txt"),
    ],
)
def test_a_start_that_cannot_be_read_is_refused(write, data, message):
    if data is not None:
        Path("start.txt").write_bytes(data)
    with pytest.raises(sf.UsageError, match=message):
        read_start("start.txt")
