"""What the host and its plugins agree on. Nothing here imports the rest of shuffleframe."""

from shuffleframe.contracts.backend import Backend
from shuffleframe.contracts.batch import Batch
from shuffleframe.contracts.check import Check, Finding, Look, StructuralCheck, Subject, Tally
from shuffleframe.contracts.diagnosis import Case, Cause, Diagnosis
from shuffleframe.contracts.errors import (
    BrokenShuffleError,
    EmptyDeckError,
    PluginError,
    PluginWarning,
    ShuffleframeError,
    UsageError,
)
from shuffleframe.contracts.figure import Figure, HeatMap, Histogram
from shuffleframe.contracts.kernel import Array, kernel
from shuffleframe.contracts.layout import Layout
from shuffleframe.contracts.reader import Reader
from shuffleframe.contracts.reporter import Reporter
from shuffleframe.contracts.strategy import Strategy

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
    "Look",
    "PluginError",
    "PluginWarning",
    "Reader",
    "Reporter",
    "ShuffleframeError",
    "Strategy",
    "StructuralCheck",
    "Subject",
    "Tally",
    "UsageError",
    "kernel",
]
