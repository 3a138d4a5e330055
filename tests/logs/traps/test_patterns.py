"""What only looks like bias exits with 2 and its name; doing as it says then clears the log."""

import random
import shlex

import pytest

import shuffleframe as sf
from tests.dealt_logs import CARDS, day, draw, figures, line, pbn, saved, shuffled

TRAPS = {}


def trap(words, advice, options=""):
    """`words` name the trap, and `advice` holds the options that get past it."""
    return lambda lines: TRAPS.setdefault(lines.__name__, (lines, words, advice, options))


def draws(rng, count=300):
    return [sorted(draw(rng)) for _ in range(count)]


@trap("another drum", "--take 5")
def bonus_ball(rng):
    return [line([*sorted(draw(rng, 40, 5)), rng.randint(1, 26)]) for _ in range(300)]


@trap("last two numbers", "--take 5")
def lucky_stars(rng):
    return [line(draw(rng, 50, 5) + draw(rng, 12, 2)) for _ in range(300)]


@trap("grew or shrank between 40 and 49", "--records 1:200 --pool 40", "--pool 49")
def pool_grew(rng):
    return [line(draw(rng, 40 if at < 200 else 49)) for at in range(400)]


@trap("grew from 40 to 49", "--where 1>=2010-07-20 --pool 49", "--pool 49")
def pool_grew_and_the_rows_are_out_of_order(rng):
    return shuffled(rng, [line([day(k), *draw(rng, 40 if k < 200 else 49)]) for k in range(400)])


@trap("try --pool 40", "--pool 40", "--pool 49")
def pool_is_smaller(rng):
    return [line(draw(rng, 40)) for _ in range(300)]


@trap("mixes pools", "--where 1=small")
def two_games(rng):
    games = [("small", 35), ("large", 49)] * 200
    return [line([name, *draw(rng, pool)]) for name, pool in games]


@trap("'z' first appears", "--records 1:200")
def an_item_joined(rng):
    return [line(rng.sample("abcdefghi" + "z" * (at >= 200), 3)) for at in range(400)]


@trap("If the pool changed", "--records 1:60")
def a_track_was_replaced(rng):
    return [line(shuffled(rng, "abcdefg" + "yz"[at >= 60])) for at in range(100)]


@trap("the pool or the game changed", "--records 1:60")
def a_track_was_added(rng):
    return [line(shuffled(rng, "abcdefg" + "z" * (at >= 60))) for at in range(100)]


@trap("from 6 to 7 items", "--take 6")
def mulligans(rng):
    return [line(rng.sample(CARDS, rng.choice([6, 7]))) for _ in range(600)]


@trap("of the records are sorted", "--unordered")
def sorted_from_one_day_on(rng):
    return [line(draw(rng)) for _ in range(200)] + list(map(line, draws(rng, 100)))


@trap("cuts through a sorted hand", "", "--take 3 --pool 49")
def part_of_a_sorted_draw(rng):
    return list(map(line, draws(rng)))


@trap("items 1 to 5 of each record are in sorted order", "--unordered")
def a_sorted_hand_and_the_stock(rng):
    return [line(sorted(deck[:5]) + deck[5:]) for deck in (draw(rng, 20, 20) for _ in range(200))]


@trap("sorted by its first item", "--order-by random")
def sorted_by_a_spreadsheet(rng):
    return list(map(line, sorted(draw(rng) for _ in range(600))))


@trap("line 6: it is a placeholder", "--skip-bad")
def zeros(rng):
    return [line([0] * 6 if at % 99 == 5 else each) for at, each in enumerate(draws(rng))]


@trap("line 6: '0' is not in the pool", "--skip-bad")
def zero_for_a_lost_number(rng):
    return [line([0, *each[1:]] if k % 40 == 5 else each) for k, each in enumerate(draws(rng))]


@trap("line 6: it is a placeholder", "--skip-bad")
def one_to_six(rng):
    return [line(range(1, 7) if at % 50 == 5 else each) for at, each in enumerate(draws(rng))]


