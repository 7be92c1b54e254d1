"""NetworkX's link predictors, with its signatures and its results.

A call converts the graph, unless it has so few pairs that NetworkX is done sooner. NetworkX
counts a self-loop in degrees and neighbourhoods and scores a node with itself, while the engine
does neither: the few pairs for which that matters are left to it too.
"""

# ruff: noqa: N803

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

import networkx as nx
import numpy as np

from nodekin import _core
from nodekin.graph import Graph
from nodekin.table import NodeColumn, Table

__all__ = [
    "adamic_adar_index",
    "jaccard_coefficient",
    "preferential_attachment",
    "resource_allocation_index",
]

Bunch = Iterable[tuple[Hashable, Hashable]] | None
Scored = Iterator[tuple[Any, Any, float]]

PAIRS_A_BATCH = 2**18
# In the time that NetworkX takes to score one pair.
NODES_CONVERTED_FOR_A_PAIR = 4


def jaccard_coefficient(G: Any, ebunch: Bunch = None) -> Scored:
    """(u, v, the Jaccard coefficient) for each pair of `ebunch`; by default every non-edge."""
    return scored(G, ebunch, "jaccard", nx.jaccard_coefficient)


def adamic_adar_index(G: Any, ebunch: Bunch = None) -> Scored:
    """(u, v, the Adamic–Adar index) for each pair of `ebunch`; by default every non-edge."""
    return scored(G, ebunch, "aa", nx.adamic_adar_index)


def resource_allocation_index(G: Any, ebunch: Bunch = None) -> Scored:
    """(u, v, the resource allocation index) for each pair; by default every non-edge."""
    return scored(G, ebunch, "ra", nx.resource_allocation_index)


def preferential_attachment(G: Any, ebunch: Bunch = None) -> Scored:
    """(u, v, the product of their degrees) for each pair; by default every non-edge."""
    return scored(G, ebunch, "pa", nx.preferential_attachment, int)


def scored(G: Any, ebunch: Bunch, measure: str, theirs: Any, kind: type = float) -> Scored:
    theirs(G, [])  # Refuses a directed graph or a multigraph.
    pairs = None if ebunch is None else list(ebunch)
    if pairs is not None and len(pairs) * NODES_CONVERTED_FOR_A_PAIR < len(G):
        return theirs(G, pairs)  # type: ignore[no-any-return]
    places = dict(zip(G, count()))
    graph = Graph(G, unweighted=True, attributes=False)
    looped = np.zeros(len(graph), bool)
    near_loop = looped.copy()
    for node in nx.nodes_with_selfloops(G):
        looped[places[node]] = True
        near_loop[[places[other] for other in G[node]]] = True

    def score(pairs: list[tuple[Hashable, Hashable]]) -> Scored:
        ends = list(chain.from_iterable(pairs))
        if set(map(len, pairs)) - {2}:
            raise ValueError("each pair must have two nodes")
        try:
            u, v = _core.positions_in(places, ends).reshape(-1, 2).T.copy()
        except KeyError as error:
            raise nx.NodeNotFound(f"Node {error.args[0]} not in G.") from None
        table = Table({"source": NodeColumn(u, graph._ids), "target": NodeColumn(v, graph._ids)})
        values = np.nan_to_num(graph.score(table, measure)[measure]).astype(kind).tolist()
        odd = np.flatnonzero((u == v) | looped[u] | looped[v] | (near_loop[u] & near_loop[v]))
        for row, (*_, value) in zip(odd, theirs(G, [pairs[row] for row in odd]), strict=True):
            values[row] = value
        return zip(ends[0::2], ends[1::2], values, strict=True)

    if pairs is not None:
        return score(pairs)
    non_edges = nx.non_edges(G)
    return chain.from_iterable(map(score, iter(lambda: list(islice(non_edges, PAIRS_A_BATCH)), [])))
