"""From what the user holds to the engine's graph: the options, and the kind of source."""

import os
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from nodekin import _core
from nodekin._keywords import Reading
from nodekin.adjacency import (
    from_labelled_matrix,
    from_matrix,
    is_labelled_matrix,
    refuse_hidden_matrix,
)
from nodekin.attributes import with_own_attributes
from nodekin.edge_tables import from_edge_table
from nodekin.frames import Built, Frame, is_a
from nodekin.graph_objects import from_igraph, from_networkx, igraph_attributes, networkx_attributes
from nodekin.ids import ids_of, to_text
from nodekin.keywords import is_path, plain_request, to_bytes
from nodekin.running import Run

OWN_OPTIONS = {"name", "weight", "attributes", "attribute_side"}
FILE_OPTIONS = {"format", "encoding", "member", "names", "separator", "header", "skip_rows"}
TABLE_OPTIONS = {"columns", "time", "since", "until", "missing_time", "missing_node"}


def to_engine(given: Reading, column: Any = str) -> _core.ReadOptions:
    """`column` gives the engine's name for a column."""
    keywords: dict[str, Any] = {k: one for k, one in given.items() if k not in OWN_OPTIONS}
    if "columns" in given:
        columns = keywords["columns"]
        keywords["columns"] = map(
            column, columns.split(",") if isinstance(columns, str) else columns
        )
    if "time" in given:
        keywords["time"] = column(given["time"])
    for end in keywords.keys() & {"since", "until"}:
        keywords[end] = str(keywords[end])  # Also a number, a date or a timestamp.
    return _core.read_options(plain_request("read", keywords))


def lists_neighbours(source: dict[Any, Any]) -> bool:
    """Whether the first values are all keys too."""
    lists = (values for values in islice(source.values(), 100) if isinstance(values, Iterable))
    cells = [one for values in lists for one in islice(values, 100)]
    return bool(cells) and all(isinstance(one, Hashable) and one in source for one in cells)


def build(source: Any, given: Reading, run: Run) -> tuple[str, Built]:
    """The name of `source`, and its graph."""

    def start(kind: str, extra: set[str], column: Any = str) -> tuple[str, _core.ReadOptions]:
        for option in given.keys() & ({"weight"} | FILE_OPTIONS | TABLE_OPTIONS) - extra:
            raise _core.UsageError(f"{option} does not apply to a {kind}")
        return given.get("name") or kind, to_engine(given, column)

    def described(built: Built, attributes_of: Callable[[Any], dict[Hashable, list[Any]]]) -> Built:
        if given.get("attributes") is False:
            return built
        return with_own_attributes(built[0], attributes_of(source)), built[1]

    if is_path(source):
        _, options = start("file", FILE_OPTIONS | TABLE_OPTIONS)
        graph = run(_core.read_graph, to_bytes(source), options)
        return given.get("name") or to_text(os.fspath(source)), (graph, ids_of(graph))
    if is_a(source, "networkx", "Graph"):
        name, options = start("NetworkX graph", {"weight"})
        built = from_networkx(name, options, source, given.get("weight"), run)
        return name, described(built, networkx_attributes)
    if is_a(source, "igraph", "Graph"):
        name, options = start("graph of igraph", {"weight"})
        built = from_igraph(name, options, source, given.get("weight"), run)
        return name, described(built, igraph_attributes)
    if hasattr(source, "tocsr") or (isinstance(source, np.ndarray) and "columns" not in given):
        name, options = start("matrix", set())
        return name, from_matrix(name, options, source, None, run)
    if "columns" not in given and is_labelled_matrix(source, given.get("two_mode")):
        name, options = start("matrix", set())
        return name, from_labelled_matrix(name, options, source, run)
    if not hasattr(source, "__iter__") and not hasattr(source, "column_names"):
        raise TypeError(f"cannot make a graph of a {type(source).__name__}")
    if isinstance(source, dict) and "columns" not in given and lists_neighbours(source):
        raise _core.Error(
            "this dictionary seems to list neighbours, not columns; pass networkx.Graph(dictionary)"
        )
    frame = Frame(source)
    if "columns" not in given:
        refuse_hidden_matrix(source, frame)
    name, options = start("table", TABLE_OPTIONS, frame.option)
    return name, from_edge_table(name, options, frame, run)