@trap("placeholder", "--skip-bad")
def a_suit_for_each_seat(rng):
    deals = [shuffled(rng, CARDS) for _ in range(40)] + [CARDS]
    return [f'[Board "{board}"]\n{pbn(deal)}\n' for board, deal in enumerate(deals, 1)]


@trap("line 1: it is in order", "--skip-bad")
def the_new_deck_comes_first(rng):
    return [line(CARDS), *(line(shuffled(rng, CARDS)) for _ in range(40))]


@trap("line 201: it is line 181 entered again", "--skip-bad")
def exports_that_overlap(rng):
    lines = [line([day(at), *each]) for at, each in enumerate(draws(rng))]
    return lines[:200] + lines[180:]


@trap("133 appears nowhere", "--one-order --skip-bad", "--one-order")
def a_missing_entry(rng):
    return [number for number in draw(rng, 365, 365) if number != 133]


@trap("--group-by hand", "--group-by hand")
def a_row_for_each_seat(rng):
    decks = [shuffled(rng, CARDS) for _ in range(100)]
    rows = ([k, *deck[at : at + 2]] for k, deck in enumerate(decks) for at in range(0, 12, 2))
    return ["hand,c1,c2", *map(line, rows)]


@trap("--packs", "--packs 6")
def a_shoe(rng):
    return [line(rng.sample(CARDS * 6, 10)) for _ in range(200)]


@trap("short one", "--pack piquet")
def a_short_pack(rng):
    return [line(rng.sample([c for c in CARDS if c[0] not in "23456"], 5)) for _ in range(200)]


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_named_and_never_a_failure(name, cli):
    lines, words, advice, options = TRAPS[name]
    log = saved(lines(random.Random(1)))
    stopped = cli("audit", log, "--no-report", *shlex.split(options))
    assert (stopped.status, stopped.out) == (2, "")
    assert words in " ".join(stopped.err.split())
    assert cli("audit", log, "--no-report", "--json", *shlex.split(advice)).status in (0, 3)


def test_all_but_one_sorted():
    records = draws(random.Random(2), 400)
    expected = figures(records)
    records[77].reverse()
    assert figures(records) == expected
    assert "All but one" in " ".join(sf.audit(records).reading)


@pytest.mark.parametrize("hands", [(13, 13, 13, 13), (10, 10, 10, 2), (4, 3, 3), (6, 43)])
def test_sorted_hands_with_nothing_between_them(hands):
    rng, records = random.Random(3), []
    for _ in range(200):
        deck = iter(shuffled(rng, range(sum(hands))))
        records.append([x for hand in hands for x in sorted(next(deck) for _ in range(hand))])
    report = sf.audit(records)
    assert report.verdict != "fail"
    assert "order is ignored" in report.reading[2]


@pytest.mark.parametrize("count", [32, 150])
@pytest.mark.parametrize("ten", ["T", "10"])
def test_cards_that_were_sorted_as_text(count, ten):
    rng, cards = random.Random(3), [card.replace("T", ten) for card in CARDS]
    report = sf.audit([sorted(rng.sample(cards, 5)) for _ in range(count)])
    assert report.verdict == "inconclusive"
    assert "each 5 drawn" in report.reading[1]
    assert "order is ignored" in report.reading[2]


def pairs_first(hand):
    ranks = [card[0] for card in hand]
    return sorted(hand, key=lambda card: (ranks.count(card[0]), "23456789TJQKA".index(card[0])))


LANDS = [f"spell {name}" for name in "abcdefghij"] * 4 + ["land"] * 20
TIDYING = {
    "by suit": (CARDS, lambda hand: sorted(hand, key=lambda card: card[1])),
    "pairs together": (CARDS, pairs_first),
    "lands first": (LANDS, lambda hand: sorted(hand, key="land".__ne__)),
}


