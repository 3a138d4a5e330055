"""The options that say what a subject shuffles and how it is called."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from shuffleframe.cards.layouts import MAX_SIZE, Shape
from shuffleframe.contracts import UsageError
from shuffleframe.items.lists import PACKS, Pack
from shuffleframe.items.weights import WeightsLike
from shuffleframe.util.options import Heading, option
from shuffleframe.util.text import unknown
from shuffleframe.util.values import count, counts, require_int

Start = str | os.PathLike[str] | Iterable[Any]
Sizes = int | Iterable[int]
CONTAINERS = ("list", "array", "rows")
RNGS = ("random", "generator", "randomstate", "function")
TIMEOUT = 30  # seconds for one shuffle of a program, or of one subject among many
MAX_TIMEOUT = 86_400


@dataclass(frozen=True, kw_only=True)
class DeckOptions:
    """How many items are shuffled, in every command that shuffles."""

    size: Sizes | None = option(Heading.DECK, "Shuffle N items.  [default: 52]", "N", parse=count)
    max_rank: int | None = option(Heading.DECK, "Shuffle 4 x R cards, ace to R.", "R", parse=int)
    shape: Shape | None = option(Heading.DECK, "Shuffle a board of R rows and C columns.", "RxC")


@dataclass(frozen=True, kw_only=True)
class CallOptions:
    """What overrules each guess about how to call a user's Python, and how long to wait."""

    items: str | None = option(
        Heading.CALL, "For a method: the attribute that holds the items.", "NAME"
    )
    setup: str | None = option(
        Heading.CALL, "For a method: call this one after the constructor.", "METHOD"
    )
    reuse: bool = option(
        Heading.CALL, "For a method: keep one object for every shuffle.", default=False
    )
    key: str | None = option(
        Heading.CALL,
        "The attribute or key that says which item an object is; or several, as a,b.",
        "NAME",
    )
    rng: str | None = option(
        Heading.CALL,
        f"The kind of generator to hand over: {', '.join(RNGS)}.  [default: inferred]",
        "KIND",
    )
    container: str | None = option(
        Heading.CALL,
        "What a function is handed; rows are those of a 2-D NumPy array.  [default: list]",
        "|".join(CONTAINERS),
    )
    timeout: float | None = option(
        Heading.CALL,
        "The longest wait for one shuffle.  [default: 30 for a program or several subjects]",
        "SECONDS",
        parse=float,
        role="effort",
    )

    def __post_init__(self) -> None:
        if self.container not in (None, *CONTAINERS):
            raise UsageError(unknown("container", str(self.container), CONTAINERS))
        if self.rng not in (None, *RNGS):
            raise UsageError(unknown("kind of rng", str(self.rng), RNGS))
        timeout = TIMEOUT if self.timeout is None else self.timeout
        if not (isinstance(timeout, int | float) and 0 < timeout <= MAX_TIMEOUT):
            raise UsageError(f"the timeout must be above 0 and at most a day, not {timeout!r}")

    def refuse(self, subject: str, *options: str) -> None:
        """Raise UsageError if one of these was given: ignored, it would seem to be tested."""
        for name in options:
            if getattr(self, name) not in (None, False) and (name, self.container) != _AS_LIST:
                raise UsageError(f"--{name} does not apply to {subject}")


_AS_LIST = "container", "list"  # the default, which may be spelt out for any subject


@dataclass(frozen=True, kw_only=True)
class SubjectOptions(CallOptions, DeckOptions):
    """All that it takes to turn a subject into a source."""

    size: Sizes | None = option(
        Heading.DECK,
        "Shuffle N items; several sizes share one report.  [default: 52]",
        "N[,N...]",
        parse=counts,
    )
    sweep: bool = option(
        Heading.DECK, "Try 38 awkward sizes, from 2 to past 65,536.", default=False
    )
    pack: Pack | None = option(
        Heading.DECK, f"The cards: {', '.join(PACKS)}, or a file that lists any items.", "NAME|FILE"
    )
    packs: int | None = option(Heading.DECK, "Shuffle N identical packs together.", "N", parse=int)
    pairs: bool = option(Heading.DECK, "Make every item one of an identical pair.", default=False)
    start: Start | None = option(
        Heading.DECK,
        "The order before the shuffle: a file, file.py:NAME, or a list such as a,b,c or 1-10.",
        "ITEMS",
    )
    weights: WeightsLike | None = option(
        Heading.CHECKS,
        "Each next item is meant to be drawn in proportion to its weight among those left: "
        "90,9,1 or sword=90,shield=10, a file of items and weights, or file.py:NAME.",
        "WEIGHTS",
    )
    take: int | None = option(Heading.DECK, "Judge only the first K items.", "K", parse=count)
    ordered: bool | None = option(
        Heading.DECK,
        "Whether the order within a draw or a hand is meant to be random.  "
        "[default: unless it is sorted]",
        flag="--ordered/--unordered",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.start, Iterable | os.PathLike | None):
            raise UsageError(f"the start must be some items or a file, not {self.start!r}")
        for name in "size", "pack", "start":  # each is read more than once
            if isinstance(value := getattr(self, name), Iterable) and not isinstance(value, str):
                object.__setattr__(self, name, list(value))
        if isinstance(self.weights, Iterator):
            object.__setattr__(self, "weights", list(self.weights))
        if self.take is not None:
            object.__setattr__(self, "take", require_int("take", self.take, 1, MAX_SIZE))
        if self.container == "rows" and self.start is not None:
            raise UsageError("the container rows holds numbers of its own, so it takes no start")

    @property
    def sized(self) -> bool:
        """Whether the user chose the number of items."""
        return self.size is not None or any([self.sweep, self.max_rank, self.shape, self.packed])

    @property
    def packed(self) -> bool:
        """Whether the user named a pack."""
        return self.pack is not None
