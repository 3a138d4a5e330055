"""Writing files so that no reader or crash finds half of one."""

import itertools
import logging
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shuffleframe.errors import UsageError

PATIENCE = 0.5  # seconds to wait for a file that another program has open


class InUseError(UsageError):
    """A file cannot be replaced, as on Windows while another program has it open."""


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` in one step once it is complete."""
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def save(path: Path, data: bytes) -> Path:
    """Write a file and return its path, which gets a number if the old file is in use."""
    free, numbers = path, itertools.count(2)
    while True:
        try:
            with replacing(free) as file:
                file.write(data)
            return free
        except InUseError as error:
            free = path.with_stem(f"{path.stem}-{next(numbers)}")
            logging.getLogger("shuffleframe").warning("Writing %s instead: %s", free.name, error)


def _replace(draft: Path, path: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:  # a virus scanner soon lets go
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(PATIENCE / 10)
    if path.is_file():
        raise InUseError(f"cannot replace {path}: it is read-only, or open in another program")
    draft.replace(path)
