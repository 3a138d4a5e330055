"""The sizes at which to verify."""

from collections.abc import Iterable

from shuffleframe.contracts import UsageError

MAX_SIZES = 100

# Bugs hide where a loop runs once, where halves are uneven, and where a count outgrows its bits.
_POWERS = (8, 16, 32, 64, 128, 256, 1024, 4096, 32768, 65536)
SWEEP = tuple(
    sorted({2, 3, 4, 5, 13, 52, 100, 100_003, *(p + d for p in _POWERS for d in (-1, 0, 1))})
)

Sizes = int | Iterable[int]


def chosen_sizes(size: Sizes | None, sweep: bool) -> list[int | None]:
    """Each size once, or None alone for the deck that the other options describe."""
    if sweep and size is not None:
        raise UsageError("a sweep chooses its own sizes, so give no size with it")
    if not sweep and (not isinstance(size, Iterable) or isinstance(size, str)):
        return [size]
    sizes: list[int | None] = list(dict.fromkeys(size if isinstance(size, Iterable) else SWEEP))
    if not 1 <= len(sizes) <= MAX_SIZES:
        raise UsageError(f"give from 1 to {MAX_SIZES} sizes, not {len(sizes):,}")
    return sizes
