"""The result of every query: named columns over the engine's own memory."""

import html
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nodekin import _core, pickles
from nodekin.cells import Cells, NodeColumn, from_format_1, is_sound
from nodekin.ids import Array, Ids, Positions, objects
from nodekin.notes import as_note

# Release 0.2.0 pickled NodeColumn as this module's.
__all__ = ["Cells", "Columns", "NodeColumn", "Table", "concat", "shown", "to_cells"]

ROWS_SHOWN = 20
ROWS_NEVER_CUT = 60
COLUMNS_SHOWN = 12


# The engine's form: each column's name, whether it holds nodes, and an array or a list.
Columns = Sequence[tuple[str, bool, Any]]


def to_cells(
    columns: Columns, ids: Ids | None = None, target_ids: Ids | None = None
) -> dict[str, Cells]:
    """The engine's columns. `target_ids` are those of the column `target`, if they differ."""
    cells: dict[str, Cells] = {}
    for name, are_nodes, values in columns:
        cells[name] = array = objects(values) if isinstance(values, list) else values
        owner = target_ids if name == "target" and target_ids is not None else ids
        if are_nodes and owner is not None:
            cells[name] = NodeColumn(array, owner)
    return cells


def shown(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return _core.printable(str(value).encode(errors="backslashreplace").decode())


def some_of(count: int, most: int) -> list[int]:
    """The first and last few places, with -1 for the gap between them."""
    if count <= most:
        return list(range(count))
    return [*range(most // 2), -1, *range(count - most // 2, count)]


class Table:
    """Columns of equal length. `table["score"]` is an array, and iterating gives rows as tuples.

    NaN is a missing value. `notes` holds what the command line prints beside the same result.
    """

    _inputs: Sequence[bytes] = ()

    def __init__(self, cells: Mapping[str, Cells], notes: Iterable[str] = ()) -> None:
        self._stored = dict(cells)
        self.notes = tuple(map(as_note, notes))

    def _read_from(self, inputs: Iterable[bytes]) -> Self:
        """Remembers the files that `save` must not replace."""
        self._inputs = tuple(dict.fromkeys(inputs))
        return self

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        parts = vars(self).items()
        return pickles.stored({key: one for key, one in parts if key not in ("_cells", "_inputs")})

    def __setstate__(self, state: tuple[int, dict[str, Any]] | dict[str, Any]) -> None:
        with pickles.opened((1, state) if isinstance(state, dict) else state, "result") as parts:
            vars(self).update(parts)
            vars(self).pop("_cells", None)
            pickles.require(self._is_sound())
            if isinstance(state, dict):
                self.notes = tuple(map(as_note, self.notes))
                self._migrate()

    def _is_sound(self) -> bool:
        columns = self._stored.values()
        return len(set(map(len, columns))) <= 1 and all(map(is_sound, columns))

    def _migrate(self) -> None:
        self._stored = from_format_1(self._stored)

    @cached_property
    def _cells(self) -> dict[str, Cells]:
        return self._stored

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._cells)

    def __len__(self) -> int:
        return len(next(iter(self._stored.values())))

    def __getitem__(self, name: str) -> Array:
        """Numbers without a copy; for a column of nodes, their ids."""
        return self._column(name)[:]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        step = 65536
        for start in range(0, len(self), step):
            rows = slice(start, start + step)
            yield from zip(*(cells[rows].tolist() for cells in self._cells.values()), strict=True)

    def positions(self, name: str) -> Positions:
        """A column of nodes as places in `graph.nodes`, without a copy."""
        return self._nodes(name).positions

    def by_side(self) -> "Table":
        """For a two-mode graph: each column of nodes is followed by their sides.

        They are named as in source_side, and hold 0 for left and 1 for right.
        """
        cells: dict[str, Cells] = {}
        for name, column in self._cells.items():
            if name != "side":
                cells.setdefault(name, column)
            if not isinstance(column, NodeColumn):
                continue
            if column.sides is None:
                raise _core.UsageError("by_side needs a result of a two-mode graph")
            cells[f"{name}_side"] = column.sides
        return Table(cells, self.notes)._read_from(self._inputs)

    def to_pandas(self) -> Any:
        """A DataFrame that shares the numeric columns."""
        import pandas as pd

        return pd.DataFrame({name: self[name] for name in self._cells}, copy=False)

    def to_polars(self) -> Any:
        """A DataFrame that shares the numeric columns, with null for a missing value."""
        import polars as pl

        return pl.DataFrame(
            pl.Series(name, values.tolist(), pl.String)
            if values.dtype == object
            # Early versions copy a column to look for NaN.
            else pl.Series(name, values, nan_to_null=bool((values != values).any()))
            for name, values in self._typed()
        )

    def to_arrow(self) -> Any:
        """A pyarrow Table that shares the numeric columns, with null for a missing value."""
        from nodekin.files.encoder import in_slices

        return next(in_slices(self._cells, max(len(self), 1)))

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:  # noqa: A002
        """Writes the file that the program's `-o` would. Only a complete one replaces an old one.

        The format is that of the extension, or else tsv: tsv, csv, json, parquet, arrow, table,
        markdown or latex; npy for a matrix or signatures; graphml for predicted links. It refuses
        to replace a file that the result was computed from.
        """
        from nodekin.files.saving import save

        save(self, path, format)

    def to_scipy(self, column: str | None = None) -> Any:
        """A CSR array of one column, with sources as rows and targets as columns, in node order.

        The default column is the first that holds scores. Missing values are left out, and a
        pair that is listed twice counts once.
        """
        from scipy import sparse

        sources, targets = self._nodes("source"), self._nodes("target")
        values = self[column or next(iter(self._scores()), "score")]
        keys = sources.positions.astype(np.uint64) << np.uint64(32) | targets.positions
        rows = np.unique(keys, return_index=True)[1]
        rows = rows[~np.isnan(values[rows])]
        # scikit-learn's spectral methods refuse 64-bit indices, which unsigned ones would become.
        ends = sources.positions[rows].astype(np.int32), targets.positions[rows].astype(np.int32)
        return sparse.csr_array((values[rows], ends), shape=(len(sources.ids), len(targets.ids)))

    def __repr__(self) -> str:
        grid = self._preview()
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
        return "\n".join([*lines, *self._footer()])

    def _repr_html_(self) -> str:
        def row(cells: Iterable[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        head, *body = self._preview()
        rows = "".join(row(cells, "td") for cells in body)
        footer = "<br>".join(map(html.escape, self._footer()))
        # These classes keep a notebook from typesetting a name such as $x$.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table><thead>{row(head, "th")}</thead>'
            f"<tbody>{rows}</tbody></table><small>{footer}</small></div>"
        )

    def _column(self, name: str) -> Cells:
        if name not in self._cells:
            raise KeyError(f"there is no column {name!r} among {', '.join(self.columns[:20])}")
        return self._cells[name]

    def _nodes(self, name: str) -> NodeColumn:
        cells = self._column(name)
        if not isinstance(cells, NodeColumn):
            raise _core.UsageError(f"the column {name!r} does not hold nodes")
        return cells

    def _scores(self) -> list[str]:
        """The columns of real numbers that are not attributes of the nodes."""
        reals = (
            n for n, c in self._cells.items() if isinstance(c, np.ndarray) and c.dtype == float
        )
        return [name for name in reals if not name.startswith(("source_", "target_"))]

    def _typed(self) -> Iterator[tuple[str, Array]]:
        for name, cells in self._cells.items():
            yield name, cells.typed()[:] if isinstance(cells, NodeColumn) else cells

    def _for_people(self) -> "Table":
        """What the rounded formats show."""
        return self

    def _as_array(self) -> Array | None:
        """What an .npy file holds: only the signatures that `embed` gives have one."""
        numbers = [self[name] for name in self.columns[1:] if name != "side"]
        if self.columns[0] != "node" or {column.dtype for column in numbers} != {np.dtype(float)}:
            return None
        return np.column_stack(numbers)

    def _preview(self) -> list[tuple[str, ...]]:
        """The header and some rows, as text."""
        rows = some_of(len(self), ROWS_SHOWN if len(self) > ROWS_NEVER_CUT else ROWS_NEVER_CUT)
        names = self.columns
        columns = []
        for place in some_of(len(names), COLUMNS_SHOWN):
            values = self._cells[names[place]][np.array(rows, dtype=int)].tolist()
            texts = [
                "…" if -1 in (row, place) else shown(v) for row, v in zip(rows, values, strict=True)
            ]
            columns.append(["…" if place < 0 else shown(names[place]), *texts])
        return list(zip(*columns, strict=True))

    def _joined(self, rows: "Table", parts: Sequence["Table"]) -> "Table":
        """What `concat` returns for `parts`, of which this is the first."""
        return rows

    def _footer(self) -> list[str]:
        return [
            f"[{len(self):,} × {len(self.columns):,}]",
            *(shown(as_note(note).in_keywords) for note in self.notes),
        ]


def concat(tables: Iterable[Table]) -> Table:
    """The rows of tables with the same columns, such as batches, or several graphs' evaluations."""
    parts = list(tables)
    if len({part.columns for part in parts}) != 1:
        raise _core.UsageError("concat needs one or more tables, all with the same columns")

    def join(pieces: Sequence[Cells]) -> Cells:
        nodes = [piece for piece in pieces if isinstance(piece, NodeColumn)]
        if nodes and all(piece.ids is nodes[0].ids for piece in nodes):
            return replace(nodes[0], positions=np.concatenate([piece.positions for piece in nodes]))
        return np.concatenate([piece[:] for piece in pieces])

    cells = {name: join([part._cells[name] for part in parts]) for name in parts[0].columns}
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    inputs = (path for part in parts for path in part._inputs)
    return parts[0]._joined(Table(cells, notes), parts)._read_from(inputs)
