"""What a pytest session and `assert_fair` tell each other."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(eq=False)
class PytestOptions:
    """Test ids start at `root`, and pytest was run in `home`. `saved` lists the JSON reports."""

    seed: int | None = None
    samples: int | None = None
    reports: Path | None = None
    root: Path = field(default_factory=Path)
    home: Path = field(default_factory=Path)
    saved: list[str] = field(default_factory=list)


# The last one holds: pytest may run inside pytest.
sessions = [PytestOptions()]
