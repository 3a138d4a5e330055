"""Vector loops for checks. This imports Numba, so import it inside the function that needs it."""

from shuffleframe.util.jit.simd import count_above, count_below, count_equal, transpose, undo_swaps

__all__ = ["count_above", "count_below", "count_equal", "transpose", "undo_swaps"]
