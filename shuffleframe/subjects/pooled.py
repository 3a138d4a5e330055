"""The items of a subject that brings its own: finding them, and reading records of them."""

import copy
import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from shuffleframe.contracts import Array, BrokenShuffleError, Layout, UsageError
from shuffleframe.engine.source import Source
from shuffleframe.items.hands import runs_of
from shuffleframe.items.words import HOLES, normalize_item
from shuffleframe.shuffling.conservation import not_conserved
from shuffleframe.subjects.first_k import first_of
from shuffleframe.subjects.identical import Faces
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.python.objects import value_of
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.util.text import abridged, pluralize

Values = list[Hashable]

SURETY = 25  # a fair shuffle hides an item from the pilot with a chance of about e^-25
MAX_FOUND = 2**14  # items in a pool that must be pieced together from short records
LABEL = 60


class Pool:
    """Some items in their order before the shuffle, if that is `known`. Several may be equal."""

    def __init__(self, start: Values, known: bool, name: Callable[[Hashable], str] = str) -> None:
        self.values, self._known, self._name = start, known, name
        self.index = {value: kind for kind, value in enumerate(dict.fromkeys(start))}
        self._copies = Counter(start)
        self.distinct = len(self.index) == len(start)

    def layout(self, shape: tuple[int, int] | None) -> Layout:
        numbered = list(self.index) == list(range(len(self.index)))
        return Layout(
            len(self.values),
            kinds=None if self.distinct else tuple(self.index[each] for each in self.values),
            labels=None if numbered else tuple(self._name(each)[:LABEL] for each in self.index),
            shape=shape,
            start_known=self._known,
        )

    def record(self, values: Values, width: int) -> list[int]:
        """The class of each value, if these are `width` of the pool's items."""
        try:
            record = [self.index[value] for value in values]
        except KeyError:
            raise self._fault(values, width) from None
        fits = len(set(record)) == width if self.distinct else Counter(values) <= self._copies
        if len(record) != width or not fits:
            raise self._fault(values, width)
        return record

    def _fault(self, values: Values, width: int) -> BrokenShuffleError:
        due = self.values
        if width < len(due):  # what was not drawn is not lost
            due = list((Counter(values) & self._copies).elements())
        summary = f"The shuffle gave {pluralize(len(values), 'item')}, not {width:,}."
        if Counter(due) != Counter(values):
            summary = str(not_conserved(due, values, self._label))  # type: ignore[arg-type]
        return BrokenShuffleError(summary, output=abridged(" ".join(map(self._name, values))))

    def _label(self, value: Hashable) -> str:
        return f"item {value}" if isinstance(value, int) else self._name(value)


