"""What a program's lines mean: which are records at all, and of what pool."""

import re
from collections import Counter
from itertools import chain

from shuffleframe.contracts import UsageError
from shuffleframe.items.spelling import (
    CARD_PLACES,
    HOLES,
    in_fixed_order,
    is_standard,
    normalize_item,
    split_words,
)
from shuffleframe.subjects.pooled import Values, are_hands
from shuffleframe.util.text import abridged

_BETWEEN_HANDS = re.compile(r"[|;\t\]]")


def values_of(line: str, named: set[object]) -> Values | None:
    """The items on a line, or None if it is no record. `named` are those of the start, if any."""
    values: Values = [normalize_item(word) for word in split_words(line)]
    if line.count("[") != line.count("]") or line.count("(") != line.count(")"):
        return None
    strays = [each for each in values if not (each in named or is_standard(each))]
    return values if all(str(each).lower() in HOLES for each in strays) else None


def hands_in(line: str) -> tuple[int, ...]:
    """The sizes of the hands on a line, if it holds several.

    >>> hands_in("0 1 | 2 3 4"), hands_in("[[0, 1], [2, 3]]"), hands_in("0; 1; 2")
    ((2, 3), (2, 2), ())
    """
    sizes = tuple(len(hand) for hand in map(split_words, _BETWEEN_HANDS.split(line)) if hand)
    return sizes if 1 < len(sizes) < sum(sizes) else ()


def no_record(line: str) -> str:
    """Why a line cannot be read, and what to print instead."""
    hint = (
        "Print one shuffle a line and nothing else: the numbers 0..n-1 or 1..n, or cards such as "
        "AS and 10H, with spaces or commas between. Other names need --start or --pack"
    )
    if "[" in line or "..." in line:
        hint = (
            "It looks like an array that was wrapped or abridged, as by Node's console.log(array) "
            "or NumPy's print. Join the items instead: array.join(' '), or print(*array)"
        )
    return f"printed a line that is not a shuffle: {abridged(line.strip(), 200)!r}. {hint}"


def pool_of(pilot: list[Values], size: int | None, copies: int) -> tuple[Values, bool]:
    """What a program should be shuffling, and whether that is its order too.

    Without a `size`, it is what the lines themselves suggest.
    """
    seen = Counter(each for each in chain(*pilot) if is_standard(each))
    if size is None:
        length = Counter(map(len, pilot)).most_common(1)[0][0]
        repeats = {times for values in pilot for times in Counter(values).values()}
        if len(repeats) == 1 and len(seen) > 1 and len(seen) * max(repeats) == length:
            copies = max(repeats)  # a shoe, plainly
        size = max(length, _span(seen) * copies)
    kinds = size // copies
    if sum(seen[card] for card in CARD_PLACES) > seen.total() / 2:
        cards = [card for card, _ in seen.most_common() if card in CARD_PLACES]
        deck = list(dict.fromkeys([*cards, *CARD_PLACES]))[:kinds]
        return in_fixed_order(deck) * copies, False
    first = int(seen[kinds] > seen[0])
    numbers = range(first, first + kinds)
    if are_hands(pilot) and 2 * sum(seen[each] for each in numbers) < seen.total():
        raise UsageError(
            f"the program printed numbers such as {max(seen, key=str)}, which are not from "
            f"0..{kinds - 1} or 1..{kinds}. If it draws a few from many, give --size and --take; "
            "if it has items of its own, list them with --start"
        )
    return [*numbers] * copies, True


def _span(seen: Counter[object]) -> int:
    """How many items there are, if those seen leave no gap; else 0."""
    first = int(0 not in seen)
    gapless = set(seen) == set(range(first, first + len(seen))) or set(seen) <= set(CARD_PLACES)
    return len(seen) if gapless else 0
