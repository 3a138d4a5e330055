"""The built-in diagnoses. docs/diagnosis.md says what each one looks for."""

from importlib import import_module

import shuffleframe as sf

# The surest first: each may take it that those above it did not fit.
_ORDER = [
    ("not-a-permutation", "patterns", "Cards are lost, duplicated or invented."),
    ("constant", "patterns", "Every shuffle gives the same order."),
    ("one-axis", "patterns", "A board is shuffled by rows or columns, not cell by cell."),
    ("rotation", "patterns", "The deck is only cut."),
    ("affine", "patterns", "The deck is walked with a fixed stride."),
    ("sattolo", "patterns", "No item may swap with itself."),
    ("skipped-shuffles", "repeats", "Now and then the shuffle does not happen."),
    ("carried-over", "repeats", "A weak shuffle is applied to the previous deck."),
    ("small-seed", "repeats", "A few bits of seed decide the whole order."),
    ("off-by-one", "draws", "The loop, or the random range, is one short."),
    ("rounded-index", "draws", "A random index is rounded to the nearest, not down."),
    ("modulo-bias", "draws", "A short random number is squeezed into the range of choices."),
    ("naive-swap", "positions", "Each item is swapped with any position."),
    ("too-few-riffles", "threads", "The deck is riffled, but not enough."),
    ("tied-keys", "threads", "A sort on random keys that often tie."),
    ("too-few-swaps", "positions", "Some items are never moved."),
    ("random-comparator", "comparator", "A sort whose comparison flips a coin."),
    ("local-mixing", "positions", "Items mix only within a buffer, a page or a block."),
    ("weak-generator", "generator", "The random numbers depend on each other."),
    ("parity", "patterns", "Orders that are an even, or an odd, number of swaps away prevail."),
]


class _BuiltIn(sf.Diagnosis):
    """Runs the function of its name in a module that is imported only after a failure."""

    def __init__(self, rank: int, name: str, module: str, description: str) -> None:
        self.rank, self.name, self._module, self.description = rank, name, module, description

    def explain(self, case: sf.Case) -> list[sf.Cause]:
        if not case.samples and self.name != "not-a-permutation":
            return []  # a structural check failed, so statistics have nothing to add
        module = import_module(f"{__name__}.{self._module}")
        causes: list[sf.Cause] = getattr(module, self.name.replace("-", "_"))(case)
        return causes


@sf.hookimpl
def shuffleframe_diagnoses() -> list[sf.Diagnosis]:
    return [_BuiltIn(100 + 10 * index, *entry) for index, entry in enumerate(_ORDER)]
