"""From what the user names or passes to the thing that is verified."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Layout, Strategy, UsageError
from shuffleframe.contracts.text import unknown
from shuffleframe.loading import borrowed
from shuffleframe.shuffling.routine import Routine, RoutineLike, as_routine
from shuffleframe.sources.base import Source
from shuffleframe.sources.function import FunctionSource
from shuffleframe.sources.identical import IdenticalItems
from shuffleframe.sources.signature import adapt


@dataclass(frozen=True)
class Target:
    """A routine or a user's function, with `argument` to name it on a command line, if any can."""

    name: str
    shuffle: Routine | Callable[..., Any]
    argument: str | None

    @property
    def routine(self) -> Routine | None:
        return self.shuffle if isinstance(self.shuffle, Routine) else None

    @property
    def files(self) -> list[str | None]:
        """Where its code is, which tells two subjects of one name apart."""
        if isinstance(self.shuffle, Routine):
            return [_file(step.strategy.function) for step in self.shuffle.steps]
        return [_file(self.shuffle)]

    def source(self, layout: Layout) -> Source:
        if layout.kinds:
            return IdenticalItems(layout, lambda faces: self._source(layout.distinct(), faces))
        return self._source(layout)

    def _source(self, layout: Layout, faces: tuple[int, ...] | None = None) -> Source:
        if not isinstance(self.shuffle, Routine):
            call, rngs = adapt(self.shuffle, self.name)
            return FunctionSource(call, layout, rngs, rows=True, faces=faces)
        routine = self.shuffle.on_board(layout.shape[1]) if layout.shape else self.shuffle
        if not routine.compiled:
            return FunctionSource(routine.function(), layout)
        from shuffleframe.sources.strategy import CompiledSource

        return CompiledSource(routine, layout)


@contextmanager
def resolve(subject: RoutineLike) -> Iterator[Target]:
    """Find a subject. Code that had to be imported for it is forgotten afterwards."""
    if isinstance(subject, str) and ":" in subject:
        place, _, name = subject.rpartition(":")
        if not (place and name):
            raise UsageError(f"write file.py:function or module:function, not {subject!r}")
        with borrowed(place) as module:
            yield _named_function(subject, _attribute(module, name, place))
    elif isinstance(subject, str) and subject.endswith(".py"):
        raise UsageError(f"name the function too, as in {subject}:shuffle")
    elif isinstance(subject, str | Strategy | Routine):
        routine = as_routine(subject)
        known = all(registry.reachable(step.strategy) for step in routine.steps)
        yield Target(str(routine), routine, str(routine) if known else None)
    elif callable(subject):
        argument = _argument(subject)
        name = getattr(subject, "__name__", type(subject).__name__)
        yield Target(argument or name, subject, argument)
    else:
        raise UsageError(f"cannot verify a {type(subject).__name__}: give a function or a name")


def _named_function(subject: str, found: Any) -> Target:
    if isinstance(found, Strategy):
        return Target(subject, as_routine(found), subject)
    if not callable(found):
        raise UsageError(f"{subject} is a {type(found).__name__}, not a function")
    return Target(subject, found, subject)


def _attribute(owner: Any, dotted: str, place: str) -> Any:
    for name in dotted.split("."):
        if not hasattr(owner, name):
            functions = (
                [key for key, value in vars(owner).items() if callable(value)]
                if hasattr(owner, "__dict__")
                else []
            )
            raise UsageError(f"in {place}, {unknown('function', name, functions)}")
        owner = getattr(owner, name)
    return owner


def _file(function: Any) -> str | None:
    with suppress(TypeError):
        return inspect.getsourcefile(inspect.unwrap(function))
    return None


def _argument(function: Callable[..., Any]) -> str | None:
    """`module:function` or `file.py:function`, if importing that would give this very function."""
    home = str(getattr(function, "__module__", None))
    name = getattr(function, "__name__", "")
    module = sys.modules.get(home)
    if home == "__main__" or getattr(module, name, None) != function:
        return None
    file = Path(getattr(module, "__file__", None) or "")
    if home.partition(".")[0] in sys.stdlib_module_names or "site-packages" in file.parts:
        return f"{home}:{name}"
    if file.suffix != ".py":
        return None
    return f"{file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file}:{name}"
