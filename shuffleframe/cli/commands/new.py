"""`shuffleframe new`."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from string import Template

import click

from shuffleframe import __version__, registry
from shuffleframe.contracts import UsageError
from shuffleframe.util.shell import command_line
from shuffleframe.util.text import printable

SKELETON = Path(__file__).with_name("skeleton")
FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "package.py.in": "src/$package/__init__.py",
    "tests.py.in": "tests/test_$package.py",
}


@click.command(short_help="Start a plugin.")
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write a small plugin package in the folder NAME, which must be new or empty.

    It has a strategy and a backend, both called NAME, and their tests.

    \b
    Example:
      shuffleframe new my-shuffle
    """
    name = _name(folder)
    words = {"name": name, "package": _package(name), "version": __version__}
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} is already there; choose another name, or remove it")
        _write(folder, words)
    except OSError as error:
        raise UsageError(f"cannot write {folder}: {error.strerror}") from None
    steps = [command_line(["cd", str(folder)]), 'pip install -e ".[test]"', "pytest"]
    lines = [f"Wrote {folder}. In this environment, run:", *steps, f"shuffleframe verify {name}"]
    click.echo(printable("\n  ".join(lines)))


def _name(folder: Path) -> str:
    name = re.sub("^shuffleframe[-_]", "", folder.absolute().name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise UsageError(
            f"{name!r} cannot name a package: start with a letter, and use only letters, digits "
            "and single hyphens or underscores, as in my-shuffle"
        )
    for catalogue in registry.strategies, registry.backends:
        if name in catalogue.entries():
            raise UsageError(f"there is a {catalogue.kind} {name!r} already; choose another name")
    if _package(name) == "shuffleframe_plugins":
        raise UsageError(f"{name!r} would hide the built-in plugins; choose another name")
    return name


def _package(name: str) -> str:
    """Name the package. The prefix keeps a plugin called `random` or `class` importable."""
    return f"shuffleframe_{name.lower().replace('-', '_')}"


def _write(folder: Path, words: dict[str, str]) -> None:
    """Write all the files or none, so that a second try is not refused."""
    try:
        for template, place in FILES.items():
            path = folder / Template(place).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            text = (SKELETON / template).read_text(encoding="utf-8")
            path.write_text(Template(text).substitute(words), encoding="utf-8")
    except OSError:
        with suppress(OSError):
            for made in folder.iterdir():
                (shutil.rmtree if made.is_dir() else Path.unlink)(made)
        raise
