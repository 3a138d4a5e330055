from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.items.weights import Weights, numbering, read_weights

LOOT = Weights((90, 9.5, 0.5), ("sword", "big shield", "crown"))


@pytest.mark.parametrize(
    "text",
    [
        "sword,90\nbig shield,9.5\ncrown,0.5\n",
        '\ufeffItem,Drop chance\r\nsword,90%\r\n"big shield",9.5%\r\ncrown,0.5%\r\nTotal,100%\r\n',
        "name;weight\nsword;90\nbig shield;9,5\ncrown;0,5\n;\n",
        "id\tname\tweight\tprice\n1\tsword\t90\t3\n2\tbig shield\t9.5\t4\n3\tcrown\t0.5\t9\n",
        "# Drops\n\nsword: 90 %\nbig shield: 9.5 %\ncrown: .5 %\n",
        "sword 90\nbig shield  9.5\ncrown 5e-1",
        "90,sword\n9.5,big shield\n1/2,crown",
        "90 sword\n9.5 big shield\n0.5 crown",
        "sword,big shield,crown\n90,9.5,0.5",
        "sword=90, big shield=9.5, crown=0.5",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (file := tmp_path / "loot.csv").write_bytes(text.encode())
    assert read_weights(file) == LOOT


def test_python_and_json_give_the_same(write):
    table = dict(zip(LOOT.items, LOOT.values, strict=True))
    rows = [{"name": name, "weight": weight} for name, weight in table.items()]
    write("loot.py", f"TABLE = {table}\nPAIRS = list(TABLE.items())")
    for name, data in ("a.json", table), ("b.json", {"drops": rows}):
        Path(name).write_text(str(data).replace("'", '"'))
    for source in table, rows, "loot.py:TABLE", "loot.py:PAIRS", "a.json", "b.json":
        assert read_weights(source) == LOOT


@given(st.lists(st.floats(0, 1e300), min_size=2, max_size=9).filter(any))
def test_numbers_come_back_as_they_were_written(numbers):
    for source in ",".join(map(repr, numbers)), " ".join(map(repr, numbers)), np.array(numbers):
        assert read_weights(source) == Weights(tuple(numbers))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,-2,3", "-2 is negative"),
        ("5", "from 2 to"),
        ("0,0", "every weight is 0"),
        ("1,nan", "nan is not a number"),
        ("1,1e400", "not a number from 0 to"),
        ("1,1e-400", "too small"),
        ("1,,2", "'' is not a number"),
        ("1,000,50", "part of a larger number"),
        ("a=1,2", "name every item or none"),
        ("a=1,a=2", "1 item twice: a"),
        ("90%,9%", "add up to 99"),
        ("90%,10", "some weights are percentages"),
        ("a,x\nb,2\nc,3", "has no weight"),
        ("a,1,2\nb,2,3", "no telling"),
        ("loot.csv", "no file loot.csv"),
    ],
)
def test_bad_weights_are_refused_with_the_cause(text, cause):
    with pytest.raises(sf.UsageError, match=cause):
        read_weights(text)


def test_unnamed_weights_go_with_the_numbers_that_fit_them():
    assert numbering({1: 90, 2: 10}, Weights((0, 9, 1))) == range(3)
    assert numbering({1: 90, 2: 10}, Weights((9, 1, 0))) == range(1, 4)
    for seen in {1: 50, 2: 50}, {"a": 9, "b": 1}:
        with pytest.raises(sf.UsageError, match="no telling"):
            numbering(seen, Weights((1, 1, 1, 1)))
