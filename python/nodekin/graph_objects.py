"""Graphs from those of NetworkX and igraph."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import chain, compress, count
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.frames import Built, to_column, to_weights
from nodekin.ids import Array, objects, to_ids, to_names
from nodekin.running import Run


@dataclass
class NodesAndEdges:
    ids: Array
    ends: Iterable[Array]
    """The sources and the targets, as positions in `ids`."""
    weights: list[Any]
    """None where an edge states none."""
    sides: list[Any]
    directed: bool
    remarks: list[str] = field(default_factory=list)

    def read(self, name: str, options: _core.ReadOptions, attribute: str | None, run: Run) -> Built:
        weights = None
        if any(weight is not None for weight in self.weights):
            plain = set(map(type, self.weights)) <= {float, int}
            stated = (1 if weight is None else weight for weight in self.weights)
            weights = to_weights(np.array(self.weights) if plain else objects(stated))
        elif attribute is not None:
            raise _core.Error(f"{name}: no edge has the attribute {attribute!r}")
        if options.two_mode and not (self.sides and set(self.sides) <= {0, 1}):
            raise _core.Error(
                f"{name}: two_mode needs 0 or 1 on every node, in the attribute bipartite "
                "(NetworkX) or type (igraph)"
            )
        sides = np.array(self.sides if options.two_mode else [], np.uint8)
        ids = self.ids
        nodes = _core.DataColumn.texts(to_names(ids)) if ids.dtype == object else to_column(ids)
        edges = *map(np.ascontiguousarray, self.ends), weights, self.directed
        graph = run(_core.read_nodes_and_edges, name, options, nodes, sides, *edges, self.remarks)
        return graph, ids


def from_networkx(
    name: str, options: _core.ReadOptions, graph: Any, attribute: str | None, run: Run
) -> Built:
    """Reads the adjacency itself, which unlike `graph.edges` runs no Python code for an edge."""
    places = dict(zip(graph, count()))
    rows = list(map(itemgetter(1), graph.adjacency()))
    owners = _core.positions_in(places, map(itemgetter(0), graph.adjacency()))
    sources = owners.repeat(np.fromiter(map(len, rows), np.int64, len(rows)))
    targets = _core.positions_in(places, chain.from_iterable(rows))
    once = (sources <= targets) | graph.is_directed()
    ends = sources[once], targets[once]
    entries = chain.from_iterable(row.values() for row in rows)
    edges: Iterable[Any] = compress(entries, once.tobytes())
    if graph.is_multigraph():
        bundles = list(edges)
        sizes = np.fromiter(map(len, bundles), np.int64, len(bundles))
        ends = ends[0].repeat(sizes), ends[1].repeat(sizes)
        edges = chain.from_iterable(bundle.values() for bundle in bundles)
    weights = []
    if attribute is not None or not options.build.unweighted:
        weights = list(map(methodcaller("get", attribute or "weight"), edges))
    sides = [side for _, side in graph.nodes(data="bipartite")] if options.two_mode else []
    given = NodesAndEdges(to_ids(list(places)), ends, weights, sides, graph.is_directed())
    return given.read(name, options, attribute, run)


def from_igraph(
    name: str, options: _core.ReadOptions, graph: Any, attribute: str | None, run: Run
) -> Built:
    def values(items: Any, key: str) -> list[Any]:
        return items[key] if key in items.attributes() else []

    names = values(graph.vs, "name")
    ends = np.array(graph.get_edgelist(), np.uint32).reshape(-1, 2).T
    weights = values(graph.es, attribute or "weight")
    sides = values(graph.vs, "type")
    given = NodesAndEdges(to_ids(names), ends, weights, sides, graph.is_directed())
    if len(set(names) - {None}) < graph.vcount():
        given.ids = np.arange(graph.vcount())
        if names:
            given.remarks.append("nodes named by index, as some names repeat or are missing")
    return given.read(name, options, attribute, run)


def networkx_attributes(graph: Any) -> dict[Hashable, list[Any]]:
    rows = list(map(itemgetter(1), graph.nodes(data=True)))
    names = dict.fromkeys(chain.from_iterable(rows))
    return {name: list(map(methodcaller("get", name), rows)) for name in names}


def igraph_attributes(graph: Any) -> dict[Hashable, list[Any]]:
    return {name: graph.vs[name] for name in graph.vs.attributes()}
