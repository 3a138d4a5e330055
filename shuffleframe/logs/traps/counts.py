"""Refuse a tally: a file that lists each record once, beside the number of times it occurred.

Without its counts, the commonest record would weigh no more than the rarest, and a gross bias
could pass. A prize or a score beside each draw is harmless, so a column of numbers is taken for
counts only on evidence: its name, its sum, or records that are listed as a tally lists them.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice, pairwise
from typing import Any

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.reader import Block, Cell
from shuffleframe.items.spelling import fold, normalize_caseless, split_plain
from shuffleframe.logs.infer.columns import is_serial
from shuffleframe.logs.infer.sheet import Sheet
from shuffleframe.logs.infer.splitting import anagram_length
from shuffleframe.logs.options import LogOptions
from shuffleframe.logs.spec import Columns, cell_text

UNLIKELY = 1e-3  # the chance that a true log is as free of repeats as a tally
WATCHED = 20_000  # rows in which a repeat is looked for
FEW_ITEMS = 5  # in an order, so that a tally of all the orders is too short to show as one
FEW_SHUFFLES = 90  # in all; so few could give no verdict. Rounded percentages add up to more
LARGEST = 10**9  # where the smallest number is larger, they are times or seeds
LONGEST = 4000  # characters in a row; longer records are not tallied

_COUNT_NAME = re.compile(
    r"(?:(?:n|num|no|number|total|rel|relative|observed|order|hand|draw) (?:of )?)?"
    r"(?:counts?|cnt|tally|freq|frequency|occurr?ences?|times(?: \w+)*|percent(?:age)?|pct|%"
    r"|proportion|probability|anzahl|häufigkeit|fréquence|effectif|veces|frecuencia|conteo|vezes"
    r"|frequência|conteggio|frequenza|aantal|antal|количество|частота|次数|回数|횟수)"
)
_OTHER_NAME = re.compile(r"score|points|prize|jackpot|payout|multipl|winner|bonus|year|seed|\bid\b")
_NUMBER = re.compile(r"(\d{1,3}(?:[, ]\d{3}){1,5})|(\d{0,18}[.,]?\d{1,30}(?:e-\d\d?)?) ?%?")
_OBJECT_OF_NUMBERS = re.compile(r'(?:"[^"]*"\s*:\s*\d[\d.e-]*\s*[,}]\s*){2}')

Cells = Sequence[Cell]
Record = tuple[int | str, ...]


def check_mapping(log: Any) -> None:
    """Refuse a Counter, or any other mapping from records to numbers."""
    if isinstance(log, Mapping) and log and not any(math.isnan(_number(v)) for v in log.values()):
        raise _refusal("its values")


def check_object(opening: str) -> None:
    """Refuse a JSON object such as {"ABC": 990, "ACB": 2}."""
    if _OBJECT_OF_NUMBERS.search(opening):
        raise _refusal("its values")


def check_ends(sheet: Sheet, options: LogOptions) -> None:
    """Refuse counts at either end of the rows, where they could be taken for an item."""
    if _exempt(sheet, options) or len(str(sheet.sample[0][:LONGEST])) > LONGEST:
        return
    ends = {0: "at the start", -1: "at the end"}
    if sheet.width > 2:
        ends[-2] = "near the end"  # as before a percentage
    words_of = lru_cache(len(sheet.sample))(_words)  # the sample is split twice for each end

    def split_off(place: int, run_together: bool, cells: Cells) -> tuple[str, list[str]]:
        """Take a row's first word, or one of its last, from the items after or before it."""
        words = words_of(tuple(cells))
        items = words[1:] if place == 0 else words[:place]
        if not items:
            return "", []
        return words[place], list(items[0]) if run_together else items

    for place, where in ends.items():
        if sheet.kind(column := place % sheet.width) == "date":
            continue
        records = [split_off(place, False, cells)[1] for cells in sheet.sample]
        single_words = [each[0] for each in records if len(each) == 1]
        run_together = len(single_words) > len(records) / 2 and anagram_length(single_words) > 0
        suspect = _Suspect(sheet, column, partial(split_off, place, run_together))
        if suspect.is_no_item() and (why := suspect.evidence()) and not suspect.trades_places():
            raise _refusal(f"the numbers {where} of each row", why)


def check_columns(
    sheet: Sheet, columns: Columns, others: Iterable[int], options: LogOptions, pool: int
) -> None:
    """Refuse counts in one of the `others`. `pool` is its size if the user gave it, or else 0."""
    if _exempt(sheet, options):
        return
    for column in islice(others, 64):

        def split(cells: Cells, column: int = column) -> tuple[str, list[str]]:
            return cell_text(cells, column), columns.items(cells)

        if why := _Suspect(sheet, column, split, pool).evidence():
            raise _refusal(f"the numbers in column {sheet.title(column)!r}", why)


