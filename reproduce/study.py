"""The REDD paper's protocol on a set of graphs. Several exhibits share each measurement."""

from dataclasses import dataclass
from functools import cached_property

from reproduce import doubling
from reproduce.networks import Graphs
from reproduce.results import Result, evaluate

FAMILIES = ("cn", "wcn", "aa", "waa", "lrw", "relrw", "lre", "redd")
SWEPT = ("relrw", "redd")
WEIGHTED = ("wcn", "waa", "redd")
# The unweighted twins are the control: if doubling fitted them too, it would explain nothing.
DOUBLED = (*WEIGHTED, "cn", "aa")


def over_d(families: tuple[str, ...]) -> list[str]:
    return [
        measure
        for family in families
        for measure in ([f"{family}:d={d}" for d in range(2, 8)] if family in SWEPT else [family])
    ]


@dataclass
class Study:
    graphs: Graphs
    runs: int

    @cached_property
    def mutual(self) -> list[Result]:
        return evaluate(self.graphs, "ms", lambda graph: graph.evaluate_mutual(over_d(FAMILIES)))

    @cached_property
    def auc(self) -> list[Result]:
        return evaluate(
            self.graphs,
            "auc",
            lambda graph: graph.evaluate_links(
                over_d(FAMILIES), runs=self.runs, keep_connected=True, all_nodes=True
            ),
        )

    @cached_property
    def doubled_auc(self) -> list[Result]:
        """On the same splits as `auc`."""
        return evaluate(
            self.graphs,
            "auc",
            lambda graph: graph.evaluate_links(
                doubling.predictors(graph, over_d(DOUBLED)),
                runs=self.runs,
                keep_connected=True,
                all_nodes=True,
            ),
        )