@pytest.mark.parametrize("count", [40, 200])
@pytest.mark.parametrize("way", TIDYING)
def test_hands_as_players_tidy_them(way, count):
    rng, (pack, tidy) = random.Random(3), TIDYING[way]
    report = sf.audit([tidy(rng.sample(pack, 7)) for _ in range(count)], pack=pack)
    assert report.verdict != "fail"
    assert "7 drawn" in report.reading[1]
    assert "ignored" in report.reading[2]


def test_a_whole_deal_whose_hands_are_only_grouped_by_suit():
    rng, tidy = random.Random(3), TIDYING["by suit"][1]
    decks = [shuffled(rng, CARDS) for _ in range(160)]
    report = sf.audit([[c for k in range(4) for c in tidy(deck[k::4])] for deck in decks])
    assert (report.verdict, "4 hands of 13" in report.reading[1]) == ("pass", True)


def test_a_bias_in_the_order_alone_is_not_taken_for_tidying():
    rng = random.Random(3)
    records = [draw(rng) for _ in range(1500)]
    for record in records[::3]:
        record.sort(key=lambda ball: ball != 7)
    assert sf.audit(records).verdict == "fail"


@pytest.mark.parametrize("count", [1, 3, 20])
def test_a_sorted_hand_that_always_ends_in_a_land_keeps_it(count):
    rng = random.Random(3)
    hands = [line([*sorted(rng.sample(LANDS[:40], 5)), "land", "land"]) for _ in range(count)]
    report = sf.audit(saved(hands), pack=LANDS)
    assert report.samples == count
    assert "7 drawn from 60" in report.reading[1]


def test_one_low_last_number_is_no_bonus_ball():
    assert sf.audit([[44, 30, 12, 25, 38, 2]], pool=49).verdict == "inconclusive"


def test_a_board_counts_once_however_many_tables_played_it():
    rng = random.Random(4)
    deals = list(enumerate((shuffled(rng, CARDS) for _ in range(160)), 1))

    def match(*seats):
        games = (f'[Board "{n % 32}"]\n{pbn(deal, seat)}\n' for n, deal in deals for seat in seats)
        return saved(games, "match.pbn")

    once = figures(match("N"))
    assert figures(match("N", "E", "W")) == once
    assert once[:2] == ("pass", 160)
    assert "320 of the 480" in sf.audit("match.pbn").reading[-1]


def test_the_same_deal_on_other_boards_is_a_failure():
    rng = random.Random(5)
    deals = [shuffled(rng, CARDS) for _ in range(20)] * 2
    log = saved((f'[Board "{n}"]\n{pbn(deal)}\n' for n, deal in enumerate(deals, 1)), "log.pbn")
    assert sf.audit(log).verdict == "fail"


def cut(rng):
    at = rng.randrange(52)
    return CARDS[at:] + CARDS[:at]


def top_of_one_riffle(rng):
    sides = [rng.random() < 0.5 for _ in range(52)]
    packets = iter(range(sum(sides) + 1, 53)), iter(range(1, 53))
    return [next(packets[side]) for side in sides[:5]]


BUGS = {
    "only a cut": (cut, {}),
    "the top of a cut": (lambda rng: cut(rng)[:7], {}),
    "one riffle": (top_of_one_riffle, {"pool": 52}),
    "half shuffled": (lambda rng: [*shuffled(rng, range(6)), *range(6, 12)], {}),
    "tied keys": (lambda rng: sorted(range(30), key=lambda _: rng.random() < 0.5), {}),
    "first never moves": (lambda rng: [0, *shuffled(rng, range(1, 10))], {}),
    "last never moves": (lambda rng: [*shuffled(rng, range(51)), 51], {}),
    "last never drawn": (lambda rng: draw(rng, 19), {"pool": 20}),
    "often unshuffled": (lambda rng: shuffled(rng, CARDS) if rng.random() < 0.95 else CARDS, {}),
}


@pytest.mark.parametrize("count", [100, 300])
@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_that_resembles_a_trap_still_fails(bug, count, no_diagnosis):
    rng, (deal, options) = random.Random(6), BUGS[bug]
    assert sf.audit([deal(rng) for _ in range(count)], **options).verdict == "fail"
