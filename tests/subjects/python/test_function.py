import itertools
import random
import sys

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.engine.schedule import Chunk
from shuffleframe.subjects.target import resolve

SHARED = []


def draw(function, size=4, count=3, shape=None):
    with resolve(function) as target:
        source = target.source(sf.Layout(size, shape=shape))
        source.prepare(1)
        return source.draw(Chunk(0, 0, count, 1)).tolist()


def verify(function, **options):
    return sf.verify(function, **{"size": 4, "samples": 2**13, "seed": 1, **options})


def rotate(cards):
    cards.append(cards.pop(0))


def drain(cards):
    yield cards.pop(1)
    while cards:
        yield cards.pop(min(1, len(cards) - 1))


def rotate_array(cards: np.ndarray):
    cards[np.arange(cards.size) - 1] = cards.copy()


def rotated_array(rng, cards: "np.typing.NDArray"):
    return cards[(cards + 1) % cards.size]


def flip_array(rows: np.ndarray):
    rows[[0, 1], :] = rows[[1, 0], :]


def reuse(cards, rng):
    SHARED[:] = rng.sample(cards, len(cards))
    return SHARED


@pytest.mark.parametrize("size", [4, 300])
@pytest.mark.parametrize(
    "function",
    [
        rotate,
        drain,
        rotate_array,
        rotated_array,
        lambda cards: rotate(cards) or cards,
        lambda cards: rotate(cards) or True,
        lambda cards: rotate(cards) or len(cards),
        lambda cards: rotate(cards) or "done",
        lambda cards: cards[1:] + cards[:1],
        lambda cards: (*cards[1:], cards[0]),
        lambda cards: np.roll(cards, -1),
        lambda cards: list(np.roll(cards, -1)),
        lambda cards: np.roll(cards, -1).astype(float),
    ],
)
def test_every_way_to_give_a_result(function, size):
    assert draw(function, size) == [[*range(1, size), 0]] * 3


@pytest.mark.parametrize(
    "function",
    [
        lambda rows: rows.reverse(),
        flip_array,
        lambda rows: tuple(map(tuple, rows[::-1])),
        lambda rows: np.flipud(rows),
        lambda rows: (iter(row) for row in reversed(rows)),
    ],
)
def test_a_shape_hands_over_rows(function):
    assert draw(function, 6, shape=(2, 3)) == [[3, 4, 5, 0, 1, 2]] * 3


@pytest.mark.parametrize(
    ("function", "became"),
    [
        (lambda rows: rows[0] + rows[1], "a flat list"),
        (lambda rows: zip(*rows, strict=True), "rows of [2, 2, 2] cells"),
        (lambda rows: rows[0].append(rows[1].pop(0)), "rows of [4, 2] cells"),
    ],
)
def test_a_grid_must_keep_its_shape(function, became):
    report = verify(function, size=None, shape="2x3")
    assert (report.verdict, report.checks[0].name) == ("fail", "grid-shape")
    assert report.summary == f"The 2x3 grid came back as {became}."


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda cards: cards[:-1], "lost item 3"),
        (lambda cards: [], "lost 4 cards (item 0, item 1, ...)"),
        (lambda cards: [0, 1, 2, 2], "lost item 3 and duplicated item 2"),
        (lambda cards: [0, 1, 2, 67], "lost item 3 and invented 67"),
        (lambda cards: [0, 1, 2, 259], "lost item 3 and invented 259"),
        (lambda cards: [0, 1, 2, -1], "lost item 3 and invented -1"),
        (lambda cards: [0, 1, 2, 3.5], "lost item 3 and invented 3.5"),
        (lambda cards: [0, 1, 2, None], "lost item 3 and invented None"),
        (itertools.cycle, "duplicated 4 cards (item 0, item 1, ...)"),
    ],
)
def test_one_spoilt_shuffle_among_thousands_fails(spoil, said):
    calls = itertools.count()

    def shuffle(cards, rng):
        return spoil(cards) if next(calls) == 3000 else rng.shuffle(cards)

    report = verify(shuffle)
    assert (report.verdict, report.summary) == ("fail", f"The shuffle {said}.")
    assert [each.status for each in report.checks if each.name == "permutation"] == ["fail"]


def test_an_exception_is_reported_with_the_input_and_the_users_frames():
    def pick(cards):
        return cards[len(cards)]

    def shuffle(cards, rng):
        cards.reverse()
        pick(cards)

    report = verify(shuffle)
    details = report.checks[0].details
    frames = [line for line in details["traceback"].splitlines() if line.startswith("  File")]
    assert (report.verdict, details["input"]) == ("fail", "[0, 1, 2, 3]")
    assert [frame.split()[-1] for frame in frames] == ["shuffle", "pick"]
    assert details["traceback"].endswith("IndexError: list index out of range")
    assert "random.Random" in details["generator"]


def bottomless(cards):
    bottomless(cards)


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda cards: sys.exit(0), "SystemExit"),
        (bottomless, "RecursionError"),
        (lambda cards: (1 // 0 for _ in cards), "ZeroDivisionError"),
        (lambda cards: next(iter([])), "StopIteration"),
        (lambda cards, rng: rng.randrange(2) + "", "TypeError: unsupported operand"),
        (lambda cards, rng: rng.integers(2) + None.size, "AttributeError: 'NoneType' object"),
    ],
)
def test_whatever_it_raises_is_its_own_failure(function, error):
    report = verify(function)
    assert report.verdict == "fail"
    assert report.summary.startswith(f"The shuffle raised {error}")


def test_a_list_that_is_reused_is_no_repeat():
    assert verify(reuse).verdict == "pass"


@pytest.mark.parametrize("home", [random, np.random])
def test_a_function_that_seeds_itself_fails(home):
    def shuffle(cards):
        home.seed(42)
        home.shuffle(cards)

    assert verify(shuffle, size=52).verdict == "fail"


def test_a_cycle_longer_than_a_chunk_is_not_hidden():
    calls = itertools.count()
    report = verify(lambda cards: random.Random(next(calls) % 5000).shuffle(cards), size=20)
    assert "duplicates" in [each.check for each in report.checks if each.status == "fail"]


@pytest.mark.parametrize("home", [random, np.random])
def test_the_functions_own_stream_is_neither_seeded_nor_drawn_from(home):
    drawn, own = [], random.Random(1)
    home.seed(1)
    report = verify(lambda cards: drawn.append(home.random()) or own.shuffle(cards), jobs=2)
    home.seed(1)
    assert drawn == [home.random() for _ in drawn]
    assert (report.verdict, report.seed, report.reproducible) == ("pass", None, False)


def test_the_generator_that_is_handed_over_never_repeats_across_chunks():
    report = verify(lambda cards, rng: rng.shuffle(cards), size=20)
    assert [each.status for each in report.checks if each.name == "duplicates"] == ["pass"]
    assert report.reproducible


def test_a_function_that_ignores_its_rng_is_not_called_reproducible():
    own = random.Random(1)
    assert not verify(lambda cards, rng: own.shuffle(cards), size=2).reproducible
