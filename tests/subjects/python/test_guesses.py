"""No verdict rests on a hidden guess: it is right, or an error names the option that settles it."""

import asyncio
import dataclasses
import itertools
import random
import time
import uuid

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.target import resolve

OWN, SERIAL = random.Random(1), itertools.count()
FAST = {"seed": 1, "samples": 1024, "backend": "array", "diagnose": False, "reproducible": True}


def verdict(subject, **options):
    return sf.verify(subject, **FAST | options).verdict


def spec_of(subject, size=6, **options):
    with resolve(subject) as target:
        source = target.source(sf.Layout(size), SubjectOptions(**options))
        source.prepare(1)
        return source.spec


def swapping(pick):
    def shuffle(cards, rng):
        for i in range(len(cards) - 1, 0, -1):
            j = pick(rng, i)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    return shuffle


fair, sattolo = (
    swapping(lambda rng, i: rng.randrange(i + 1)),
    swapping(lambda rng, i: rng.randrange(i)),
)


def dead_branch(cards, rng, jitter=False):
    if jitter:
        np.random.rand()
    swapping(lambda rng, i: rng.randint(0, i))(cards, rng)


def noisy(cards, rng=None):
    np.random.rand()
    (rng or OWN).shuffle(cards)


def makes_its_own(cards, rng=None):
    if rng is None:
        rng = np.random.RandomState()
    rng.shuffle(cards)


@pytest.mark.parametrize(
    ("function", "options", "kind"),
    [
        (dead_branch, {}, "random"),
        (noisy, {}, "random"),
        (makes_its_own, {}, "randomstate"),
        (lambda cards, rng: (rng or np.random).shuffle(cards), {}, "randomstate"),
        (lambda cards, np_random: np_random.shuffle(cards), {}, "generator"),
        (lambda cards, np_random: [np_random.randint(3), None][1], {}, "randomstate"),
        (lambda cards, rng=OWN: rng.shuffle(cards), {"rng": "generator"}, "generator"),
        (lambda cards, rand=OWN.random: rand(), {"rng": "function"}, "function"),
    ],
)
def test_the_kind_of_generator_comes_from_what_the_code_does(function, options, kind):
    assert spec_of(function, **options).rng == kind


def inserting(cards, rng):
    out = []
    for card in cards:
        out.insert(rng.randint(0, len(out) + 1), card)
    return out


@pytest.mark.parametrize("function", [swapping(lambda rng, i: rng.randint(0, i + 1)), inserting])
@pytest.mark.parametrize("judge", [verdict, lambda f, **k: sf.prove(f, seed=1, **k).verdict])
def test_a_verdict_that_depends_on_the_generator_is_refused(function, judge):
    with pytest.raises(sf.UsageError, match="--rng random or --rng randomstate"):
        judge(function, size=4)
    assert [judge(function, size=4, rng=k) for k in ("random", "randomstate")] == ["fail", "pass"]


def test_code_that_is_wrong_with_either_generator_fails():
    assert verdict(swapping(lambda rng, i: rng.randint(0, i - 1)), size=4) == "fail"


@pytest.mark.parametrize(
    ("function", "take"),
    [
        (lambda cards, rng: rng.sample(cards, 3), 3),
        (lambda cards, rng: [rng.shuffle(cards), [cards[:2], cards[2:4]]][1], 4),
        (lambda cards, rng: rng.choice(cards), 1),
        (lambda cards, rng: cards.pop(rng.randrange(len(cards))), 1),
        (lambda rng: rng.choice([r + s for r in "AK" for s in "SHDC"]), 1),
        (lambda rng: rng.choice([(r, s) for r in "AK" for s in "SHDC"]), 1),
        (lambda rng: {"rank": rng.choice("AK"), "suit": rng.choice("SHDC")}, 1),
    ],
)
def test_a_draw_of_a_few_is_told_to_take_them_and_then_passes(function, take):
    with pytest.raises(sf.UsageError, match=rf"--take {take}\b"):
        verdict(function, size=8)
    assert verdict(function, size=8, take=take) == "pass"


@pytest.mark.parametrize("subject", [lambda cards, rng: fair(cards, rng), "fisher-yates"])
def test_an_unordered_draw_is_one_hand(subject):
    assert verdict(subject, size=8, take=3, ordered=False) == "pass"
    with pytest.raises(sf.UsageError, match="--take K"):
        verdict(subject, size=8, ordered=False)


class Card:
    def __init__(self, face, **more):
        vars(self).update(face=face, **more)


@dataclasses.dataclass(frozen=True)
class Frozen:
    face: int
    id: uuid.UUID = dataclasses.field(default_factory=uuid.uuid4)


KEPT = [Card(face) for face in range(6)]


def placed(cards):
    for z, card in enumerate(cards):
        card.z, card.on_top = z, z == 0
    return cards


DEALERS = [
    lambda mix: placed(mix([Card(face) for face in range(6)])),
    lambda mix: placed(mix(KEPT.copy())),
    lambda mix: mix([Card(face, id=uuid.uuid4()) for face in range(6)]),
    lambda mix: placed(mix([Card(face, id=next(SERIAL), made=time.time()) for face in range(6)])),
    lambda mix: mix([Frozen(face) for face in range(6)]),
    lambda mix: [{"face": face, "at": at} for at, face in enumerate(mix([*range(6)]))],
    lambda mix: list(enumerate(mix(list("abcdef")))),
]


