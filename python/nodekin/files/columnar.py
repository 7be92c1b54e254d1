"""Parquet and Arrow files as one table, of which the engine asks for some rows or some columns."""

import io
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from nodekin import _core
from nodekin.files import decoding, failure
from nodekin.files.arrow_cells import (
    TEXT,
    ColumnBuilder,
    from_numbers,
    plain,
    printable_numbers,
    to_numbers,
)
from nodekin.frames import refuse_rounded_float32
from nodekin.ids import Array, to_text

ROWS_A_BATCH = 2**16
DECODING_ERRORS = pa.ArrowException, OSError, UnicodeError
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
ROW_NUMBERS = "__index_level_0__"


def partition_keys(path: str, given: str) -> dict[str, str]:
    """Hive's columns: folders such as day=2024-01-31, apart from those that the user named."""
    folders = [part for part in PurePath(path).parent.parts if part not in PurePath(given).parts]
    pairs = (unquote(to_text(folder)).split("=", 1) for folder in folders if "=" in folder)
    return {key: "" if value == HIVE_NULL else value for key, value in pairs}


def repeated(value: str, count: int) -> Any:
    is_integer = value.isdecimal() and len(value) < 19 and value == str(int(value))
    return pa.repeat(int(value) if is_integer else pa.scalar(value, TEXT), count)


class ColumnarFile:
    def __init__(self, name: str, is_parquet: bool, content: Array, keys: dict[str, str]) -> None:
        self.name = name
        self.parquet = self.table = None
        source = pa.py_buffer(content)
        with decoding(name, *DECODING_ERRORS):
            if is_parquet:
                self.parquet = pq.ParquetFile(source, page_checksum_verification=True)
                schema, self.rows = self.parquet.schema_arrow, self.parquet.metadata.num_rows
            else:
                is_file = content[:6].tobytes() == b"ARROW1"
                self.table = (pa.ipc.open_file if is_file else pa.ipc.open_stream)(
                    source
                ).read_all()
                self.table.validate(full=True)
                schema, self.rows = self.table.schema, self.table.num_rows
            self.stored: list[str] = schema.names
            self.nested = {field.name for field in schema if pa.types.is_nested(field.type)}
            self.float32 = {field.name for field in schema if field.type == pa.float32()}
        if len(set(self.stored)) != len(self.stored) or (self.rows and not self.stored):
            raise failure(name, "it needs columns, each with a name of its own")
        self.keys = {key: value for key, value in keys.items() if key not in self.stored}
        # pandas stores its index last, or only its bounds if it is a range. In text it comes first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        self.ranges = {
            str(one["name"]): one
            for one in index
            if isinstance(one, dict) and one["name"] is not None and self.is_whole(one)
        }
        first = [*self.ranges, *(one for one in index if one in self.stored)]
        self.columns: list[str] = list(dict.fromkeys([*first, *self.stored, *self.keys]))

    def is_whole(self, bounds: dict[str, int]) -> bool:
        """If rows were dropped since pandas wrote its range, that no longer describes them."""
        return bool(len(range(bounds["start"], bounds["stop"], bounds["step"])) == self.rows)

    def batches(self, columns: list[str], size: int, threads: bool) -> Iterator[list[Any]]:
        """An array for each of the columns, of at most `size` rows at a time."""
        stored = [name for name in columns if name in self.stored] or self.stored[:1]
        done = 0

        def array(batch: Any, name: str) -> Any:
            if name in self.stored:
                return batch.column(name)
            if name in self.keys:
                return repeated(self.keys[name], len(batch))
            rows = np.arange(done, done + len(batch))
            return from_numbers(self.ranges[name]["start"] + self.ranges[name]["step"] * rows)

        with decoding(self.name, *DECODING_ERRORS):
            if self.table is not None:
                found = self.table.to_batches(size)
            elif self.parquet is not None:
                found = self.parquet.iter_batches(size, columns=stored, use_threads=threads)
            for batch in filter(len, found):
                yield [array(batch, name) for name in columns]
                done += len(batch)


