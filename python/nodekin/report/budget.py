"""Choosing what fits. Seconds here are the engine's forecasts for one core, never a clock's, so
the same graph gets the same page on any machine.
"""

from collections.abc import Iterable

from nodekin.graph import measures as catalog
from nodekin.report.study import Study

# A small graph gets as many splits as fit in this.
SECONDS_OF_SPLITS = 7
RUNS = (30, 20, 10, 5)
# Where even those would take too long.
FEWEST_RUNS = 3
# Splits of a large graph differ little, so a few are enough.
EDGES_IN_ALL_RUNS = 1_000_000
# The role searches grow a little faster than the graph.
MOST_SEARCHED = 200_000
FEWEST_SOURCES = 20

TOO_SLOW = "too slow on this graph"


def limit(study: Study) -> float:
    """The most for any one piece of work. It grows with the graph, as reading it does."""
    return 20 + 4e-5 * study.graph.edge_count


def run_seconds(study: Study, measures: Iterable[str]) -> float:
    """For one split. Raises Error if one of the measures cannot predict links on this graph."""
    if study.timed:
        return study.estimate("evaluate links", measures=measures, temporal=True)
    # The engine samples less when it has fewer runs to make.
    fewest = RUNS[-1]
    total = study.estimate("evaluate links", measures=measures, runs=fewest, keep_connected=True)
    return total / fewest


def predictors(study: Study) -> list[str]:
    """The defaults of `evaluate links` and some that often beat them, if they fit."""
    graph = study.graph
    names = study.default_measure("evaluate links")
    names += ["wra"] if graph.weighted and not (graph.two_mode or study.signed) else []
    default = study.default_measure("predict")
    kept = []
    for name in [*names, "katz", "lo"]:
        with study.attempt(f"`{name}`"):
            seconds = run_seconds(study, [name]) * (1 if study.timed else RUNS[-1])
            # Without the default, the page would not say what `predict` is worth.
            if seconds <= limit(study) or name == default:
                kept.append(name)
            else:
                study.leave_out(f"`{name}`", TOO_SLOW)
    return kept or ["pa"]


def runs(study: Study, seconds_a_run: float) -> int:
    most = min(
        SECONDS_OF_SPLITS / max(seconds_a_run, 1e-9), EDGES_IN_ALL_RUNS / study.graph.edge_count
    )
    fewest = RUNS[-1] if RUNS[-1] * seconds_a_run <= 2 * limit(study) else FEWEST_RUNS
    return next((count for count in RUNS if count <= most), fewest)


def describe(measure: str) -> dict[str, str]:
    fields = catalog(measure)
    return dict(zip(fields["field"], fields["value"], strict=True))


def is_role(measure: str) -> bool:
    return describe(measure)["family"] == "role"


def sources(study: Study, measure: str, query: str = "similar") -> int:
    """How many nodes' lists fit. Raises Error if the measure refuses the graph."""
    row_seconds = study.estimate(query, measure=measure, nodes=study.nodes(study.by_degree[:1]))
    rows = int(limit(study) / max(row_seconds, 1e-9))
    # These search an index or a pool, and visit only a little of each row.
    if not study.run.exhaustive and (
        is_role(measure) or measure == study.default_measure("predict")
    ):
        rows = max(rows, MOST_SEARCHED)
    return min(max(rows, FEWEST_SOURCES), len(study.by_degree))
