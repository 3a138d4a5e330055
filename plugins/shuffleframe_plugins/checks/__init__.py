"""The built-in checks. docs/checks.md gives the null law of each."""

import shuffleframe as sf
from shuffleframe_plugins.checks import counts, structural
from shuffleframe_plugins.checks.duplicates import Duplicates
from shuffleframe_plugins.checks.orders import Orders
from shuffleframe_plugins.checks.pairwise import Pairwise
from shuffleframe_plugins.checks.parity import Parity
from shuffleframe_plugins.checks.position import Position
from shuffleframe_plugins.checks.successor import Successor


@sf.hookimpl
def shuffleframe_checks() -> list[sf.Check | sf.StructuralCheck]:
    # A report leads with the first failure, so the easiest to picture come first.
    return [
        structural.FactoryOrder(),
        structural.SequenceContract(),
        structural.IndependentCopies(),
        structural.SameOrder(),
        structural.GridShape(),
        structural.Deterministic(),
        Position(),
        Duplicates(),
        counts.FixedPoints(),
        Successor(),
        counts.RisingSequences(),
        counts.Descents(),
        Pairwise(),
        Parity(),
        counts.Cycles(),
        Orders(),
    ]
