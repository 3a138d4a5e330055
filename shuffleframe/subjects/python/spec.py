"""How a user's Python is called and its result is read, as one frozen value."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from shuffleframe.items.weights import Weights
from shuffleframe.report.spec import Spec, SpecField
from shuffleframe.util.text import listed

Role = Literal["cards", "rng", "size", "seed", "zero", "weights", "take"]

RNG_NAMES = {
    "random": "a random.Random",
    "generator": "a numpy.random.Generator",
    "randomstate": "a numpy.random.RandomState",
    "function": "a function that returns a float in [0, 1)",
}
WEIGHT_FORMS = "list", "array", "dict", "pairs"
_CONTAINERS = {"list": "", "array": " in a NumPy array", "rows": " as rows of a 2-D NumPy array"}


class Argument(NamedTuple):
    """A parameter that is filled, what it is given, and how: `spread` is for `*cards`."""

    name: str
    role: Role
    passed: Literal["position", "keyword", "spread"] = "position"

    def __str__(self) -> str:
        return {"keyword": f"{self.name}=...", "spread": f"*{self.name}"}.get(
            self.passed, self.name
        )


Arguments = tuple[Argument, ...]


class Output(Enum):
    """Where the items are after a call. Each value is its description."""

    IN_PLACE = "it shuffled in place"
    RETURNED = "it returned"
    ONE_ITEM = "it returned one item"
    TEXT = "it returned text, read as"
    HELD = "afterwards {holder} held"
    HELD_BY_RESULT = "it returned an object in which {holder} held"


class Nesting(Enum):
    """How the lists within an output become one order. Each value is its description."""

    FLAT = ""
    BOARD = "The board was read row by row."
    JOINED = "Its batches, hands or rows were joined into one order."
    COLUMNS = "Its lists moved together, and were read as the columns of one table."
    SPLIT = "Its four lists were read as the features and labels of one table, split in two."
    ITEMS = "Each of its lists always held the same, and was judged as one item."


@dataclass(frozen=True, kw_only=True)
class CallSpec(Spec):
    """All that `Caller` needs to know. `given` names the fields that the user set."""

    name: str
    size: int
    shape: tuple[int, int] | None = None
    given: frozenset[str] = frozenset()

    arguments: Arguments | None = ()  # None for a class that is only built
    start: str = ""  # in words, the items that it is handed
    container: str = "list"
    weights: Weights | None = None  # those that it is meant to follow
    weights_as: str = "list"  # one of WEIGHT_FORMS
    as_chances: bool = False  # whether they are scaled to a sum of 1
    take: int | None = None
    rng: str | None = None
    other_rngs: tuple[str, ...] = ()  # kinds that it may equally have been written for
    keeps_own_rng: bool = False  # whether a parameter for a generator is left at its default

    owner: str = ""  # the class that is built, if one is
    constructor: Arguments = ()
    setup: str | None = None
    holds_items: bool = False  # whether an object or a module may hold the items
    reuse: bool = False

    output: Output = Output.RETURNED
    items: str | None = None  # the attribute that holds them; "" is the object itself
    tables: bool = False  # whether each batch is a table, to be read by rows
    nesting: Nesting = Nesting.FLAT
    key: tuple[str, ...] = ()  # the attributes that say which item an object is
    by_name: bool = False  # whether items are known by their text, in any spelling
    relative: bool = False  # whether each order is compared with the one just before it
    example: str = ""  # the first record, once there is one

    def parameter(self, role: Role) -> str | None:
        """Name the parameter that has this role, if any has."""
        arguments = (*(self.arguments or ()), *self.constructor)
        return next((each.name for each in arguments if each.role == role), None)

    def lines(self) -> list[str]:
        first = f"Called as {self._call()}"
        if handed := self._handed():
            first += f" with {listed(handed)}"
        holder = f".{self.items}" if self.items else "the object"
        outcome = f"; {self.output.value.format(holder=holder)}: {self.example}"
        lines = [first + (outcome if self.example else ".")]
        if self.weights and not self.parameter("weights"):
            lines.append(f"It was handed no weights, so its own should be {self.weights}.")
        if self.holds_items and self.reuse:
            lines.append("One object was kept for every shuffle.")
        if self.tables:
            lines.append("Each batch was a table, and each of its rows an item.")
        if self.nesting is not Nesting.FLAT:
            lines.append(self.nesting.value)
        if self.key:
            lines.append(f"Items were told apart by {listed(self.key)} alone.")
        if self.relative:
            lines.append("Each shuffle was compared with the order just before it.")
        if self.parameter("seed"):
            lines.append(
                "So the serial check compared neighbouring seeds. How your program chooses its "
                "seeds was not tested."
            )
        return lines

    def fields(self) -> list[SpecField]:
        values = {
            "rng": self.rng,
            "container": self.parameter("cards") and self.container,
            "weights": self.parameter("weights") and f"{self.weights}",
            "setup": self.holds_items and (self.setup or "none"),
            "reuse": self.holds_items and ("yes" if self.reuse else "no"),
            "items": self.items,
            "key": ",".join(self.key) or ("its text" if self.by_name else "its whole value"),
        }
        fields = [SpecField("call", self._call(), "", given=False)]
        fields += [
            SpecField(name, str(value), f"--{name}", name in self.given)
            for name, value in values.items()
            if value
        ]
        if self.example:
            for name, choice in ("output", self.output), ("nesting", self.nesting):
                fields.append(SpecField(name, choice.name.lower().replace("_", " "), "", False))
        return fields

    def _call(self) -> str:
        """Write the call as code, such as `Deck().build(); .shuffle(rng)`."""
        steps = [f"{self.setup}()"] if self.setup else []
        if self.arguments is not None:
            name = self.name.rpartition(".")[2] if self.owner else self.name
            steps.append(f"{name}({', '.join(map(str, self.arguments))})")
        if not self.owner:
            return ", then ".join(steps)
        built = f"{self.owner}({', '.join(map(str, self.constructor))})"
        return f"{built}.{', then .'.join(steps)}" if steps else built

    def _handed(self) -> list[str]:
        handed = []
        if self.parameter("cards"):
            board = f" on a board of {self.shape[0]} rows" if self.shape else ""
            handed.append(self.start + board + _CONTAINERS[self.container])
        if weights := self.parameter("weights"):
            scaled = ", scaled to a sum of 1" if self.as_chances else ""
            handed.append(f"{weights} = the {self.weights_as} ({self.weights}{scaled})")
        if take := self.parameter("take"):
            handed.append(f"{take} = {self.take:,}")
        if size := self.parameter("size"):
            handed.append(f"{size} = {self.size:,}")
        if seed := self.parameter("seed"):
            handed.append(f"{seed} = 0, 1, 2, ... in turn")
        if self.rng:
            handed.append(RNG_NAMES[self.rng])
        return handed
