"""Whose code was running when a process hung or ended: the subject's, or that of an option."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shuffleframe.util.options import as_flags, option_values

Stack = list[tuple[str, str]]  # the file and function of each frame, from the outermost

_CODE = re.compile(r"(?P<place>.+):(?P<name>[^\W\d][\w.]*)")
_MODULE = re.compile(r"[^\W\d][\w.]*")
_NO_CODE = {"where", "columns", "records"}  # of a log, where a colon means something else


@dataclass(frozen=True)
class Suspect:
    """A user's code, as a command names it. `flag` is None for the subject."""

    flag: str | None
    argument: str
    endings: tuple[str, ...]  # of the paths that its file may have
    functions: frozenset[str]

    def __str__(self) -> str:
        return f"{self.flag} {self.argument}"

    def owns(self, file: str, function: str) -> bool:
        """Whether a frame of this function, in this file, is this code at work."""
        return _plain(function) in self.functions and _plain(file).endswith(self.endings)


def suspects_in(options: Any) -> list[Suspect]:
    """List the subject, and the value of any option, that is file.py:name or module:name."""
    values = option_values(options, "question") | option_values(options, "effort")
    values = {name: value for name, value in values.items() if name not in _NO_CODE}
    named = [(None, getattr(options, "subject", None)), *as_flags(type(options), values).items()]
    return [
        suspect
        for flag, given in named
        for value in (given if isinstance(given, tuple | list) else [given])
        if isinstance(value, str) and (suspect := _suspect(flag, value))
    ]


def _suspect(flag: str | None, argument: str) -> Suspect | None:
    if flag is None and ":" in argument:  # a subject is imported, whatever it looks like
        place, _, name = argument.rpartition(":")
    elif match := _CODE.fullmatch(argument):
        place, name = match["place"], match["name"]
    else:
        return None
    if _MODULE.fullmatch(place) and not place.endswith(".py"):
        stem = os.sep + place.replace(".", os.sep)
        endings = [f"{stem}.py", f"{stem}{os.sep}__init__.py"]
    elif os.path.isfile(file := os.path.expanduser(place)):  # noqa: PTH111, PTH113 (never raise)
        endings = [str(Path(file).resolve())]
    elif flag is None:
        endings = []
    else:
        return None
    functions = frozenset(map(_plain, [*name.split("."), "<module>", "__init__"]))
    return Suspect(flag, argument, tuple(map(_plain, endings)), functions)


def _plain(text: str) -> str:
    """Spell a name in ASCII, as the stack of a crash does."""
    return os.path.normcase(text.encode("ascii", "backslashreplace").decode())


def culprit(suspects: list[Suspect], stack: Stack) -> Suspect | None:
    """Find whose code a stack is in. The outermost counts, since one may call the other."""
    for file, function in stack:
        if len(owners := [each for each in suspects if each.owns(file, function)]) == 1:
            return owners[0]
    return None
