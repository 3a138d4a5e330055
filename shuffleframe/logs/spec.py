"""How a log is read: the value in which every guess about it ends, and its wording."""

from collections.abc import Iterator
from dataclasses import dataclass

from shuffleframe.contracts import Layout
from shuffleframe.logs.options import LogOptions
from shuffleframe.report.spec import Spec, SpecField
from shuffleframe.util.text import abridged, listed, pluralize

SHOWN = 10  # items of the first record, and names of ignored columns


@dataclass(frozen=True, kw_only=True)
class LogSpec(Spec):
    """How a log is read. A field keeps its default until the step that settles it has run."""

    options: LogOptions  # what the user gave; the rest is inferred
    format: str
    sheet: str = ""
    unit: str = "line"  # what the format is counted in
    header: int = 0  # lines of titles and names, above the records
    footer: int = 0  # lines of totals and notes, below them
    columns: str = ""  # as --columns takes them; "" where a record is the whole row
    several_columns: bool = False
    sorted_by: str = ""
    first_record: tuple[str, ...] = ()
    count: int = 0
    pool: str = ""
    pool_inferred: bool = False
    start: tuple[str, ...] = ()  # the first items of the order before the shuffle
    layout: Layout | None = None
    order: str = ""  # whether the order within a record counts, and why
    left_out: tuple[str, ...] = ()  # which records were, and why

    def lines(self) -> list[str]:
        if self.layout is None:
            return [self._source()]
        lines = [self._source(), self._contents(self.layout), self.order]
        return [*filter(None, lines), *self._assumptions(self.layout), *self.left_out]

    def fields(self) -> list[SpecField]:
        options = self.options
        pool_option = "--pool" if options.pack is None else "--pack"
        return [
            SpecField("sheet", self.sheet, "--sheet", options.sheet is not None),
            SpecField("columns", self.columns or "all", "--columns", bool(options.columns)),
            SpecField("pool", self.pool, pool_option, bool(options.pool or options.pack)),
            SpecField("hands", self.order, "--ordered/--unordered", options.ordered is not None),
            SpecField("start", ", ".join(self.start), "--start", options.start is not None),
        ]

    def _source(self) -> str:
        """Say where in the file the records are, and show the first."""
        parts = [f"Read as {self.format}"]
        if self.sheet:
            parts.append(f"in {self.sheet!r}")
        if self.columns:
            parts.append(f"{'columns' if self.several_columns else 'column'} {self.columns}")
        if self.header:
            parts.append(f"below {pluralize(self.header, f'header or title {self.unit}')}")
        if self.footer:
            parts.append(f"above {pluralize(self.footer, f'closing {self.unit}')}")
        words = "; ".join([", ".join(parts), *self._choices()]) + "."
        if self.first_record:
            words += f" First record: {_first_few(self.first_record)}."
        return words

    def _choices(self) -> Iterator[str]:
        """Say what the options that select and join records do."""
        options = self.options
        chosen = [f"records {options.records}"] if options.records else []
        if chosen := [*chosen, *options.where]:
            yield f"only {listed(chosen)}"
        if options.grouped:
            yield f"a record for each {options.group_by or f'{options.rows:,} rows'}"
        if options.take:
            yield f"the first {pluralize(options.take, 'item')} of each"
        if options.order_by:
            yield f"in order of {options.order_by}" if self.sorted_by else "in random order"
        if options.one_order:
            yield "one order"
        if options.ranks:
            yield "each value is an item's position"

    def _contents(self, layout: Layout) -> str:
        """Say how many records there are, and what each is."""
        if layout.hands is None:
            kind = "a whole order of"
        elif layout.ordered or len(layout.hands) == 1:
            kind = f"{layout.width:,} drawn from"
        elif len(set(layout.hands)) == 1:
            kind = f"{len(layout.hands)} hands of {layout.hands[0]} from"
        else:
            kind = f"hands of {abridged(listed(list(map(str, layout.hands))), 100)} from"
        each = "each " if self.count > 1 else ""
        return f"{pluralize(self.count, 'record')}, {each}{kind} {self.pool}."

    def _assumptions(self, layout: Layout) -> Iterator[str]:
        """Name the guesses that the records cannot confirm."""
        if self.pool_inferred:
            yield "The pool is taken from what was drawn; if it is larger, give --pool or --pack."
        start_matters = layout.ordered and 2 * layout.width >= layout.size
        if start_matters and self.options.start is None and not self.options.ranks:
            yield (
                f"The starting order is taken to be {', '.join(self.start)}, ...; if it was "
                "another, --start gives a sharper test."
            )


def _first_few(words: tuple[str, ...]) -> str:
    shown = ", ".join(word.strip()[:30] for word in words[:SHOWN])
    return f"{shown} and {len(words) - SHOWN:,} more" if len(words) > SHOWN else shown
