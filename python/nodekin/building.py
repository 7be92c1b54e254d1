"""From what the user holds to the engine's graph: the options, and the kind of source."""

import os
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any, Literal

import numpy as np

from nodekin import _core
from nodekin.adjacency import (
    from_labelled_matrix,
    from_matrix,
    is_labelled_matrix,
    refuse_hidden_matrix,
)
from nodekin.edge_tables import from_edge_table
from nodekin.frames import Built, Frame, is_a
from nodekin.graph_objects import from_igraph, from_networkx
from nodekin.ids import to_text
from nodekin.running import Run, Running

FILE_OPTIONS = {"format", "encoding", "member", "names"}
TABLE_OPTIONS = {"columns", "time"}


class Reading(Running, total=False):
    """The command line's reading options, and two more."""

    format: str
    encoding: str
    member: str
    names: Literal["id", "label"]
    columns: Sequence[Hashable]
    time: Hashable
    directed: bool | None
    two_mode: bool | None
    unweighted: bool
    duplicates: Literal["sum", "max", "first", "last", "count"]
    min_weight: float | None
    missing_weight: Literal["error", "skip"]
    negative: Literal["skip", "abs"]
    weight: str | None
    """The edge attribute of a NetworkX or igraph graph that holds the weight; None for none."""
    name: str
    """What summaries and evaluations call the graph."""


def choice(name: str, given: str, choices: Any) -> Any:
    if given not in choices:
        raise _core.UsageError(f"{name} must be one of {', '.join(choices)}, not {given!r}")
    return choices[given]


def to_engine(given: Reading, column: Any = str) -> _core.ReadOptions:
    options = _core.ReadOptions()
    options.format = given.get("format", "")
    options.encoding = given.get("encoding", "")
    options.member = given.get("member", "")
    options.two_mode = given.get("two_mode")
    columns = given.get("columns", ())
    options.columns = list(map(column, columns.split(",") if isinstance(columns, str) else columns))
    if "time" in given:
        options.time_column = column(given["time"])
    if "names" in given:
        options.naming = choice("names", given["names"], _core.Naming.__members__)
    options.skip_missing_weights = choice(
        "missing_weight", given.get("missing_weight", "error"), {"error": False, "skip": True}
    )
    build = options.build
    if "directed" in given:
        build.direction = _core.Direction["directed" if given["directed"] else "undirected"]
    if "duplicates" in given:
        build.duplicates = choice("duplicates", given["duplicates"], _core.Duplicates.__members__)
    if "negative" in given:
        build.negative = choice("negative", given["negative"], _core.Negative.__members__)
    build.unweighted = bool(given.get("unweighted"))
    build.min_weight = given.get("min_weight")
    if build.min_weight is not None and not np.isfinite(build.min_weight):
        raise _core.UsageError("min_weight must be a finite number")
    return options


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
        return given.get("name", kind), to_engine(given, column)

    if isinstance(source, str | os.PathLike):
        _, options = start("file", FILE_OPTIONS | TABLE_OPTIONS)
        graph = run.read(_core.read_graph, source, options)
        return given.get("name", to_text(os.fspath(source))), (graph, None)
    if is_a(source, "networkx", "Graph"):
        name, options = start("NetworkX graph", {"weight"})
        return name, from_networkx(name, options, source, given.get("weight"), run)
    if is_a(source, "igraph", "Graph"):
        name, options = start("graph of igraph", {"weight"})
        return name, from_igraph(name, options, source, given.get("weight"), run)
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
