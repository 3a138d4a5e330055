"""A compiled parser that turns many lines of one shape into an array, for long text logs."""

import numpy as np

import shuffleframe as sf
from shuffleframe import Array
from shuffleframe.toolkit import OTHER

SPACE, NEWLINE, DASH, OPEN, CLOSE, QUOTE = b" \n-[]'"
_LETTER, _GAP, _END, _CAREFUL = range(4)


def _ranks_and_suits() -> Array:
    """Return the rank (row 0) and the suit (row 1) that each byte spells, from 1; else 0."""
    faces = np.zeros((2, 256), np.int64)
    for row, letters in enumerate(["A23456789TJQK", "".join(suit.value for suit in sf.Suit)]):
        for value, letter in enumerate(letters, 1):
            faces[row, [ord(letter.upper()), ord(letter.lower())]] = value
    return faces


_FACES = _ranks_and_suits()


def words(piece: str, delimiter: str) -> tuple[Array, Array] | None:
    """Return a Block's `numbers` and `cells`, if every line has its words in the same cells."""
    listed = piece.startswith("[")
    if not (piece.isascii() and piece.endswith("\n")):
        return None
    if listed:  # as Python prints one
        lines = piece.count("\n[") + 1
        if any(piece.count(mark) != lines for mark in ("\n", "[", "]", "]\n")):
            return None  # some line is not just one list
        delimiter = "," if "," in piece else " "
    roles = np.full(256, _LETTER, np.uint8)
    roles[[*range(SPACE), *b"\"'#`[]({"]] = _CAREFUL
    roles[[NEWLINE, ord(delimiter)]] = _END
    roles[[SPACE, OPEN, CLOSE, QUOTE] if listed else SPACE] = _GAP
    text, first = np.frombuffer(piece.encode(), np.uint8), piece.index("\n")
    numbers, cells = np.empty(len(text) // 2 + 1, np.int64), np.empty(first // 2 + 1, np.int64)
    count, width = _parse(text, roles, _FACES, numbers, cells)
    if not count:
        return None
    cells = np.arange(width) if delimiter == " " else cells[:width]
    return numbers[:count].reshape(-1, width), cells


@sf.kernel
def _parse(
    text: Array, roles: Array, faces: Array, numbers: Array, cells: Array
) -> tuple[int, int]:
    """Fill `numbers` and `cells`, and return the count of words in all and on each line.

    Return zeros at the first thing that must be read line by line.
    """
    count = width = place = cell = at = 0
    while at < len(text):
        if roles[text[at]] == _LETTER:
            rank, suit = faces[0, text[at]], faces[1, text[at + 1]]
            if suit and rank and roles[text[at + 2]] != _LETTER:
                value = 13 - 13 * suit - rank  # a card, from -1 to -52
                at += 2
            else:
                start, value = at, 0
                while 48 <= text[at] <= 57:
                    value = value * 10 + text[at] - 48
                    at += 1
                digits = at - start
                while roles[text[at]] == _LETTER:
                    at += 1
                length = at - start
                if digits == length <= 18:
                    pass
                elif length == 3 and value == 10 and faces[1, text[at - 1]]:
                    value = 3 - 13 * faces[1, text[at - 1]]  # a ten
                elif digits == 4 and length >= 10 and text[start + 4] == text[start + 7] == DASH:
                    for offset in (5, 6, 8, 9):  # the month and day of an ISO date
                        value = value * 10 + min(max(text[start + offset] - 48, 0), 9)
                    value = min(-value, OTHER)
                else:
                    value = OTHER
            if width and (place == width or cells[place] != cell):
                return 0, 0
            numbers[count], cells[place] = value, cell
            count, place = count + 1, place + 1
        role = roles[text[at]]
        if role == _CAREFUL:
            return 0, 0
        if text[at] == NEWLINE:
            if not place or place < width:
                return 0, 0
            width, place, cell = place, 0, 0
        elif role == _END:
            cell += 1
        at += 1
    return count, width
