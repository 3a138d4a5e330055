"""Rigged deals: caught, and named by their positions and pattern."""

import re
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.cards.layouts import layout_for
from shuffleframe_plugins.checks import class_counts
from shuffleframe_plugins.checks.traits import traits
from tests.support import fair_orders, findings, orders_of, rendered

CHECK = registry.checks["two-positions"]
DECK, SHOE = layout_for(None), layout_for(None, packs=2)
JOKERS = replace(DECK, size=54, kinds=(*range(53), 52), labels=(*DECK.labels, "Joker"))
POKER = replace(DECK, hands=(2, 2, 2, 3), seats=("Ann", "Bob", "Cy", "the flop"))
LAYOUTS = {
    "five": sf.Layout(5),
    "pairs": layout_for(None, size=8, pairs=True),
    "short pack": layout_for(None, max_rank=3),
    "top six": replace(DECK, hands=(1,) * 6),
    "jokers": replace(JOKERS, hands=(1,) * 5),
    "hands": POKER,
    "lottery": sf.Layout(49, hands=(1,) * 6),
}


def dealt(layout, count, seed=1):
    return fair_orders(np.random.default_rng(seed), layout, count)[:, : layout.width]


def rigged(layout, first, second, rule, again=3, count=4096):
    """Fair deals, of which those that break the rule are dealt again one time in `again`."""
    orders = dealt(layout, 2 * count)
    obeys = rule(orders[:, first].astype(int), orders[:, second].astype(int))
    return orders[obeys | (np.arange(len(orders)) % again > 0)][:count]


def clearest(orders, layout):
    found = findings("two-positions", orders, layout)
    found.pop("table", None)
    return min(found.values(), key=lambda each: each.p_value)


def ace_high(card):
    return (card - 1) % 13


