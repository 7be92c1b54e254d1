"""The oddest nodes and the least expected links, as `outliers` lists them."""

import re
from dataclasses import dataclass

from nodekin.report.missing import first_pairs
from nodekin.report.study import ROWS_SHOWN, Study
from nodekin.table import Table

# `outliers` names this many of the nodes that share most of an odd node's neighbours.
OVERLAPS_NAMED = 3


@dataclass
class Outlier:
    nodes: list[int]
    """One node, or the ends of a link."""
    score: float
    because: str = ""


@dataclass
class Outliers:
    table: Table
    first: list[Outlier]


def nodes(study: Study) -> Outliers:
    table = study.graph.outliers(show=study.show, **study.running)
    rows = zip(table.positions("node").tolist(), table["score"], table["because"], strict=True)
    first = [
        Outlier([node], score, with_full_names(study, node, because))
        for node, score, because in list(rows)[:ROWS_SHOWN]
    ]
    return Outliers(table, first)


def links(study: Study) -> Outliers:
    table = study.graph.outliers(edges=True, show=study.show, **study.running)
    rows = zip(first_pairs(table), table["score"], strict=False)
    # Below 0, a link looks more like the other links than like a random pair.
    return Outliers(table, [Outlier(pair, score) for pair, score in rows if score > 0])


def with_full_names(study: Study, node: int, because: str) -> str:
    """The engine writes "it shares 4 with A, 3 with B", without sides or shown attributes."""
    graph = study.graph
    alike = graph.similar("jaccard", k=OVERLAPS_NAMED, nodes=study.nodes([node]), **study.running)
    others = alike.positions("target")
    full = dict(zip(graph._graph.names(others), study.names(others), strict=True))
    if not full:
        return because
    names = "|".join(map(re.escape, full))
    return re.sub(rf"(?<=\d with )({names})(?=, \d|$)", lambda match: full[match[0]], because)
