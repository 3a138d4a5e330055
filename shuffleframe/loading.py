"""Importing a user's file or module, as Python would if it were run from its own folder."""

import builtins
import functools
import hashlib
import importlib
import importlib.util
import io
import os
import pkgutil
import site
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from importlib.machinery import (
    BuiltinImporter,
    FrozenImporter,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from inspect import getattr_static
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar

from shuffleframe.contracts import UsageError
from shuffleframe.util.text import describe, unknown

_OURS = {"__main__", "shuffleframe", "shuffleframe_plugins"}
_NEVER_HIDDEN = _OURS | sys.stdlib_module_names
_INSTALLED = [*site.getsitepackages(), site.getusersitepackages()]

F = TypeVar("F", bound=Callable[..., Any])

GATES: set[CodeType] = set()  # while one is on the stack, the subject's code is running

# A process has one path, one folder and one table of modules, so threads take turns with them.
_turn = threading.RLock()


def _renew_turn() -> None:
    """Free the lock in a fork, where the thread that held it may not exist."""
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_turn)


class UnloadableError(UsageError):
    """A user's file is missing, fails to import, or lacks what was asked of it."""


def runs_users_code(function: F) -> F:
    """Mark a function as one call into a subject, so that a watcher can time it at no cost."""
    GATES.add(function.__code__)
    return function


def load(target: str) -> ModuleType:
    """Import `file.py` or `package.module`, leaving its folder on the path for later imports."""
    with _turn:
        return _load(target)


@runs_users_code
def _load(target: str) -> ModuleType:
    is_file, path = _is_file(target), Path(target).expanduser().resolve()
    if is_file and not path.is_file():
        raise UnloadableError(f"there is no file {target}")
    folders = [_root(path), path.parent] if is_file else [Path.cwd()]
    # Last on the path, so that a sibling named queue.py cannot break our own late imports.
    sys.path += [folder for folder in dict.fromkeys(map(str, folders)) if folder not in sys.path]
    importlib.invalidate_caches()
    try:
        with _preferring(folders[0]), _no_input():
            if is_file:
                return _import_file(path)
            if target in _clashes(folders[0]) - sys.stdlib_module_names:
                return _import_file(folders[0] / f"{target}.py")
            return importlib.import_module(target)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        message = f"cannot import {target}: {describe(error)}{where(error)}"
        if isinstance(error, EOFError | SystemExit):
            message += '. Put the code that runs the program under if __name__ == "__main__":'
        raise UnloadableError(message) from error


@contextmanager
def borrowed(target: str) -> Iterator[ModuleType]:
    """Load a module, then forget it and its siblings: the next one may have its own helper.py.

    Another thread that loads a module waits until then.
    """
    with _turn:
        path, before = list(sys.path), set(sys.modules)
        try:
            # Games often change to the folder of their pictures.
            with chdir(Path.cwd()), _own_siblings(target):
                yield load(target)
        finally:
            folders = {Path(target).expanduser().resolve().parent, Path.cwd()}
            folders |= {Path(folder).resolve() for folder in sys.path if folder not in path}
            added = set(sys.modules) - before
            _remove_modules(
                {name for name in added if _source_folders(sys.modules[name]) & folders} - _OURS
            )
            sys.path[:] = path


def attribute(owner: Any, dotted: str, place: str) -> Any:
    """Look up a dotted name in the module that was loaded from `place`."""
    for name in dotted.split("."):
        if not hasattr(owner, name):
            functions = [key for key in dir(owner) if callable(getattr_static(owner, key, None))]
            public = [key for key in functions if not key.startswith("__")]
            raise UnloadableError(f"in {place}, {unknown('function', name, public)}")
        owner = getattr(owner, name)
    return owner


def function_for(option: str, given: Any, example: str) -> Callable[..., Any]:
    """Return the function that an option was given, itself or as `file.py:name`."""
    found = given
    if isinstance(given, str) and ":" in given.strip(":"):
        place, _, name = given.rpartition(":")
        try:
            with borrowed(place) as module:
                found = attribute(module, name, place)
        except UsageError as error:  # no UnloadableError, which would be held against the subject
            raise UsageError(f"{option} {given}: {error}") from None
    if not callable(found):
        raise UsageError(f"{option} takes a function, as in {example}, and {given!r:.80} is none")
    function: Callable[..., Any] = found
    return function


def _is_file(target: str) -> bool:
    return target.endswith(".py") or Path(target).name != target


