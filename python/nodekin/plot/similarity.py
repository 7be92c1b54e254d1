"""Figures of who is like whom: each node's most similar node, and every pair's score."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from nodekin._core import UsageError
from nodekin.matrix import Matrix
from nodekin.plot import style
from nodekin.table import Table

MOST_NAMED = 40
# More dots than this become a picture inside a PDF or SVG, which keeps the file small.
MOST_SHAPES = 1000
ENDS_AT_TICK: dict[str, Any] = {"rotation_mode": "anchor", "ha": "right", "va": "center"}


def most_similar(similar: Table, *, ax: Axes | None = None) -> Figure:
    """A dot for each node and its most similar node, from `graph.similar(measure, k=1)`.

    Nodes are numbered from 1 in node order. A row of dots is a node that many choose, and two
    nodes that choose each other are mirrored in the diagonal.
    """
    first = similar["rank"] == 1
    sources, targets = (similar.positions(end)[first] + 1 for end in ("source", "target"))
    figure, ax = style.canvas(ax, 3.6, 3.6)
    size = float(np.clip(60 / np.sqrt(max(len(sources), 1)), 1, 16))
    ax.axline((1, 1), slope=1, color=style.FAINT, linewidth=1, zorder=0)
    ax.scatter(sources, targets, size, style.BLUE, lw=0, rasterized=len(sources) > MOST_SHAPES)
    for end, limit in (("source", ax.set_xlim), ("target", ax.set_ylim)):
        count = len(similar._nodes(end).ids)
        limit(0.5 - 0.02 * count, 0.5 + 1.02 * max(count, 1))
    ax.set(xlabel="Node", ylabel="Most similar node", box_aspect=1)
    ax.locator_params(integer=True, nbins=4)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(EngFormatter(sep=""))
    return figure


def heat_map(matrix: Matrix, *, ax: Axes | None = None) -> Figure:
    """The scores of `graph.matrix`, whose `nodes` and `among` choose and order rows and columns.

    A pair with no score is grey. Up to 40 rows or columns are named.
    """
    if not matrix.values.size:
        raise UsageError("the matrix has no cells to draw")
    figure, ax = style.canvas(ax, 6.4, 5.6)
    shades = colormaps["viridis"].with_extremes(bad=style.FAINT)
    square = len(matrix.sources) == len(matrix.targets)
    image = ax.imshow(
        matrix.values, shades, aspect="equal" if square else "auto", interpolation="none"
    )
    sources = Table(matrix._stored)._nodes("source")
    for axis, nodes, angle in ((ax.yaxis, sources, 0), (ax.xaxis, matrix._targets, 90)):
        if len(nodes) <= MOST_NAMED:
            names = [*map(style.label, nodes.captions())]
            axis.set_ticks(
                range(len(nodes)), names, rotation=angle, size=8, **style.AS_TYPED | ENDS_AT_TICK
            )
        else:
            axis.set_ticks([])
            axis.set_label_text(f"{len(nodes):,} nodes")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(image, ax=ax, label="Score", shrink=0.6, aspect=25)
    bar.ax.spines[:].set_visible(False)
    return figure
