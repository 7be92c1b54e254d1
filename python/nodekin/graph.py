"""The graph as users see it: making one, storing one, and handing one to other libraries."""

import os
from collections.abc import Mapping
from typing import Any, Self, Unpack, cast

import numpy as np

from nodekin import _core, pickles
from nodekin._commands import Commands
from nodekin._keywords import Reading
from nodekin.attributes import join_tables, tables_of
from nodekin.building import build
from nodekin.frames import is_missing
from nodekin.ids import SIDES, Array, Ids, ids_of, objects
from nodekin.iterators import Iterators
from nodekin.keywords import is_path, only_running, option_of, plain_request, to_bytes
from nodekin.running import LOG, Path, Run
from nodekin.table import Cells, NodeColumn, Table, to_cells


class Graph(Commands, Iterators):
    """An immutable graph, which any number of threads may query at once.

    `source` is a path; a NetworkX or igraph graph; a SciPy or NumPy matrix; or a table of edges:
    pandas, Polars, Arrow, a dictionary of columns or a list of tuples. The options are the command
    line's, such as `directed`, `two_mode`, `unweighted`, `columns`, `duplicates` and `min_weight`.
    `attributes` is a table with a row for each node, or its path, or a list of them.

    Every method also takes `threads`, `seed`, `memory`, `exhaustive` and `quiet`.
    """

    def __init__(self, source: Any, **options: Unpack[Reading]) -> None:
        run = Run(only_running(options))
        for keyword in options:
            option_of("read", keyword)
        given = cast("Reading", {key: one for key, one in options.items() if one is not None})
        if options.get("weight", "") is None:  # NetworkX's way to ignore the weights.
            given["unweighted"] = True
        name, built = build(source, given, run)
        graph, ids = join_tables(built, given, run)
        files = [to_bytes(one) for one in (source, *tables_of(given)) if is_path(one)]
        self._adopt(graph, Ids(graph, ids), name, given.get("encoding") or "", files)
        LOG.info("%s", graph.summary)

    @property
    def sides(self) -> Array | None:
        """On a two-mode graph, 0 for each node on the left and 1 for each on the right."""
        return self._ids.sides

    @property
    def attributes(self) -> Table:
        """The column node and each attribute, in node order; and side on a two-mode graph."""
        cells: dict[str, Cells] = {
            "node": NodeColumn(np.arange(len(self), dtype=np.uint32), self._ids)
        }
        cells |= {} if self.sides is None else {"side": objects(SIDES)[self.sides]}
        for name, values in self._graph.attributes().items():
            column = objects(values) if isinstance(values, list) else values
            cells[f"node_{name}" if name in cells else name] = column
        return Table(cells)._read_from(self._inputs)

    def to_scipy(self) -> Any:
        """The weights as a CSR array in node order, symmetric unless the graph is directed."""
        from scipy import sparse

        parts = self._graph.parts()
        weights = parts["weights"] if self.weighted else np.ones(len(parts["targets"]))
        # scikit-learn's spectral methods refuse 64-bit indices.
        offsets = parts["offsets"].astype(np.int32 if len(weights) < 2**31 else np.int64)
        rows = weights, parts["targets"].view(np.int32), offsets
        return sparse.csr_array(rows, shape=(len(self), len(self)), copy=True)

    def to_networkx(self) -> Any:
        """A NetworkX Graph or DiGraph with the same ids and attributes, in node order.

        If the sides of a two-mode graph share an id, every node is a pair such as ("left", 1).
        """
        import networkx as nx

        parts = self._graph.parts()
        graph = nx.DiGraph() if self.directed else nx.Graph()
        nodes = objects(self._ids.keys())
        graph.add_nodes_from(nodes.tolist())
        for name, values in self._graph.attributes().items():
            cells = zip(graph, values if isinstance(values, list) else values.tolist(), strict=True)
            known = {node: one for node, one in cells if one != "" and not is_missing(one)}
            nx.set_node_attributes(graph, known, name)
        if self.two_mode:
            sides = dict(zip(graph, parts["sides"].tolist(), strict=True))
            nx.set_node_attributes(graph, sides, "bipartite")
        sources = nodes.repeat(np.diff(parts["offsets"]).astype(np.int64)).tolist()
        targets = nodes[parts["targets"]].tolist()
        if self.weighted:
            weights = parts["weights"].tolist()
            graph.add_weighted_edges_from(zip(sources, targets, weights, strict=True))
        else:
            graph.add_edges_from(zip(sources, targets, strict=True))
        return graph

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        mine = {"ids": self._ids.given, "name": self.name, "encoding": self._encoding}
        return pickles.stored(mine | self._graph.parts())

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        with pickles.opened(state, "graph") as stored:
            parts = pickles.from_format_1(stored) if state[0] == 1 else stored
            graph, ids = _core.Graph.from_parts(parts), parts["ids"]
            pickles.require(graph.is_sound() and (ids is None or ids.shape == (graph.nodes,)))
            self._adopt(graph, Ids(graph, ids), parts["name"], parts["encoding"])

    # scikit-learn copies every parameter, and a copy would have to prepare its measures again.
    def __deepcopy__(self, memo: object) -> Self:
        return self


def read(path: Path, **options: Unpack[Reading]) -> Graph:
    """Reads a file in any of the command line's formats, or a folder or a pattern of files.

    The ids are its names, as text, but for the integers of Parquet, Arrow and workbooks.
    """
    return Graph(os.fsdecode(path), **options)


def read_input(request: _core.Request, run: Run) -> Graph:
    """The graph that a request of the command line names, read with its options."""
    graph = run(_core.read_input, request)
    run.flush_notes()
    name = os.fsencode(request.get("graph")).decode(errors="backslashreplace")
    if request.command.takes_several:
        name = os.fsencode(request.get("name")).decode(errors="backslashreplace")
    encoding = request.get("encoding") or ""
    return object.__new__(Graph)._adopt(graph, Ids(graph, ids_of(graph)), name, encoding)


def generated(command: str, keywords: Mapping[str, Any]) -> Graph:
    """What the functions of `nodekin.generate` do."""
    request = plain_request(command, keywords)
    request.set_text("as-graph", b"true")
    graph = cast("_core.Graph", Run(only_running(keywords))(_core.Engine().run, request).graph)
    ids = Ids(graph, np.arange(graph.nodes))
    return object.__new__(Graph)._adopt(graph, ids, command.split()[-1])


def measures(name: str | None = None) -> Table:
    """Every measure with its parameters, or all that is known of one."""
    result = _core.Engine().run(plain_request("measures", {"name": name}), Run({}).call)
    return Table(to_cells(result.take_table()))
