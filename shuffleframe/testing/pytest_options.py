"""What a pytest session and `assert_fair` tell each other."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(eq=False)
class PytestOptions:
    """The options of one pytest session.

    Test ids start at `root`, and pytest was run in `home`. `saved` lists the JSON reports.
    """

    seed: int | None = None
    samples: int | None = None
    reports: Path | None = None
    root: Path = field(default_factory=Path)
    home: Path = field(default_factory=Path)
    saved: list[str] = field(default_factory=list)


# A stack, since pytest may run inside pytest. The last entry is the current session.
sessions = [PytestOptions()]
