"""Seeded runs of each command give the figures that version 0.1.0 gave.

reports.json was recorded from that version (79fa01d), and is never edited. Sentences, keys,
versions and digests are free to change. These tests use only the command line.
"""

import json
import random
import shlex
import sys
from pathlib import Path

import pytest

RECORDED = json.loads(Path(__file__).with_name("reports.json").read_text(encoding="utf-8"))
FIELDS = ("verdict", "samples", "sizes", "shape", "seed", "alpha", "expectation", "replay")
EXACT_FIELDS = ("total_variation", "total_variation_bounds", "proofs", "mixing")
CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
PYTHON = shlex.quote(sys.executable)

GAME = """
    def fair(cards, rng):
        for i in range(len(cards) - 1, 0, -1):
            j = rng.randrange(i + 1)
            cards[i], cards[j] = cards[j], cards[i]


    def sattolo(cards, rng):
        for i in range(len(cards) - 1, 0, -1):
            j = rng.randrange(i)
            cards[i], cards[j] = cards[j], cards[i]


    def weave(cards):
        half = len(cards) // 2
        return [card for pair in zip(cards[:half], cards[half:]) for card in pair]


    class Deck:
        def __init__(self):
            self.cards = list(range(8))

        def shuffle(self, rng):
            fair(self.cards, rng)
"""
PROGRAM = """
    import random
    import sys

    size, count = map(int, sys.argv[1:])
    rng = random.Random(1)
    for _ in range(count):
        print(*sorted(range(size), key=lambda item: rng.random()))
"""

# The checks are named, because each one that joins the default battery moves every threshold.
WHOLE = (
    "drift,position,extreme,duplicates,successor,fixed-points,rising-sequences,descents,cycles,"
    "pairwise,inversions,neighbours,equal-rank,top-two,parity,serial,draw-step,draw-low,"
    "draw-modulo,draw-triples,draw-birthday"
)
FEW = "--checks position,successor,fixed-points --samples 2048"
VERIFY = {
    "compiled": f"fisher-yates --checks {WHOLE} --samples 8192",
    "flawed": "flawed-naive-swap --size 8 --checks position,pairwise,draw-low --samples 16384",
    "too-few": "fisher-yates --checks position --samples 256 --alpha 0.01",
    "faro": "faro-out",
    "expect": "game.py:weave --expect faro-out --size 8",
    "expect-another": "game.py:weave --expect faro-in --size 8",
    "function": f"game.py:fair --size 8 {FEW}",
    "flawed-function": f"game.py:sattolo --size 8 {FEW}",
    "method": f"game.py:Deck.shuffle --items cards {FEW}",
    "take": "fisher-yates --take 5 --checks frequency,position,serial-overlap --samples 4096",
    "packs": "fisher-yates --packs 2 --checks position,equal-rank,successor --samples 4096",
    "board": "grid --shape 3x4 --checks position,grid-together --samples 2048",
    "sizes": "fisher-yates --size 3,5,13 --checks position,orders,parity --samples 2048",
    "program": f"--exec '{{python}} deal.py {{size}} {{count}}' --reproducible --size 8 {FEW}",
}
EXACT = {
    "prove-uniform": "prove fisher-yates --size 4",
    "prove-biased": "prove flawed-naive-swap --size 3",
    "prove-routine": "prove riffle*2,cut --size 4",
    "prove-function": "prove game.py:sattolo --size 4",
    "mix-formula": "mix riffle --within 0.1 --samples 200",
    "mix-tiny": "mix top-to-random --size 4 --samples 200",
    "mix-measured": "mix overhand --size 13 --repeats 4 --samples 1000",
}
PRINTED = [
    "shuffle --seed 1",
    "shuffle riffle*7 cut --seed 2",
    "shuffle faro-out --max-rank 3",
    "shuffle overhand strip shelf --pack euchre --backend linked --seed 3",
    "shuffle grid --shape 3x4 --seed 4",
    "shuffle --size 10 --seed 5 --json",
    "deal --players 4 --cards 13 --sort suit --seed 7",
    "deal --players Ann,Bob --cards 6 --block 3 --pack jokers --packs 2 --seed 8",
    "deal --bridge --count 2 --format pbn --seed 9",
    "deal --players 2 --cards 5 --count 3 --strategy riffle*3 --seed 10 --json",
]


def shuffled(items, rng):
    """Only `random()` is promised to give the same numbers in every Python."""
    return sorted(items, key=lambda item: rng.random())


