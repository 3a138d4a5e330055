"""The rules of the memory game, with no screen and no timers."""

import time
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto

import shuffleframe as sf

Cell = tuple[int, int]


class Turn(Enum):
    """The outcome of choosing a tile."""

    IGNORED = auto()
    FIRST = auto()
    MATCH = auto()
    MISMATCH = auto()


class Game:
    """The state of one game.

    A move is two tiles. After a mismatch, every choice is ignored until `turn_back`.

    >>> game = Game(sf.Grid(["ab", "ba"]))
    >>> [game.turn(cell).name for cell in [(0, 0), (0, 0), (1, 1), (0, 1), (1, 0)]]
    ['FIRST', 'IGNORED', 'MATCH', 'FIRST', 'MATCH']
    >>> game.over, game.moves
    (True, 2)
    """

    def __init__(self, board: sf.Grid, clock: Callable[[], float] = time.monotonic) -> None:
        faces = Counter(face for row in board for face in row)
        if set(faces.values()) != {2}:
            raise sf.UsageError("a memory board holds each of its faces exactly twice")
        self.board, self.pairs, self.moves = board.copy(), len(faces), 0
        self.matched: set[Cell] = set()
        self.chosen: list[Cell] = []  # face up, and not matched
        self._clock, self._first, self._last = clock, 0.0, 0.0

    @property
    def over(self) -> bool:
        return len(self.matched) == 2 * self.pairs

    @property
    def seconds(self) -> float:
        """The time from the first tile until now, or until the last tile if the game is over."""
        if not (self.moves or self.chosen):
            return 0.0
        return (self._last if self.over else self._clock()) - self._first

    def is_up(self, cell: Cell) -> bool:
        return cell in self.matched or cell in self.chosen

    def turn(self, cell: Cell) -> Turn:
        """Turn a tile face up. A cell off the board is an IndexError, and changes nothing."""
        face = self.board[cell]
        if self.is_up(cell) or len(self.chosen) == 2:
            return Turn.IGNORED
        self._last = self._clock()
        if not (self.moves or self.chosen):
            self._first = self._last
        self.chosen.append(cell)
        if len(self.chosen) == 1:
            return Turn.FIRST
        self.moves += 1
        if face != self.board[self.chosen[0]]:
            return Turn.MISMATCH
        self.matched.update(self.chosen)
        self.chosen = []
        return Turn.MATCH

    def turn_back(self) -> None:
        """Hide a mismatch, if one is showing."""
        if len(self.chosen) == 2:
            self.chosen = []


def perfect_moves(pairs: int) -> float:
    """Return the mean number of moves that a perfect memory needs on a fairly shuffled board.

    That player turns a new tile; then its match if that has been seen, and else another new tile
    (Velleman and Warrington, 2013).

    >>> round(perfect_moves(8), 3)
    12.393
    """
    fewer = [0.0]  # the moves to come with one pair fewer, by the number of single tiles known
    for left in range(1, pairs + 1):
        moves = [0.0] * left + [float(left), 0.0]
        for known in reversed(range(left)):
            unseen = 2 * left - known
            # The second new tile matches the first, or a known one, or nothing.
            second = fewer[known] + known * (1 + fewer[known])
            second += (unseen - known - 2) * moves[known + 2]
            new_face = (unseen - known) * second / (unseen - 1)
            moves[known] = 1 + (known * fewer[known - 1] + new_face) / unseen
        fewer = moves
    return fewer[0]
