"""Checking the numbers that users pass."""

from numbers import Real
from typing import Any

from shuffleframe.contracts.errors import UsageError


def whole(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, if it is a whole number in range; 1e6 is one."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (number and least <= value <= most and value == int(value)):
        top = f"2^{most.bit_length() - 1}" if most > 2**32 else f"{most:,}"
        raise UsageError(f"{name} must be a whole number from {least} to {top}, not {value!r}")
    return int(value)
