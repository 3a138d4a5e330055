"""What the user said about a log."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.text import unknown
from shuffleframe.contracts.values import whole

MAX_POOL = 2**22
DATE_ORDERS = ("dmy", "mdy")

Items = str | os.PathLike[str] | Iterable[Any]  # a name, a file, or the items themselves


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `audit` that say how to read; its docstring explains each."""

    columns: str | None = None
    sheet: str | None = None
    rows: int | None = None
    group_by: str | None = None
    take: int | None = None
    pool: int | None = None
    pack: Items | None = None
    packs: int | None = None
    start: Items | None = None
    records: str | None = None
    where: tuple[str, ...] = ()
    order_by: str | None = None
    dates: str | None = None
    one_order: bool = False
    ranks: bool = False
    ordered: bool | None = None
    skip_bad: bool = False

    @property
    def grouped(self) -> bool:
        return bool(self.group_by) or (self.rows or 1) > 1

    def __post_init__(self) -> None:
        for name, least in ("rows", 1), ("take", 1), ("pool", 2), ("packs", 1):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole(f"--{name}", value, least, MAX_POOL))
        if self.pool and self.pack is not None:
            raise UsageError("--pool and --pack both say what is drawn from; give one of them")
        if self.rows and self.group_by:
            raise UsageError("--rows and --group-by both say what a record is; give one of them")
        if self.one_order and self.grouped:
            raise UsageError("--one-order takes all the rows, so drop --rows and --group-by")
        if self.ranks and (self.take or self.packs or self.ordered is False):
            raise UsageError("--ranks needs whole orders: no --take, --packs or --unordered")
        if self.dates not in (None, *DATE_ORDERS):
            raise UsageError(unknown("order of dates", str(self.dates), DATE_ORDERS))
