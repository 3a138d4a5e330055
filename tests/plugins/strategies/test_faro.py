import json
from itertools import count, product

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.cli.group import group
from shuffleframe_plugins.strategies import faro
from shuffleframe_plugins.strategies.faro import faro_in, faro_order, faro_out, faro_path


def played(size, path):
    deck = sf.Deck.of(range(size))
    for move in path:
        deck.shuffle({"I": "faro-in", "O": "faro-out"}[move])
    return list(deck)


def run(*words):
    return CliRunner().invoke(group, ["faro", *words])


@pytest.mark.parametrize(
    ("size", "path", "order"),
    [
        (6, "O", [0, 3, 1, 4, 2, 5]),
        (6, "I", [3, 0, 4, 1, 5, 2]),
        (5, "O", [0, 3, 1, 4, 2]),
        (5, "I", [2, 0, 3, 1, 4]),
    ],
)
def test_faros_interleave(size, path, order):
    assert played(size, path) == order


def test_published_orders():
    sizes = [*range(2, 25, 2), 52, 104]
    assert [faro_order(n) for n in sizes] == [1, 2, 4, 3, 6, 10, 12, 4, 8, 18, 6, 11, 8, 51]
    ins = [faro_order(n, out=False) for n in sizes]
    assert ins == [2, 4, 3, 6, 10, 12, 4, 8, 18, 6, 11, 20, 52, 12]


@pytest.mark.parametrize("shuffle", [faro_out, faro_in])
def test_the_order_is_what_playing_takes(shuffle):
    for size in range(1, 130):
        cards = list(range(size))
        for done in count(1):  # noqa: B007
            shuffle(cards, None)
            if cards == list(range(size)):
                break
        assert faro_order(size, out=shuffle is faro_out) == done


def test_the_order_of_a_million_cards_is_what_doubling_takes():
    for out, base in (True, 999_999), (False, 1_000_001):
        assert faro_order(10**6, out=out) == next(k for k in count(1) if pow(2, k, base) == 1)


def test_published_paths():
    lengths = "0 5 6 4 5 6 3 6 5 4 6 5 6 2 5 6 4 5 6 3 6 5 4 6 5 6 1 5 6 4 5 6 3 6 5 4 6 5 6 2 5 6"
    lengths += " 4 5 6 3 6 5 4 6 5 6"
    assert [len(faro_path(p)) for p in range(52)] == list(map(int, lengths.split()))
    assert [faro_path(p) for p in (1, 6, 13, 26, 51)] == ["IOIOI", "IOI", "OI", "I", "IIOOII"]


@pytest.mark.parametrize("size", [*range(1, 18), 51, 52])
def test_every_path_works_on_a_deck_and_none_is_shorter(size):
    shortest = {}
    for length in range(size.bit_length() + 1):
        for path in map("".join, product("IO", repeat=length)):
            for to, position in enumerate(played(size, path)):
                paths = shortest.setdefault((position, to), [path])
                if len(paths[0]) == length:
                    paths.append(path)
    for position, to in product(range(size), repeat=2):
        assert faro_path(position, to, size=size) in shortest[position, to]


@settings(max_examples=25)
@given(st.integers(2, 2000), st.data())
def test_paths_work_on_large_decks(size, data):
    position, to = (data.draw(st.integers(0, size - 1)) for _ in range(2))
    assert played(size, faro_path(position, to, size=size))[to] == position


@pytest.mark.parametrize("check", [faro.FaroFormula(), faro.FaroCycle()], ids=lambda c: c.name)
@pytest.mark.parametrize("size", [2, 3, 7, 12, 51, 52])
@pytest.mark.parametrize(("name", "shuffle"), [("faro-out", faro_out), ("faro-in", faro_in)])
def test_structural_checks_pass_true_faros(check, size, name, shuffle):
    subject = sf.Subject(name, sf.Layout(size), shuffle, 1, True, (name,))
    assert [each.broken for each in check.inspect(subject, sf.Backend("list", list))] == [False]


@pytest.mark.parametrize("check", [faro.FaroFormula(), faro.FaroCycle()], ids=lambda c: c.name)
@pytest.mark.parametrize(("size", "wrong"), [(52, faro_in), (51, lambda cards, rng: cards[::-1])])
def test_structural_checks_catch_false_faros(check, size, wrong):
    backend = sf.Backend("list", list)
    subject = sf.Subject("faro-out", sf.Layout(size), wrong, 1, True, ("faro-out",))
    assert [each.broken for each in check.inspect(subject, backend)] == [True]
    assert check.inspect(sf.Subject("other", sf.Layout(size), wrong, 1), backend) == []


def test_order_command():
    assert "8 out-shuffles or 52 in-shuffles" in run("order").stdout
    assert json.loads(run("order", "--size", "104", "--json").stdout) == {
        "size": 104,
        "out": 51,
        "in": 12,
    }
    assert len(run("order", "8", "1M").stdout.splitlines()) == 2


def test_path_command():
    assert "IOI (in, out, in)" in run("path", "6").stdout
    assert "already" in run("path", "AC").stdout
    row = json.loads(run("path", "qh", "--to", "17", "--json").stdout)
    assert str(list(sf.Deck())[played(52, row["path"])[17]]) == "QH"


def test_all_paths_bring_their_cards_to_the_top():
    lines = run("path", "--all", "--max-rank", "3").stdout.splitlines()[1:]
    assert len(lines) == 12
    for _, card, _, path in map(str.split, lines):
        deck = sf.Deck(3)
        for move in path.strip("-"):
            deck.shuffle({"I": "faro-in", "O": "faro-out"}[move])
        assert str(deck.peek_top()) == card


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("path 52", "from 0 to 51"),
        ("path 3 --to 99", "position to reach"),
        ("path KS --max-rank 3", "no card 'KS'"),
        ("path", "--all"),
        ("path --all --size 1M", "at most"),
        ("order 0", "the size"),
        ("order 1e18", "the size"),
        ("order --size 8 --max-rank 3", "max rank"),
    ],
)
def test_bad_input_is_named(words, cause):
    result = run(*words.split())
    assert result.exit_code == 2
    assert cause in result.stderr
