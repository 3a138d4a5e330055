"""What `random()` returns during a proof: a real number that is decided only as far as asked."""

import functools
import math
import numbers
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from shuffleframe.exact.symbolic.tree import Walker, binomial

Exact = int | Fraction

# A float has 53 bits. Past these limits too few are left for it to act as a real number.
MAX_SCALE = 2**40
MAX_OFFSET = 2**20  # in units of the scale
FINEST = 2.0**-45  # interval
HALF = Fraction(1, 2)


class Unit:
    """One draw, known so far to be uniform between `low` and `high`.

    `ranked` holds it and the draws that it was compared with, ordered by how far along its own
    interval each one lies.
    """

    __slots__ = ("high", "low", "point", "ranked", "walker")

    def __init__(self, walker: Walker) -> None:
        self.walker, self.ranked = walker, [self]
        self.low: Exact = 0
        self.high: Exact = 1
        self.point: float | None = None

    def below(self, cut: Exact) -> bool:
        """Whether the draw is less than `cut`. Those ranked with it are split alike."""
        if self.low < cut < self.high:
            share, ranked = Fraction(cut - self.low, self.high - self.low), self.ranked
            count = self.walker.choose(binomial(len(ranked), share))
            lower, upper = ranked[:count], ranked[count:]
            for rank, unit in enumerate(ranked):
                middle = unit.low + share * (unit.high - unit.low)
                if rank < count:
                    unit.high, unit.ranked = middle, lower
                else:
                    unit.low, unit.ranked = middle, upper
                if float(unit.high) - float(unit.low) < FINEST:
                    self.walker.abandon()
        return self.high <= cut

    def before(self, other: "Unit") -> bool:
        """Whether it lies less far along its interval than another draw does."""
        if self.ranked is not other.ranked:
            merged = self._interleaved(*sorted((self.ranked, other.ranked), key=len))
            for unit in merged:
                unit.ranked = merged
        return self.ranked.index(self) < self.ranked.index(other)

    def _interleaved(self, few: list["Unit"], many: list["Unit"]) -> list["Unit"]:
        merged = []
        while len(few) > 1 and many:
            merged.append((few, many)[self.walker.choose((len(few), len(many)))].pop(0))
        place = self.walker.choose(len(many) + 1)
        return merged + many[:place] + few + many[place:]

    def witness(self) -> float:
        """Return a float that agrees with all that has been decided."""
        if self.point is None:
            shares = sorted(0.05 + 0.9 * self.walker.luck() for _ in self.ranked)
            for unit, share in zip(self.ranked, shares, strict=True):
                unit.point = float(unit.low) + share * (float(unit.high) - float(unit.low))
        assert self.point is not None
        return self.point


@functools.lru_cache(4096)
def _meant(number: float) -> tuple[Exact, bool]:
    """Return the fraction that a float stands for (1/10 for 0.1), and whether it is in doubt."""
    if number.is_integer():
        return int(number), False
    simple = Fraction(number).limit_denominator(10**6)
    if simple and abs(simple - Fraction(number)) <= 4 * math.ulp(max(abs(number), 1)):
        return simple, False
    return Fraction(number), True


@functools.lru_cache(4096)
def _cell(index: int, cells: int) -> tuple[Fraction, Fraction]:
    return Fraction(index, cells), Fraction(index + 1, cells)


def _refusal(what: str) -> Callable[..., NoReturn]:
    def refuse(self: "_Lazy", *operands: object) -> NoReturn:
        self._refuse(what)

    return refuse


def _comparison(compare: Callable[[int, int], bool]) -> Callable[["_Lazy", Any], bool]:
    def method(self: "_Lazy", other: Any) -> Any:
        if not isinstance(other, _Lazy | int | numbers.Number):
            return NotImplemented
        return compare(self._sign(other), 0)

    return method


class _Lazy:
    """The base of undecided reals. It is no float, because C code would read that unseen."""

    __slots__ = ("_walker",)
    _walker: Walker

    def _sign(self, other: Any) -> int:
        """Return the sign of `self - other`."""
        raise NotImplementedError

    def _refuse(self, what: str) -> NoReturn:
        self._walker.refuse(f"it {what}, and a proof cannot follow that")

    def _exact(self, number: Any) -> Exact:
        if type(number) is int or type(number) is Fraction:
            return number
        if isinstance(number, _Lazy):
            self._refuse("does arithmetic on two values of random()")
        if isinstance(number, numbers.Integral):
            return int(number)
        if not (isinstance(number, numbers.Real) and math.isfinite(number)):
            self._refuse("combines random() with something other than a plain, finite number")
        exact, doubtful = _meant(float(number))
        self._walker.rounded |= doubtful
        return exact

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return float  # for isinstance alone

    def __getattr__(self, name: str) -> Any:
        if hasattr(float, name):
            self._refuse(f"uses .{name} on a value of random()")
        raise AttributeError(name)

    def __bool__(self) -> bool:
        return self._sign(0) != 0

    def __hash__(self) -> int:
        return 0  # equal values must agree, and nothing else is known

    def __deepcopy__(self, memo: object = None) -> "_Lazy":
        return self

    __copy__ = __deepcopy__
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __float__ = _refusal("hands random() to something that needs a real float, such as math.sqrt")
    __repr__ = __format__ = __reduce_ex__ = _refusal("turns random() into text or bytes")
    __pow__ = __rpow__ = _refusal("uses random() in a power")
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rdivmod__ = _refusal("divides by random()")


