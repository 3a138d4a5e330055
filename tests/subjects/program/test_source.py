import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.subjects.program.scanner import Scanner
from tests.support import CAT, needs_sh, program

MANUAL = Path(__file__).parents[3] / "docs" / "programs.md"
CARDS = ["AS", "Kd", "10♥", "2c"]


def needs(*programs):
    if missing := [each for each in programs if not shutil.which(each)]:
        pytest.skip(f"{missing[0]} is not installed")


def verify(command, **options):
    return sf.verify(exec=command, **{"samples": 512, "reproducible": True, **options})


def orders(size, count=600):
    return np.random.default_rng(1).permuted(np.tile(np.arange(size), (count, 1)), axis=1).tolist()


def printing(lines, then=""):
    Path("out.txt").write_bytes("".join(lines).encode())
    return f"{CAT} out.txt{then}"


def fair_lines(size=4, count=600):
    return [" ".join(map(str, order)) + "\n" for order in orders(size, count)]


@pytest.mark.parametrize(
    ("spell", "options"),
    [
        (lambda order: f"{order}\n", {}),
        (lambda order: ",".join(f"{k + 1:02}" for k in order) + ",\r\n\r\n", {}),
        (lambda order: "\t".join(f"{k}.0" for k in order) + "\n", {}),
        (lambda order: f"{[CARDS[k] for k in order]}\n", {"start": CARDS}),
        (
            lambda order: "|".join("wxyz"[k] * 9 for k in order) + "\n",
            {"start": [c * 9 for c in "wxyz"]},
        ),
    ],
)
def test_every_spelling_gives_the_same_figures(write, spell, options):
    plain = verify(printing(fair_lines()), checks="position,serial")
    other = verify(printing(map(spell, orders(4))), checks="position,serial", **options)
    assert (other.verdict, other.sizes, other.samples) == ("pass", [4], 512)
    assert [each.p_value for each in other.checks] == [each.p_value for each in plain.checks]


@given(st.lists(st.lists(st.integers(0, 4), max_size=5), max_size=6), st.booleans())
def test_the_scanner_reads_up_to_the_first_line_that_is_no_record(lines, surplus):
    scanner = Scanner(sf.Layout(4, hands=(1, 1)))
    for item in range(4):
        scanner.teach(str(item), item)
    texts, records = [f"{line}\n".encode() for line in lines], np.zeros((9, 2), np.uint8)
    sound = [len(set(line[:2]) - {4}) == 2 and (surplus or len(line) == 2) for line in lines]
    due = [*sound, False].index(False)
    assert scanner.scan(b"".join(texts), 0, records, surplus) == (due, len(b"".join(texts[:due])))
    assert records[:due].tolist() == [line[:2] for line in lines[:due]]


@pytest.mark.parametrize("at", [0, 300])
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("0 1 2 2", "lost item 3 and duplicated item 2"),
        ("0 1 2", "lost item 3"),
        ("0 1 2 3 3", "duplicated item 3"),
        ("0 1 2 -1", "lost item 3 and invented -1"),
        ("[0,1,2,null]", "lost item 3 and invented 'null'"),
    ],
)
def test_a_line_that_is_no_permutation_fails_and_is_quoted(write, at, line, said):
    lines = fair_lines()
    lines.insert(at, f"{line}\n")
    report = verify(printing(lines), checks="position")
    assert (report.verdict, report.checks[0].details) == ("fail", {"output": line})
    assert report.summary == f"The shuffle {said}."


@pytest.mark.parametrize(
    ("lines", "then", "message"),
    [
        (["[\n", "  1, 0, 2,\n", "  ... 20 more items\n", "]\n"], "", "console.log"),
        (["[3 1\n", " 0 2]\n"], "", "wrapped or abridged"),
        (["Shuffling...\n", *fair_lines()], "", "not a shuffle: 'Shuffling...'"),
        ([*fair_lines(4, 20), "Done\n"], "", "not a shuffle: 'Done'"),
        ([*fair_lines(4, 20), "2 0"], "", "middle of a line: '2 0'"),
        ([*fair_lines(4, 2), "[2, 0"], "", "middle of a line"),
        (fair_lines(4, 20), "; echo oops >&2; exit 3", "status 3(.|\n)*oops"),
        (fair_lines(4, 1), "; kill -SEGV $$", "killed by SIGSEGV"),
        ([], "; echo nothing >&2", "printed no shuffle(.|\n)*nothing"),
        ([], "; no-such-program-here", "status 127(.|\n)*not found"),
        ([], "; yes chatter >&2", "16 MiB to standard error(.|\n)*chatter"),
        ([], "; yes 1 | tr -d '\\n'", "without ending a line"),
        ([], "; yes 1", "an item on each line"),
        (["3 17 22 45\n", "8 9 30 41\n"], "", "--size and --take"),
    ],
)
def test_a_program_in_trouble_gives_no_verdict(write, lines, then, message):
    if then and os.name != "posix":
        pytest.skip("its command is written for sh")
    with pytest.raises(sf.UsageError, match=message):
        verify(printing(lines, then))


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@needs_sh
@pytest.mark.parametrize("then", ["; echo waiting >&2; wait", "; yes ''", "; cat out.txt; wait"])
def test_no_child_is_left_after_a_hang_or_a_verdict(write, then):
    needs("ps")
    command = "sleep 99 & echo $! >> pids; " + printing(fair_lines(4, 300), then)
    if "cat" in then:
        assert verify(command, samples=300).verdict == "pass"
    else:
        with pytest.raises(sf.UsageError, match=r"hung: it printed no line for 0\.4 seconds"):
            verify(command, timeout=0.4)
    time.sleep(0.05)
    assert not any(map(running, Path("pids").read_text().split()))


