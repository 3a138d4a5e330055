import json

SLOW = ["numba", "llvmlite", "scipy", "PIL", "jinja2", "rich", "textual"]
SLOW += ["ast_grep_py", "tree_sitter", "tree_sitter_gdscript", "pathspec", "charset_normalizer"]
SLOW += ["openpyxl", "ijson", "dateutil", "msgspec", "loky", "cloudpickle", "filelock"]
SLOW += ["platformdirs", "distributed"]


def imported(python, code, names):
    tail = f"import json, sys; print(json.dumps([n for n in {names} if n in sys.modules]))"
    outcome = python("-c", f"{code}\n{tail}")
    assert outcome.err == ""
    return json.loads(outcome.out.splitlines()[-1])


def test_plugins_decks_and_light_commands_load_nothing_slow(python, write):
    write(
        "mine.py",
        """
        import shuffleframe as sf

        def shuffleframe_strategies():
            return [sf.Strategy("flip", lambda cards, rng: cards.reverse(), compiled=True)]
        """,
    )
    code = """
import shuffleframe as sf
from shuffleframe.cli.group import group

sf.register("mine.py")
for backend in "array", "linked", "numpy":
    sf.Deck(backend=backend).shuffle("flip,riffle*7,cut,faro-out,fisher-yates")
sf.Grid(["ab", "cd"]).shuffle()
for command in "list", "shuffle", "deal", "--help":
    group([command], standalone_mode=False)
"""
    assert imported(python, code, [*SLOW, "pluggy"]) == ["pluggy"]


def test_dealing_and_help_load_none_of_the_judging(python):
    code = """
from shuffleframe.cli.group import group

for command in "shuffle", "deal", "--help":
    group([command], standalone_mode=False)
"""
    judging = ["shuffleframe.subjects.target", "shuffleframe.verification.isolation"]
    judging += ["shuffleframe_plugins.checks.position", "shuffleframe_plugins.readers.text"]
    assert imported(python, code, [*judging, "pluggy"]) == ["pluggy"]


def test_judging_with_cached_kernels_loads_no_compiler(python):
    code = "import shuffleframe as sf; sf.verify('fisher-yates', samples=256, seed=1)"
    python("-c", code)  # fills the cache of the installed copy, which may not be the one we run
    unused = ["numba.np.linalg", "scipy.optimize", "scipy.stats"]
    assert imported(python, code, [*unused, "numba"]) == ["numba"]
