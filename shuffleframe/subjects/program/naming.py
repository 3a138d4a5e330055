"""How a program is named where any other kind of subject may stand too."""

from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.subjects.program.source import Program


def program_or(subject: RoutineLike) -> RoutineLike | Program:
    """Read `exec:COMMAND` as a program, and leave any other subject as it is."""
    if isinstance(subject, str) and subject.startswith("exec:"):
        return Program(subject.removeprefix("exec:").strip())
    return subject
