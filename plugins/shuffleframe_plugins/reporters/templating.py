"""Filling in the templates of pages and figures."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from shuffleframe.toolkit import printable

if TYPE_CHECKING:
    import jinja2


def render_template(template: str, **values: Any) -> str:
    """Render a template, escaping every value so that users' text stays text."""
    return printable(_environment().get_template(template).render(values))


@functools.cache
def _environment() -> jinja2.Environment:
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("shuffleframe_plugins.reporters"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
