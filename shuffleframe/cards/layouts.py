"""Turning the options that describe a deck into its layout."""

from collections.abc import Sequence
from typing import Any

from shuffleframe.cards.card import factory_order
from shuffleframe.contracts import Layout, UsageError
from shuffleframe.items.lists import MAX_START, shoe
from shuffleframe.items.spelling import parse_item
from shuffleframe.shuffling.routine import Routine
from shuffleframe.util.values import require_int

MAX_SIZE = MAX_START
BOARD_SIDE = 4

Shape = str | tuple[int, int]


def layout_for(
    routine: Routine | None,
    size: int | None = None,
    max_rank: int | None = None,
    shape: Shape | None = None,
    packs: int | None = None,
    pairs: bool = False,
    pack: Sequence[Any] | None = None,
) -> Layout:
    """Return the layout that the options describe: by default 52 cards, or a 4x4 board.

    The board is for a routine with a strategy that takes `columns`.
    With `packs`, the size is that of one pack; with `pairs`, or of a board, that of the whole.
    `pack` holds the items of one pack.
    """
    if pack is not None:
        if pairs or max_rank is not None:
            raise UsageError("a pack says what the items are, so it takes no pairs or max rank")
        if size not in (None, len(pack)):
            raise UsageError(f"the size means {size} items, but the pack has {len(pack)}")
        return _of_items(routine, shoe(tuple(pack), 1 if packs is None else packs), shape)
    if pairs and (packs is not None or max_rank is not None):
        raise UsageError("pairs go with a size or a shape, not with packs or a max rank")
    layout = _distinct(routine, size, max_rank, shape)
    copies = 2 if pairs else 1
    if packs is not None:
        copies = require_int("packs", packs, 1, MAX_SIZE // 2)
    if copies == 1:
        return layout
    if pairs or shape or (layout.shape and not (size or max_rank)):
        kinds, spare = divmod(layout.size, copies)
        if spare or kinds < 2:
            raise UsageError(f"{layout.size} items are not {copies} copies each of several things")
        return Layout(layout.size, kinds=tuple(range(kinds)) * copies, shape=layout.shape)
    count = require_int("the number of items in all the packs", layout.size * copies, 2, MAX_SIZE)
    board = layout.shape and (layout.shape[0] * copies, layout.shape[1])
    return Layout(
        count, kinds=tuple(range(layout.size)) * copies, labels=layout.labels, shape=board
    )


def items_in(layout: Layout) -> list[Any]:
    """Return a new deck's cards, numbers or names, the top one first."""
    faces = [*map(parse_item, layout.labels)] if layout.labels else range(layout.size)
    return [faces[kind] for kind in layout.kinds or range(layout.size)]


def _of_items(routine: Routine | None, items: tuple[Any, ...], shape: Shape | None) -> Layout:
    """Return the layout of a pack's items."""
    try:
        kinds = {item: kind for kind, item in enumerate(dict.fromkeys(items))}
    except TypeError as error:
        raise UsageError(f"the items of a pack must be hashable: {error}") from None
    if len(kinds) < 2:
        raise UsageError("all the items of the pack are alike, so there is nothing to shuffle")
    board = None if shape is None else _board(shape)
    if board and board[0] * board[1] != len(items):
        raise UsageError(f"{len(items):,} items do not fill a board of {board[0]}x{board[1]}")
    if board is None and routine and routine.board_steps:
        board = _default_board(routine, len(items))
    return Layout(
        len(items),
        kinds=tuple(map(kinds.__getitem__, items)) if len(kinds) < len(items) else None,
        labels=tuple(map(str, kinds)),
        shape=board,
    )


def _distinct(
    routine: Routine | None, size: int | None, max_rank: int | None, shape: Shape | None
) -> Layout:
    """Return the layout of items that all differ, before any packs or pairs."""
    board = None if shape is None else _board(shape)
    sizes = {
        "size": None if size is None else require_int("the size", size, 2, MAX_SIZE),
        "max rank": None if max_rank is None else len(factory_order(max_rank)),
        "shape": board and board[0] * board[1],
    }
    given = {option: count for option, count in sizes.items() if count}
    if len(set(given.values())) > 1:
        raise UsageError(", but ".join(f"the {key} means {n} items" for key, n in given.items()))
    count = next(iter(given.values()), None)
    if board is None and routine and routine.board_steps:
        board = _default_board(routine, count)
    count = count or (board[0] * board[1] if board else 52)
    cards = max_rank is not None or (count == 52 and not board)
    labels = tuple(map(str, factory_order(count // 4))) if cards else None
    return Layout(count, labels=labels, shape=board)


def _board(shape: Any) -> tuple[int, int]:
    """Read "4x4", or a pair of numbers, as rows and columns."""
    try:
        sides = (
            shape.lower().replace("\N{MULTIPLICATION SIGN}", "x").split("x")
            if isinstance(shape, str)
            else shape
        )
        rows, columns = (int(side) if isinstance(side, str) else side for side in sides)
    except (TypeError, ValueError):
        raise UsageError(f"write a shape as rows x columns, such as 4x4, not {shape!r}") from None
    rows, columns = (require_int("a board's side", side, 1, MAX_SIZE) for side in (rows, columns))
    require_int("the number of cells", rows * columns, 2, MAX_SIZE)
    return rows, columns


def _default_board(routine: Routine, count: int | None) -> tuple[int, int]:
    """Choose a board for a routine: as wide as it says, or else as square as can be."""
    chosen = [step.chosen["columns"] for step in routine.board_steps if "columns" in step.chosen]
    if count is None:
        return _board((BOARD_SIDE, chosen[0] if chosen else BOARD_SIDE))
    if not chosen:
        rows = max(side for side in range(1, int(count**0.5) + 1) if count % side == 0)
        return rows, count // rows
    columns = require_int("the number of columns", chosen[0], 1, MAX_SIZE)
    if count % columns:
        raise UsageError(f"{count} items do not fill a board of {columns} columns")
    return count // columns, columns
