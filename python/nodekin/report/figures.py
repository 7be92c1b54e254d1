"""The page's figures, as SVG whose text the browser sets, so that any script shows."""

import io
import re
import warnings
from collections.abc import Iterator

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nodekin import plot
from nodekin.plot.similarity import MOST_NAMED
from nodekin.report.comparison import Comparison
from nodekin.report.findings import Findings
from nodekin.report.roles import Roles
from nodekin.report.study import ROWS_SHOWN, rows_of

INK = "#1d252c"
STYLE = {
    "svg.fonttype": "none",
    "font.size": 9,
    "savefig.dpi": 160,
    "savefig.transparent": True,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
}
MOST_CURVES = 4


def draw(found: Findings) -> dict[str, Markup]:
    """By name. The user's own Matplotlib settings do not reach the page."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # Matplotlib only measures the text here, so a letter that its font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return {name: to_svg(figure, name) for name, figure in each(found)}


def axes(width: float, height: float) -> Axes:
    return Figure((width, height), layout="constrained").add_subplot()


def each(found: Findings) -> Iterator[tuple[str, Figure]]:
    if found.links:
        yield from of_comparison(found.links)
    if found.kinds:
        yield "heat_map", heat_map(found.kinds)
    for scatter in found.scatters:
        yield scatter.measure, plot.most_similar(scatter.nearest, ax=axes(2.2, 2.1))
    for metric, sweep in found.sweeps.items():
        yield f"sweep_{metric}", plot.over_parameter(sweep, metric, ax=axes(4.2, 2.7))
    if found.drawn:
        graph = found.study.graph
        nodes = graph._ids.keys()
        groups = {
            nodes[node]: f"role {role.number}"
            for role in (found.kinds.roles if found.kinds else [])
            for node in role.members.tolist()
        }
        links = rows_of(found.likeliest.table, slice(ROWS_SHOWN)) if found.likeliest else None
        ax = axes(8.4, 5.4 if len(graph) > 15 else 3)
        yield "drawing", plot.drawing(graph, links, groups=groups, ax=ax)


def of_comparison(comparison: Comparison) -> Iterator[tuple[str, Figure]]:
    evaluation = comparison.evaluation
    height = max(3.1, 0.6 + 0.22 * len(comparison.ranked))
    yield "precision", plot.measures(evaluation, comparison.metric, ax=axes(4.2, height))
    traced = set(evaluation.curves["measure"])
    leaders = [comparison.chosen, *comparison.rivals]
    names = [name for name in leaders if name in traced][:MOST_CURVES]
    if names:
        names += [name for name in ("pa", "chance") if name in traced and name not in names]
        yield "curves", plot.precision_recall(evaluation, names, ax=axes(4.2, 3.1))


def heat_map(roles: Roles) -> Figure:
    ax = axes(7.4, 6.6) if MOST_NAMED / 2 < len(roles.heat) <= MOST_NAMED else axes(6, 5.2)
    figure = plot.heat_map(roles.heat, ax=ax)
    counts = np.array(roles.heat_counts)
    ends = counts.cumsum() - 0.5
    for end in ends[:-1]:
        ax.axhline(end, color="white", linewidth=1)
        ax.axvline(end, color="white", linewidth=1)
    numbers = np.array([str(role.number) for role in roles.roles])
    top = ax.secondary_xaxis("top")
    top.set_xticks((ends - counts / 2)[counts > 0], numbers[counts > 0], weight="bold")
    top.tick_params(length=0)
    top.spines[:].set_visible(False)
    return figure


def to_svg(figure: Figure, name: str) -> Markup:
    picture = io.StringIO()
    # The salt makes the ids the same each time, and different in each figure.
    with matplotlib.rc_context({"svg.hashsalt": name}):
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(picture, format="svg", metadata=unsigned)
    text = picture.getvalue()
    # Groups are numbered alike in every figure, and nothing refers to them.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", text[text.index("<svg") :]))
