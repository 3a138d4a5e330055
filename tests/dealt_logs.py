"""Logs to audit, dealt by the standard library so that our own code vouches for nothing."""

import datetime
from pathlib import Path

import pytest

import shuffleframe as sf

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
SONGS = ["Hey Jude", "Déjà Vu", "1979", "Don't Stop", "A-Punk", "Let It Be [Live]", "Time"]


def line(items, separator=","):
    return separator.join(map(str, items))


def day(number, form="%Y-%m-%d"):
    return (datetime.date(2010, 1, 1) + datetime.timedelta(number)).strftime(form)


def draw(rng, pool=49, count=6):
    return rng.sample(range(1, pool + 1), count)


def shuffled(rng, items):
    return rng.sample(list(items), len(items))


def saved(content, name="log.txt"):
    """Bytes, a text or its lines, in the current folder."""
    if not isinstance(content, bytes | str):
        content = "".join(f"{each}\n" for each in content)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def figures(log, **options):
    """Everything that the way a log was saved must not change."""
    report = sf.audit(log, **options)
    checks = {each.name: each.p_value for each in report.checks}
    return report.verdict, report.samples, report.sizes, checks


def refusal(log, **options):
    with pytest.raises(sf.UsageError) as caught:
        sf.audit(log, **options)
    return str(caught.value)


def pbn(deal, first="N"):
    """A deal of 52 CARDS, thirteen to each of North, East, South and West, as a Deal tag."""
    hands = [
        ".".join(
            "".join(rank for rank in "AKQJT98765432" if rank + suit in deal[at : at + 13])
            for suit in "SHDC"
        )
        for at in range(0, 52, 13)
    ]
    turn = "NESW".index(first)
    return f'[Deal "{first}:{" ".join(hands[turn:] + hands[:turn])}"]'