class PooledSource(SubjectSource):
    """A source whose layout is known only once it has shown its items."""

    patience = 60

    def __init__(self, layout: Layout, options: SubjectOptions) -> None:
        self.layout, self._options, self._take = layout, options, options.take
        self._copies = int(layout.copies().min())  # from --packs or --pairs
        self._pack: Values = (
            [*map(normalize_item, layout.distinct().labels or ())] if options.packed else []
        )
        self._pool = Pool([], known=False)
        self._hands: tuple[int, ...] = ()  # the sizes of the lists that are joined into a record
        self._whole = False  # whether it gives all its items, even if only some are taken

    def _settle(self, pool: Pool, pilot: list[Values]) -> None:
        """Take this pool, unless the pilot shows that the user meant something else."""
        size, lengths = len(pool.values), {len(values) for values in pilot}
        if self._options.sized and size != self.layout.size:
            raise UsageError(f"there are {size:,} items, but the options say {self.layout.size:,}")
        if size < 2:
            raise UsageError(f"there is nothing to shuffle in {pluralize(size, 'item')}")
        if self._take and self._take > max(lengths):
            raise UsageError(f"cannot take {self._take:,} items: a shuffle gave {max(lengths):,}")
        if not self._take and are_hands(pilot) and 2 * max(lengths) <= size:
            raise only_some(max(lengths), size)
        self._pool, self._whole = pool, lengths == {size}
        self.layout = first_of(pool.layout(self.layout.shape), self._take)
        self._ignore_sorted_order(pilot, lengths)
        if not pool.distinct and self._copies == 1:
            kinds = len(pool.index)
            self.notes += (
                f"Its {size:,} items are of {pluralize(kinds, 'kind')}: some are equal.",
            )

    def _shows_pack(self, pilot: list[Values]) -> bool:
        """Whether the items have the names of the user's pack. If not, only its size is used."""
        if not self._pack:
            return False
        seen = dict.fromkeys(v for values in pilot for v in values if str(v).lower() not in HOLES)
        strangers = [*seen.keys() - set(self._pack)]
        if not strangers:
            return True
        # Under other names, equal items cannot be told from one that the shuffle duplicated.
        repeats = self.layout.kinds and any(len(set(values)) < len(values) for values in pilot)
        if repeats or len(strangers) < len(seen):
            raise UsageError(
                f"it gave {abridged(min(map(str, strangers)), 80)!r}, which is not in the pack. "
                "List its own items with --start, in place of --pack"
            )
        self._copies = 1
        return False

    def _ignore_sorted_order(self, pilot: list[Values], lengths: set[int]) -> None:
        width = self.layout.width
        sizes = self._hands or ((width,) if self._take and lengths == {width} else ())
        ends = itertools.accumulate(sizes)
        taken = [size for size, end in zip(sizes, ends, strict=True) if end <= width]
        runs = runs_of(pilot, taken, self._pool.index) + (1,) * (width - sum(taken))
        if len(runs) < width:
            self.layout = replace(self.layout, hands=runs)
            self.notes += ("Its hands came sorted, so only which items they hold was judged.",)

    def _as_laid_out(self, records: Array) -> Array:
        if not self.layout.ordered:
            for a, b in itertools.pairwise(
                itertools.accumulate(self.layout.hands or (), initial=0)
            ):
                records[:, a:b].sort()
        return records

    def _record(self, values: Values) -> list[int]:
        return self._pool.record(values[: self._take], self.layout.width)

    def _packed(self, start: Values) -> Values:
        """A start that lists one pack stands for all of them."""
        return start * self._copies if len(set(map(value_of, start))) == len(start) else start

    def _identified(self, record: list[int]) -> list[int]:
        kinds = self.layout.kinds
        return Faces(kinds).identify(record, self.layout.label) if kinds else record

    def distinct(self) -> Source:
        if not (self._take and self._whole and self.layout.ordered):
            return self
        source = copy.copy(self)
        source._take, source.layout = None, replace(self.layout, hands=None)
        return source


def survey(shuffles: Iterator[Values], least: int = 2) -> list[Values]:
    """Take shuffles until a fair one would have shown every item of its pool."""
    pilot: list[Values] = []
    seen: set[Hashable] = set()
    for values in shuffles:
        pilot.append(values)
        seen.update(values)
        if len(seen) > max(MAX_FOUND, 4 * len(values)):
            raise UsageError(
                f"{len(pilot):,} shuffles showed {len(seen):,} different items, and no end to "
                "them. Give the items with --start; if each holds an id or a time of its own, "
                "return their names instead"
            )
        shown, size = max(len(set(values)), 1), len(seen) + 2
        if len(pilot) >= max(least, (SURETY + math.log(size)) / -math.log1p(-shown / size)):
            break
    return pilot


def are_hands(pilot: Sequence[Values]) -> bool:
    """Whether the shuffles are all as long, and none holds an item twice."""
    return all(len(set(values)) == len(values) == len(pilot[0]) > 0 for values in pilot)


def only_some(length: int, size: int) -> UsageError:
    return UsageError(
        f"each shuffle gave {length:,} of {size:,} items. If that is meant, as for a dealt hand "
        f"or a dropped batch, add --take {length}; if not, it is losing items"
    )
