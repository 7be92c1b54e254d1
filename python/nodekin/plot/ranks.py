"""The critical-difference diagram (Demšar, 2006) of an evaluation over several graphs."""

from itertools import combinations

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nodekin.evaluations import Evaluation
from nodekin.plot import style
from nodekin.plot.evaluations import BASELINES, title_of


def indistinct_runs(names: list[str], differing: set[frozenset[str]]) -> list[tuple[int, int]]:
    """The first and last place of each longest run of names of which no two differ."""
    runs: list[tuple[int, int]] = []
    for first in range(len(names)):
        last = max(
            end
            for end in range(first, len(names))
            if differing.isdisjoint(map(frozenset, combinations(names[first : end + 1], 2)))
        )
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs


def critical_difference(
    evaluation: Evaluation,
    metric: str | None = None,
    *,
    alpha: float = 0.05,
    ax: Axes | None = None,
) -> Figure:
    """Each measure at its mean rank, the best on the left.

    A bar joins measures that Wilcoxon's test, with Holm's correction, cannot tell apart at the
    level `alpha`. One bar joins them all unless Friedman's test finds a difference.
    """
    metric = metric or evaluation.first_metric
    table = evaluation.networks(metric)
    (*_, overall, _), *pairs = evaluation.tests(metric)
    differing = {frozenset(row[1:3]) for row in pairs if max(overall, row[-1]) < alpha}
    ranks = {name: float(table[name][-1]) for name in table.columns[1:] if table[name][-1] >= 1}
    names = sorted(ranks, key=ranks.__getitem__)
    bars = indistinct_runs(names, differing)

    count, half = len(names), (len(names) + 1) // 2
    depth = 0.5 * len(bars) + half + 0.8
    figure, ax = style.canvas(ax, 7, 0.8 + 0.22 * depth)
    margin = 0.03 * count
    for place, name in enumerate(names):
        on_left = place < half
        height = 0.5 * len(bars) + 1.2 + (place if on_left else count - 1 - place)
        edge = 1 - margin if on_left else count + margin
        colour = style.GREY if name in BASELINES else style.BLUE
        ax.plot([ranks[name], ranks[name], edge], [0, height, height], c=colour, lw=0.9)
        ax.annotate(
            f"{style.label(name)} ({ranks[name]:.2f})",
            (edge, height),
            (-3 if on_left else 3, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            annotation_clip=False,
            **style.AS_TYPED,
        )
    for level, (first, last) in enumerate(bars, 1):
        ends = [ranks[names[first]], ranks[names[last]]]
        ax.plot(ends, [0.5 * level] * 2, c="black", lw=3, solid_capstyle="round")
    ax.set(xlim=(1 - margin, count + margin), ylim=(depth, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, 1 + count // 20))
    ax.xaxis.set_ticks_position("top")
    ax.xaxis.set_label_position("top")
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    heading = f"Mean rank by {title_of(metric)} on {len(table) - 2} networks"
    ax.set_xlabel(f"{heading} (Friedman's p = {overall:.2g})", **style.AS_TYPED)
    return figure
