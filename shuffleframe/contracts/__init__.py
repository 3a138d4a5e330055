"""What the host and its plugins agree on. Nothing here imports the rest of shuffleframe.

Only the names that `shuffleframe` itself exports are public.
"""

from shuffleframe.contracts.backend import Backend
from shuffleframe.contracts.batch import Batch
from shuffleframe.contracts.check import Check, Finding, Look, StructuralCheck, Subject, Tally
from shuffleframe.contracts.diagnosis import Case, Cause, Diagnosis
from shuffleframe.contracts.figure import Figure, HeatMap, Histogram
from shuffleframe.contracts.layout import Layout
from shuffleframe.contracts.reader import LogFile, Reader, Row, Table
from shuffleframe.contracts.reporter import Reporter
from shuffleframe.contracts.strategy import Strategy
from shuffleframe.errors import (
    BrokenShuffleError,
    EmptyDeckError,
    PluginError,
    PluginWarning,
    ShuffleframeError,
    UsageError,
)
from shuffleframe.util.jit.kernel import Array, kernel

__all__ = [
    "Array",
    "Backend",
    "Batch",
    "BrokenShuffleError",
    "Case",
    "Cause",
    "Check",
    "Diagnosis",
    "EmptyDeckError",
    "Figure",
    "Finding",
    "HeatMap",
    "Histogram",
    "Layout",
    "LogFile",
    "Look",
    "PluginError",
    "PluginWarning",
    "Reader",
    "Reporter",
    "Row",
    "ShuffleframeError",
    "Strategy",
    "StructuralCheck",
    "Subject",
    "Table",
    "Tally",
    "UsageError",
    "kernel",
]
