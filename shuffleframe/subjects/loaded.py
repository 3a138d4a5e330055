"""Which files a user's code loads while it runs, so that a checkpoint can tell when one changed."""

import functools
import importlib.util
import os
import re
import shutil
import site
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

from shuffleframe.engine.parallel.workers import users_modules
from shuffleframe.loading import GATES
from shuffleframe.report.provenance import LIBRARIES, digest
from shuffleframe.subjects.digests import words_of

MAX_SCRIPT = 2**16  # bytes of a script that are searched for the names of other files
MAX_MENTIONED = 1000  # files that are found in that way

_SOURCES = {
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".sh", ".ps1"),
    *(".bat", ".cmd", ".c", ".h", ".cpp", ".cs", ".go", ".rs", ".java", ".kt", ".swift"),
}
_OURS = {"shuffleframe", "shuffleframe_plugins"}
# They change with a release, so a run goes by the shuffles that they give.
_UNTRACKED = _OURS | {"llvmlite", *LIBRARIES}
_INSTALLED = [Path(each) for each in (*site.getsitepackages(), site.getusersitepackages())]
_SYSTEM = [Path(os.__file__).parent, Path(__file__).parents[1], Path("/proc"), Path("/sys")]
# Python's audit events, each with the place of the command among its arguments.
_STARTS = {"subprocess.Popen": 1, "os.system": 0, "os.posix_spawn": 1, "os.spawn": 2}
_EVENTS = {"open", "import", "ctypes.dlopen", *_STARTS}

_watching: list["LoadedFiles"] = []


class LoadedFiles:
    """The SHA-256 of each file that users' code has imported, read or run, as first seen.

    A file in this folder is named from it, so that the folder may move. `ran_program` says that
    some may be missing, since what another program loads can only be guessed.
    """

    def __init__(self) -> None:
        self._folder, self._began = Path.cwd(), time.time()
        self._seen: dict[str, str | None] = {}  # None for what is no input
        self._firm: set[str] = set()  # those that are code, even if they change during the run
        self._commands: set[str] = set()
        self.ran_program = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note what users' code loads meanwhile."""
        _install_hook()
        _watching.append(self)
        try:
            yield
        finally:
            _watching.remove(self)

    def digests(self) -> dict[str, str]:
        """List the files, less those that were written meanwhile, such as a log or a counter."""
        return {
            name: found
            for name, found in list(self._seen.items())
            if found and (name in self._firm or not self._was_written(name))
        }

    def digest(self, name: str) -> str | None:
        """Give the digest of a file that `digests` may list, or None if it is gone."""
        return self._seen.get(name) or _digest(self._folder / name)

    def add(self, file: str | os.PathLike[str], firm: bool = False) -> None:
        """Note a file, unless there is none, or it came with Python or with shuffleframe."""
        path = Path(os.path.abspath(file))  # noqa: PTH100 (a link may come to lead elsewhere)
        inside = path.is_relative_to(self._folder)
        name = (path.relative_to(self._folder) if inside else path).as_posix()
        if name not in self._seen:
            self._seen[name] = None  # first, since to hash a file is to open it
            if _is_tracked(path):
                self._seen[name] = _digest(path)
        if firm or path.suffix.lower() in _SOURCES:
            self._firm.add(name)

    def add_modules(self) -> None:
        """Note the user's modules, some of which may have been imported before the watch began."""
        for module in users_modules():
            if module.__name__ != "__main__":
                self.add(str(module.__file__))

    def add_program(self, words: Iterable[str]) -> None:
        """Note the files that a command names, and those that its scripts mention."""
        self.ran_program = True
        new = [word for word in words if word not in self._commands]
        self._commands.update(new)
        named = [file for word in new for file in (word, _on_path(word)) if _is_file(file)]
        files = [Path(file).resolve() for file in named]
        for file in files:  # grows as scripts are read
            if len(files) < MAX_MENTIONED:
                files += [each for each in _mentioned(file) if each not in files]
        for each in [*map(Path, named), *files]:
            self.add(each)

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Take in an audit event that a user's code caused."""
        if event in _STARTS:
            command = arguments[_STARTS[event]]
            parts = [command] if isinstance(command, str | bytes | os.PathLike) else command
            texts = list(map(os.fsdecode, parts))
            self.add_program([*texts, *(word for text in texts for word in words_of(text))])
            return
        file = arguments[1 if event == "import" else 0]
        if not isinstance(file, str | bytes | os.PathLike):
            return
        if event == "open" and arguments[2] & os.O_WRONLY:
            return
        if "__pycache__" in (file := os.fsdecode(file)):
            file = importlib.util.source_from_cache(file)
        self.add(file, firm=event != "open")

    def _was_written(self, name: str) -> bool:
        try:
            return self._began <= (self._folder / name).stat().st_mtime <= time.time()
        except OSError:
            return True


@functools.cache
def _install_hook() -> None:
    """Listen to Python's audit events. A hook cannot be removed, so there is only ever one."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and _watching and _by_users_code(sys._getframe().f_back):
            for files in _watching:
                with suppress(OSError, ValueError, TypeError):  # a bad name is the caller's trouble
                    files.note(event, arguments)

    sys.addaudithook(hook)


def _by_users_code(frame: FrameType | None) -> bool:
    """Whether we are in a call into a user's code, or such code is nearer than any of ours."""
    ours = False
    while frame:
        names = frame.f_globals
        package = str(names.get("__name__")).partition(".")[0]
        if names is globals():
            return False
        if frame.f_code in GATES:
            return True
        ours |= package in _OURS
        if not ours and package not in sys.stdlib_module_names:
            file = frame.f_code.co_filename
            if not (file.startswith("<") or any(map(Path(file).is_relative_to, _INSTALLED))):
                return True
        frame = frame.f_back
    return False


def _is_tracked(path: Path) -> bool:
    for folder in _INSTALLED:
        if path.is_relative_to(folder) and path != folder:
            top = path.relative_to(folder).parts[0]
            return top not in _UNTRACKED and not top.endswith("-info")
    return not ("shuffleframe_plugins" in path.parts or any(map(path.is_relative_to, _SYSTEM)))


def _is_file(file: str | Path) -> bool:
    return os.path.isfile(file)  # noqa: PTH113 (Path raises on a long name)


def _on_path(word: str) -> str:
    with suppress(ValueError):
        return shutil.which(word) or ""
    return ""


def _digest(path: Path) -> str | None:
    with suppress(OSError):
        return digest(path) if _is_file(path) else None
    return None


def _mentioned(script: Path) -> list[Path]:
    """Guess which files a script loads: its words that name one, with or without its suffix."""
    try:
        with script.open("rb") as file:
            text = file.read(MAX_SCRIPT)
    except OSError:
        return []
    if b"\0" in text:
        return []
    words = {os.fsdecode(word) for word in re.findall(rb"[\w./\\-]+", text)}
    # As in "$HERE/deal.js", require("./deal") and import game.deal
    words |= {word.lstrip("/\\") for word in words}
    names = words | {each + script.suffix for word in words for each in (word, _slashed(word))}
    places = (folder / name for folder in {script.parent, Path.cwd()} for name in sorted(names))
    return list(dict.fromkeys(each.resolve() for each in places if _is_file(each)))


def _slashed(module: str) -> str:
    return module.lstrip(".").replace(".", "/")
