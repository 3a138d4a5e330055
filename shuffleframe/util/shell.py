"""Writing commands for the user's shell, so that each word arrives as it is."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def quote(word: str) -> str:
    """Quote a word, if it needs that: for cmd.exe on Windows, and for sh elsewhere."""
    return quote_for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def quote_for_cmd(word: str) -> str:
    """Quote a word for cmd.exe. PowerShell reads it alike, unless it holds % or $ or `."""
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    # Quotes do not keep % from naming a variable, nor $ from running code in PowerShell.
    parts = re.findall(r"[%$]|[^%$]+", word) or [""]
    return "".join(f"^{part}" if part in ("%", "$") else _in_quotes(part) for part in parts)


def _in_quotes(text: str) -> str:
    """Double each quote, and the backslashes before one: cmd.exe takes \\" to end the quoting."""
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text).replace('"', '""') + '"'
