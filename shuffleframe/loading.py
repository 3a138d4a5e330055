"""Importing a user's file or module, as Python would if it were run from its own folder."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from shuffleframe.contracts import UsageError
from shuffleframe.contracts.text import describe


def load(target: str) -> ModuleType:
    """Import `file.py` or `package.module`, leaving its folder on the path for later imports."""
    is_file = target.endswith(".py") or Path(target).name != target
    path = Path(target).expanduser().resolve()
    if is_file and not path.is_file():
        raise UsageError(f"there is no file {target}")
    folders = list(map(str, {path.parent: 0, _root(path): 0} if is_file else [Path.cwd()]))
    new = [folder for folder in folders if folder not in sys.path]
    sys.path[:0] = folders
    importlib.invalidate_caches()
    try:
        return _import_file(path) if is_file else importlib.import_module(target)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot import {target}: {describe(error)}{_where(error)}") from error
    finally:
        # Last from now on, so that a sibling named queue.py cannot break our own late imports.
        for folder in folders:
            if folder in sys.path:
                sys.path.remove(folder)
        sys.path += new


@contextmanager
def borrowed(target: str) -> Iterator[ModuleType]:
    """Load a module, then forget it and its siblings: the next one may have its own helper.py."""
    path, before = list(sys.path), set(sys.modules)
    try:
        yield load(target)
    finally:
        folders = {Path(target).expanduser().resolve().parent, Path.cwd()}
        folders |= {Path(folder) for folder in sys.path if folder not in path}
        added = set(sys.modules) - before
        local = {name for name in added if _homes(sys.modules[name]) & folders}
        for name in added:
            if name.partition(".")[0] in local:
                del sys.modules[name]
        sys.path[:] = path


def _homes(module: ModuleType) -> set[Path]:
    """The folders from which a top-level module or package was imported."""
    spec = getattr(module, "__spec__", None)
    if spec is None or "." in spec.name:
        return set()
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
    return {Path(place).parent for place in places}


def _root(path: Path) -> Path:
    """The folder that holds the file's outermost package, or the file itself."""
    return next((up for up in path.parents if not (up / "__init__.py").exists()), path.parent)


def _import_file(path: Path) -> ModuleType:
    # The name is the same in every run, as Numba's cache needs, and no other module has it.
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    if package := ".".join(path.parent.relative_to(_root(path)).parts):
        return importlib.import_module(f"{package}.{path.stem}".removesuffix(".__init__"))
    loader = importlib.machinery.SourceFileLoader(name, str(path))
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
    """The frames of a traceback, less those of shuffleframe and of the import machinery."""
    machinery = (f"{Path(__file__).parent}{os.sep}", "<frozen importlib", importlib.__file__)
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not frame.filename.startswith(machinery)]


def _where(error: BaseException) -> str:
    frames = user_frames(error)
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