RULES = [
    (lambda a, b: a % 13 == b % 13, 2, "were of one rank"),
    (lambda a, b: a // 4 == b // 4, 2, "were of one rank .* rank n // 4 and suit n % 4"),
    (lambda a, b: a % 13 != b % 13, 1, "were of one rank 0% "),
    (lambda a, b: a // 13 == b // 13, 3, "were of one suit"),
    (lambda a, b: a % 4 == b % 4, 3, "were of one suit .* suit n % 4"),
    (lambda a, b: np.isin(a // 13, [0, 3]) == np.isin(b // 13, [0, 3]), 3, "were of one colour 5"),
    (lambda a, b: a // 26 == b // 26, 3, r"were of one colour \(if clubs and diamonds"),
    (lambda a, b: abs(a % 13 - b % 13) == 1, 2, "were one rank apart"),
    (lambda a, b: (b - a) % 13 == 5, 2, "went up by 5 in rank"),
    (lambda a, b: ace_high(a) > ace_high(b), 2, r"had the higher rank first \(counting A as high"),
]


@pytest.mark.parametrize(("rule", "again", "words"), RULES)
def test_a_rig_is_named_by_its_positions_and_pattern(rule, again, words):
    finding = clearest(rigged(DECK, 10, 41, rule, again), DECK)
    assert finding.p_value < 1e-6
    assert re.match(f"The 11th and 42nd cards {words}", finding.summary), finding.summary
    assert ("n // 4" in finding.summary) == ("n % 4" in words)


def test_two_ranks_that_never_meet_are_named():
    orders = rigged(DECK, 0, 51, lambda a, b: (a % 13 != 0) | (b % 13 != 12), 1, 8192)
    finding = findings("two-positions", orders, DECK)["values"]
    assert finding.p_value < 1e-6
    assert finding.summary.startswith("The 1st and 52nd cards were A and K 0% of the time")


def test_a_rule_that_no_pattern_describes_fails_the_table():
    allowed = np.random.default_rng(1).random((13, 13)) < 0.5
    orders = rigged(DECK, 4, 9, lambda a, b: allowed[a % 13, b % 13], 3, 8192)
    finding = findings("two-positions", orders, DECK)["table"]
    assert finding.p_value < 1e-6
    assert "5th and 10th cards" in finding.summary


@pytest.mark.parametrize(
    ("layout", "first", "second", "rule", "words"),
    [
        (SHOE, 70, 99, lambda a, b: a % 13 == b % 13, "The 71st and 100th cards were of one rank"),
        (JOKERS, 1, 5, lambda a, b: a // 13 == b // 13, "The 2nd and 6th cards were of one suit"),
        (LAYOUTS["top six"], 1, 5, lambda a, b: a % 13 == b % 13, "The 2nd and 6th cards were of"),
        (POKER, 2, 3, lambda a, b: a % 13 == b % 13, "Two cards of Bob were of one rank"),
        (sf.Layout(52), 1, 5, lambda a, b: a % 13 == b % 13, "The 2nd and 6th items were of one"),
        (sf.Layout(30), 3, 20, lambda a, b: a // 15 == b // 15, "The 4th and 21st items started"),
        (sf.Layout(1000), 3, 9, lambda a, b: abs(a - b) < 60, "The 4th and 10th items started in"),
    ],
)
def test_shoes_partial_deals_hands_and_other_items(layout, first, second, rule, words):
    finding = clearest(rigged(layout, first, second, rule, 2, 2048 + 1024), layout)
    assert finding.p_value < 1e-6
    assert finding.summary.startswith(words)


@pytest.mark.parametrize("name", LAYOUTS)
def test_p_values_are_calibrated(name):
    layout, runs = LAYOUTS[name], 60
    found = [findings("two-positions", dealt(layout, 600, seed), layout) for seed in range(runs)]
    for part in found[0]:
        small = sum(each[part].p_value < 0.05 for each in found)
        assert small <= scipy.stats.binom.isf(1e-4, runs, 0.05), part


def test_sorting_each_hand_is_no_rig():
    hands = np.split(dealt(POKER, 8192), np.cumsum(POKER.hands)[:-1], axis=1)
    orders = np.hstack([np.sort(hand) for hand in hands])
    assert min(each.p_value for each in findings("two-positions", orders, POKER).values()) > 1e-3


@pytest.mark.parametrize("layout", [DECK, SHOE, JOKERS, sf.Layout(30), LAYOUTS["pairs"]])
def test_the_fair_chances_are_those_of_every_two_items(layout):
    pool = np.array(layout.kinds or range(layout.size))
    first, second = np.nonzero(~np.eye(layout.size, dtype=bool))
    for trait in traits(layout):
        for pattern in trait.same, *trait.related:
            made = pattern.holds[trait.classes[pool[first]], trait.classes[pool[second]]]
            assert trait.chance(pattern) == pytest.approx(made.mean())


@pytest.mark.parametrize("name", ["five", "jokers", "hands"])
@settings(max_examples=8)
@given(cuts=st.sets(st.integers(1, 299), min_size=2, max_size=2))
def test_tallies_merge_exactly_across_the_ends_of_windows(name, cuts):
    layout, cuts = LAYOUTS[name], sorted(cuts)
    orders = dealt(layout, 300)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(class_counts, "TABLE_WINDOW", 40)
        patch.setattr(class_counts, "EQUAL_WINDOW", 70)
        patch.setattr(class_counts, "PERIOD", 128)
        pieces = zip(np.split(orders, cuts), [0, *cuts], strict=True)
        a, b, c = (CHECK.tally(sf.Batch(piece, layout, start)) for piece, start in pieces)
        whole = CHECK.tally(sf.Batch(orders, layout))
    assert whole["table-0"][:, :, 0].sum() == 120
    for merged in CHECK.merge(CHECK.merge(a, b), c), CHECK.merge(a, CHECK.merge(b, c)):
        np.testing.assert_equal(merged, whole)


@pytest.mark.parametrize(
    ("rig", "words"),
    [
        ("pocket-pairs", "The 1st and 7th cards were of one rank"),
        ("suited", "The 3rd and 9th cards were of one suit"),
        ("paired-river", "The 1.th and 20th cards were of one rank"),
        ("hole-card", "The 2nd and .th cards were both high or both low"),
    ],
)
def test_the_rigs_of_the_zoo_are_caught(rig, words):
    finding = clearest(orders_of(f"flawed-{rig}", DECK, 2**13), DECK)
    assert finding.p_value < 1e-6
    assert re.match(words, finding.summary)


def test_a_rig_leads_the_report_when_it_is_the_strongest_failure_and_gets_no_cause():
    report = sf.audit(rigged(DECK, 3, 4, lambda a, b: a // 4 > b // 4, 2, 8192))
    assert next(each.check for each in report.checks if each.status == "fail") != "two-positions"
    assert report.summary.startswith("The 4th and 5th items had the higher rank first")
    assert not report.diagnosis


@pytest.mark.parametrize(
    "rule", [lambda a, b: a // 13 == b // 13, lambda a, b: a // 4 < b // 4], ids=["suit", "lower"]
)
def test_a_rig_of_neighbours_is_not_taken_for_a_weak_generator_or_tied_keys(rule):
    report = sf.audit(rigged(DECK, 0, 1, rule, 2, 2**15), start=list(range(52)))
    assert report.summary.startswith("The 1st and 2nd items")
    assert not report.diagnosis


def test_the_picture_shows_the_rig_and_its_caption_says_so():
    report = sf.audit(rigged(DECK, 0, 6, lambda a, b: a % 13 == b % 13, 2), checks="two-positions")
    (picture,) = [each.heat_map for each in report.checks if each.heat_map]
    assert np.argwhere(np.abs(picture.scores) > picture.limit).tolist() == [[0, 6], [6, 0]]
    assert "in two positions were of one rank" in rendered(report)
    assert "ended in the position below" not in rendered(report)


def test_a_pass_says_what_it_rules_out_and_what_it_cannot_see():
    options = {"seed": 1, "backend": "array", "checks": "two-positions"}
    short, long = (
        str(sf.verify("fisher-yates", samples=n, **options).notes) for n in (2**12, 2**16)
    )
    assert "No two positions were rigged by rank, suit" in short
    assert "three or more cards" in short
    assert ("sought in" in short, "sought in 32,768" in long) == (False, True)
    options["checks"] = "position"
    assert "rigged" not in str(sf.verify("fisher-yates", samples=2**12, **options).notes)
