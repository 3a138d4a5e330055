"""Laying out pairs."""

from random import Random

import shuffleframe as sf
from shuffleframe.toolkit import require_int

MAX_TILES = 1024


def pairs_board(
    rows: int = 4, columns: int = 4, strategy: str | sf.Strategy = "grid", rng: Random | None = None
) -> sf.Grid:
    """Make a shuffled board that holds each of the faces 0, 1, 2, ... twice.

    It starts as the board of `verify --pairs` does, so that command judges this very layout.

    >>> list(pairs_board(2, 3, "faro-out"))
    [[0, 0, 1], [1, 2, 2]]
    """
    rows, columns = (require_int("a board's side", side, 1, MAX_TILES) for side in (rows, columns))
    pairs, odd = divmod(require_int("the number of tiles", rows * columns, 2, MAX_TILES), 2)
    if odd:
        raise sf.UsageError(f"a {rows}x{columns} board leaves a tile over; make one side even")
    board = sf.Grid(
        [(row * columns + column) % pairs for column in range(columns)] for row in range(rows)
    )
    board.shuffle(strategy, rng)
    return board
