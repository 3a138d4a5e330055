"""The errors that shuffleframe raises on purpose."""


class ShuffleframeError(Exception):
    """The base of every error below."""


class UsageError(ShuffleframeError, ValueError):
    """Wrong usage or unreadable input, so there is no verdict."""


class PluginError(UsageError):
    """A plugin cannot be loaded, or breaks a hook's contract."""


class PluginWarning(UserWarning):
    """An installed plugin failed and was left out."""


class EmptyDeckError(ShuffleframeError, IndexError):
    """More cards were wanted than the deck has."""


class BrokenShuffleError(ShuffleframeError):
    """A shuffle raised, or did not give back the cards that it was handed.

    `check` names the structural check that this fails, and `details` holds the evidence:
    any of `input`, `output` and `traceback`.
    """

    def __init__(self, summary: str, check: str = "permutation", **details: str) -> None:
        super().__init__(summary)
        self.check = check
        self.details = details
