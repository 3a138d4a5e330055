"""Heat maps and plots, as images that a page can hold inline.

They are SVG templates because every run draws them, and a plotting library takes longer over one
page than a million shuffles do.
"""

import base64
import io
import math
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from shuffleframe import HeatMap, Histogram
from shuffleframe.toolkit import abridged, percent, printable
from shuffleframe_plugins.reporters.templating import render_template

# Blue against orange, and dark against light, survive every common colour blindness.
BLUE, PALE, ORANGE = "#1f5fa8", "#8db8e0", "#b3500a"
# From twice what chance can do below fair, to twice above: so noise stays pale, whatever the data.
SCALE = {
    0: "#08306b",
    0.25: "#4a90c9",
    0.34: "#d5e5f3",
    0.5: "#ffffff",
    0.66: "#fbe3c8",
    0.75: "#e8892b",
    1: "#7f2704",
}
LETTER = 6.6  # the width of an ordinary one, in the figures' units
LONGEST = 20  # label, in letters

Ticks = list[tuple[float, str]]  # each label, and how far along its axis it is, from 0 to 1
Bar = tuple[float, float, float]  # where it starts, its width and its height


def heat_map(data: HeatMap) -> str:
    rows = _ticks(data.rows, 16)
    left = round(28 + _width([label for _, label in rows]))
    return _svg(
        "heat_map.svg",
        cells=cells(data),
        left=left,
        width=(width := 424 - left),
        rows=rows,
        columns=_across(data.columns, width),
        row_axis=abridged(data.row_axis, 60),
        column_axis=abridged(data.column_axis, 60),
    )


def cells(data: HeatMap) -> str:
    """Draw a heat map's squares alone, a pixel each."""
    from PIL import Image

    places = 0.5 + np.array(data.scores) / (4 * data.limit)
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALE.values()])
    pixels = np.dstack([np.interp(places, list(SCALE), channel) for channel in stops.T])
    Image.fromarray(pixels.round().astype(np.uint8)).save(png := io.BytesIO(), "PNG")
    return _data_url("image/png", png.getvalue())


def scale() -> str:
    """Draw the key to the colours."""
    return _svg("scale.svg")


def histogram(data: Histogram) -> str:
    total, count = max(sum(data.observed), 1), len(data.labels)
    bars = side_by_side([each / total for each in data.observed])
    points = [((at + 0.5) / count, each / total) for at, each in enumerate(data.expected)]
    ticks = _across(data.labels, 220)
    if upright := len(ticks) < min(count, 4):  # names, which only fit on end
        ticks = _ticks(data.labels, 26)
    axis = abridged(data.axis, 60)
    return plot(axis, "share of total", ticks, bars, points, label=percent, upright=upright)


def plot(
    x_axis: str,
    y_axis: str,
    ticks: Ticks,
    bars: Sequence[Bar] = (),
    points: Sequence[tuple[float, float]] = (),
    *,
    level: tuple[float, str] | None = None,
    label: Callable[[float], str] = "{:,.6g}".format,
    ink: str = ORANGE,
    upright: bool = False,
) -> str:
    """Draw bars and a line, placed from 0 to 1 across.

    The vertical axis is fitted to their heights.
    """
    heights = [each[-1] for each in (*bars, *points)] + [level[0] if level else 0]
    top, levels, left = _vertical_axis(heights, label)
    return _svg(
        "level.svg" if level else "histogram.svg",
        left=left,
        width=284 - left,
        bars=[(start, span, height / top) for start, span, height in bars],
        points=[(place, height / top) for place, height in points],
        level=level and (level[0] / top, level[1]),
        levels=levels,
        ticks=ticks,
        x_axis=x_axis,
        y_axis=y_axis,
        ink=ink,
        upright=upright,
        below=round(20 + 0.8 * _width([text for _, text in ticks])) if upright else 30,
    )


def curves(
    x_axis: str,
    y_axis: str,
    ticks: Ticks,
    lines: Sequence[tuple[Sequence[float], str, str]],
    label: Callable[[float], str],
) -> str:
    """Draw lines, each given as its evenly spaced heights, its colour and its dashes."""
    top, levels, left = _vertical_axis([height for line in lines for height in line[0]], label)
    return _svg(
        "curves.svg",
        left=left,
        width=284 - left,
        lines=[([height / top for height in heights], *style) for heights, *style in lines],
        levels=levels,
        ticks=ticks,
        x_axis=x_axis,
        y_axis=y_axis,
        bars=(),
        points=(),
        ink=ORANGE,
        upright=False,
        below=30,
    )


def _vertical_axis(heights: list[float], label: Callable[[float], str]) -> tuple[float, Ticks, int]:
    """Fit an axis to some heights: return its top, its ticks, and the room that they need."""
    top = 1.05 * max(heights) or 1
    levels = [(height / top, label(height)) for height in round_numbers(top, top / 6)]
    return top, levels, round(26 + _width([text for _, text in levels]))


def side_by_side(heights: Sequence[float]) -> list[Bar]:
    slot = 1 / len(heights)
    return [((at + 0.1) * slot, 0.8 * slot, height) for at, height in enumerate(heights)]


def round_numbers(top: float, gap: float) -> list[float]:
    """List ticks from 0 to `top`, in steps of at least `gap`: 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(gap))
    step = next(power * times for times in (1, 2, 5, 10, 20) if power * times >= gap)
    return [k * step for k in range(int(top / step) + 1)]


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _svg(template: str, **values: object) -> str:
    colours = {"stops": SCALE, "pale": PALE, "orange": ORANGE}
    return _data_url("image/svg+xml", render_template(template, **colours, **values).encode())


def _across(labels: list[str], width: float) -> Ticks:
    return _ticks(labels, int(width / (_width(list(map(_short, labels))) + LETTER)))


def _ticks(labels: list[str], most: int) -> Ticks:
    """Choose as many evenly spaced labels as fit."""
    places = range(0, len(labels), math.ceil(len(labels) / max(most, 1)))
    return [((place + 0.5) / len(labels), _short(labels[place])) for place in places]


def _short(label: str) -> str:
    label = printable(label[: LONGEST + 1])
    return label if len(label) <= LONGEST else f"{label[: LONGEST - 1]}\N{HORIZONTAL ELLIPSIS}"


def _width(labels: Sequence[str]) -> float:
    """Estimate the width of the widest label, generously, since only a browser knows its fonts."""

    def letters(character: str) -> float:
        wide = unicodedata.east_asian_width(character) in "WF" or character in "MWmw%"
        return 1.55 if wide else 1.15 if character.isupper() else 1

    return LETTER * max(sum(map(letters, label)) for label in labels)
