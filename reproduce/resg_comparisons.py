"""The RESG paper's comparisons with other measures (its section 7.2), on directed networks."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

import nodekin
from reproduce import timing
from reproduce.exhibits import Exhibit, Record, cross, to_grid, to_records
from reproduce.nearest import tied_first
from reproduce.networks import Graphs
from reproduce.panels import bars, scatters
from reproduce.results import evaluate

MEASURES = ("aa", "waa", "cn", "lre", "katz", "lrw", "lp", "resg")
PREDICTORS = ("resg", "cn", "lp", "katz", "lrw")
BASELINES = ("pa", "reverse_arc")
STATISTICS = ("nodes", "edges", "mean_distance", "density", "mean_degree", "clustering")
# The two largest of the six take the place of the graphs that are not available.
STAND_INS = {"Data2": "EMAI", "Gene": "CELE"}
LISTED_NODES = 20


def exhibits(graphs: Graphs, runs: int) -> Iterator[Exhibit]:
    yield statistics(graphs)
    for number, (theirs, ours) in enumerate(STAND_INS.items(), 5):
        yield scatters(
            f"resg-figure-{number}",
            f"Figure {number}: each node's most similar node in {ours}",
            f"{ours} stands in for {theirs}. The paper's β for katz and ε for lp are not in the "
            "text that we have, so they are nodekin's defaults.",
            graphs[ours],
            MEASURES,
        )
    yield from most_similar(graphs[STAND_INS["Gene"]])
    yield from auc(graphs, runs)
    yield from running_times(graphs, runs)


def statistics(graphs: Graphs) -> Exhibit:
    ours = {name: graph.info() for name, graph in graphs.items()}
    records: list[Record] = [
        {"network": name, **{key.replace("_", " "): ours[name][key] for key in STATISTICS}}
        for name in graphs
    ]
    return Exhibit(
        "resg-table-2",
        "Table 2: statistics of the six directed networks",
        "Edges, distance and density follow the arcs; degree and clustering ignore direction.",
        records,
        to_grid(records),
    )


def most_similar(graph: nodekin.Graph) -> Iterator[Exhibit]:
    first = {measure: tied_first(graph, measure) for measure in ("lre", "cn", "resg")}
    listed = np.linspace(1, len(graph), LISTED_NODES).round().astype(int).tolist()

    def cell(tied: list[int]) -> str:
        return f"{tied[0]} ({len(tied)})" if len(tied) > 1 else str(tied[0]) if tied else "none"

    yield Exhibit(
        "resg-table-6",
        f"Table 6: the most similar node of {LISTED_NODES} nodes of {graph.name}",
        "The nodes are evenly spaced in node order. Where several tie, the first is given, and "
        "their number in brackets. The paper's fourth measure, EI, is left out: it does not define "
        "it. The TSV file has every node.",
        [
            {
                "measure": measure,
                "node": node,
                "most_similar": min(tied, default=""),
                "tied": len(tied),
            }
            for measure, nodes in first.items()
            for node, tied in nodes.items()
        ],
        [["node", *first], *([str(n), *(cell(one[n]) for one in first.values())] for n in listed)],
    )
    records: list[Record] = [
        {
            "measure": measure,
            "nodes with a tie": sum(len(tied) > 1 for tied in nodes.values()),
            "largest tie": max(map(len, nodes.values())),
            "most that choose one node": max(Counter(t[0] for t in nodes.values() if t).values()),
        }
        for measure, nodes in first.items()
    ]
    yield Exhibit(
        "resg-table-6-ties",
        f"Table 6 over all {len(graph)} nodes of {graph.name}",
        "A node with a tie chooses the first in node order.",
        records,
        to_grid(records),
    )


def auc(graphs: Graphs, runs: int) -> Iterator[Exhibit]:
    results = evaluate(
        graphs, "auc", lambda graph: graph.evaluate_links(PREDICTORS, runs=runs, all_nodes=True)
    )
    means = {(result.graph, result.measure): result.mean for result in results}
    protocol = (
        f"Means of {runs} splits, each of which holds out a tenth of the arcs, against all ordered "
        "pairs that are not arcs."
    )
    yield bars(
        "resg-figure-7",
        "Figure 7: AUC on the six directed networks",
        f"{protocol} Error bars are one standard deviation, and the dotted line is chance. The "
        "paper reports resg as the best on FWMW, FWFW, CELE and EMAI, and second to lrw elsewhere.",
        [result for result in results if result.measure in PREDICTORS],
        "auc",
    )
    yield Exhibit(
        "resg-auc",
        "Figure 7 as a table, with two baselines",
        f"{protocol} pa knows only degrees, and reverse_arc predicts x→y wherever y→x exists.",
        to_records(results),
        cross(graphs, PREDICTORS + BASELINES, lambda *cell: f"{means[cell]:.3f}"),
    )


def running_times(graphs: Graphs, tries: int) -> Iterator[Exhibit]:
    results = timing.running_times(graphs, MEASURES, tries)
    times = {
        (one.graph, one.measure): one.mean for one in results if one.metric == timing.MILLISECONDS
    }
    work = "to prepare a measure and score every pair on one thread"
    yield bars(
        "resg-times-normalised",
        "Normalised running times",
        f"The CPU time {work}, over that of the slowest. These are nodekin's algorithms; for its "
        "own code, the paper reports resg as slower than lrw, cn and aa, and faster than lre.",
        results,
        timing.NORMALISED,
    )
    yield Exhibit(
        "resg-times",
        "Running times",
        f"CPU milliseconds {work}, the least of {tries} tries, with a call from Python.",
        to_records(results),
        cross(graphs, MEASURES, lambda *cell: f"{times[cell]:.2f}"),
    )
