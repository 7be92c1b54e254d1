"""Figures of the engine's results. Needs the extra `plot`.

    nodekin.plot.measures(graph.evaluate_links()).savefig("auc.pdf")

Each function draws on the Axes `ax`, or else on a new figure that pyplot does not know of, and
returns the Matplotlib figure. Names appear as typed, never as mathematics.
"""

from nodekin.plot.evaluations import measures, over_parameter, precision_recall
from nodekin.plot.network import drawing
from nodekin.plot.ranks import critical_difference
from nodekin.plot.similarity import heat_map, most_similar

__all__ = [
    "critical_difference",
    "drawing",
    "heat_map",
    "measures",
    "most_similar",
    "over_parameter",
    "precision_recall",
]