def _exempt(sheet: Sheet, options: LogOptions) -> bool:
    """Whether the user or the format has said what a row is."""
    said = options.rows or options.group_by or options.one_order or sheet.table.hands
    return bool(said) or len(sheet.sample) < 2


def _refusal(what: str, why: str = "") -> UsageError:
    if why:
        message = f"{what} seem to say how often each record occurred: {why}"
    else:
        message = f"{what} say how often each record occurred"
    message += (
        ". Without them a rare record would weigh as much as a common one, and a bias could pass. "
        "Add --counts to judge it as a tally"
    )
    return UsageError(f"{message}; or add --rows 1 if each row is one shuffle" if why else message)


@dataclass(frozen=True)
class _Suspect:
    """Numbers that may be counts. `split` takes a row apart into its number and its record."""

    sheet: Sheet
    column: int
    split: Callable[[Cells], tuple[str, list[str]]]
    pool: int = 0

    def evidence(self) -> str:
        """Say what shows that the numbers are counts; "" if nothing does."""
        numbers, records = self._numbers, self._records
        if len(numbers) < max(0.9 * len(self.sheet.sample), 2) or _counts_the_rows(numbers):
            return ""
        if min(numbers) > LARGEST:
            return ""
        varies = len(set(numbers)) > 1
        if varies and _COUNT_NAME.fullmatch(self._name):
            return f"they are headed {self.sheet.name(self.column)!r}"
        if len(records[0]) < 2 and not self.pool:
            return ""  # single items all differ in one order too, and the pool is asked for
        if varies and self._never_repeats():
            return "no record is listed twice, though chance would have repeated some"
        if _OTHER_NAME.search(self._name) or self._rows_are_events():
            return ""
        return self._listed_as_a_tally()

    def is_no_item(self) -> bool:
        """Whether numbers at an end of the rows are plainly no part of the record beside them."""
        if len(self._numbers) < 2:
            return False
        if self._whole_orders or _COUNT_NAME.fullmatch(self._name):
            return True
        items = self._items
        if not any(isinstance(item, int) for item in items):
            return not items.intersection(self._numbers) and max(self._numbers) > 10  # no rank
        if any(len(set(record)) < len(record) for record in self._records):
            return False
        largest = max(item for item in items if isinstance(item, int))
        repeats = sum(number in record for number, record in self._pairs)
        return repeats > 1 or max(self._numbers) > 2 * largest + 10

    def trades_places(self) -> bool:
        """Whether the usual number, where it is absent, is in the record: an item seldom moved."""
        usual = Counter(self._numbers).most_common(1)[0][0]
        if any(usual in record for number, record in self._pairs if number == usual):
            return False
        rows = (pair for pair in self._read_on() if pair[0] != usual)
        traded = [usual in record and number not in record for number, record in rows]
        return self._whole_orders and sum(traded) > 0.9 * len(traded)

    def _listed_as_a_tally(self) -> str:
        """Look for the weaker signs, which count only where nothing marks a row as one shuffle."""
        numbers, records = self._numbers, self._records
        if numbers.count(1) >= 0.9 * len(numbers) and self._only_ones_and_more():
            return "nearly all are 1, as in a tally of records that seldom repeat"
        if len(set(numbers)) == 1 or any(a == b for a, b in pairwise(records)):
            return ""
        all_differ = len(set(records)) == len(records)
        if any(number % 1 for number in numbers):
            return "they add up to 100%" if all_differ and self._sum_to_a_whole() else ""
        few_orders = self._whole_orders and len(records[0]) <= FEW_ITEMS
        if few_orders and sum(numbers) >= FEW_SHUFFLES and (all_differ or self._always_changes()):
            return "no record is the same as the one before, though there are few to choose from"
        # `uniq -c` puts its counts first. A serial number among the items would sort the rows too.
        counted_draws = self.column == 0 and len(self._items) < len(records)
        if all_differ and (self._whole_orders or counted_draws) and self._sorted():
            return "the rows are sorted, with no record twice"
        return ""

    @cached_property
    def _name(self) -> str:
        return " ".join(re.findall(r"[^\W_]+|%", fold(self.sheet.name(self.column))))

    @cached_property
    def _pairs(self) -> list[tuple[float, Record]]:
        return list(self._read(self.sheet.sample))

    @cached_property
    def _numbers(self) -> list[float]:
        return [number for number, _ in self._pairs]

    @cached_property
    def _records(self) -> list[Record]:
        return [record for _, record in self._pairs]

    @cached_property
    def _items(self) -> set[int | str]:
        return {item for record in self._records for item in record}

    def _read(self, rows: Iterable[Cells]) -> Iterator[tuple[float, Record]]:
        for text, items in map(self.split, rows):
            if items and not math.isnan(number := _number(text)):
                yield number, tuple(map(normalize_caseless, items))

    def _read_on(self) -> Iterator[tuple[float, Record]]:
        """Read past the sample."""
        return self._read(row.cells for row in islice(self.sheet.rows(), WATCHED))

    @cached_property
    def _whole_orders(self) -> bool:
        contents = Counter(frozenset(Counter(each).items()) for each in self._records)
        alike = max(contents.values()) > 0.9 * len(self._records)
        return alike and len(set(self._records)) > 1

    def _possible(self, ordered: bool) -> int:
        """Count the records that the items could make, as far as a repeat could be expected."""
        kinds = max(len(self._items), self.pool)
        width = max(map(len, self._records))
        if any(len(set(record)) < len(record) for record in self._records):
            return int(kinds ** min(width, 64))
        return math.perm(kinds, min(width, 64)) if ordered else math.comb(kinds, width)

    def _never_repeats(self) -> bool:
        """Whether every possible record is listed once, or too many for none to come twice."""
        if len(set(self._records)) < len(self._records):
            return False
        ordered = len(set(map(frozenset, self._records))) < len(self._records)
        possible = self._possible(ordered)
        if possible > WATCHED**2 / (-2 * math.log(UNLIKELY)):
            return False
        seen: set[object] = set()
        chance = 1.0
        for _, record in self._read_on():
            if (key := record if ordered else frozenset(record)) in seen:
                return False
            chance *= max(1 - len(seen) / possible, 0)
            seen.add(key)
        return chance < UNLIKELY or len(seen) == possible > 5

    def _always_changes(self) -> bool:
        """Whether so many records that each differ from the last are more than chance allows."""
        return (1 - 1 / self._possible(ordered=True)) ** (len(self._records) - 1) < UNLIKELY

    def _rows_are_events(self) -> bool:
        """Whether a date or a serial number marks each row as one shuffle.

        A data frame's index, which has no name in the header, numbers the rows of a tally too.
        """
        sheet = self.sheet
        others = [at for at in sheet.others([self.column]) if sheet.name(at) or not sheet.names]
        return any(is_serial(sheet, at) for at in others)

    def _only_ones_and_more(self) -> bool:
        """Whether some number in the whole log is above 1, and none is below."""
        seen: set[float] = set()
        for each in self.sheet.body():
            if not isinstance(each, Block):
                rows = [each]
            elif (each.numbers == 1).all(axis=0).any():
                continue
            else:
                rows = list(each.rows())
            seen |= {min(_number(self.split(row.cells)[0]), 2) for row in rows} & {0, 1, 2}
        return seen == {1, 2}

    def _sum_to_a_whole(self) -> bool:
        total = sum(number for number, _ in self._read_on())
        return any(math.isclose(total, whole, rel_tol=0.02) for whole in (1, 100))

    def _sorted(self) -> bool:
        """Whether the rows are in order of their numbers, largest first, or of their records."""
        numbers = self._numbers
        ties = [(a, b) for (m, a), (n, b) in pairwise(self._pairs) if m == n]
        if len(numbers) < 12:
            return False
        by_number = _falls(numbers) and bool(ties)
        return by_number or _in_order(list(pairwise(self._records))) or _in_order(ties)


