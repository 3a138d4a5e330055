import operator
from collections import Counter
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from shuffleframe.exact.symbolic.integers import Span, Wide
from shuffleframe.exact.symbolic.tree import Walker

NAMES = "add sub mul floordiv mod truediv and_ or_ xor rshift lshift lt le gt ge eq ne"
OPERATORS = st.sampled_from([getattr(operator, name) for name in NAMES.split()])
STEPS = st.tuples(OPERATORS, st.integers(-3, 9) | st.sampled_from([0.5, 15, 64]), st.booleans())


def law(question, *counts):
    walker, chances = Walker(), Counter()
    for _ in walker.runs():
        answer = question(*(Wide(Span(walker, count)) for count in counts))
        chances[answer] += Fraction(walker.numerator, walker.denominator)
    return chances


@settings(max_examples=200)
@given(st.integers(1, 40), st.lists(STEPS, max_size=4), st.sampled_from([int, round, repr, bool]))
def test_a_lazy_integer_acts_as_each_of_its_values(count, steps, finish):
    def question(value):
        try:
            for operate, operand, flipped in steps:
                flipped &= operate is not operator.lshift  # which would not fit in memory
                value = operate(operand, value) if flipped else operate(value, operand)
            return finish(value)
        except (TypeError, ValueError, ArithmeticError) as error:
            return type(error)

    plain = Counter(map(question, range(count)))
    assert law(question, count) == {key: Fraction(times, count) for key, times in plain.items()}


@given(st.integers(1, 20), st.integers(1, 20), OPERATORS.filter(lambda f: "div" not in f.__name__))
def test_two_lazy_integers(first, second, operate):
    def question(x, y):
        return int(operate(x // 2, y + 1))

    plain = Counter(question(x, y) for x in range(first) for y in range(second))
    assert law(question, first, second) == {
        k: Fraction(n, first * second) for k, n in plain.items()
    }
