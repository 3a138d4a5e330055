import functools
import sys
import warnings
from types import SimpleNamespace

import pytest

import shuffleframe as sf
from shuffleframe import registry

FLIP = """
import shuffleframe as sf

@sf.hookimpl
def shuffleframe_strategies():
    return [sf.Strategy("flip", lambda cards, rng: cards.reverse())]
"""
HOOK_RAISES = "def shuffleframe_strategies():\n    raise KeyError('oops')"
FAULTY = {
    "import missing_dependency": "No module named 'missing_dependency'",
    "def (": "SyntaxError",
    "raise SystemExit(1)": "SystemExit",
    HOOK_RAISES: "KeyError: 'oops'",
    "def shuffleframe_strategies():\n    raise SystemExit": "SystemExit",
    "def shuffleframe_strategies():\n    return [print]": "is not a named strategy",
    "def shuffleframe_strategies():\n    return 3": "not iterable",
}


def flip(name="flip"):
    return sf.Strategy(name, lambda cards, rng: cards.reverse())


@pytest.fixture
def install(write, tmp_path, monkeypatch):
    """Install plugins as pip would, and start again from no registry."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_manager", functools.cache(registry._manager.__wrapped__))
    monkeypatch.setattr(registry, "_requested", {})
    for catalogue in registry.CATALOGUES:
        monkeypatch.setattr(catalogue, "_entries", None)

    def install_plugin(name, code):
        write(f"{name}.py", code)
        write(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        write(f"{name}-1.dist-info/entry_points.txt", f"[shuffleframe]\n{name} = {name}\n")

    yield install_plugin
    registry._requested.clear()


def test_an_installed_plugin_is_found(install):
    install("stranger", FLIP)
    assert registry.strategies.entries()["flip"][1] == "stranger"


@pytest.mark.parametrize(("code", "cause"), FAULTY.items())
def test_a_faulty_installed_plugin_is_named_and_the_rest_work(install, cli, code, cause):
    install("a_faulty", code)
    install("stranger", FLIP)
    outcome = cli("shuffle", "flip", "--size", 3)
    assert (outcome.status, outcome.out) == (0, "2 1 0\n")
    assert outcome.err.startswith("Warning: the plugin 'a_faulty' failed")
    assert cause in outcome.err


@pytest.mark.parametrize(("code", "cause"), FAULTY.items())
def test_a_faulty_plugin_that_was_asked_for_is_an_error(write, cli, code, cause):
    outcome = cli("shuffle", "--plugin", write("faulty.py", code))
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("Error: the plugin 'faulty.py' failed")
    assert cause in outcome.err
    assert registry.plugin_arguments() == []


def test_asking_for_a_faulty_installed_plugin_is_an_error_too(install, cli):
    install("faulty", HOOK_RAISES)
    outcome = cli("shuffle", "--plugin", "faulty")
    assert outcome.status == 2
    assert "Error: the plugin 'faulty' failed" in outcome.err


def test_a_faulty_hook_warns_once(install, offer):
    install("faulty", HOOK_RAISES)
    with warnings.catch_warnings(record=True, action="always") as seen:
        offer("one", strategies=[flip("one")])
        offer("two", strategies=[flip("two")])
    assert [each.category for each in seen] == [sf.PluginWarning]


def test_an_installed_plugin_may_use_a_deck_as_it_loads(install):
    install("eager", "import shuffleframe as sf\nsf.Deck().shuffle()\n" + FLIP)
    sf.Deck()
    assert registry.strategies["flip"].name == "flip"


@pytest.mark.parametrize(
    "code",
    [
        FLIP.replace("_strategies", "_stratgies"),
        FLIP.replace("_strategies", "_strategy").replace("@sf.hookimpl", ""),
        FLIP.replace("shuffleframe_", "shufleframe_"),
    ],
)
def test_a_misspelt_hook_names_the_plugin_and_the_right_spelling(write, code):
    with pytest.raises(sf.PluginError, match=r"'typo\.py'.*did you mean 'shuffleframe_strategies'"):
        sf.register(write("typo.py", code))
    sf.register(write("sound.py", FLIP))
    assert registry.plugin_arguments() == ["sound.py"]


def test_a_misspelt_hook_in_an_installed_plugin_is_an_error(install, cli):
    install("typo", FLIP.replace("_strategies", "_stratgies"))
    outcome = cli("list")
    assert outcome.status == 2
    assert "in the plugin 'typo': there is no hook 'shuffleframe_stratgies'" in outcome.err


def test_a_hook_with_a_parameter_is_refused():
    with pytest.raises(sf.PluginError, match="'greedy'"):
        sf.register(SimpleNamespace(shuffleframe_strategies=lambda config: []), "greedy")


def test_a_file_with_no_hook_is_no_plugin(write):
    with pytest.raises(sf.PluginError, match=r"'game\.py' has no hook"):
        sf.register(write("game.py", "def shuffle(cards): ..."))


def test_a_name_taken_twice_names_both_plugins_and_changes_nothing(offer):
    first = flip()
    offer("first", strategies=[first])
    with pytest.raises(sf.PluginError, match=r"'flip' is taken twice.*'first' and 'second'"):
        offer("second", strategies=[flip(), flip("other")])
    assert registry.strategies["flip"] is first
    assert "other" not in registry.strategies.entries()


def test_a_built_in_name_cannot_be_taken(offer):
    with pytest.raises(sf.PluginError, match="'builtin-backends' and 'mine'"):
        offer("mine", backends=[sf.Backend("array", list)])


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("strategies", "fisher_yates", "fisher-yates"),
        ("strategies", "RIFFLE", "riffle"),
        ("backends", "linkd", "linked"),
        ("reporters", "htm", "html"),
        ("commands", "verfy", "verify"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(kind, typed, meant):
    with pytest.raises(sf.UsageError, match=f"did you mean '{meant}'"):
        getattr(registry, kind)[typed]


def test_a_name_like_no_other_lists_the_choices():
    with pytest.raises(sf.UsageError, match="choose from array, linked, numpy"):
        registry.backends["zzz"]


def test_registering_twice_is_harmless_and_unregistering_undoes_it(write):
    sf.register(write("mine.py", FLIP), name="nickname")
    sf.register("./mine.py")
    assert registry.plugin_arguments() == ["mine.py"]
    sf.unregister("mine.py")
    assert "flip" not in registry.strategies.entries()
    with pytest.raises(sf.PluginError, match="not a registered plugin"):
        sf.unregister("mine.py")


def test_a_module_in_the_current_folder_can_be_a_plugin(write):
    write("my_plugin.py", FLIP)
    sf.register("my_plugin")
    assert registry.strategies.entries()["flip"][1] == "my_plugin"
    assert "my_plugin" in sys.modules


def test_only_what_a_command_line_can_load_is_reachable(write, offer):
    built_in = registry.strategies["riffle"]
    sf.register(write("mine.py", FLIP))
    offer(strategies=[flip("in-memory")])
    assert registry.reachable(built_in)
    assert registry.reachable(registry.strategies["flip"])
    assert not registry.reachable(registry.strategies["in-memory"])
    assert not registry.reachable(flip("riffle"))
