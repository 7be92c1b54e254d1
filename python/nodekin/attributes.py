"""The nodes' attributes: from data frames and files, and from another library's graph."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from nodekin import _core
from nodekin._keywords import Reading
from nodekin.frames import Built, Frame, is_a, is_missing, to_array, to_reals
from nodekin.ids import Array, objects, to_ids, to_names, to_text
from nodekin.keywords import is_path, to_bytes
from nodekin.running import Run

# Beyond this, a float would round an integer.
EXACT = 2**53


def to_values(cells: Array) -> Array | list[str]:
    """Floats if every value is a number that a float holds, and otherwise text."""
    if cells.dtype.kind in "iuf":
        numbers = to_reals(cells)
        if not (np.abs(numbers) >= (np.inf if cells.dtype.kind == "f" else EXACT)).any():
            return numbers
    values = list(cells) if cells.dtype.kind in "mM" else cells.tolist()
    present = [one for one in values if not is_missing_cell(one)]
    if present and all(map(is_number, present)):
        return np.array([np.nan if is_missing_cell(one) else one for one in values], float)
    return ["" if is_missing_cell(one) else to_text(one) for one in values]


def is_missing_cell(value: object) -> bool:
    return not isinstance(value, np.ndarray) and is_missing(value)


def is_number(value: Any) -> bool:
    limit = np.inf if isinstance(value, float | np.floating) else EXACT
    return isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < limit


def with_own_attributes(
    graph: _core.Graph, columns: Mapping[Hashable, Iterable[Any]]
) -> _core.Graph:
    """`columns` have a value or None for each node. Those of lists or arrays are left out."""
    arrays = {name: objects(column) for name, column in columns.items()}
    plain = {
        name: cells
        for name, cells in arrays.items()
        if not any(
            issubclass(kind, Iterable) and kind is not str
            for kind in set(map(type, cells)) - {np.str_}
        )
    }
    named = list(zip(to_names(plain), map(to_values, plain.values()), strict=True))
    return graph.with_attributes(named) if named else graph


def columns_of(table: Any) -> list[tuple[str, Array]]:
    """A pandas index comes first, and without a heading if it has no name."""
    if is_a(table, "pandas", "Series"):
        table = table.to_frame("value" if table.name is None else table.name)
    if is_a(table, "pandas", "DataFrame"):
        index = table.index.to_flat_index()
        name = "" if index.name is None or index.name in table.columns else to_text(index.name)
        columns = [(to_text(label), to_array(column)) for label, column in table.items()]
        return [(name, to_array(index)), *columns]
    if isinstance(table, list | tuple | np.ndarray):
        raise TypeError("`attributes` needs named columns, such as a data frame's")
    frame = Frame(table)
    return [(to_text(label), frame.array(place)) for place, label in enumerate(frame.labels)]


def tables_of(given: Reading) -> list[Any]:
    tables = given.get("attributes", False)
    if isinstance(tables, bool):
        return []
    return list(tables) if isinstance(tables, list | tuple) else [tables]


def join_tables(built: Built, given: Reading, run: Run) -> Built:
    """Adds the tables of the keyword `attributes`, and the nodes that only they have."""
    graph, ids = built
    side = given.get("attribute_side") or ""
    for table in tables_of(given):
        known = graph.nodes
        if is_path(table):
            encoding = given.get("encoding") or ""
            graph = run(_core.read_attributes, to_bytes(table), graph, encoding, side)
            added: list[Any] = graph.names(np.arange(known, graph.nodes, dtype=np.uint32))
            if ids is not None and ids.dtype != object:
                added = [int(name) if is_integer_text(name) else name for name in added]
        else:
            cells = columns_of(table)
            columns = [(name, to_values(values)) for name, values in cells]
            graph, column, rows = run(_core.join_attributes, columns, graph, side)
            added = cells[column][1][rows].tolist()
        if ids is not None and added:
            ids = to_ids(ids.tolist() + added)
    return graph, ids


def is_integer_text(name: str) -> bool:
    return name.isascii() and name.removeprefix("-").isdigit() and name == str(int(name))
