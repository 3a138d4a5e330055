"""The report as data."""

from __future__ import annotations

import json

import shuffleframe as sf


class JsonReporter(sf.Reporter):
    name = "json"
    suffix = ".json"
    description = "The whole report on one line, for programs and for `shuffleframe report`."

    def render(self, report: sf.Report) -> str:
        return json.dumps(report.to_dict(), allow_nan=False) + "\n"

    def show(self, report: sf.Report) -> None:
        print(self.render(report), end="", flush=True)
