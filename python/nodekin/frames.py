"""One view of every kind of table: pandas, Polars, Arrow, a dictionary of columns, or rows."""

import importlib.util
import sys
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.ids import Array, is_integer, objects, to_ids, to_text
from nodekin.table import Table

# A graph, and its ids unless they are the engine's names.
Built = tuple[_core.Graph, Array | None]


def is_a(value: object, module: str, name: str) -> bool:
    """Imports nothing: a library that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA
        return True


def to_reals(values: Array) -> Array:
    """As float64. A float32 of 0.7 stays 0.7, as it would on its way through a text file."""
    if values.dtype == np.float32:
        widened: Array = _core.widen(np.ascontiguousarray(values))
        return widened
    return np.ascontiguousarray(values, float)


def refuse_rounded_float32(name: str, ids: Array) -> None:
    """From 2^24 on, float32 lacks some integers. The engine sees only the widened numbers."""
    if (np.abs(ids) >= 2**24).any():
        raise _core.Error(
            f"{name}: an id has been rounded, as long numbers are in a column of float32, so "
            "different nodes may share it; export the ids again from their source, as integers"
        )


def to_array(column: Any) -> Array:
    """Without NumPy's guesses, which would make text of a mixed list and rows of tuples."""
    if not hasattr(column, "__array__"):
        return to_ids(list(column))
    arrow = is_a(column, "pyarrow", "ChunkedArray") or is_a(column, "pyarrow", "Array")
    if arrow and column.null_count and str(column.type) != "float":
        # NumPy would get some other value of a dictionary in place of a null.
        return objects(column.to_pylist())
    if np.ma.is_masked(column) and column.ndim == 1:
        return objects(column.tolist())
    values = np.asarray(column)
    if values.dtype.kind == "f" and "int" in str(getattr(column, "dtype", "")).lower():
        # One missing value has made reals of them all, which rounds the large ones.
        return objects(column)
    return objects(map(tuple, values.tolist())) if values.ndim > 1 else values


def first_cells(column: Any, count: int) -> Array:
    # pandas 2 would slice an index of floats by label.
    return to_array(getattr(column, "iloc", column)[:count])


def text_buffers(cells: Any) -> tuple[Array, Array]:
    """The offsets and bytes of an array of large strings, in which a null becomes empty."""
    if cells.null_count:
        cells = cells.fill_null("")
    if is_a(cells, "pyarrow", "ChunkedArray"):
        cells = cells.combine_chunks()
    _, starts, text = cells.buffers()
    offsets = np.frombuffer(starts, np.uint64)[cells.offset :][: len(cells) + 1]
    return offsets, np.frombuffer(text or b"", np.uint8)


def to_column(values: Array) -> _core.DataColumn:
    """Numbers as they are, and anything else as its text."""
    if is_integer(values):
        return _core.DataColumn.integers(np.ascontiguousarray(values, np.int64))
    if values.dtype.kind == "f":
        return _core.DataColumn.reals(to_reals(values))
    return _core.DataColumn.texts(["" if is_missing(cell) else to_text(cell) for cell in values])


def to_weights(values: Array) -> _core.DataColumn:
    if values.dtype == object:
        # NetworkX lists an edge's attributes, and counts a missing weight as 1.
        cells = values.tolist()
        values = objects(one.get("weight", 1) if isinstance(one, dict) else one for one in cells)
        if np.float32 in set(map(type, values)):
            narrow = np.array([type(one) is np.float32 for one in values])
            values[narrow] = to_reals(values[narrow].astype(np.float32))
    try:
        return to_column(to_reals(values))
    except (TypeError, ValueError, OverflowError):
        return to_column(values)


def lists_keys(table: Any) -> bool:
    """A NetworkX multigraph's edges, whose keys, in third place, would pass for weights."""
    views = "networkx.classes.reportviews"
    return is_a(table, views, "OutMultiEdgeView") or (
        is_a(table, views, "OutMultiEdgeDataView") and bool(table.keys)
    )


