"""Helpers for a plugin that makes reports of its own: options, subjects and the builder."""

from shuffleframe.report.build import Origin, build_report
from shuffleframe.report.provenance import digests
from shuffleframe.subjects.epochs import (
    EpochOptions,
    Epochs,
    is_saved_order,
    read_epochs,
    read_values,
)
from shuffleframe.util.options import Heading, as_flags, option, option_values, takes

__all__ = [
    "EpochOptions",
    "Epochs",
    "Heading",
    "Origin",
    "as_flags",
    "build_report",
    "digests",
    "is_saved_order",
    "option",
    "option_values",
    "read_epochs",
    "read_values",
    "takes",
]
