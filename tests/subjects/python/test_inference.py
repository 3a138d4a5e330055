"""Inference from what some calls gave, by tables and with no statistics."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shuffleframe.subjects.python.infer.items import key_for, nesting_of
from shuffleframe.subjects.python.infer.output import HANDED, Observation, with_output
from shuffleframe.subjects.python.spec import Argument, CallSpec, Nesting, Output

FUNCTION = CallSpec(name="shuffle", size=3, arguments=(Argument("cards", "cards"),))
METHOD = CallSpec(name="shuffle", size=3, owner="Deck", holds_items=True)


@pytest.mark.parametrize(
    ("spec", "result", "after", "output"),
    [
        (FUNCTION, None, "cab", Output.IN_PLACE),
        (FUNCTION, "c", "cab", Output.IN_PLACE),
        (FUNCTION, "cab", "abc", Output.TEXT),
        (FUNCTION, 3, "cab", Output.IN_PLACE),
        (FUNCTION, list("cab"), "abc", Output.RETURNED),
        (FUNCTION, "b", "ac", Output.ONE_ITEM),
        (METHOD, None, "cab", Output.HELD),
        (METHOD, {"ok": True}, "cab", Output.HELD),
        (METHOD, ["Ann", "Bob"], "cab", Output.HELD),
        (METHOD, list("cab"), "abc", Output.RETURNED),
        (METHOD, "b", "ac", Output.ONE_ITEM),
    ],
)
def test_where_the_items_are_after_a_call(spec, result, after, output):
    name = "cards" if spec.holds_items else HANDED
    call = Observation(result, before={name: list("abc")}, after={name: list(after)})
    assert with_output(spec, [call], take=1).output is output


@pytest.mark.parametrize(
    ("outputs", "nesting"),
    [
        ([[0, 1, 2], [2, 0, 1]], Nesting.FLAT),
        ([[[0, 1], [2, 3]], [[2, 3], [0, 1]]], Nesting.ITEMS),
        ([[[0, 1], [2, 3]], [[2, 1], [0, 3]]], Nesting.JOINED),
        ([[[0, 1, 2, 3], [*"abcd"]], [[3, 1, 0, 2], [*"dbac"]]], Nesting.COLUMNS),
        ([[(0, "a"), (1, "b")], [(0, "b"), (1, "a")]], Nesting.FLAT),
    ],
)
def test_how_lists_are_nested(outputs, nesting):
    assert nesting_of(outputs, 0, started=False, repeats=False) is nesting


@given(st.permutations(range(5)), st.sets(st.sampled_from(["id", "z", "time"]), min_size=1))
def test_the_key_is_what_moves_with_the_item(order, extras):
    def fields(call, place, face):
        extra = {"id": 10 * call + face, "z": place, "time": call}
        return {"face": face} | {name: extra[name] for name in extras}

    orders = [order[call:] + order[:call] for call in range(4)]
    calls = [[fields(call, *each) for each in enumerate(x)] for call, x in enumerate(orders)]
    assert key_for(calls, whole=True) == ("face",)
