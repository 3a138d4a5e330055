"""The charts of proofs and of mixing."""

import io
import itertools
import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from shuffleframe.contracts.exact import Mixing, Proof
from shuffleframe_plugins.reporters.exact_wording import BARS
from shuffleframe_plugins.reporters.figures import BLUE, ORANGE, PALE, data_url

SIZE = 4.4, 3.1

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label such as $x$ stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "shuffleframe",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def chances(proof: Proof) -> str:
    return _image(lambda figure: _draw_chances(figure, proof))


def distances(mixing: Mixing) -> str:
    return _image(lambda figure: _draw_distances(figure, mixing))


def guesses(mixing: Mixing) -> str:
    return _image(lambda figure: _draw_guesses(figure, mixing))


def _image(draw: Callable[[Figure], None]) -> str:
    """A data URL. The user's own Matplotlib settings neither affect it nor are changed."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        figure, svg = Figure(SIZE, layout="constrained"), io.BytesIO()
        draw(figure)
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return data_url("image/svg+xml", svg.getvalue())


def _draw_chances(figure: Figure, proof: Proof) -> None:
    axes, count = figure.add_subplot(), math.factorial(proof.size)
    if count <= BARS:
        orders = [" ".join(map(str, each)) for each in itertools.permutations(range(proof.size))]
        heights = [float(Fraction(proof.chances.get(order, 0)) * count) for order in orders]
        axes.bar(orders, heights, color=PALE)
        axes.tick_params("x", **({"rotation": 90, "labelsize": 8} if count > 6 else {}))
        axes.set_xlabel("order")
    else:
        shared = Counter(proof.chances.values())
        ranked = sorted(shared, key=Fraction, reverse=True)
        edges = [0, *(end / count for end in itertools.accumulate(shared[c] for c in ranked))]
        heights = [float(Fraction(chance) * count) for chance in ranked]
        axes.stairs(heights, edges, fill=True, color=PALE)
        axes.stairs(heights, edges, color=BLUE)
        axes.set(xlim=(-0.01, 1), xlabel=f"the {count:,} orders, likeliest first")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("times its fair chance")
    _finish(axes, 1, "fair")


def _draw_distances(figure: Figure, mixing: Mixing) -> None:
    label = "total variation" if mixing.exact else "lower bound on total variation"
    axes = _against_repeats(figure, mixing, {s.repeats: s.distance for s in mixing.stages})
    axes.set(ylim=(-0.03, 1.03), ylabel=label)
    _finish(axes, mixing.within, f"within {mixing.within:g}")


def _draw_guesses(figure: Figure, mixing: Mixing) -> None:
    points = {stage.repeats: stage.guesses for stage in mixing.stages if stage.guesses}
    axes = _against_repeats(figure, mixing, points)
    axes.set(ylim=(0, 1.08 * max([mixing.fair_guesses, *points.values()])), ylabel="cards right")
    _finish(axes, mixing.fair_guesses, f"fair deck: {mixing.fair_guesses:.2f}")


def _against_repeats(figure: Figure, mixing: Mixing, points: dict[int, float]) -> Axes:
    axes = figure.add_subplot()
    axes.plot(list(points), list(points.values()), "o-", color=BLUE, ms=3.5, lw=1.5)
    axes.set_xlabel("repeats")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5]))
    if not mixing.exact and mixing.stages[-1].repeats > 30:  # its gaps widen
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
    return axes


def _finish(axes: Axes, level: float, label: str) -> None:
    axes.axhline(level, color=ORANGE, lw=1.2, ls="--", label=label)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderpad=0)
