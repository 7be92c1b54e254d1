"""Results as Arrow tables, and as the bytes of a Parquet or Arrow file, some rows at a time."""

import io
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from nodekin import _core
from nodekin.cells import Cells, NodeColumn
from nodekin.files.arrow_cells import TEXT, from_numbers
from nodekin.ids import Array, Ids, ids_of, objects, to_text

CELLS_A_GROUP = 2**22


def to_arrow(values: Array) -> Any:
    if values.dtype.kind in "iuf":
        return from_numbers(values)
    return pa.array(values, TEXT if values.dtype == object else None, from_pandas=True)


def names_of(graph: _core.Graph) -> Any:
    """An array over the graph's own memory."""
    parts = graph.parts()
    offsets, text = pa.py_buffer(parts["name_offsets"]), pa.py_buffer(parts["name_bytes"])
    return pa.LargeStringArray.from_buffers(graph.nodes, offsets, text)


def slicer(cells: Cells) -> Callable[[slice], Any]:
    """Converts any rows of a column, always to the same type."""
    if not isinstance(cells, NodeColumn):
        return lambda rows: to_arrow(cells[rows])
    typed = cells.typed()
    if isinstance(typed.ids, Ids) and typed.are_names:
        ids = names_of(typed.ids.graph)
    elif typed.every_id.dtype == object:
        ids = to_arrow(typed.every_id)
    else:
        return lambda rows: to_arrow(typed[rows])
    return lambda rows: ids.take(from_numbers(typed.positions[rows]))


def in_slices(columns: Mapping[str, Cells], size: int) -> Iterator[Any]:
    """At least one table, each of at most `size` rows."""
    slicers = list(map(slicer, columns.values()))
    for start in range(0, max(map(len, columns.values())) or 1, size):
        arrays = [convert(slice(start, start + size)) for convert in slicers]
        yield pa.Table.from_arrays(arrays, list(columns))


class Encoder:
    """Each method yields the file's next bytes, for its caller to write."""

    def __init__(self, parquet: bool) -> None:
        self.parquet = parquet
        self.unwritten = io.BytesIO()
        self.writer: Any = None

    def encode(self, columns: Mapping[str, Cells]) -> Iterator[bytes]:
        for table in in_slices(columns, max(CELLS_A_GROUP // len(columns), 1024)):
            if self.writer is None:
                self.writer = self.open(table.schema)
            self.writer.write_table(table)
            yield self.take()

    def encode_columns(self, columns: list[tuple[str, _core.Graph | None, Any]]) -> Iterator[bytes]:
        """For the engine's table. Ids from text that are all integers are written as such."""
        cells: dict[str, Cells] = {}
        for name, graph, values in columns:
            if graph is not None:
                cells[name] = NodeColumn(values, Ids(graph, ids_of(graph, infer=True)))
            else:
                cells[name] = objects(map(to_text, values)) if isinstance(values, list) else values
        return self.encode(cells)

    def finish(self) -> Iterator[bytes]:
        self.writer.close()
        yield self.take()

    def open(self, schema: Any) -> Any:
        if not self.parquet:
            return pa.ipc.new_file(self.unwritten, schema)
        import pyarrow.parquet as pq

        # Hashing millions of ids or scores would cost more than the search that found them.
        repeating = [field.name for field in schema if field.name == "rank"]
        return pq.ParquetWriter(
            self.unwritten, schema, use_dictionary=repeating, write_page_checksum=True
        )

    def take(self) -> bytes:
        content = self.unwritten.getvalue()
        self.unwritten.seek(0)
        self.unwritten.truncate()
        return content
