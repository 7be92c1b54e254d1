"""`Table.save`: a result in any of the program's formats, through the engine's safe output."""

import io
import os
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.cells import Cells, NodeColumn
from nodekin.frames import is_missing
from nodekin.ids import Ids, to_text
from nodekin.keywords import to_bytes
from nodekin.running import Run
from nodekin.table import Table

BYTES_A_PIECE = 2**24


def engine_column(name: str, cells: Cells) -> tuple[list[Any], _core.Graph | None]:
    """The column as the engine takes it, and the graph of its nodes if it still has one."""
    if isinstance(cells, NodeColumn) and isinstance(cells.ids, Ids):
        return [(name, True, np.ascontiguousarray(cells.positions))], cells.ids.graph
    values = cells[:]
    if isinstance(cells, NodeColumn) or values.dtype.kind not in "iuf":
        column: Any = ["" if is_missing(one) else to_text(one) for one in values.tolist()]
    elif values.dtype.kind != "f" and ((values >= 0) & (values < 2**32)).all():
        column = np.ascontiguousarray(values, np.uint32)
    elif values.dtype.kind != "f":
        column = list(map(str, values.tolist()))  # A real would round the large ones.
    else:
        column = np.ascontiguousarray(values, float)
    return [(name, False, column)], None


def npy_pieces(table: Table) -> Iterator[bytes]:
    array = table._as_array()
    if array is None:
        raise _core.UsageError("only a matrix or signatures are an .npy array; save a table")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    yield header.getvalue()
    content = array.reshape(-1, order="A").view(np.uint8)
    for start in range(0, len(content), BYTES_A_PIECE):
        yield content[start : start + BYTES_A_PIECE].tobytes()


def require_links(table: Table) -> None:
    ends = [table._cells.get(name) for name in ("source", "target")]
    ids = [end.ids for end in ends if isinstance(end, NodeColumn)]
    if len(ids) < 2 or ids[0] is not ids[1] or not isinstance(ids[0], Ids):
        raise _core.UsageError("GraphML needs links of one graph, in a result that was not pickled")


def save(table: Table, path: str | os.PathLike[str], wanted: str | None) -> None:
    name = (wanted or _core.format_by_extension(to_bytes(path)) or "tsv").lower()
    known = _core.find_table_format(name)
    if known is None and name not in ("npy", "graphml"):
        formats = ", ".join(_core.TableFormat.__members__)
        raise _core.UsageError(f"unknown format {wanted!r}; use {formats}, npy or graphml")
    if name == "graphml":
        require_links(table)
    if known is not None and _core.is_for_people(known):
        table = table._for_people()
    run, output = Run({}), _core.Output(to_bytes(path), table._inputs)
    pieces: Iterator[bytes] = iter(())
    if name == "npy":
        pieces = npy_pieces(table)
    elif known is not None and _core.is_binary(known):
        from nodekin.files.encoder import Encoder

        encoder = Encoder(known == _core.TableFormat.parquet)
        pieces = chain(encoder.encode(table._cells), encoder.finish())
    else:
        columns = [engine_column(*column) for column in table._cells.items()]
        run(_core.write_as_text, output, columns, name)
    for piece in pieces:
        run(output.write, piece)
    run(output.finish, b"")