class ColumnarTable:
    """The files' columns are matched by name, and stand in the order of the first file."""

    def __init__(
        self, given: str, name: str, files: list[tuple[str, bool, Array]], call: _core.Call
    ) -> None:
        """`given` is the path, folder or pattern, and `name` what messages call it."""
        self.name, self.call = to_text(name), call
        every = [ColumnarFile(*file, partition_keys(file[0], given)) for file in files]
        # A day without rows may have been saved without its columns' types, or its index.
        self.files = [file for file in every if file.rows] or every[:1]
        self.rows = sum(file.rows for file in self.files)
        first = self.files[0]
        # pandas stores its row numbers only in the files where some rows were dropped.
        numbered = all(ROW_NUMBERS in file.columns for file in self.files)
        self.columns = [name for name in first.columns if numbered or name != ROW_NUMBERS]
        self.header = ["" if name == ROW_NUMBERS else name for name in self.columns]
        for file in self.files:
            if odd := sorted({*first.columns} - {ROW_NUMBERS} ^ {*file.columns} - {ROW_NUMBERS}):
                raise failure(
                    file.name,
                    f"only one of it and {first.name} has the column {odd[0]!r}; give them the "
                    "same columns, or choose the files with a pattern",
                )

    def batches(self, columns: list[str], most_rows: int) -> Iterator[list[Any]]:
        size, threads = max(1, min(most_rows, ROWS_A_BATCH)), self.call.threads > 1
        for file in self.files:
            for arrays in file.batches(columns, size, threads and most_rows > 10_000):
                self.call.check_stop()
                yield [array[:most_rows] for array in arrays]
                most_rows -= len(arrays[0])
                if most_rows <= 0:
                    return

    def text(self, most_rows: int) -> bytes:
        quoted = ('"' + name.replace('"', '""') + '"' for name in self.header)
        text = io.BytesIO()
        text.write("\t".join(quoted).encode() + b"\n")
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")
        for arrays in self.batches(self.columns, most_rows):
            cells = [printable_numbers(plain(array)) for array in arrays]
            pyarrow.csv.write_csv(pa.RecordBatch.from_arrays(cells, self.columns), text, options)
        return text.getvalue()

    def decoded(self, places: list[int], most_rows: int, time: int | None = None) -> list[Any]:
        """The engine's form of some columns."""
        builders = {place: ColumnBuilder(min(most_rows, self.rows)) for place in places}
        for arrays in self.batches([self.columns[place] for place in places], most_rows):
            for place, array in zip(places, arrays, strict=True):
                builders[place].add(plain(array, as_time=place == time))
        return [builders.pop(place).finish() for place in places]

    def read_edges(self, options: _core.ReadOptions) -> _core.Graph:
        """Decodes in full only the columns that the engine chooses from the first rows."""
        if not self.rows or len(self.columns) < 2:
            lack = "it has a header but no edges" if not self.rows else "it has only one column"
            raise failure(self.name, lack)
        columns = self.decoded(list(range(len(self.columns))), _core.sample_rows)
        reader = _core.FrameReader(self.name, self.header, columns, options)
        roles = reader.roles
        for end in (self.columns[roles.source], self.columns[roles.target]):
            if any(end in file.nested for file in self.files):
                raise failure(
                    self.name,
                    f"each cell of {end!r} holds several values, but an edge has one node at each "
                    "end; give each its own row, as `explode` does",
                )
            if any(end in file.float32 for file in self.files):
                for [cells] in self.batches([end], self.rows):
                    refuse_rounded_float32(self.name, to_numbers(plain(cells)))
        chosen = {roles.source, roles.target, roles.weight, roles.time, *roles.others}
        places = [place for place in range(len(columns)) if place in chosen]
        for place, column in zip(places, self.decoded(places, self.rows, roles.time), strict=True):
            columns[place] = column
        self.files = []  # The files and the graph are never in memory together.
        return reader.read(columns, self.call)
