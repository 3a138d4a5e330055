"""Programs that print JSON, or names with spaces in them."""

import json
import random
from pathlib import Path

import pytest

import shuffleframe as sf
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.program import lines, objects
from shuffleframe.subjects.program.source import Program, ProgramSource
from tests.support import CAT

RANKS = ["Ace", "2", "3", "King"]
CARDS = [{"suit": suit, "rank": rank} for suit in ("Clubs", "Spades") for rank in RANKS]
SONGS = [{"title": f"Song no. {number}", "tags": ["pop"]} for number in range(8)]
TILES = [{"colour": colour, "value": value} for colour in ("red", "blue") for value in range(4)]


def fair(rng):
    return rng.sample(range(8), 8)


def sattolo(rng):
    order = list(range(8))
    for i in range(7, 0, -1):
        j = rng.randrange(i)
        order[i], order[j] = order[j], order[i]
    return order


def printing(write_line, shuffle=fair, count=1100):
    rng = random.Random(1)
    lines = (write_line(shuffle(rng), rng) for _ in range(count))
    text = "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in lines)
    Path("out.txt").write_text(text, encoding="utf-8")
    return f"{CAT} out.txt"


def verify(command, **options):
    usual = {"samples": 1024, "reproducible": True, "checks": "position", "diagnose": False}
    return sf.verify(exec=command, **usual | options)


def prepared(command, **options):
    source = ProgramSource(Program(command), sf.Layout(52), SubjectOptions(**options))
    try:
        source.prepare(1)
    finally:
        source.close()
    return source


def name(card):
    return "{rank} of {suit}".format(**CARDS[card])


def tagged(items, **extras):
    """Each object also holds what `extras` make of its place and a generator."""
    return lambda order, rng: [
        {key: make(place, rng) for key, make in extras.items()} | items[item]
        for place, item in enumerate(order)
    ]


def place(at, rng):
    return at


def fresh(at, rng):
    return f"id-{rng.getrandbits(64)}"


def coin(at, rng):
    return rng.random() < 0.5


FORMS = {
    "objects": tagged(CARDS),
    "cards with extras": tagged(CARDS, pos=place, id=fresh, up=coin),
    "songs with a place and an id": tagged(SONGS, pos=place, id=fresh),
    "two keys together": tagged(TILES, pos=place),
    "a card within an object": lambda order, rng: [{"card": CARDS[k]} for k in order],
    "ids from 100": lambda order, rng: [{"id": 100 + k} for k in order],
    "hands": lambda order, rng: [[CARDS[k] for k in order[at::2]] for at in (0, 1)],
    "players": lambda order, rng: [
        {"name": "AB"[at], "cards": [CARDS[k] for k in order[at::2]]} for at in (0, 1)
    ],
    "wrapped": lambda order, rng: {"deal": rng.random(), "queue": [SONGS[k] for k in order]},
    "pairs": lambda order, rng: [[CARDS[k]["rank"], CARDS[k]["suit"]] for k in order],
    "names": lambda order, rng: list(map(name, order)),
    "titles": lambda order, rng: [SONGS[k]["title"] for k in order],
    "names with commas": lambda order, rng: ", ".join(map(name, order)),
    "suit first": lambda order, rng: " ".join("♣♠"[k // 4] + "A23K"[k % 4] for k in order),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_has_eight_items_and_hides_no_flaw(write, form):
    report = verify(printing(FORMS[form]))
    assert (report.verdict, report.sizes) == ("pass", [8])
    assert verify(printing(FORMS[form], sattolo)).verdict == "fail"


@pytest.mark.parametrize("form", ["cards with extras", "titles", "ids from 100"])
def test_a_program_that_moves_nothing_fails(write, form):
    assert verify(printing(FORMS[form], lambda rng: list(range(8)))).verdict == "fail"


@pytest.mark.parametrize("form", ["objects", "titles", "songs with a place and an id"])
def test_a_duplicated_item_fails(write, form):
    report = verify(printing(FORMS[form], lambda rng: rng.choices(range(8), k=8)))
    assert (report.verdict, "duplicated" in report.summary) == ("fail", True)


def shuffled_ids(order, rng):
    return [{"id": number} | SONGS[k] for number, k in zip(fair(rng), order, strict=True)]


@pytest.mark.parametrize("take", [None, 3])
@pytest.mark.parametrize("form", [shuffled_ids, tagged(SONGS, liked=coin)])
def test_a_key_that_could_inflate_the_pool_needs_the_option(write, form, take):
    with pytest.raises(sf.UsageError, match="--key"):
        verify(printing(form), take=take)
    report = verify(printing(form), take=take, key="title")
    assert (report.verdict, report.sizes) == ("pass", [8])
    assert verify(printing(form, sattolo), take=take, key="title").verdict == "fail"


@pytest.mark.parametrize(
    ("form", "options", "message"),
    [
        (FORMS["objects"], {"key": "rnak"}, "did you mean 'rank'"),
        (FORMS["names"], {"key": "rank"}, "printed none"),
        (FORMS["titles"], {"start": "a,b"}, "holds none of the items"),
        (lambda order, rng: [[f"a {k}", f"b {k}"] for k in order], {}, "only change places"),
        (lambda order, rng: {"was": CARDS, "is": [CARDS[k] for k in order]}, {}, "share items"),
    ],
)
def test_what_may_be_meant_otherwise_gets_no_verdict(write, form, options, message):
    with pytest.raises(sf.UsageError, match=message):
        verify(printing(form), **options)


def test_a_start_of_objects_or_names_is_matched(write):
    write("game.py", f"CARDS = {CARDS}")
    for start in "game.py:CARDS", ",".join(map(name, range(8))):
        layout = prepared(printing(FORMS["cards with extras"]), start=start).layout
        assert (layout.labels[:4], layout.start_known) == (("AC", "2C", "3C", "KC"), True)


@pytest.mark.parametrize("item", [name, lambda k: json.dumps(CARDS[k])])
def test_one_shuffle_may_run_down_the_page(write, item):
    source = prepared(printing(lambda order, rng: "\n".join(map(item, order)), count=1))
    assert (source.layout.size, source.spec.column) == (8, True)
    assert "started again for each shuffle" in source.spec.lines()[0]


def test_the_spec_shows_a_record_and_who_chose_what(write):
    command = printing(tagged(TILES, pos=place), lambda rng: [4, *rng.sample(range(4), 4), 5, 6, 7])
    inferred, given = prepared(command).spec, prepared(command, key="colour,value").spec
    assert "by its colour and value (not its pos); the first began blue 0, red" in given.lines()[0]
    assert inferred.lines() == given.lines()
    chosen = [{each.name for each in spec.fields() if each.given} for spec in (inferred, given)]
    assert chosen == [set(), {"key"}]


def test_an_object_with_thousands_of_keys_is_not_tried_for_every_pair(monkeypatch):
    tried = []
    monkeypatch.setattr(lines, "value_of", lambda item, keys: tried.append(keys))
    lines.hands_on(json.dumps({"a": [{f"k{n}": n for n in range(2000)}]}), lines.Form.JSON)
    assert 2000 <= len(tried) < 10_000


def test_objects_that_each_have_keys_of_their_own_are_refused():
    with pytest.raises(sf.UsageError, match="--key"):
        objects.infer_keys([[{f"k{n}": 1} for n in range(2000)]] * 2, set(), 0)
