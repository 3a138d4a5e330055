"""Checking the numbers that users pass."""

import re
from numbers import Real
from typing import Any

from shuffleframe.contracts.errors import UsageError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_SPAN = (
    r"(\d{1,9}(?:\.\d{1,9})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?) ?"
)
LONGEST = 366 * 86_400


def duration(value: Any) -> float:
    """In seconds.

    >>> duration("1h30m"), duration("10 min"), duration("90"), duration(0.5)
    (5400.0, 600.0, 90.0, 0.5)
    """
    seconds = value
    if isinstance(value, str):
        text = re.sub(r"^[\d.]+$", r"\g<0>s", value.strip().lower())
        spans = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN})+", text) else []
        seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in spans)
    if isinstance(seconds, bool) or not (
        isinstance(seconds, int | float) and 0 < seconds < LONGEST
    ):
        raise UsageError(f"the time must be under a year, as in 90s, 10m or 1h30m, not {value!r}")
    return float(seconds)


def whole(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, if it is a whole number in range; 1e6 is one."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (number and least <= value <= most and value == int(value)):
        top = f"2^{most.bit_length() - 1}" if most > 2**32 else f"{most:,}"
        raise UsageError(f"{name} must be a whole number from {least} to {top}, not {value!r}")
    return int(value)