@pytest.mark.parametrize("deal", DEALERS)
def test_ids_and_positions_neither_inflate_the_pool_nor_hide_a_flaw(deal):
    good = sf.verify(lambda rng: deal(lambda cards: fair(cards, rng)), **FAST)
    bad = sf.verify(lambda rng: deal(lambda cards: sattolo(cards, rng)), take=6, **FAST)
    assert [(each.verdict, each.sizes) for each in (good, bad)] == [("pass", [6]), ("fail", [6])]


def ranks_only(rng):
    return [Card(rank, suit=at % 2) for at, rank in enumerate(fair([0, 1, 2] * 2, rng))]


@pytest.mark.parametrize(
    ("deal", "options", "said"),
    [
        (ranks_only, {}, "--key"),
        (lambda rng: placed([Card(x) for x in rng.sample(range(9), 3)]), {"take": 3}, "--key"),
        (lambda rng: DEALERS[0](lambda x: fair(x, rng)), {"key": "z"}, "not where it lies"),
        (lambda rng: DEALERS[0](lambda x: fair(x, rng)), {"key": "fase"}, "did you mean 'face'"),
        (fair, {"key": "face"}, "--key does not apply"),
        (fair, {"setup": "build"}, "--setup does not apply"),
        (lambda cards: cards, {"rng": "random"}, "--rng does not apply"),
        ("fisher-yates", {"rng": "random"}, "--rng does not apply"),
    ],
)
def test_an_unclear_key_or_a_useless_option_gives_no_verdict(deal, options, said):
    with pytest.raises(sf.UsageError, match=said):
        verdict(deal, **options)


class Table:
    def __init__(self):
        self.pile, self.seats = [], ["Ann", "Bob"]

    def build(self):
        self.pile = list("abcd")

    def shuffle(self, rng):
        rng.shuffle(self.pile)

    def cut(self, rng):
        self.pile.append(self.pile.pop(rng.randrange(len(self.pile))))

    def flawed(self, rng):
        sattolo(self.pile, rng)

    async def later(self, rng):
        await asyncio.sleep(0)
        rng.shuffle(self.pile)


@pytest.mark.parametrize(
    ("method", "options", "said"),
    [
        (Table.shuffle, {}, "--setup"),
        (Table.shuffle, {"items": "pile"}, "--setup"),
        (Table.cut, {}, "--setup"),
        (Table.shuffle, {"setup": "biuld"}, "did you mean 'build'"),
        (Table.shuffle, {"setup": "cut"}, "--setup cut raised"),
        (Table.shuffle, {"setup": "build", "items": "seats"}, "--items pile"),
    ],
)
def test_a_mistake_in_calling_a_method_is_no_failure(method, options, said):
    with pytest.raises(sf.UsageError, match=said):
        verdict(method, **options)


class Discards:
    def __init__(self, np_random):
        self.np_random, self.cards, self.discards = np_random, list("abcd"), list("ef")

    def shuffle(self):
        self.cards, self.discards = self.cards + self.discards, []
        self.np_random.shuffle(self.cards)


async def awaited(cards, rng):
    rng.shuffle(cards)


async def streamed(cards, rng):
    for card in fair(cards, rng):
        yield card


READY = {"setup": "build", "items": "pile"}


@pytest.mark.parametrize(
    ("subject", "options"),
    [(Discards.shuffle, {}), (awaited, {"size": 4}), (streamed, {"size": 4}), (Table.later, READY)],
)
def test_discards_and_async_code_pass(subject, options):
    assert verdict(subject, **options) == "pass"


def test_async_code_is_called_from_within_a_running_loop():
    async def notebook():
        return spec_of(awaited).example

    assert sorted(asyncio.run(notebook())[:-1].split()) == list("012345")


def test_the_first_line_says_how_the_code_was_called():
    assert spec_of(lambda cards, rng: cards.reverse(), 52).lines()[0] == (
        "Called as <lambda>(cards, rng) with the numbers 0 to 51 and a random.Random; "
        "it shuffled in place: 51 50 49 48 47 46 45 44 ..."
    )
    spec = spec_of(Table.shuffle, **READY)
    assert spec.lines()[0].startswith("Called as Table().build(), then .shuffle(rng) with")
    assert {each.name for each in spec.fields() if each.given} == {"setup", "items"}


@pytest.mark.parametrize("reuse", [False, True])
def test_prove_takes_a_method(reuse):
    assert sf.prove(Table.shuffle, reuse=reuse, seed=1, **READY).verdict == "pass"
    (proof,) = sf.prove(Table.flawed, reuse=reuse, seed=1, **READY).proofs
    assert list(proof.chances.values()) == ["1/6"] * 6


def test_prove_gives_no_verdict_on_a_large_deck_or_a_sample():
    assert sf.prove(lambda rng: fair([*range(52)], rng), budget=50_000).verdict == "inconclusive"
    with pytest.raises(sf.UsageError, match="verify --take 3"):
        sf.prove(lambda cards, rng: rng.sample(cards, 3), budget=5000)


def test_mix_repeats_a_method_on_one_deck():
    def cut(cards, rng):
        cards.append(cards.pop(rng.randrange(len(cards))))

    method = sf.mix(Table.cut, samples=100, seed=1, **READY)
    assert method.mixing == sf.mix(cut, size=4, samples=100, seed=1).mixing
    with pytest.raises(sf.UsageError, match="chosen order"):
        sf.mix(lambda rng: sattolo(list("abcd"), rng), samples=100, seed=1)
