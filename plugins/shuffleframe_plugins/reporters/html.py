"""The report as one self-contained page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import shuffleframe as sf
from shuffleframe.contracts.text import percent, printable
from shuffleframe_plugins.reporters import exact_wording, wording


class HtmlReporter(sf.Reporter):
    name = "html"
    suffix = ".html"
    description = "One self-contained page, with figures."

    def render(self, report: sf.Report) -> str:
        from shuffleframe_plugins.reporters import exact_figures, figures

        if report.proofs or report.mixing:
            return _page("exact.html", report=report, figures=exact_figures, exact=exact_wording)
        return _page("report.html", report=report, figures=figures)

    def render_index(self, reports: Sequence[sf.Report]) -> str:
        return _page("index.html", reports=reports, exact=exact_wording)


def _page(template: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("shuffleframe_plugins.reporters"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template).render(values, wording=wording, percent=percent)
    return printable(page)