def lottery(rng):
    rows = [[draw, *sorted(shuffled(range(1, 50), rng)[:6])] for draw in range(1, 601)]
    return ["draw,b1,b2,b3,b4,b5,b6", *(",".join(map(str, row)) for row in rows)]


def fair_orders(rng):
    return [" ".join(shuffled(CARDS[:13], rng)) for _ in range(1000)]


def single_cycles(rng):
    lines = []
    for _ in range(1000):
        items = list(range(8))
        for i in range(7, 0, -1):
            j = int(rng.random() * i)
            items[i], items[j] = items[j], items[i]
        lines.append(" ".join(map(str, items)))
    return lines


def bridge(rng):
    def holding(hand):
        return ".".join("".join(r for r in "AKQJT98765432" if r + s in hand) for s in "SHDC")

    lines = []
    for board in range(1, 301):
        deck = shuffled(CARDS, rng)
        hands = " ".join(holding(deck[seat::4]) for seat in range(4))
        lines += [f'[Board "{board}"]', f'[Deal "N:{hands}"]', ""]
    return lines


def shoes(rng):
    return [" ".join(shuffled(CARDS * 2, rng)) for _ in range(200)]


AUDIT = {
    "lottery": (lottery, "draws.csv --columns b1-b6 --pool 49"),
    "fair-orders": (fair_orders, "orders.txt"),
    "flawed-orders": (single_cycles, "orders.txt"),
    "bridge": (bridge, "boards.pbn"),
    "shoe": (shoes, "shoes.txt --packs 2"),
}


@pytest.fixture
def judge(cli, write):
    """Run a command, and return the part of its report that must not change."""
    write("game.py", GAME)
    write("deal.py", PROGRAM)

    def run(line):
        arguments = [each.replace("{python}", PYTHON) for each in shlex.split(line)]
        outcome = cli(*arguments, "--json", "--no-report")
        assert outcome.out, outcome.err
        (report,) = outcome.reports
        kept = {name: report[name] for name in FIELDS + EXACT_FIELDS}
        if report["replay"]:
            words = shlex.split(report["replay"])
            kept["replay"] = shlex.join(each.replace(PYTHON, "{python}") for each in words)
        return kept | {
            "status": outcome.status,
            "causes": [each["cause"] for each in report["diagnosis"]],
            "checks": {
                label(each): [each["status"], each["p_value"], each["threshold"]]
                for each in report["checks"]
            },
        }

    return run


def label(result):
    return f"{result['name']} {result['size']} {result['backend'] or ''}".strip()


def p_values(report):
    """The report with only the p-value of each check, and only the checks that have one."""
    checks = {name: p for name, (_, p, _) in report["checks"].items() if p is not None}
    return report | {"checks": checks}


def assert_kept(now, then, where="report"):
    """All that was recorded is unchanged, but for rounding. An object may have gained fields."""
    if isinstance(then, dict):
        assert isinstance(now, dict), where
        if where.endswith(".chances"):  # these keys are orders, not fields
            assert now == then, where
        for name in then:
            assert name in now, where
            assert_kept(now[name], then[name], f"{where}.{name}")
    elif isinstance(then, list):
        assert isinstance(now, list), where
        assert len(now) == len(then), f"{where}: {now} was {then}"
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_kept(*pair, f"{where}[{index}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-9, abs=0), where
    else:
        assert now == then, where


@pytest.mark.parametrize("name", VERIFY)
def test_verify(name, judge):
    assert_kept(judge(f"verify {VERIFY[name]} --seed 1"), RECORDED["verify"][name])


@pytest.mark.parametrize("name", AUDIT)
def test_audit(name, judge, write):
    """An audit runs the whole battery, so its thresholds move as checks are added."""
    lines, arguments = AUDIT[name]
    write(arguments.split()[0], "\n".join(lines(random.Random(1))) + "\n")
    assert_kept(p_values(judge(f"audit {arguments}")), RECORDED["audit"][name])


@pytest.mark.parametrize("name", EXACT)
def test_prove_and_mix(name, judge):
    assert_kept(judge(f"{EXACT[name]} --seed 1"), RECORDED["exact"][name])


@pytest.mark.parametrize("line", PRINTED)
def test_shuffle_and_deal(line, cli):
    outcome = cli(*line.split())
    assert (outcome.status, outcome.out) == (0, RECORDED["printed"][line])
