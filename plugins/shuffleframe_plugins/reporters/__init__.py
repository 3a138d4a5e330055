"""The built-in report formats."""

import shuffleframe as sf
from shuffleframe_plugins.reporters.html import HtmlReporter
from shuffleframe_plugins.reporters.json import JsonReporter
from shuffleframe_plugins.reporters.terminal import TerminalReporter


@sf.hookimpl
def shuffleframe_reporters() -> list[sf.Reporter]:
    return [TerminalReporter(), JsonReporter(), HtmlReporter()]
