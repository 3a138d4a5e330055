import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe.exact.symbolic.generators import Dice
from shuffleframe.exact.symbolic.tree import Walker


def law(question):
    dice, chances = Dice(walker := Walker()), Counter()
    for _ in walker.runs():
        answer = question(dice.random)
        chances[answer] += Fraction(walker.numerator, walker.denominator)
    return chances


def test_the_lazy_value_is_no_float():
    assert not issubclass(type(Dice(Walker()).random()), float)


@given(
    st.sampled_from(
        [int, round, math.floor, math.ceil, lambda x: abs(x) < 1, lambda x: x % 2 // 1]
    ),
    st.integers(-6, 6).filter(bool),
    st.integers(-8, 8),
)
def test_splitting_matches_a_grid_that_no_cut_falls_on(ask, scale, quarters):
    cells = 4 * abs(scale)
    grid = Counter(ask((i + 0.5) / cells * scale + quarters / 4) for i in range(cells))
    assert law(lambda draw: ask(draw() * scale + quarters / 4)) == {
        answer: Fraction(count, cells) for answer, count in grid.items()
    }


def two(question):
    return lambda draw: question(draw(), draw())


def two_chains(draw):
    (a, b), (c, d) = sorted([draw(), draw()]), sorted([draw(), draw()])
    return a < c and d < b


@pytest.mark.parametrize(
    ("question", "chance"),
    [
        (lambda draw: draw() < 0.1, "1/10"),
        (lambda draw: draw() < 1 - 2 / 3, "1/3"),
        (lambda draw: 0.25 < draw() <= 0.75, "1/2"),
        (lambda draw: draw() < math.inf, "1"),
        (two(lambda x, y: x == y), "0"),
        (two(lambda x, y: x < y and y < 0.5), "1/8"),  # ranked, and then split
        (two(lambda x, y: y < 0.5 and x < y), "1/8"),  # split, and then ranked
        (two(lambda x, y: x < y and int(x * 3) == 0), "5/18"),
        (two(lambda x, y: x < 2 * y), "3/4"),
        (two(lambda x, y: x - y > 0.5), "1/8"),
        (two(lambda x, y: (x < y) == (-x > -y)), "1"),
        (two(lambda x, y: 2 * x - x == x), "1"),
        (two_chains, "1/6"),
    ],
)
def test_chances_are_areas(question, chance):
    assert law(question)[True] == Fraction(chance)
