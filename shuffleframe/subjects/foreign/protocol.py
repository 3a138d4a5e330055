"""One launch of a driver, and the line protocol that it speaks. docs/plugins.md declares it."""

import re
import secrets
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from shuffleframe.contracts import BrokenShuffleError, ShuffleframeError, UsageError
from shuffleframe.subjects.foreign.cache import Built
from shuffleframe.subjects.foreign.tools import BuildError, quoted
from shuffleframe.subjects.options import TIMEOUT
from shuffleframe.subjects.program.process import MAX_LINE, Launch
from shuffleframe.util.text import abridged, sentence

ORDER = b"@sf order\t"
_MESSAGE = re.compile(rb"@sf ([a-z]+)(?:\t(.*))?\r?\n")
GRACE = 1  # seconds for which a driver may hold its orders back


class UnfitError(UsageError):
    """A driver cannot call the function in its way, which is no fault in the function."""


@dataclass
class Declared:
    """What a driver has said of the function, in any launch."""

    call: str = ""
    handed: bool = False
    notes: dict[str, None] = field(default_factory=dict)
    generators: dict[str, str] = field(default_factory=dict)  # the kind of each, by its name


class DriverRun(Launch):
    """A driver that was asked for `count` shuffles of these `items`.

    The orders not yet read are `text[at:]`, a line each. `before` is the order that they began in.
    """

    def __init__(
        self, built: Built, count: int, items: Sequence[int], timeout: float, declared: Declared
    ) -> None:
        with tempfile.TemporaryFile() as request:
            request.write(f"{count}\n{' '.join(map(str, items))}\n".encode())
            request.seek(0)
            env = built.env | {"SHUFFLEFRAME_SEED": str(secrets.randbits(31))}
            try:
                super().__init__(built.command, timeout, request, env)
            except OSError as error:
                raise UsageError(f"cannot run {built.command[0]}: {error.strerror}") from None
        self._declared, self._due, self._calling = declared, count, False
        self._complaint = built.complaint
        self.text, self.at = b"", 0
        self.before: bytes | None = None
        self._orders = self._read_orders()

    def refill(self) -> bool:
        """Wait for an order that has not been read. Return False if all have been."""
        if self.at == len(self.text):
            self.text, self.at = next(self._orders, b""), 0
        return bool(self.text)

    def line(self) -> bytes:
        """Return the next order, once `refill` has found one."""
        start, self.at = self.at, self.text.index(b"\n", self.at) + 1
        return self.text[start : self.at - 1]

    def trouble(self, what: str) -> ShuffleframeError:
        self.close()
        self._listener.join(1)
        said = self.last_words()
        if self._complaint and what != "hung":
            return BuildError(f"it needs code that does not build here. {self._complaint}")
        if not self._calling:
            return BuildError(f"while its file was being loaded, it {what}.{quoted(said)}")
        details = {"traceback": said} if said else {}
        return BrokenShuffleError(f"Its process {what}.", "runs", **details)

    def _hung(self) -> ShuffleframeError:
        if not self._calling:
            return self.trouble("hung")
        self.close()
        limit = f"{self._timeout:g} {'second' if self._timeout == 1 else 'seconds'}"
        summary = f"It did not return within {limit}: an endless loop, or a long wait."
        return BrokenShuffleError(summary, "runs")

    def _read_orders(self) -> Iterator[bytes]:
        """Yield runs of orders, and act on the other messages in turn. Ignore all else."""
        rest, deadline = b"", time.monotonic() + max(self._timeout, TIMEOUT)
        while block := self._next(deadline):
            block = rest + block
            end = block.rfind(b"\n") + 1
            lines, rest = block[:end], block[end:][-MAX_LINE:]
            if b"@sf " not in lines:
                continue
            bare = lines.replace(b"\n" + ORDER, b"\n").removeprefix(ORDER)
            count = int(np.count_nonzero(np.frombuffer(bare, np.uint8) == ord("\n")))
            if len(lines) - len(bare) == count * len(ORDER):  # each line is an order
                self._due -= count
                yield bare
            else:
                yield from self._messages(lines)
            deadline = time.monotonic() + self._timeout + GRACE
        if self._due > 0:
            self._finish()
            raise self.trouble("exited")

    def _messages(self, lines: bytes) -> Iterator[bytes]:
        orders: list[bytes] = []
        for word, text in _MESSAGE.findall(lines):
            if word == b"order":
                orders += text, b"\n"
                self._due -= 1
            elif word != b"before" or text != self.before:
                if orders:
                    yield b"".join(orders)
                    orders = []
                self._heed(word.decode(), text)
        if orders:
            yield b"".join(orders)

    def _heed(self, word: str, raw: bytes) -> None:
        if word == "before":
            self.before = raw
            return
        text, *more = raw.decode(errors="replace").rstrip("\r").split("\t")
        text, declared = abridged(text), self._declared
        match word:
            case "call":
                declared.call, self._calling = text, True
            case "handed":
                declared.handed = True
            case "note":
                declared.notes[text] = None
            case "generator" if more:
                declared.generators[more[0]] = text
            case "error":
                details = {"traceback": "\n".join(more)} if more else {}
                raise BrokenShuffleError(sentence(f"It raised {text}"), "runs", **details)
            case "unfit" | "unloadable" if self._complaint:
                raise UnfitError(f"{text} Parts of the code were left out, as {self._complaint}")
            case "unfit":
                raise UnfitError(text + quoted("\n".join(more)))
            case "unloadable":
                raise BuildError(text + quoted("\n".join(more)))


def words_in(line: bytes) -> list[str]:
    """Split an order into its items, as the driver wrote them."""
    text = line.decode(errors="replace").rstrip("\r")
    return text.split("\t") if text else []
