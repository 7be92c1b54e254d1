"""Figures of evaluations: measures side by side, precision against recall, and parameter sweeps."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nodekin._core import UsageError
from nodekin.evaluations import Evaluation
from nodekin.ids import Array
from nodekin.plot import style
from nodekin.table import Table, shown

BASELINES = ("chance", "pa", "reverse_arc", "recent_activity", "degree")
METRICS = {
    "auc": "AUC",
    "degree_corrected_auc": "Degree-corrected AUC",
    "average_precision": "Average precision",
    "precision": "Precision",
    "hits@10": "Hits@10",
    "ndcg": "NDCG",
    "recall": "Recall",
    "ogb_hits": "OGB's Hits",
    "mrr": "Mean reciprocal rank",
    "ms": "Mutual similarity (MS)",
}
MOST_BARS = 40
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
SLANTED: dict[str, Any] = {"rotation": 30, "ha": "right"}


def title_of(metric: str) -> str:
    name, at, k = metric.partition("@")
    return METRICS.get(metric) or METRICS.get(name, shown(name)) + at + k


def distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def rows_of(evaluation: Table, metric: str) -> dict[str, Array]:
    rows = np.asarray(evaluation["metric"]) == metric
    if not rows.any():
        known = ", ".join(distinct(evaluation["metric"]))
        raise UsageError(f"there is no metric {metric!r} among {known}")
    return {name: np.asarray(evaluation[name])[rows] for name in ("graph", "measure", "mean", "sd")}


def series_name(graphs: Array, graph: str, measure: str) -> str:
    return measure if len(set(graphs)) == 1 else f"{graph}: {measure}"


def measures(evaluation: Table, metric: str = "auc", *, ax: Axes | None = None) -> Figure:
    """Each measure's mean of one metric, with a bar of one standard deviation each way.

    One graph gives a ranking, with the baselines in grey. Several, joined by `nodekin.concat`,
    give a group of bars each or, beyond 40 bars, a grid of shaded numbers.
    """
    rows = rows_of(evaluation, metric)
    several = grouped_bars if len(rows["mean"]) <= MOST_BARS else shaded_grid
    draw = ranking if len(set(rows["graph"])) == 1 else several
    return draw(rows, title_of(metric), ax)


def ranking(rows: dict[str, Array], title: str, ax: Axes | None) -> Figure:
    order = np.argsort(-rows["mean"], kind="stable")
    names, means, deviations = (rows[column][order] for column in ("measure", "mean", "sd"))
    figure, ax = style.canvas(ax, 5, 0.8 + 0.25 * len(order))
    for place, name in enumerate(names):
        colour = style.GREY if name in BASELINES else style.BLUE
        ax.errorbar(means[place], place, xerr=deviations[place], fmt="o", ms=5, color=colour)
    ax.set_yticks(range(len(names)), [*map(shown, names)], **style.AS_TYPED)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_xlabel(title, **style.AS_TYPED)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(color=style.FAINT)
    return figure


def grouped_bars(rows: dict[str, Array], title: str, ax: Axes | None) -> Figure:
    graphs, names = distinct(rows["graph"]), distinct(rows["measure"])
    figure, ax = style.canvas(ax, max(6, 2 + 0.1 * len(graphs) * (len(names) + 1)))
    width = 0.8 / len(names)
    handles = []
    for index, name in enumerate(names):
        mine = rows["measure"] == name
        groups = np.array([graphs.index(graph) for graph in rows["graph"][mine]])
        bars = ax.bar(
            groups - 0.4 + (index + 0.5) * width,
            rows["mean"][mine],
            width,
            yerr=rows["sd"][mine],
            error_kw={"linewidth": 0.7},
            color=style.colour(index),
            edgecolor="white",
            linewidth=0,
            hatch="////" if index >= len(style.COLOURS) else None,
        )
        handles.append(bars[0])
    labels = [*map(style.label, graphs)]
    slant = SLANTED if max(map(len, labels)) > 7 else {}
    ax.set_xticks(range(len(graphs)), labels, **style.AS_TYPED | slant)
    ax.set_ylabel(title, **style.AS_TYPED)
    ax.grid(axis="y", color=style.FAINT)
    style.legend(ax, handles, names, **BESIDE)
    return figure


def shaded_grid(rows: dict[str, Array], title: str, ax: Axes | None) -> Figure:
    """A row for each graph, shaded from its own worst to its best, which is in bold."""
    graphs, names = distinct(rows["graph"]), distinct(rows["measure"])
    means = np.full((len(graphs), len(names)), np.nan)
    means[[*map(graphs.index, rows["graph"])], [*map(names.index, rows["measure"])]] = rows["mean"]
    worst, best = np.nanmin(means, 1, keepdims=True), np.nanmax(means, 1, keepdims=True)
    shades = (means - worst) / np.where(best > worst, best - worst, 1)
    figure, ax = style.canvas(ax, 1.6 + 0.52 * len(names), 1.6 + 0.26 * len(graphs))
    ax.pcolormesh(shades, cmap="Blues", vmin=0, vmax=2, edgecolor="white", linewidth=0.5)
    for row, column in np.argwhere(~np.isnan(means)):
        weight = "bold" if means[row, column] == best[row, 0] else "normal"
        text = f"{means[row, column]:.3f}"
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=8, weight=weight)
    labels = [*map(style.label, names)]
    ax.set_xticks(np.arange(len(names)) + 0.5, labels, **style.AS_TYPED | SLANTED)
    ax.set_yticks(np.arange(len(graphs)) + 0.5, [*map(style.label, graphs)], **style.AS_TYPED)
    ax.set_ylim(len(graphs), 0)
    ax.set_title(title, size="medium", **style.AS_TYPED)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure


def precision_recall(
    evaluation: Evaluation | Table,
    measures: Iterable[str] | None = None,
    *,
    ax: Axes | None = None,
) -> Figure:
    """The mean curves of `evaluate_links`, for all its measures or for those named."""
    curves = evaluation.curves if isinstance(evaluation, Evaluation) else evaluation
    known = distinct(curves["measure"])
    if not known:
        raise UsageError("there are no curves: they need evaluate_links, with enough samples")
    names = [measures] if isinstance(measures, str) else list(measures or known)
    if missing := [name for name in names if name not in known]:
        raise UsageError(f"there is no curve of {missing[0]!r} among {', '.join(known)}")
    graphs = distinct(curves["graph"])
    if ax is None and len(graphs) > 1:
        return curve_panels(curves, graphs, names)
    figure, ax = style.canvas(ax)
    lines: list[Line2D] = []
    for graph in graphs:
        lines += draw_curves(curves, graph, names, ax, len(lines))
    labels = [series_name(curves["graph"], graph, name) for graph in graphs for name in names]
    ax.set(xlabel="Recall", ylabel="Precision")
    style.legend(ax, lines, labels, loc="upper right", ncols=1 + len(lines) // 9)
    return figure


def draw_curves(
    curves: Table, graph: str, names: list[str], ax: Axes, first_style: int = 0
) -> list[Line2D]:
    lines = []
    for index, name in enumerate(names, first_style):
        mine = (curves["graph"] == graph) & (curves["measure"] == name)
        colour, dashes = style.colour(index), style.DASHES[index % len(style.DASHES)]
        if name == "chance":
            colour, dashes = style.GREY, ":"
        lines += ax.plot(curves["recall"][mine], curves["precision"][mine], c=colour, ls=dashes)
    ax.set(xlim=(0, 1), ylim=(0, max(ax.dataLim.y1, 1e-9) * 1.05))
    ax.grid(color=style.FAINT)
    return lines


def curve_panels(curves: Table, graphs: list[str], names: list[str]) -> Figure:
    """A panel for each graph, in which a measure always looks the same."""
    across = min(len(graphs), 4)
    down = -(-len(graphs) // across)
    figure = style.Shown(figsize=(2 + 2.1 * across, 0.6 + 1.8 * down), layout="constrained")
    for place, graph in enumerate(graphs, 1):
        _, ax = style.canvas(figure.add_subplot(down, across, place))
        lines = draw_curves(curves, graph, names, ax)
        ax.set_title(style.label(graph), size="medium", **style.AS_TYPED)
    figure.supxlabel("Recall", size="medium")
    figure.supylabel("Precision", size="medium")
    style.legend(figure, lines, names, loc="outside right upper")
    return figure


def over_parameter(
    evaluation: Table, metric: str = "auc", parameter: str = "d", *, ax: Axes | None = None
) -> Figure:
    """A line for each measure of a sweep such as "redd:d=2..7,relrw:d=2..7", with error bars.

    Measures whose names do not set the parameter, such as the baselines, are not drawn.
    """
    rows = rows_of(evaluation, metric)
    series: dict[str, list[tuple[float, float, float]]] = {}
    for graph, measure, mean, deviation in zip(*rows.values(), strict=True):
        parts = measure.split(":")
        for setting in [part for part in parts if part.startswith(f"{parameter}=")]:
            rest = ":".join(part for part in parts if part != setting)
            try:
                value = float(setting.partition("=")[2])
            except ValueError:
                raise UsageError(f"{parameter} is not a number in {measure}") from None
            name = series_name(rows["graph"], graph, rest)
            series.setdefault(name, []).append((value, mean, deviation))
    if not series:
        raise UsageError(f"no measure sets {parameter}; evaluate a sweep, such as redd:d=2..7")
    figure, ax = style.canvas(ax, 5, 3.4)
    lines = []
    for index, points in enumerate(series.values()):
        values, means, deviations = zip(*sorted(points), strict=True)
        look = style.MARKERS[index % len(style.MARKERS)] + style.DASHES[index % len(style.DASHES)]
        colour = style.colour(index)
        bars = ax.errorbar(values, means, deviations, fmt=look, ms=4.5, elinewidth=0.8, c=colour)
        lines.append(bars.lines[0])
    if all(point[0].is_integer() for points in series.values() for point in points):
        ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(parameter, **style.AS_TYPED)
    ax.set_ylabel(title_of(metric), **style.AS_TYPED)
    ax.grid(color=style.FAINT)
    style.legend(ax, lines, list(series), **BESIDE if len(lines) > 4 else {})
    return figure
