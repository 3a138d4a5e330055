"""Checking the numbers that users pass."""

import re
import secrets
from decimal import Decimal
from numbers import Real
from typing import Any

from shuffleframe.errors import UsageError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_SPAN = (
    r"(\d{1,9}(?:\.\d{1,9})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?) ?"
)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}
LONGEST = 366 * 86_400


def duration(value: Any) -> float:
    """Read a span of time, in seconds.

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


def require_int(name: str, value: Any, least: int, most: int) -> int:
    """Return `value` as an int, if it is a whole number in range; 1e6 is one."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (number and least <= value <= most and value == int(value)):
        top = f"2^{most.bit_length() - 1}" if most > 2**32 else f"{most:,}"
        raise UsageError(f"{name} must be a whole number from {least} to {top}, not {value!r}")
    return int(value)


def count(text: str) -> int:
    """Read 1000000, 1,000,000, 1_000_000, 1e6, 1M or 2^20."""
    plain = text.strip().lower().replace("_", "").replace("**", "^")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    if power := re.fullmatch(r"(\d{1,9})\^(\d{1,2})", plain):
        return int(int(power[1]) ** int(power[2]))
    if scaled := re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?) ?([kmgb]?)", plain):
        number = Decimal(scaled[1]) * _SCALES[scaled[2]]
        # 1.000 is a thousand to half of the world.
        if number == int(number) and not re.fullmatch(r"\d+\.\d{3}", plain):
            return int(number)
    raise ValueError(f"{text!r} is not a count; write it as 1000000, 1e6, 1M or 2^20")


def counts(text: str) -> list[int]:
    """Read 2,3,52. Commas part the counts here, so 1,000 is refused rather than misread."""
    pieces = [piece.strip() for piece in text.split(",")]
    if any(piece.startswith("0") for piece in pieces[1:]) or (pieces[0] == "1" and pieces[1:]):
        raise ValueError(f"commas separate sizes, so write {text!r} without them, or as 1k")
    return [count(piece) for piece in pieces]


def checked_seed(seed: Any) -> int:
    """Return the user's seed, or a new one if there is none."""
    return secrets.randbits(32) if seed is None else require_int("the seed", seed, 0, 2**256)
