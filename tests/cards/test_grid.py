import copy
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf

backends = st.sampled_from(["array", "linked", "numpy"])
sides = st.integers(1, 6)


def board(rows, columns):
    return [[f"{row},{column}" for column in range(columns)] for row in range(rows)]


@given(sides, sides, backends, st.data())
def test_a_swap_moves_just_its_two_cells(rows, columns, backend, data):
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, columns - 1))
    (a, b), (c, d) = data.draw(cells), data.draw(cells)
    model = board(rows, columns)
    grid = sf.Grid(model, backend)
    grid.swap(a, b, c, d)
    model[a][b], model[c][d] = model[c][d], model[a][b]
    assert (list(grid), grid[a, b]) == (model, model[a][b])


@given(sides, sides, backends, st.integers())
def test_a_shuffle_keeps_the_shape_and_the_values(rows, columns, backend, seed):
    grid = sf.Grid(board(rows, columns), backend)
    grid.shuffle(rng=random.Random(seed))
    assert grid.shape == (rows, columns)
    assert [len(row) for row in grid] == [columns] * rows
    assert {cell for row in grid for cell in row} == set().union(*board(rows, columns))


def test_a_small_board_reaches_every_arrangement():
    rng, seen = random.Random(1), set()
    for _ in range(500):
        grid = sf.Grid(["ab", "cd"])
        grid.shuffle(rng=rng)
        seen.add(str(grid))
    assert len(seen) == 24


def test_a_strategy_is_told_the_width():
    widths = []
    sf.Grid(board(2, 5)).shuffle(lambda cells, rng, columns: widths.append(columns))
    assert widths == [5]


@pytest.mark.parametrize("cell", [(2, 0), (0, 3), (-1, 0), (0, -1)])
def test_a_cell_off_the_board_is_refused(cell):
    grid = sf.Grid(board(2, 3))
    with pytest.raises(IndexError, match="a 2x3 grid has no cell"):
        grid.swap(0, 0, *cell)
    assert list(grid) == board(2, 3)


@pytest.mark.parametrize("rows", [[], [[]], [[1, 2], [3]], [1, 2, 3]])
def test_what_is_not_a_rectangle_is_refused(rows):
    with pytest.raises(sf.UsageError, match="rows"):
        sf.Grid(rows)


@pytest.mark.parametrize("clone", [sf.Grid.copy, copy.copy])
def test_a_copy_changes_on_its_own(clone):
    grid = sf.Grid(["ab", "cd"], "linked")
    twin = clone(grid)
    assert twin == grid != sf.Grid(["abcd"])
    twin.swap(0, 0, 1, 1)
    assert (str(grid), str(twin)) == ("a b\nc d", "d b\nc a")
