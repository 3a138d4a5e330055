"""The memory game on a terminal."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, ScrollableContainer
from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Footer, Static

import shuffleframe as sf
from shuffleframe.toolkit import pluralize
from shuffleframe_plugins.memory_game.rules import Cell, Game, Turn, perfect_moves

TILE_SIZES = ((13, 5), (9, 3), (5, 1))  # the largest that fits is used
OTHER_LINES = 5  # the score, the result, the keys and their margins
# Okabe and Ito's colours for colour-blind readers, with white for their black.
COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#0072B2", "#D55E00", "#CC79A7", "#FFFFFF")
SYMBOLS = "●▲■♠★♥♣♦" + ascii_uppercase  # one for each face, so colour is never needed


def colour(face: int) -> str:
    return COLOURS[face % len(COLOURS)]


def symbol(face: int) -> str:
    return SYMBOLS[face] if face < len(SYMBOLS) else str(face + 1)


class Tile(Widget, can_focus=True):
    """One tile of the board. Brackets mark the one that a key would turn."""

    ALLOW_SELECT = False

    class Chosen(Message):
        def __init__(self, cell: Cell) -> None:
            super().__init__()
            self.cell = cell

    def __init__(self, row: int, column: int) -> None:
        super().__init__(id=f"tile-{row}-{column}")
        self.cell = row, column
        self.face: int | None = None

    def show(self, face: int | None) -> None:
        if face != self.face:
            self.face = face
            self.styles.background = None if face is None else colour(face)
            self.set_class(face is not None, "up")
            self.refresh()

    def render(self) -> Content:
        text = "?" if self.face is None else symbol(self.face)
        return Content(f"[{text:^3}]" if self.has_focus else text)

    def on_mouse_down(self) -> None:
        """Choose the tile on the press, since a click is lost if the mouse moves meanwhile."""
        self.post_message(self.Chosen(self.cell))


class MemoryApp(App[sf.ShuffleframeError]):
    """The game's screen.

    `new_board` gives the board of each game. A mismatch shows for `delay` seconds.

    If a board cannot be made, the app ends and returns the error.
    """

    TITLE = "Memory"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Tile"
    CSS = """
    #score, #result { text-align: center; }
    #score { margin: 1 0; }
    #result { text-style: bold; min-height: 1; }
    #table { align: center middle; overflow: auto auto; }
    #board { grid-gutter: 1 2; }
    Tile { height: 100%; content-align: center middle; background: #3A4150; color: #9AA3B5; }
    Tile:focus { background: #566076; color: white; }
    Tile.up { color: auto 100%; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(0, -1)", show=False, priority=True),
        Binding("right,l", "move(0, 1)", show=False, priority=True),
        Binding("up,k", "move(-1, 0)", show=False, priority=True),
        Binding("down,j", "move(1, 0)", "Move", key_display="←↑↓→", priority=True),
        Binding("space,enter", "turn", "Turn"),
        Binding("n", "new_game", "New game"),
        Binding("q,escape,ctrl+c", "quit", "Quit"),
    ]

    def __init__(self, new_board: Callable[[], sf.Grid], delay: float = 1.0) -> None:
        super().__init__()
        self._new_board, self._delay = new_board, delay
        self.game = Game(new_board())
        self._rows, self._columns = self.game.board.shape
        self._tiles = {(r, c): Tile(r, c) for r in range(self._rows) for c in range(self._columns)}
        self._score, self._result = Static(id="score"), Static(id="result")
        self._board = Grid(*self._tiles.values(), id="board")
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self._score
        yield ScrollableContainer(self._board, id="table", can_focus=False)
        yield self._result
        yield Footer()

    def on_mount(self) -> None:
        self._board.styles.grid_size_columns = self._columns
        self.set_interval(0.25, self._show_score)
        self._show()

    def on_resize(self, event: events.Resize) -> None:
        for tile_width, tile_height in TILE_SIZES:
            width, height = self._columns * (tile_width + 2) - 2, self._rows * (tile_height + 1) - 1
            if width <= event.size.width and height + OTHER_LINES <= event.size.height:
                break
        self._board.styles.width, self._board.styles.height = width, height

    def on_tile_chosen(self, message: Tile.Chosen) -> None:
        self._turn(message.cell)

    def action_turn(self) -> None:
        if isinstance(self.focused, Tile):
            self._turn(self.focused.cell)

    def action_move(self, down: int, right: int) -> None:
        row, column = self.focused.cell if isinstance(self.focused, Tile) else (0, 0)
        self.set_focus(self._tiles[(row + down) % self._rows, (column + right) % self._columns])

    def action_new_game(self) -> None:
        if self._pause:  # or it would cut short a mismatch of the new game
            self._pause.stop()
        try:
            self.game = Game(self._new_board())
        except sf.ShuffleframeError as error:
            self.exit(error)
        self._show()

    def _turn(self, cell: Cell) -> None:
        if self.game.turn(cell) is Turn.MISMATCH:
            self._pause = self.set_timer(self._delay, self._turn_back)
        self._show()

    def _turn_back(self) -> None:
        self.game.turn_back()
        self._show()

    def _show(self) -> None:
        for cell, tile in self._tiles.items():
            tile.show(self.game.board[cell] if self.game.is_up(cell) else None)
        self._result.update(result(self.game) if self.game.over else "")
        self._show_score()

    def _show_score(self) -> None:
        game = self.game
        found = f"{len(game.matched) // 2} of {game.pairs}"
        score = f"Moves [b]{game.moves}[/]    Pairs [b]{found}[/]    Time [b]{_time(game)}[/]"
        self._score.update(score, layout=False)


def result(game: Game) -> str:
    return (
        f"Done in {pluralize(game.moves, 'move')} and {_time(game)}. "
        f"Perfect play averages {perfect_moves(game.pairs):.1f}."
    )


def _time(game: Game) -> str:
    return "{}:{:02}".format(*divmod(int(game.seconds), 60))