class _Siblings:
    """Lets imports find some names in one folder, whatever is on the path.

    A sibling such as select.py or click.py is imported under another name, and only the folder's
    own code is given it. We and the libraries still need the module that it is named after.
    """

    def __init__(self, folder: Path, names: set[str]) -> None:
        self._folder, self._clashes = folder, _clashes(folder)
        self._names = names - self._clashes
        self._usual_import = builtins.__import__

    @contextmanager
    def in_force(self) -> Iterator[None]:
        with _hiding_namesakes(self._folder, self._names):
            sys.meta_path.insert(0, self)
            if self._clashes:  # a finder is not told who imports
                builtins.__import__ = self._import
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                if self._clashes:
                    builtins.__import__ = self._usual_import

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self._clashes:
            elsewhere = [each for each in sys.path if Path(each).resolve() != self._folder]
            return PathFinder.find_spec(name, elsewhere)
        return PathFinder.find_spec(name, [str(self._folder)]) if name in self._names else None

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if level or name not in self._clashes or not self._is_for_sibling(name, globals or {}):
            return self._usual_import(name, globals, locals, fromlist, level)
        sibling = _import_file(self._folder / f"{name}.py")
        if name in sys.stdlib_module_names:
            # Run from another folder, the code may mean the standard module.
            vars(sibling).setdefault("__getattr__", functools.partial(_standard_attribute, name))
        return sibling

    def _is_for_sibling(self, name: str, importer: dict[str, Any]) -> bool:
        """Whether the importer is in the folder, and is not the sibling of that name itself."""
        package = str(importer.get("__name__")).partition(".")[0]
        return (
            package not in _OURS
            and package in sys.modules
            and self._folder in _source_folders(sys.modules[package])
            and importer.get("__file__") != str(self._folder / f"{name}.py")
        )


def _standard_attribute(module: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(importlib.import_module(module), name)


def _clashes(folder: Path) -> set[str]:
    """Name the folder's files for which Python would pass over a standard or installed module."""
    if folder in {Path(each).resolve() for each in (*_INSTALLED, str(Path(os.__file__).parent))}:
        return set()
    return {
        name
        for name in {file.stem for file in folder.glob("*.py")} - _OURS
        if name in sys.stdlib_module_names or PathFinder.find_spec(name, _INSTALLED)
        if not (BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name))
    }


@contextmanager
def _own_siblings(target: str) -> Iterator[None]:
    """Let an import inside a function find the file's helper.py too, and not another's.

    An installed package keeps its name, since our own late imports may need it.
    """
    folder = _root(Path(target).expanduser().resolve()) if _is_file(target) else Path.cwd()
    names = {name for name in _modules_in(folder) if not PathFinder.find_spec(name, _INSTALLED)}
    with _Siblings(folder, names).in_force():
        yield


@contextmanager
def _preferring(folder: Path) -> Iterator[None]:
    """Let imports find the folder's helper.py, even if one from elsewhere was imported before."""
    with _Siblings(folder, _modules_in(folder)).in_force():
        sys.path.insert(0, str(folder))
        try:
            yield
        finally:
            if str(folder) in sys.path:
                sys.path.remove(str(folder))


def _modules_in(folder: Path) -> set[str]:
    return {module.name for module in pkgutil.iter_modules([str(folder)])} - _NEVER_HIDDEN


@contextmanager
def _hiding_namesakes(folder: Path, names: set[str]) -> Iterator[None]:
    """Set aside the modules of these names that came from other folders."""
    namesakes = {
        name
        for name in names & set(sys.modules)
        if folder not in _source_folders(sys.modules[name])
    }
    hidden = _remove_modules(namesakes)
    try:
        yield
    finally:
        _remove_modules(namesakes)
        sys.modules.update(hidden)


@contextmanager
def _no_input() -> Iterator[None]:
    """Empty standard input, so that a script that prompts as it loads does not wait for ever."""
    stdin, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO())
    try:
        yield
    finally:
        sys.stdin = stdin


def _remove_modules(packages: set[str]) -> dict[str, ModuleType]:
    """Remove top-level modules and their submodules from those imported, and return them."""
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}


def _source_folders(module: ModuleType) -> set[Path]:
    """Return the folders from which a top-level module or package was imported."""
    spec = getattr(module, "__spec__", None)
    if spec is None or "." in spec.name:
        return set()
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
    return {Path(place).parent.resolve() for place in places}


def _root(path: Path) -> Path:
    """Return the folder that holds the file's outermost package, or the file itself."""
    return next((up for up in path.parents if not (up / "__init__.py").exists()), path.parent)


def _import_file(path: Path) -> ModuleType:
    # The name is the same in every run, as Numba's cache needs, and no other module has it.
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    if package := ".".join(path.parent.relative_to(_root(path)).parts):
        return importlib.import_module(f"{package}.{path.stem}".removesuffix(".__init__"))
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # From the source: cached bytecode misses an edit made within the same second.
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def user_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Return the frames of a traceback, less those of shuffleframe and of the import machinery."""
    return [frame for frame in traceback.extract_tb(error.__traceback__) if not is_ours(frame)]


def is_ours(frame: traceback.FrameSummary) -> bool:
    machinery = (f"{Path(__file__).parent}{os.sep}", "<frozen importlib", importlib.__file__)
    return frame.filename.startswith(machinery)


def where(error: BaseException) -> str:
    """Say in which file and line of the user's code an error arose, if it did."""
    frames = user_frames(error)
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
