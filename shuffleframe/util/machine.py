"""Errors that come of the machine or of a file's name, and are no fault in anyone's code."""

import errno
from contextlib import suppress
from pathlib import Path

from shuffleframe.errors import UsageError
from shuffleframe.util.text import abridged, text_of

_FULL = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_TROUBLES = _FULL | {
    errno.EACCES,
    errno.EROFS,
    errno.EIO,
    errno.ENAMETOOLONG,
    errno.ELOOP,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.EAGAIN,
}
# What pathlib's errors say, since they have no class of their own.
_BAD_PATHS = "Could not determine home", "Symlink loop", "embedded null"


def require_path(text: str) -> None:
    """Raise UsageError if no file can have this path."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            Path(text).expanduser().resolve().stat()
    except (OSError, RuntimeError, ValueError) as error:
        reason = str(getattr(error, "strerror", error)).rstrip(".")
        raise UsageError(f"cannot use {abridged(text, 200)}: {reason}") from None


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in _FULL


def plainly(error: BaseException) -> BaseException:
    """Turn a trouble with the machine into a UsageError of one line. Return others as they are."""
    if isinstance(error, RuntimeError | ValueError) and any(
        words in text_of(error) for words in _BAD_PATHS
    ):
        return UsageError(f"cannot use a path: {str(error).rstrip('.')}")
    if not (isinstance(error, OSError) and error.errno in _TROUBLES):
        return error
    if error.filename is not None:
        return UsageError(f"cannot use {abridged(str(error.filename), 200)}: {error.strerror}")
    return UsageError(f"cannot {'write' if is_disk_full(error) else 'go on'}: {error.strerror}")
