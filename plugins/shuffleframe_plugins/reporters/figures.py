"""Drawing a report's figures, as images that a page can hold inline."""

import base64
import io
import math
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from shuffleframe.contracts import HeatMap, Histogram
from shuffleframe.contracts.text import abridged, printable

# Blue against orange, and dark against light, survive every common colour blindness.
BLUE, ORANGE, INK = "#1f5fa8", "#b3500a", "#1c2430"

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label such as $x$ stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "shuffleframe",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def heat_map(data: HeatMap) -> str:
    return _image((6, 6.1), lambda figure: _draw_heat_map(figure, data))


def histogram(data: Histogram) -> str:
    return _image((4.2, 2.9), lambda figure: _draw_histogram(figure, data))


def _image(size: tuple[float, float], draw: Callable[[Figure], None]) -> str:
    """A data URL. The user's own Matplotlib settings neither affect it nor are changed."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        figure, svg = Figure(size, layout="constrained"), io.BytesIO()
        draw(figure)
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _draw_heat_map(figure: Figure, data: HeatMap) -> None:
    """The scale is fixed by what chance can do, not by the data, so that noise stays pale."""
    stops = [(0, "#08306b"), (0.25, "#4a90c9"), (0.34, "#d5e5f3"), (0.5, "#ffffff")]
    stops += [(0.66, "#fbe3c8"), (0.75, "#e8892b"), (1, "#7f2704")]
    colours, limit = LinearSegmentedColormap.from_list("fairness", stops), data.limit
    axes = figure.add_subplot()
    image = axes.imshow(
        data.scores, colours, vmin=-2 * limit, vmax=2 * limit, aspect="auto", interpolation="none"
    )
    axes.spines[:].set(visible=True, color="#9aa3ad")
    _label(axes.yaxis, data.row_axis, data.rows, 16)
    _label(axes.xaxis, data.column_axis, data.columns, 56 // (2 + max(map(len, data.columns))))
    scale = figure.colorbar(image, location="bottom", aspect=35, shrink=0.9, pad=0.02)
    scale.set_ticks(
        [-1.5 * limit, 0, 1.5 * limit], labels=["too rare", "within chance", "too common"]
    )
    scale.ax.tick_params(length=0)
    scale.ax.vlines([-limit, limit], 0, 1, color=INK, linewidth=1)


def _draw_histogram(figure: Figure, data: Histogram) -> None:
    axes, total = figure.add_subplot(), max(sum(data.observed), 1)
    places = np.arange(len(data.labels))
    axes.bar(places, np.divide(data.observed, total), color="#8db8e0", label="observed")
    axes.plot(places, np.divide(data.expected, total), "o-", color=ORANGE, ms=3, lw=1, label="fair")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("share of shuffles")
    _label(axes.xaxis, data.axis, data.labels, 36 // (2 + max(map(len, data.labels))))
    figure.legend(loc="outside upper right", ncols=2, frameon=False, borderpad=0)


def _label(axis: Axis, title: str, labels: list[str], most: int) -> None:
    """Name an axis, and as many of its places as fit."""
    places = range(0, len(labels), math.ceil(len(labels) / max(most, 1)))
    axis.set_ticks(places, [printable(labels[place][:24]) for place in places])
    axis.set_label_text(printable(abridged(title, 100)))
