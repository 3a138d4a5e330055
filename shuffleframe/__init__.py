"""Is this shuffle fair, and if not, why not?"""

from typing import TYPE_CHECKING

from shuffleframe.lazy import lazy_exports

__version__ = "0.1.0"

# Names load on first use, so that a program that only deals cards starts quickly.
_EXPORTS = {
    "auditing": ["audit"],
    "cards": ["Card", "Deck", "Grid", "JOKER", "Rank", "Suit", "sort_cards"],
    "contracts": [
        "Backend",
        "Batch",
        "BrokenShuffleError",
        "Case",
        "Cause",
        "Check",
        "Diagnosis",
        "EmptyDeckError",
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
        "UsageError",
        "kernel",
    ],
    "exact": ["mix", "prove"],
    "hookspecs": ["hookimpl"],
    "registry": ["register", "unregister"],
    "report": ["Report"],
    "testing": ["assert_fair"],
    "verification": ["verify"],
}

if TYPE_CHECKING:
    from shuffleframe.auditing import audit as audit
    from shuffleframe.cards import *  # noqa: F403
    from shuffleframe.contracts import *  # noqa: F403
    from shuffleframe.exact import *  # noqa: F403
    from shuffleframe.hookspecs import hookimpl as hookimpl
    from shuffleframe.registry import register as register
    from shuffleframe.registry import unregister as unregister
    from shuffleframe.report import Report as Report
    from shuffleframe.testing import assert_fair as assert_fair
    from shuffleframe.verification import verify as verify
else:
    __getattr__, __dir__, __all__ = lazy_exports(__name__, _EXPORTS)
