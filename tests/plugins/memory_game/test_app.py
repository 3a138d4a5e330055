import asyncio
import random
import sys

import pytest

import shuffleframe as sf
from shuffleframe_plugins.memory_game.app import MemoryApp, Tile, colour, symbol
from shuffleframe_plugins.memory_game.board import MAX_TILES, pairs_board


def play(app, script):
    async def run():
        async with app.run_test() as pilot:
            await script(pilot)

    asyncio.run(run())


async def click(pilot, *cells):
    for row, column in cells:
        assert await pilot.click(f"#tile-{row}-{column}")


def showing(app):
    """What a player can read: the symbol of each tile that is face up."""
    symbols = {tile.cell: str(tile.render()).strip("[ ]") for tile in app.query(Tile)}
    return {cell: symbol for cell, symbol in symbols.items() if symbol != "?"}


def text(app, name):
    return str(app.query_one(f"#{name}").render())


def test_a_whole_game_by_mouse():
    app = MemoryApp(lambda: pairs_board(rng=random.Random(1)), delay=0.01)
    cells = sorted(((r, c) for r in range(4) for c in range(4)), key=app.game.board.__getitem__)

    async def script(pilot):
        assert showing(app) == {}
        await click(pilot, cells[0], cells[0])
        assert list(showing(app)) == [cells[0]]
        await click(pilot, cells[2])
        await pilot.pause(0.05)
        assert (showing(app), text(app, "result")) == ({}, "")
        await click(pilot, *cells[:2], cells[0], *cells[2:])
        symbols = showing(app)
        assert [symbols[cell] for cell in cells] == [each for each in "●▲■♠★♥♣♦" for _ in "12"]
        assert len({tile.styles.background for tile in app.query(Tile)}) == 8
        assert text(app, "score").startswith("Moves 9    Pairs 8 of 8")
        assert text(app, "result").startswith("Done in 9 moves and 0:")
        assert text(app, "result").endswith("Perfect play averages 12.4.")

    play(app, script)


def test_keys_the_delay_and_a_new_game():
    boards = iter([sf.Grid([[0, 1], [1, 0]])] * 2)

    def new_board():
        return next(boards, None) or pairs_board(3, 3)

    app = MemoryApp(new_board, delay=60)

    async def script(pilot):
        await pilot.press("space", "left", "enter", "down", "space")
        await click(pilot, (1, 0))
        assert (showing(app), app.game.moves) == ({(0, 0): "●", (0, 1): "▲"}, 1)
        await pilot.press("n")
        assert (showing(app), app.game.moves) == ({}, 0)
        await pilot.press("n")

    play(app, script)
    assert "leaves a tile over" in str(app.return_value)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--shape 3x3", 2, "make one side even"),
        ("--shape 100x100", 2, "tiles must be a whole number from 2 to 1,024"),
        ("--shape big", 2, "rows x columns"),
        ("--strategy gird", 2, "did you mean 'grid'"),
        ("--strategy crash", 1, "crash raised ZeroDivisionError"),
        ("--delay nan", 2, "the delay must be"),
        ("--seed 1", 2, "needs a terminal"),
    ],
)
def test_what_cannot_be_played_says_why(cli, offer, options, status, message):
    offer(strategies=[sf.Strategy("crash", lambda cards, rng: 1 / 0)])
    outcome = cli("play", *options.split())
    assert outcome.status == status
    assert message in outcome.err


def test_without_textual_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "textual", None)
    outcome = cli("play")
    assert outcome.status == 2
    assert 'pip install "shuffleframe[play]"' in outcome.err


def test_every_face_has_a_symbol_of_its_own_and_eight_have_a_colour():
    assert len(set(map(symbol, range(MAX_TILES // 2)))) == MAX_TILES // 2
    assert len(set(map(colour, range(8)))) == 8