def _words(cells: Cells) -> list[str]:
    """Split a row into words, whatever is between them."""
    words: list[str] = []
    for cell in cells:
        words += split_plain(cell.replace("=", " ")) if isinstance(cell, str) else cell
    return [word.strip("()") for word in words if word.strip("()->")]


def _number(value: object) -> float:
    """Read a count, a share or a percentage; NaN for anything else."""
    found = _NUMBER.fullmatch(str(value).strip())
    if not found:
        return math.nan
    return float(re.sub(r"\D", "", found[1]) if found[1] else found[2].replace(",", "."))


def _counts_the_rows(numbers: list[float]) -> bool:
    steps = Counter(b - a for a, b in pairwise(numbers))
    return max(steps[1], steps[-1]) > 0.6 * steps.total()


def _falls(numbers: Sequence[float]) -> bool:
    return all(a >= b for a, b in pairwise(numbers))


def _in_order(neighbours: list[tuple[Record, Record]]) -> bool:
    """Whether a dozen or more pairs of records nearly all rise, or fall, as text or as numbers."""
    for width in 0, 20:
        keys = [[[str(item).zfill(width) for item in each] for each in pair] for pair in neighbours]
        rises = sum(first < second for first, second in keys)
        if len(keys) >= 11 and max(rises, len(keys) - rises) > 0.95 * len(keys):
            return True
    return False
