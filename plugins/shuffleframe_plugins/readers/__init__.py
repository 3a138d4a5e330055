"""The built-in readers. docs/auditing.md says what each takes."""

import shuffleframe as sf
from shuffleframe_plugins.readers.json import JsonReader
from shuffleframe_plugins.readers.npy import NpyReader
from shuffleframe_plugins.readers.pbn import PbnReader
from shuffleframe_plugins.readers.poker import PokerReader
from shuffleframe_plugins.readers.text import TextReader
from shuffleframe_plugins.readers.xlsx import XlsxReader


@sf.hookimpl
def shuffleframe_readers() -> list[sf.Reader]:
    return [NpyReader(), XlsxReader(), PbnReader(), PokerReader(), JsonReader(), TextReader()]
