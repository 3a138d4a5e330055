"""The options of `audit`."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from shuffleframe.engine.plan import Names, Progress
from shuffleframe.logs.options import LogOptions
from shuffleframe.util.options import same_option
from shuffleframe.verification.options import VerifyOptions


@dataclass(frozen=True)
class AuditOptions(LogOptions):
    """The arguments of `audit`."""

    log: Any
    _: KW_ONLY
    checks: Names | None = same_option(VerifyOptions, "checks")
    skip: Names | None = same_option(VerifyOptions, "skip")
    alpha: float = same_option(VerifyOptions, "alpha")
    progress: Progress | None = None
