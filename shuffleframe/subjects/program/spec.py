"""How a program is run and its lines are read, as reports and errors show it."""

from dataclasses import dataclass

from shuffleframe.report.spec import Spec, SpecField
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.program.lines import Form
from shuffleframe.util.text import abridged, listed


@dataclass(frozen=True)
class ProgramSpec(Spec):
    """What the user's `options` say of a program, and what has been learnt of it so far."""

    options: SubjectOptions
    form: Form | None = None
    once: bool = False  # whether it is started again for each shuffle
    column: bool = False  # whether that shuffle runs down the page, an item a line
    keys: tuple[str, ...] = ()  # those that identify an item that is a JSON object
    other_keys: tuple[str, ...] = ()
    first: tuple[str, ...] = ()  # the start of its first record
    pool: str = ""
    start_known: bool = False
    ordered: bool = True

    def lines(self) -> list[str]:
        if self.form is None:
            return ["The program was expected to print one shuffle a line."]
        words = "The program's output was read as"
        if self.once:
            words = "The program was started again for each shuffle, and its output read as"
        words += " one item a line" if self.column else f" one shuffle a line, {self.form.value}"
        if self.keys:
            words += f", with an object known by its {listed(self.keys)}"
        if self.other_keys:
            words += f" (not its {abridged(listed(self.other_keys), 100)})"
        if self.first:
            words += f"; the first began {abridged(', '.join(self.first), 200)}"
        if not self.pool:
            return [f"{words}."]
        return [f"{words}.", f"The pool is {self.pool}."]

    def fields(self) -> list[SpecField]:
        options, fields = self.options, []
        has_start = options.start is not None
        if self.keys:
            fields.append(SpecField("key", ",".join(self.keys), "--key", bool(options.key)))
        if not self.pool:
            return fields
        start = "ascending" if self.start_known else "not known"
        order = "judged" if self.ordered else "not judged within a hand"
        return [
            *fields,
            SpecField("pool", self.pool, "--start", has_start or options.packed),
            SpecField("start", "as listed" if has_start else start, "--start", has_start),
            SpecField("take", str(options.take or "all"), "--take", bool(options.take)),
            SpecField("order", order, "--ordered/--unordered", options.ordered is not None),
        ]
