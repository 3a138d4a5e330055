import gzip
from collections import Counter
from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.cards.card import JOKER
from shuffleframe.items.lists import PACKS, items_of, read_pack, shoe

ALL = "A 2 3 4 5 6 7 8 9 10 J Q K"
CONTENTS = {  # ranks, copies of each card, jokers
    "standard": (ALL, 1, 0),
    "jokers": (ALL, 1, 2),
    "short": ("A 6 7 8 9 10 J Q K", 1, 0),
    "piquet": ("A 7 8 9 10 J Q K", 1, 0),
    "euchre": ("A 9 10 J Q K", 1, 0),
    "pinochle": ("A 9 10 J Q K", 2, 0),
    "spanish": ("A 2 3 4 5 6 7 8 9 J Q K", 1, 0),
    "canasta": (ALL, 2, 4),
}


@pytest.mark.parametrize("name", PACKS)
def test_what_each_named_pack_holds(name):
    ranks, copies, jokers = CONTENTS[name]
    due = [rank + suit for rank in ranks.split() for suit in "CDHS"] * copies + ["Joker"] * jokers
    assert Counter(items_of(name.upper(), "--pack")) == Counter(due)


@pytest.mark.parametrize(
    ("name", "text", "items"),
    [
        ("a.txt", "as, Th\nJOKER kc\n", ["AS", "10H", "Joker", "KC"]),
        ("a.txt", "1 2 3\n4 5 6\n", ["1", "2", "3", "4", "5", "6"]),
        ("a.txt", "# birds\nSnow Goose\n\nWren\nwren\n", ["Snow Goose", "Wren", "Wren"]),
        ("a.txt", "Deck\n2 Bolt\n1x Isle (M21) 7\nSideboard\n3 Duress", ["Bolt", "Bolt", "Isle"]),
        ("a.csv", "name,count\nred,2\nblue,1\n", ["red", "red", "blue"]),
        ("a.json", '["red", "Ace of Spades"]', ["red", "AS"]),
    ],
)
def test_a_file_lists_a_pack(write, name, text, items):
    assert items_of(write(name, text), "--pack") == items


def test_written_items_become_cards_and_numbers():
    assert read_pack("th,joker,07,Fool") == (sf.Card.parse("10H"), JOKER, 7, "Fool")
    assert read_pack("1-49") == read_pack(range(1, 50)) == tuple(range(1, 50))


@pytest.mark.parametrize(
    ("pack", "message"),
    [
        ("canasta2", "none of standard, .* and canasta"),
        ("my cards.txt", "is no file"),
        ("empty.txt", "from 2 to 4,194,304 items, not 0"),
        ("huge.txt", "more items than the limit"),
        ("binary.dat", "it is not text"),
        ("cut.gz", "cannot read it"),
        ("counts.json", "one list of items"),
        (7, "a name, a file or some items"),
    ],
)
def test_what_is_no_pack_is_refused(write, pack, message):
    write("empty.txt")
    write("huge.txt", "9999999 Forest\n1 Bolt")
    write("counts.json", '{"red": 2}')
    Path("binary.dat").write_bytes(b"\x89PNG\0\0\0\1")
    Path("cut.gz").write_bytes(gzip.compress(b"a\nb\n")[:-9])
    with pytest.raises(sf.UsageError, match=message):
        read_pack(pack)


@pytest.mark.parametrize("packs", [0, 1.5, 10**6])
def test_a_shoe_has_limits(packs):
    with pytest.raises(sf.UsageError, match="4,194,304"):
        shoe(PACKS["standard"], packs)
