"""A draw from a wide range, such as `getrandbits(32)`, decided only as far as it is asked.

So `getrandbits(32) % 3` has three branches and not four billion. Whatever has no short cut here
settles the value, which is slow but never wrong.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from shuffleframe.exact.symbolic.tree import Walker

Function = Callable[..., Any]


class Span:
    """One draw, known so far to be any of `count` integers: `start`, `start + step`, ..."""

    __slots__ = ("count", "start", "step", "walker")

    def __init__(self, walker: Walker, count: int) -> None:
        self.walker, self.start, self.step, self.count = walker, 0, 1, count

    def at(self, index: int) -> int:
        return self.start + index * self.step

    def split(self, lower: int) -> None:
        """Decide whether it is among the `lower` least."""
        if self.walker.choose((lower, self.count - lower)):
            self.start, self.count = self.at(lower), self.count - lower
        else:
            self.count = lower

    def decide(self, question: Callable[[int], bool]) -> bool:
        """Answer a question whose answer changes at most once along the span."""
        low, high, first = 0, self.count - 1, question(self.start)
        if question(self.at(high)) != first:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if question(self.at(middle)) == first else (low, middle)
            self.split(high)
        return question(self.start)

    def thin(self, period: int) -> None:
        """Decide its index modulo `period`. The first few classes may have one member more."""
        count, more = divmod(self.count, period)
        if more and (
            not count or not self.walker.choose((more * (count + 1), (period - more) * count))
        ):
            index, count = self.walker.choose(more), count + 1
        else:
            index = more + self.walker.choose(period - more)
        self.start, self.step, self.count = self.at(index), self.step * period, count

    def witness(self) -> int:
        return self.at(int(self.walker.luck() * 2**53) * self.count >> 53)


class Wide:
    """A monotone function of a span, worked out with Python's own arithmetic.

    `linear` says that its values are integers, evenly spaced.
    """

    __slots__ = ("_linear", "_span", "_value")

    def __init__(self, span: Span, value: Function = int, linear: bool = True) -> None:
        self._span, self._value, self._linear = span, value, linear

    def _ends(self) -> list[Any]:
        span = self._span
        return sorted([self._value(span.start), self._value(span.at(span.count - 1))])

    def _stride(self) -> int:
        return int(self._value(self._span.at(1)) - self._value(self._span.start))

    def _less(self, bound: Any, compare: Function = operator.lt) -> bool:
        return self._span.decide(lambda draw: compare(self._value(draw), bound))

    def _settled(self) -> Any:
        span = self._span
        if self._linear and self._stride():
            span.thin(span.count)
        while (ends := self._ends())[0] != ends[1]:
            middle = self._value(span.at(span.count // 2))
            self._less(middle, operator.lt if middle > ends[0] else operator.le)
        return ends[0]

    def _mapped(self, function: Function, linear: bool = False) -> "Wide":
        value = self._value
        mapped = Wide(self._span, lambda draw: function(value(draw)), linear and self._linear)
        mapped._ends()  # so that dividing by zero raises here and now
        return mapped

    def _sign(self, other: Any) -> int:
        if type(other) is not Wide:
            return -1 if self._less(other) else 0 if self._less(other, operator.le) else 1
        while True:  # halve both until they are apart, or are tied
            mine, yours = self._ends(), other._ends()
            if mine[1] < yours[0] or yours[1] < mine[0] or mine[::-1] == yours == mine:
                return int(mine[0] > yours[1]) - int(mine[1] < yours[0])
            span = (self if mine[1] - mine[0] >= yours[1] - yours[0] else other)._span
            span.split(span.count // 2)

    def __mod__(self, other: Any) -> Any:
        if self._whole(other) and other:
            low, high = self._ends()
            period = other // math.gcd(self._stride(), other) if self._linear else math.inf
            if (high - low) // other < period:  # the quotient has fewer values to branch on
                return self - (self // other)._settled() * other
            self._span.thin(int(period))
            return self._value(self._span.start) % other
        return self._settled() % other

    def __floordiv__(self, other: Any) -> Any:
        if not _plain(other):
            return self._settled() // other
        even = self._linear and type(other) is int and self._stride() % other == 0
        return self._mapped(lambda value: value // other, even)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        remainder = self % other
        return self // other, remainder

    def __and__(self, other: Any) -> Any:
        mask = self._whole(other) and other & (other + 1) == 0
        return self % (other + 1) if mask else self._settled() & other

    def __rshift__(self, other: Any) -> Any:
        return self // 2**other if self._whole(other) else self._settled() >> other

    def __lshift__(self, other: Any) -> Any:
        return self * 2**other if self._whole(other) else self._settled() << other

    def _whole(self, other: Any) -> bool:
        return type(other) is int and other >= 0 and isinstance(self, int)

    def __neg__(self) -> "Wide":
        return self._mapped(operator.neg, linear=True)

    def __bool__(self) -> bool:
        return self._sign(0) != 0

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._value(self._span.start))  # for isinstance alone

    def __getattr__(self, name: str) -> Any:
        getattr(self._value(self._span.start), name)  # do not branch for what is not there
        return getattr(self._settled(), name)


def _plain(number: Any) -> bool:
    return type(number) is int or (type(number) is float and math.isfinite(number))


def _flipped(function: Function) -> Function:
    return lambda first, second: function(second, first)


def _settling(function: Function) -> Function:
    return lambda self, *operands: function(self._settled(), *operands)


def _monotone(function: Function, linear: bool) -> Function:
    def method(self: Wide, other: Any) -> Any:
        if not _plain(other):
            return function(self._settled(), other)
        return self._mapped(lambda value: function(value, other), linear and type(other) is int)

    return method


def _comparing(compare: Function) -> Function:
    def method(self: Wide, other: Any) -> Any:
        if _plain(other) and compare not in (operator.eq, operator.ne):
            return self._less(other, compare)
        if _plain(other) or type(other) is Wide:
            return compare(self._sign(other), 0)
        return compare(self._settled(), other)

    return method


def _rounding(function: Function) -> Function:
    """Round first, and settle what is left."""
    return lambda self, *digits: self._mapped(
        lambda value: function(value, *digits), linear=not digits
    )._settled()


def _operators() -> dict[str, Function]:
    """The rest of a number's special methods."""
    methods: dict[str, Function] = {
        "divmod": divmod,
        "and": operator.and_,
        "or": operator.or_,
        "pow": pow,
    }
    for name in "add", "sub", "mul", "truediv", "floordiv", "mod", "xor", "lshift", "rshift":
        methods[name] = getattr(operator, name)
    methods |= {f"r{name}": _flipped(function) for name, function in methods.items()}
    function: Function
    for function in abs, float, hash, repr, format, operator.index, operator.invert, operator.pos:
        methods[function.__name__] = function
    methods["reduce_ex"] = lambda value, protocol: (type(value), (value,))
    made = {name: _settling(function) for name, function in methods.items()}
    for name in "add", "radd", "sub", "rsub", "mul", "rmul", "truediv":
        made[name] = _monotone(methods[name], linear=name != "truediv")
    for name in "lt", "le", "gt", "ge", "eq", "ne":
        made[name] = _comparing(getattr(operator, name))
    for function in int, round, math.floor, math.ceil, math.trunc:
        made[function.__name__] = _rounding(function)
    return {f"__{name}__": method for name, method in made.items()}


for _name, _method in _operators().items():
    if _name not in vars(Wide):
        setattr(Wide, _name, _method)
