"""All that version 0.1.0 made public is still there. Additions are free.

surface.json was recorded from that version (79fa01d), and is never edited. These tests use only
public names, so that they hold wherever the modules behind them move.
"""

import importlib
import inspect
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import shuffleframe as sf

SURFACE = json.loads(Path(__file__).with_name("surface.json").read_text(encoding="utf-8"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")
REQUIRED = "<required>"


def find(path):
    """The object at `module:name` or `module:Class.member`."""
    module, _, names = path.partition(":")
    found = importlib.import_module(module)
    for name in names.split("."):
        found = getattr(found, name)
    return found


def spell(default):
    """A default as text. One that is not plain data is known only to exist."""
    if default is inspect.Parameter.empty:
        return REQUIRED
    plain = default is None or isinstance(default, bool | int | float | str | tuple)
    return repr(default) if plain else "<object>"


def parameters(function):
    """The kind and default of each parameter, in order."""
    return {
        each.name: [each.kind.name, spell(each.default)]
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    }


def attributes(cls):
    """The names on a class, and the fields that it declares for its instances."""
    return {*dir(cls), *(name for base in cls.__mro__ for name in inspect.get_annotations(base))}


@pytest.mark.parametrize("module", SURFACE["names"])
def test_names_can_be_imported(module):
    found, names = importlib.import_module(module), SURFACE["names"][module]
    assert [name for name in names if not hasattr(found, name)] == []
    assert set(names) <= set(getattr(found, "__all__", names))


@pytest.mark.parametrize("path", SURFACE["parameters"])
def test_released_calls_still_bind(path):
    then, now = SURFACE["parameters"][path], parameters(find(path))
    for name, (kind, default) in then.items():
        assert name in now
        assert now[name][0] in (kind, "POSITIONAL_OR_KEYWORD" if kind not in VARIADIC else kind)
        assert default in (now[name][1], REQUIRED), name
    before, after = ([n for n in each if each[n][0] in POSITIONAL] for each in (then, now))
    assert after[: len(before)] == before
    if any(kind == "VAR_POSITIONAL" for kind, _ in then.values()):
        assert after == before  # a further one would swallow the first of *args
    for name in now.keys() - then.keys():
        assert now[name][0] in VARIADIC or now[name][1] != REQUIRED, name


@pytest.mark.parametrize("path", SURFACE["classes"])
def test_classes_keep_their_attributes_and_bases(path):
    cls, then = find(path), SURFACE["classes"][path]
    assert set(then["attributes"]) <= attributes(cls)
    assert {name: spell(getattr(cls, name)) for name in then["values"]} == then["values"]
    assert set(then["bases"]) <= {base.__name__ for base in cls.__mro__}


@pytest.mark.parametrize("hook", SURFACE["hooks"])
def test_hooks_are_called(hook, cli):
    calls = []

    @sf.hookimpl
    def offer_nothing():
        calls.append(hook)
        return []

    sf.register(SimpleNamespace(**{hook: offer_nothing}), "released")
    assert cli("list").status == 0
    assert calls


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_commands_keep_their_flags(command, cli):
    """Each flag is misused, which shows how the parser knows it and runs nothing."""
    assert cli(*command.split(), "--help").status == 0
    for flag, takes_value in SURFACE["commands"][command].items():
        if takes_value:
            assert "requires an argument" in cli(*command.split(), flag).err, flag
        elif flag == "-h":
            assert cli(*command.split(), flag).out.startswith("Usage:")
        else:
            assert "does not take a value" in cli(*command.split(), f"{flag}=1").err, flag


@pytest.mark.parametrize("kind", SURFACE["offered"])
def test_built_in_names_are_offered(kind, cli):
    (listing,) = cli("list", "--json").reports
    assert set(SURFACE["offered"][kind]) <= {each["name"] for each in listing[kind]}