def test_a_program_that_chatters_as_it_works_is_judged(write):
    chatter = program(r"import sys; sys.stderr.write('chatter\n' * 250000)")
    report = verify(f"{chatter} && {printing(fair_lines())}")
    assert report.verdict == "pass"
    assert "standard error, such as: chatter" in " ".join(report.notes)


@needs_sh
def test_size_and_count_are_filled_in(write):
    for size in 3, 4:
        write(f"{size}.txt", "".join(fair_lines(size)))
    command = "echo {count} >> counts; head -n {count} {size}.txt"
    report = verify(command, size=[3, 4], samples=300)
    assert (report.verdict, report.sizes, report.samples) == ("pass", [3, 4], 600)
    assert Path("counts").read_text().split().count("300") == 2
    assert shlex.split(report.replay)[2:6] == ["--exec", command, "--size", "3,4"]


def test_a_program_can_be_held_to_an_exact_order():
    report = verify("echo 1 3 2 4", expect="faro-in")
    assert [each.cause for each in report.diagnosis] == ["in-out-swapped"]


@pytest.mark.parametrize(
    ("command", "options"),
    [("shuf -i 1-3", {}), ("shuf -i 0-9 -n 4 | xargs", {"size": 10, "take": 4})],
)
def test_a_program_that_prints_one_shuffle_is_started_again(command, options):
    needs("shuf")  # which takes no seed, so a false alarm is made too rare to matter
    report = verify(command, samples=128, alpha=1e-9, reproducible=False, **options)
    assert (report.verdict, report.samples) == ("pass", 128)


@pytest.mark.parametrize(
    ("language", "tools", "build", "run"),
    [
        ("js", ["node"], "node --check deal.js", "node deal.js"),
        ("java", ["java", "javac"], "javac Deal.java", "java Deal"),
        ("cpp", ["g++"], "g++ -o deal deal.cpp", f".{os.sep}deal"),
        ("rust", ["rustc"], "rustc deal.rs", f".{os.sep}deal"),
    ],
)
def test_the_manuals_adapters_pass(write, language, tools, build, run):
    needs(*tools)
    code, name = re.search(
        rf"(?s)```{language}\n(// (\S+):.*?)```", MANUAL.read_text("utf-8")
    ).groups()
    write(name, code)
    subprocess.run(build, shell=True, check=True)
    report = verify(run + " {size} {count}", samples=4096, alpha=1e-9)
    assert (report.verdict, report.sizes, report.samples) == ("pass", [52], 4096)


def test_a_random_comparator_in_node_is_named(write):
    needs("node")
    code = """
    const sorted = () => [...Array(12).keys()].sort(() => Math.random() - 0.5).join(" ");
    console.log(Array.from({ length: process.argv[2] }, sorted).join("\\n"));
    """
    report = verify(f"node --random-seed=1 {write('sort.js', code)} {{count}}", samples=4096)
    assert [each.cause for each in report.diagnosis] == ["random-comparator"]


@pytest.mark.parametrize("between", [" | ", "\t", "], ["])
def test_sorted_hands_are_judged_without_their_order(write, between):
    def lines(deals):
        hands = ([" ".join(map(str, sorted(deal[at::2]))) for at in (0, 1)] for deal in deals)
        return printing(f"[{between.join(each)}]\n" for each in hands)

    assert verify(lines(orders(8))).verdict == "pass"
    rigged = [deal for deal in orders(8, 1500) if 0 in deal[:3]]
    assert verify(lines(rigged), diagnose=False).verdict == "fail"