class Frame:
    """Columns by their place. `labels` is empty if they have no names."""

    def __init__(self, table: Any) -> None:
        self.labels: list[Hashable] = []
        self.columns: list[Any]
        if is_a(table, "pandas", "DataFrame"):
            self._name(table.items())
        elif is_a(table, "polars", "DataFrame"):
            self._name(zip(table.columns, table.get_columns(), strict=True))
        elif is_a(table, "pyarrow", "Table") or is_a(table, "pyarrow", "RecordBatch"):
            self._name(zip(table.column_names, table.columns, strict=True))
        elif isinstance(table, Table):
            self._name((name, table[name]) for name in table.columns)
        elif isinstance(table, dict):  # NetworkX's view of its edges is another kind of mapping.
            if any(isinstance(cells, dict) or np.isscalar(cells) for cells in table.values()):
                raise _core.Error(
                    "a dictionary must hold a list for each column; pass "
                    "pandas.DataFrame(dictionary), or networkx.Graph(dictionary) if it lists "
                    "neighbours"
                )
            self._name((label, to_array(column)) for label, column in table.items())
        elif isinstance(table, np.ndarray) and table.ndim == 2:
            self.columns = list((table if np.ma.is_masked(table) else np.asarray(table)).T)
        elif lists_keys(table):
            self.columns = self._of_rows(row[:2] + row[3:] for row in table)
        else:
            self.columns = self._of_rows(table)
        if len(self.columns) < 2 or len(set(map(len, self.columns))) != 1:
            raise _core.Error("a table needs two or more columns, all of the same length")

    def _name(self, columns: Iterable[tuple[Hashable, Any]]) -> None:
        named = list(columns)
        self.labels = [label for label, _ in named]
        self.columns = [column for _, column in named]

    @staticmethod
    def _of_rows(table: Any) -> list[Array]:
        rows = list(table)
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, rows))):
            raise TypeError("each row must be a tuple, such as (source, target)")
        widths = set(map(len, rows)) or {2}
        if len(widths) > 1:
            raise _core.Error("the rows differ in length")
        return [to_ids([row[place] for row in rows]) for place in range(widths.pop())]

    def __len__(self) -> int:
        return len(self.columns[0])

    def array(self, place: int) -> Array:
        return to_array(self.columns[place])

    def heading(self, place: int) -> str:
        return repr(self.labels[place]) if self.labels else f"column {place + 1}"

    def option(self, given: Hashable) -> str:
        """A column for the engine, which would take the label 1 for the first column."""
        return str(self.labels.index(given) + 1 if given in self.labels else given)

    def head(self) -> tuple[list[str], list[_core.DataColumn]]:
        """The header and the first rows, from which the engine chooses the columns."""
        tops = [first_cells(column, _core.sample_rows) for column in self.columns]
        return list(map(to_text, self.labels)), list(map(to_column, tops))

    def pair_columns(self, graph: _core.Graph) -> _core.ColumnRoles:
        return _core.choose_pair_columns(*self.head(), graph)

    def texts(self, place: int) -> _core.DataColumn | None:
        """The column without a Python object for each cell, if Arrow holds it as text."""
        column = self.columns[place]
        plain = isinstance(getattr(column, "dtype", None), np.dtype)
        if plain or not importlib.util.find_spec("pyarrow"):
            return None
        import pyarrow as pa

        if not isinstance(next(iter(first_cells(column, 1)), None), str):
            return None
        # chunked_array would take each string of a pandas 2 column for a chunk.
        convert = pa.chunked_array if is_a(column, "polars", "Series") else pa.array
        try:
            cells = column if isinstance(column, pa.Array | pa.ChunkedArray) else convert(column)
        except pa.ArrowException:  # Categories of several types.
            return None
        kind = getattr(cells.type, "value_type", cells.type)
        if kind not in (pa.string(), pa.large_string(), pa.string_view()):
            return None
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(pa.dictionary(cells.type.index_type, pa.large_string()))
        return _core.DataColumn.arrow(*text_buffers(cells.cast(pa.large_string())))
