"""The engine's columns as the bytes of a Parquet file, for about what writing TSV costs.

Names are gathered straight from the graph's memory. Only runs of one source, and ranks, go through
a dictionary: hashing every target would cost more than the search, and scores do not compress.
"""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nodekin import _core
from nodekin.files.encoder import names_of
from nodekin.ids import Array
from nodekin.table import Columns

ROWS_A_GROUP = 2**20


def in_runs(ids: Any, nodes: Array) -> Any:
    starts = np.ones(len(nodes), bool)
    np.not_equal(nodes[1:], nodes[:-1], out=starts[1:])
    places = np.cumsum(starts, dtype=np.int32) - 1
    return pa.DictionaryArray.from_arrays(places, pc.take(ids, nodes[starts]), safe=False)


def encode(
    columns: Columns, graph: _core.Graph, numbers: dict[str, Array], footer: dict[str, str]
) -> bytes:
    """A column of nodes takes its ids from `numbers`, or else from the graph's names."""
    names = [name for name, _, _ in columns]
    in_dictionary = ["source", "rank"] if "rank" in names else []

    def group(start: int) -> Any:
        arrays = []
        for name, are_nodes, cells in columns:
            some = cells[start : start + ROWS_A_GROUP]
            if isinstance(some, list):
                arrays.append(pa.array(some, pa.large_string()))
            elif not are_nodes:
                arrays.append(pa.array(np.asarray(some), from_pandas=True))
            else:
                nodes = np.asarray(some)
                ids = pa.array(numbers[name]) if name in numbers else names_of(graph)
                arrays.append(in_runs(ids, nodes) if name in in_dictionary else pc.take(ids, nodes))
        return pa.table(arrays, names)

    first = group(0)
    content = io.BytesIO()
    # Without Arrow's own schema, a dictionary is read back as plain values.
    with pq.ParquetWriter(
        content,
        first.schema,
        compression="none",
        use_dictionary=in_dictionary,
        write_statistics=False,
        write_page_checksum=True,
        store_schema=False,
    ) as writer:
        writer.write_table(first)
        for start in range(ROWS_A_GROUP, len(columns[0][2]), ROWS_A_GROUP):
            writer.write_table(group(start))
        writer.add_key_value_metadata(footer)
    return content.getvalue()
