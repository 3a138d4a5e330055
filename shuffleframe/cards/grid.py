"""A board: a deck laid out in rows."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, Self

from shuffleframe.cards.deck import Deck
from shuffleframe.contracts import Backend, UsageError
from shuffleframe.shuffling.routine import RoutineLike, as_routine


class Grid:
    """Any rectangle of any values. Rows and columns count from 0.

    >>> board = Grid(["ab", "cd"])
    >>> board.swap(0, 0, 1, 1)
    >>> list(board)
    [['d', 'b'], ['c', 'a']]
    """

    def __init__(self, rows: Iterable[Iterable[Any]], backend: str | Backend = "array") -> None:
        table = [_cells_of(row) for row in rows]
        widths = sorted({len(row) for row in table})
        if len(widths) != 1 or widths == [0]:
            raise UsageError(f"a grid needs rows of one length, at least 1; these have {widths}")
        self._columns = widths[0]
        self._cells = Deck.of((value for row in table for value in row), backend)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._cells) // self._columns, self._columns

    def __iter__(self) -> Iterator[list[Any]]:
        """Each row, as a new list."""
        return iter(in_rows(list(self._cells), self._columns))

    def __getitem__(self, cell: tuple[int, int]) -> Any:
        return self._cells._at(self._position(*cell))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Grid) else NotImplemented

    def __str__(self) -> str:
        width = max(len(str(value)) for value in self._cells)
        return "\n".join(" ".join(f"{value!s:>{width}}" for value in row) for row in self)

    def __repr__(self) -> str:
        return f"Grid({list(self)})"

    def copy(self) -> Self:
        return type(self)(self, self._cells.backend)

    __copy__ = copy

    def swap(self, a_row: int, a_col: int, b_row: int, b_col: int) -> None:
        self._cells._swap(self._position(a_row, a_col), self._position(b_row, b_col))

    def shuffle(self, strategy: RoutineLike = "grid", rng: Random | None = None) -> None:
        """Shuffle the cells as `Deck.shuffle` would, taking them row by row."""
        self._cells.shuffle(as_routine(strategy).on_board(self._columns), rng)

    def _position(self, row: int, column: int) -> int:
        rows, columns = self.shape
        if not (0 <= row < rows and 0 <= column < columns):
            raise IndexError(f"a {rows}x{columns} grid has no cell at row {row}, column {column}")
        return row * columns + column


def _cells_of(row: Iterable[Any]) -> list[Any]:
    if not isinstance(row, Iterable):
        raise UsageError(f"a grid is made of rows, as in [[1, 2], [3, 4]]; {row!r} is not a row")
    return list(row)


def in_rows(cells: list[Any], columns: int) -> list[list[Any]]:
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]
