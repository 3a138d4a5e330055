"""Code that brings its own items: dealers, loaders and methods."""

import dataclasses
import enum
import importlib
import random
import uuid
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.engine.schedule import Chunk
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.target import resolve

CARDS = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"]


def verify(subject, **options):
    return sf.verify(subject, **{"samples": 1024, "seed": 1, "reproducible": True, **options})


def prepared(subject, size=52, **form):
    with resolve(subject) as target:
        source = target.source(sf.Layout(size), SubjectOptions(**form))
        source.prepare(1)
        return source


def causes(report):
    return [each.cause for each in report.diagnosis]


def mixed(items, rng):
    return rng.sample(list(items), len(items))


def naive(items, rng):
    for i in range(len(items)):
        j = rng.randrange(len(items))
        items[i], items[j] = items[j], items[i]
    return items


class Plain:
    def __init__(self, rank, owner=None):
        self.rank, self.owner = rank, owner


class Slotted:
    __slots__ = ("rank",)

    def __init__(self, rank):
        self.rank = rank


@dataclasses.dataclass
class Unhashable:
    rank: int


Suit = enum.Enum("Suit", "A B C D E")


@pytest.mark.parametrize(
    "make",
    [
        str,
        float,
        np.int64,
        Plain,
        Slotted,
        Unhashable,
        lambda k: Suit(k + 1),
        lambda k: (k % 2, k // 2),
        lambda k: [k % 2, k // 2],
        lambda k: {"rank": k},
        lambda k: Plain(Suit(k + 1), owner=Plain([random.random()])),
    ],
)
def test_items_of_any_type_are_known_again(make):
    source = prepared(lambda: (make(k) for k in (1, 2, 3, 4, 0)), start=map(make, range(5)))
    assert source.draw(Chunk(0, 0, 2, 1)).tolist() == [[1, 2, 3, 4, 0]] * 2
    assert prepared(lambda rng: mixed([make(k) for k in range(5)], rng)).layout.whole


@given(
    st.lists(st.text("ab 1") | st.integers(), min_size=2, max_size=9, unique=True), st.integers()
)
def test_a_record_is_where_each_item_started(items, seed):
    order = mixed(range(len(items)), random.Random(seed))
    source = prepared(lambda: [items[k] for k in order], start=items)
    assert source.draw(Chunk(0, 0, 1, 1)).tolist() == [order]


def test_without_a_start_the_report_says_that_it_is_weaker():
    blind = verify(lambda rng: mixed("abcde", rng))
    told = verify(lambda rng: mixed("abcde", rng), start="a b c d e")
    assert (blind.verdict, told.verdict, blind.sizes) == ("pass", "pass", [5])
    assert ["weaker" in " ".join(each.notes) for each in (blind, told)] == [True, False]


def test_a_cause_that_needs_the_start_is_named_only_with_it():
    start = mixed(range(12), random.Random(3))

    def deal(rng):
        return sorted(start, key=lambda item: rng.randrange(6))

    blind, told = (verify(deal, start=each, samples=2**14) for each in (None, start))
    assert (blind.verdict, causes(blind), causes(told)) == ("fail", [], ["tied-keys"])


def test_a_stride_from_an_unknown_start_is_not_taken_for_a_small_seed():
    start = mixed(range(23), random.Random(3))

    def deal(rng):
        first, stride = rng.randrange(23), rng.randrange(1, 23)
        return [start[(first + k * stride) % 23] for k in range(23)]

    assert [causes(verify(deal, start=each)) for each in (None, start)] == [[], ["affine"]]


def test_a_function_of_a_list_is_handed_the_start():
    report = verify(lambda cards, rng: mixed([c.upper() for c in cards], rng), start="AS KD 2C")
    assert (report.verdict, report.sizes) == ("pass", [3])


def test_a_start_in_text_is_matched_by_any_spelling():
    source = prepared(lambda: [sf.Card.parse(each) for each in ("10H", "AS")], start="A♠,th")
    assert source.draw(Chunk(0, 0, 1, 1)).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("deal", "options", "said"),
    [
        (lambda rng: rng.choices("abcdef", k=6), {}, "duplicated"),
        (lambda rng: mixed("abcde", rng), {"start": list("abcdef")}, "lost f"),
        (lambda n, rng: mixed(range(n - 1), rng), {"size": 6}, "lost item 5"),
        (lambda rng: mixed("abcdef", rng)[: 5 + (rng.random() < 0.99)], {}, "lost"),
        (lambda rng: rng.choices(CARDS, k=5), {"take": 5}, "duplicated"),
        (lambda rng: sorted(rng.choices(range(9), k=3)), {"take": 3}, "duplicated"),
        (lambda: 1 / 0, {}, "raised ZeroDivisionError"),
    ],
)
def test_a_dealer_that_spoils_its_items_fails(deal, options, said):
    report = verify(deal, **options)
    assert report.verdict == "fail"
    assert any(said in each.summary for each in report.checks if each.status == "fail")


@pytest.mark.parametrize(
    ("deal", "options", "message"),
    [
        (lambda rng: rng.sample(CARDS, 5), {}, "5 of 52 items.*--take 5"),
        (lambda cards, rng: rng.sample(cards, 5), {"start": CARDS}, "--take 5"),
        (lambda rng: rng.sample(CARDS, 5), {"take": 6}, "cannot take 6 items"),
        (lambda rng: mixed(CARDS, rng), {"size": 10}, "52 items, but the options say 10"),
        (lambda rng: mixed(CARDS, rng), {"start": "x,y"}, "holds none of the items"),
        (lambda: [uuid.uuid4() for _ in range(500)], {}, "no end to them"),
        (lambda: [1], {}, "nothing to shuffle in 1 item"),
        (list, {}, "nothing to shuffle in 0 items"),
        (lambda: CARDS, {"container": "array"}, "--container does not apply"),
        (lambda cards: cards, {"reuse": True}, "--reuse does not apply"),
        (lambda cards: (cards, 3), {}, "together with something else"),
        (lambda cards: [each.rank for each in cards], {}, "handed plain numbers"),
        ("fisher-yates", {"take": 53}, "cannot take 53 of 52"),
    ],
)
def test_what_may_be_meant_otherwise_gives_no_verdict(deal, options, message):
    with pytest.raises(sf.UsageError, match=message):
        verify(deal, **options)


def batches(epoch):
    order = np.random.default_rng(epoch).permutation(10)
    yield from (order[first : first + 4] for first in (0, 4))


@pytest.mark.parametrize(
    ("subject", "options", "size"),
    [
        (lambda rng: rng.sample(CARDS, 5), {"take": 5}, 52),
        (lambda cards, rng: rng.sample(cards, 5), {"take": 5}, 52),
        (lambda rng: rng.sample([*"abcd"] * 3, 5), {"take": 5, "packs": 3}, 12),
        (lambda rng: mixed("aabbc", rng), {}, 5),
        (lambda rng: np.reshape(mixed(range(6), rng), (2, 3)), {}, 6),
        (batches, {"take": 8}, 10),
        (lambda rng: sorted(rng.sample(range(1, 21), 3)), {"take": 3}, 20),
        (lambda rng: sorted(rng.sample(CARDS[:9], 3), reverse=True), {"take": 3}, 9),
        (lambda rng: set(rng.sample(range(20), 3)), {"take": 3}, 20),
        (lambda rng: dict(enumerate(np.split(np.array(mixed(range(6), rng)), 2))), {}, 6),
        (lambda cards, rng: np.split(np.array(mixed(cards, rng)), [4]), {"size": 6}, 6),
        (lambda word, rng: "".join(mixed(word, rng)), {"start": list("abcd")}, 4),
        ("fisher-yates", {"take": 5}, 52),
    ],
)
def test_fair_hands_shoes_and_loaders_pass(subject, options, size):
    report = verify(subject, **options)
    assert (report.verdict, report.sizes) == ("pass", [size])


def test_only_the_items_that_are_taken_are_judged():
    def deal(rng):
        cards = mixed(range(8), rng)
        return cards[:3] + sorted(cards[3:])

    assert [verify(deal, take=k).verdict for k in (3, 4)] == ["pass", "fail"]


def test_an_item_that_never_comes_up_is_missed_only_if_the_size_is_given():
    def deal(rng):
        return rng.sample(range(1, 10), 3)

    assert [verify(deal, take=3, size=n).verdict for n in (None, 10)] == ["pass", "fail"]


def test_a_sorted_hand_can_still_be_biased():
    def deal(rng):
        return sorted(rng.sample(range(rng.choice([10, 12])), 3))

    assert verify(deal, take=3).verdict == "fail"


def test_a_hand_is_diagnosed_on_the_whole_deck_if_that_can_be_had():
    report = verify(naive, size=8, take=3, samples=2**14)
    assert causes(report) == ["naive-swap"]


class Deck:
    def __init__(self, size=5):
        self.cards, self.discards, self.rng = [Plain(k) for k in range(size)], [], OWN

    def shuffle(self):
        self.rng.shuffle(self.cards)
        return self

    def rotate(self):
        self.cards = deque([*list(self.cards)[1:], self.cards[0]])

    def reset(self):
        self.cards = [Plain(k) for k in (1, 2, 3, 4, 0)]

    def rotated(self):
        return self.cards[1:] + self.cards[:1]

    def mix(self, cards):
        cards.append(cards.pop(0))

    def told(deck):  # noqa: N805
        deck.rotate()
        return {"ok": True}


class Shuffled(Deck):
    def __init__(self):
        super().__init__()
        self.shuffle()


class Wrapper:
    def __init__(self, items):
        self.inner = Plain(items)

    def rotate(self):
        self.inner.rank.append(self.inner.rank.pop(0))


OWN = random.Random(1)


@pytest.mark.parametrize(
    ("subject", "form"),
    [
        (Deck.rotate, {"items": "cards"}),
        (Deck.rotate, {}),
        (Deck.rotate, {"items": "cards", "reuse": True}),
        (Deck.reset, {"items": "cards", "reuse": True}),
        (Deck().rotate, {"items": "cards"}),
        (Deck.rotated, {"items": "cards"}),
        (Deck.mix, {}),
        (Deck.told, {}),
        (Wrapper.rotate, {"items": "inner.rank"}),
    ],
)
def test_a_method_is_measured_from_the_order_that_it_starts_with(subject, form):
    source = prepared(subject, 5, **form)
    assert source.layout.start_known
    assert source.draw(Chunk(0, 0, 3, 1)).tolist() == [[1, 2, 3, 4, 0]] * 3


def test_a_constructor_that_shuffles_does_not_hide_a_method_that_does_not(write):
    code = """
    import random
    class Deck:
        def __init__(self): self.cards = random.sample(range(6), 6)
        def shuffle(self): random.shuffle(self.cards.copy())
    """
    assert causes(verify(write("game.py", code) + ":Deck.shuffle")) == ["constant"]


def test_a_class_may_shuffle_as_it_is_built_or_take_a_size():
    assert verify(Shuffled, items="cards").verdict == "pass"
    assert verify(Deck.shuffle, size=[3, 4]).sizes == [3, 4]


def test_reuse_keeps_the_objects_generator(write):
    code = """
    import random
    class Deck:
        def __init__(self, seed=7): self.rng, self.cards = random.Random(seed), list("abcd")
        def shuffle(self): self.rng.shuffle(self.cards)
    """
    subject = write("game.py", code) + ":Deck.shuffle"
    assert [verify(subject, reuse=each).verdict for each in (False, True)] == ["fail", "pass"]


def test_a_global_can_hold_the_items(write):
    write("game.py", "deck = list('abc')\ndef cut(): deck.append(deck.pop(0))")
    assert verify("game.py:cut", items="deck", expect="deterministic").verdict == "pass"


def test_a_misspelt_attribute_gives_no_verdict():
    with pytest.raises(sf.UsageError, match="did you mean 'cards'"):
        verify(Deck.shuffle, items="card")


def swaps(cards, rng):
    for i in range(len(cards) - 1, 0, -1):
        j = rng.randrange(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


@pytest.mark.parametrize(
    ("function", "verdicts"),
    [
        (swaps, ["pass", "pass", "fail"]),
        (lambda cards, rng: rng.permutation(cards), ["pass", "pass", "pass"]),
        (lambda cards, rng: rng.permuted(cards, axis=0), ["pass", "pass", "fail"]),
    ],
)
def test_a_container_shows_what_is_right_only_for_lists(function, verdicts):
    reports = [verify(function, size=4, container=each) for each in ("list", "array", "rows")]
    assert [each.verdict for each in reports] == verdicts


@pytest.mark.parametrize(
    ("library", "subject", "options"),
    [
        ("treys", lambda treys: lambda seed: treys.Deck(seed).cards, {}),
        ("pydealer", lambda pydealer: pydealer.Deck().shuffle, {"items": "cards"}),
        ("pokerkit", lambda kit: lambda: kit.shuffled(kit.Deck.STANDARD), {}),
    ],
)
def test_the_decks_of_real_libraries_pass(library, subject, options):
    random.seed(1)
    report = verify(subject(importlib.import_module(library)), samples=2560, **options)
    assert (report.verdict, report.sizes) == ("pass", [52])
