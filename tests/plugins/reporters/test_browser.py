"""The pages in Chromium, driven through a pipe by its DevTools protocol."""

import itertools
import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from shuffleframe.report.model import write_index
from tests.support import HOSTILE, SAVED, saved, saved_with_hostile_text

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
)
COMPLAINTS = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
SURVEY = """
for (const folded of document.querySelectorAll("details")) folded.open = true;
({
  broken: [...document.images].filter(image => !image.naturalWidth).length,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  text: document.body.innerText,
})
"""

pytestmark = pytest.mark.skipif(
    not CHROMIUM or os.name != "posix", reason="needs chromium or google-chrome, on POSIX"
)


class Tab:
    def __init__(self, browser):
        self._browser, self._numbers = browser, itertools.count(1)
        self._session, self._events, self._unread = {}, [], b""
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Network", "Log", "Runtime":
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        message = {"id": next(self._numbers), "method": method, "params": params, **self._session}
        self._browser.stdin.write(json.dumps(message).encode() + b"\0")
        return self._wait(lambda reply: reply.get("id") == message["id"])["result"]

    def faults(self, path, width):
        """What went wrong on a page, and its text."""
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        self._events.clear()
        self.call("Page.navigate", url=path.as_uri())
        self._wait(lambda event: event.get("method") == "Page.loadEventFired")
        found = self.call("Runtime.evaluate", expression=SURVEY, returnByValue=True)["result"]
        urls = [each["request"]["url"] for each in self._seen("Network.requestWillBeSent")]
        faults = found["value"] | {
            "requests": [url for url in urls if not url.startswith(("data:", path.as_uri()))],
            "console": self._seen(*COMPLAINTS),
        }
        text = faults.pop("text")
        return {name: fault for name, fault in faults.items() if fault}, text

    def _seen(self, *methods):
        return [each["params"] for each in self._events if each.get("method") in methods]

    def _wait(self, wanted):
        while not any(map(wanted, self._events)):
            more = self._browser.stdout.read(2**16)
            assert more, "Chromium has gone"
            *messages, self._unread = (self._unread + more).split(b"\0")
            self._events += map(json.loads, messages)
        return next(filter(wanted, self._events))


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    """Chromium talks on descriptors 3 and 4, and ends when they close."""
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", CHROMIUM, *FLAGS, profile]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as browser:
        yield Tab(browser)


def test_every_kind_of_page_is_whole_quiet_and_fits_a_phone(tab, tmp_path):
    reports = [saved(kind) for kind in SAVED]
    reports += [replace(saved_with_hostile_text(kind), key=kind) for kind in ("broken", "audit")]
    pages = {each.write(tmp_path, "html")[0]: each.summary for each in reports}
    pages[write_index(reports, tmp_path, "html")[0]] = HOSTILE
    for (path, words), width in itertools.product(pages.items(), [1200, 360]):
        faults, text = tab.faults(path, width)
        assert faults == {}, f"{path.name} at {width} pixels"
        assert words in text


def test_each_kind_of_fault_would_be_seen(tab, tmp_path):
    (path := tmp_path / "bad.html").write_text('<img src="missing.png"><hr style="width: 999px">')
    assert set(tab.faults(path, 360)[0]) == {"broken", "overflow", "requests", "console"}
