import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe_plugins.memory_game.board import pairs_board
from shuffleframe_plugins.memory_game.rules import Game, Turn, perfect_moves


def test_a_mismatch_shows_until_it_is_turned_back():
    game = Game(sf.Grid(["ab", "ba"]))
    assert game.turn((0, 0)) is Turn.FIRST
    game.turn_back()
    assert game.is_up((0, 0))
    turns = [game.turn(cell) for cell in [(0, 0), (0, 1), (1, 1)]]
    assert turns == [Turn.IGNORED, Turn.MISMATCH, Turn.IGNORED]
    game.turn_back()
    assert (game.chosen, game.matched, game.moves) == ([], set(), 1)
    with pytest.raises(IndexError):
        game.turn((2, 0))


@given(st.lists(st.none() | st.tuples(st.integers(0, 1), st.integers(0, 2)), max_size=60))
def test_no_clicking_corrupts_a_game(clicks):
    game, turned = Game(sf.Grid(["abc", "cab"])), 0
    for cell in clicks:
        matched = set(game.matched)
        if cell is None:
            game.turn_back()
        else:
            turned += game.turn(cell) is not Turn.IGNORED
        assert matched <= game.matched
        assert len(game.matched) == 2 * len({game.board[each] for each in game.matched})
        assert len(set(game.chosen) - game.matched) == len(game.chosen) <= 2
        assert game.moves == turned // 2


def test_the_clock_runs_from_the_first_tile_to_the_last():
    now = [100]
    game, seen = Game(sf.Grid(["aa"]), clock=lambda: now[0]), []
    for cell in None, (0, 0), None, (0, 1), (0, 0):
        now[0] += 10
        cell and game.turn(cell)
        seen.append(game.seconds)
    assert seen == [0, 0, 10, 20, 20]


def moves_with_perfect_memory(faces):
    game, seen = Game(sf.Grid([faces])), {}
    new = ((0, column) for column in range(len(faces)))
    while not game.over:
        game.turn(first := next(new))
        twin = seen.setdefault(game.board[first], first)
        if game.turn(second := next(new) if twin == first else twin) is Turn.MISMATCH:
            game.turn_back()
            if (twin := seen.setdefault(game.board[second], second)) != second:
                game.turn(twin), game.turn(second)
    return game.moves


@pytest.mark.parametrize("pairs", [1, 2, 3, 4])
def test_perfect_play_is_the_mean_over_every_board(pairs):
    boards = set(itertools.permutations([*range(pairs)] * 2))
    mean = Fraction(sum(map(moves_with_perfect_memory, boards)), len(boards))
    assert perfect_moves(pairs) == pytest.approx(mean, rel=1e-12)


def test_perfect_play_matches_the_literature():
    assert perfect_moves(8) == pytest.approx(558242 / 45045, rel=1e-12)


def test_a_board_holds_each_face_twice_where_the_strategy_puts_it():
    due = sf.Deck.of([*range(8)] * 2, seed=1)
    due.shuffle("grid")
    assert [face for row in pairs_board(rng=random.Random(1)) for face in row] == list(due)
    with pytest.raises(sf.UsageError, match="exactly twice"):
        Game(sf.Grid(["aaab"]))


@pytest.mark.parametrize(("strategy", "verdict"), [("grid", "pass"), ("flawed-rows-only", "fail")])
def test_the_boards_shuffle_is_fair_and_one_of_rows_is_not(strategy, verdict):
    report = sf.verify(strategy, shape="4x4", pairs=True, samples=2**13, seed=1, diagnose=False)
    assert report.verdict == verdict