class Real(_Lazy):
    """`scale * unit + offset`, with a scale that is not 0."""

    __slots__ = ("_offset", "_scale", "_unit")

    def __init__(self, unit: Unit, scale: Exact = 1, offset: Exact = 0) -> None:
        self._walker, self._unit, self._scale, self._offset = unit.walker, unit, scale, offset

    def _with(self, scale: Exact, offset: Exact) -> Any:
        if not scale:
            return float(offset)
        size = max(scale, -scale)
        if not (2.0**-200 < size <= MAX_SCALE and max(offset, -offset) <= MAX_OFFSET * size):
            self._walker.refuse(
                "it scales or shifts random() so far that a float loses precision, "
                "and no longer acts as a real number"
            )
        return Real(self._unit, scale, offset)

    def _ends(self) -> list[Exact]:
        return sorted(self._scale * end + self._offset for end in (self._unit.low, self._unit.high))

    def _less(self, bound: Exact) -> bool:
        cut = bound - self._offset
        if self._scale == 1:
            return self._unit.below(cut)
        return self._unit.below(Fraction(cut, self._scale)) == (self._scale > 0)

    def _sign(self, other: Any) -> int:
        if type(other) is Real:
            if other._unit is not self._unit:
                return -1 if self._less_than_draw(other) else 1
            gap = self - other
            return gap._sign(0) if type(gap) is Real else (gap > 0) - (gap < 0)
        if type(other) is float and math.isinf(other):
            return -1 if other > 0 else 1
        return -1 if self._less(self._exact(other)) else 1

    def _less_than_draw(self, other: "Real") -> bool:
        """Split both until their intervals are apart, or are the same; then rank them."""
        ours, theirs = self._unit, other._unit
        alike = self._scale == other._scale and self._offset == other._offset
        if not (alike and ours.low == theirs.low and ours.high == theirs.high):
            while (mine := self._ends()) != (yours := other._ends()):
                if mine[1] <= yours[0] or yours[1] <= mine[0]:
                    return mine[1] <= yours[0]
                for value, ends in (self, yours), (other, mine):
                    for end in ends:
                        value._less(end)
            if (self._scale > 0) != (other._scale > 0):
                self._refuse("compares one value of random() with the negative of another")
        return ours.before(theirs) == (self._scale > 0)

    def __floor__(self) -> int:
        unit, scale, offset = self._unit, self._scale, self._offset
        whole = type(scale) is type(offset) is type(unit.low) is type(unit.high) is int
        if whole and scale > 0 and len(unit.ranked) == 1:  # the usual int(random() * k)
            cell = self._walker.choose(int(scale))
            unit.low, unit.high = _cell(cell, scale)
            return int(offset) + cell
        low, high = self._ends()
        low, high = math.floor(low), math.ceil(high)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._less(middle) else (middle, high)
        return low

    def __ceil__(self) -> int:
        return self.__floor__() + 1

    def __int__(self) -> int:
        floor = self.__floor__()
        return floor + (floor < 0)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> float:
        if digits is None:
            floor: int = math.floor(self + HALF)
            return floor
        scale = Fraction(10) ** digits
        return float(round(self * scale) / scale)

    def __add__(self, other: Any) -> Any:
        if type(other) is Real and other._unit is self._unit:
            return self._with(self._scale + other._scale, self._offset + other._offset)
        return self._with(self._scale, self._offset + self._exact(other))

    def __sub__(self, other: Any) -> Any:
        if type(other) is Real and other._unit is not self._unit:
            return Gap(self, other)
        return self + (-other if type(other) is Real else -self._exact(other))

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        factor = self._exact(other)
        return self._with(self._scale * factor, self._offset * factor)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * Fraction(1, self._exact(other))

    def __divmod__(self, other: Any) -> tuple[float, Any]:
        quotient = math.floor(self / other)
        return float(quotient), self - quotient * self._exact(other)

    def __floordiv__(self, other: Any) -> Any:
        return divmod(self, other)[0]

    def __mod__(self, other: Any) -> Any:
        return divmod(self, other)[1]

    def __neg__(self) -> "Real":
        return Real(self._unit, -self._scale, -self._offset)

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return -self if self._less(0) else self


class Gap(_Lazy):
    """One draw less another, as a comparator returns. Only its sign can be had."""

    __slots__ = ("_first", "_second")

    def __init__(self, first: Real, second: Real) -> None:
        self._walker, self._first, self._second = first._walker, first, second

    def _sign(self, other: Any) -> int:
        return self._first._sign(self._second + other)

    def __neg__(self) -> "Gap":
        return Gap(self._second, self._first)

    _arithmetic = _refusal("does arithmetic on two values of random()")
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _arithmetic
    __floordiv__ = __mod__ = __divmod__ = __abs__ = __pos__ = _arithmetic
    __int__ = __trunc__ = __round__ = _arithmetic
