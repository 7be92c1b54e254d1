"""The result of every query: named columns over the engine's own memory."""

import html
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.ids import SIDES, Array, Ids, Positions, objects, to_ids, to_names
from nodekin.notes import as_note
from nodekin.pickles import FORMAT, require_known
from nodekin.sides import SharedId, without_prefixes

ROWS_SHOWN = 20
ROWS_NEVER_CUT = 60
COLUMNS_SHOWN = 12


@dataclass(frozen=True, eq=False)
class NodeColumn:
    """Positions in node order, which become ids only when someone looks."""

    positions: Positions
    ids: Ids | Array
    stored_sides: Array | None = None
    """Each node's side, once the column has been pickled without its graph; -1 if not known."""

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice | Array) -> Array:
        ids = self.ids.take(self.positions[rows])
        # Integers of one side stay an array of integers, whatever the other side has.
        if ids.dtype == object and len(ids) and type(ids[0]) is int and self.every_side is not None:
            return to_ids(ids.tolist())
        return ids

    @property
    def every_id(self) -> Array:
        return self.ids.values if isinstance(self.ids, Ids) else self.ids

    @property
    def every_side(self) -> Array | None:
        return self.ids.sides if isinstance(self.ids, Ids) else self.stored_sides

    @property
    def sides(self) -> Array | None:
        return None if self.every_side is None else self.every_side[self.positions]

    def __reduce__(self) -> tuple[type, tuple[Positions, Array, Array | None]]:
        return NodeColumn, (self.positions, self.every_id, self.every_side)

    def captions(self) -> list[Any]:
        """The ids, with their sides where an id alone could mean two nodes."""
        if isinstance(self.ids, Ids):
            return self.ids.captions(self.positions) if self.ids.shared else list(self[:].tolist())
        ids: list[Any] = self[:].tolist()
        if self.sides is None or len(set(self.ids.tolist())) == len(self.ids):
            return ids
        sided = zip(self.sides.tolist(), ids, strict=True)
        return [one if side < 0 else f"{SIDES[side]} {one}" for side, one in sided]

    def typed(self) -> Array:
        """For Arrow and Polars, whose columns hold integers or text, but no mixture."""
        if isinstance(self.ids, Ids) and self.ids.given is None:
            return self[:]
        ids, positions = self.every_id, self.positions
        if ids.dtype != object:
            return ids.take(positions)
        if self.every_side is not None:
            # Only the sides that the column has decide its type.
            kept = np.isin(self.every_side, np.unique(self.every_side[positions]))
            ids = to_ids(ids[kept].tolist())
            positions = kept.cumsum(dtype=np.uint32)[positions] - np.uint32(1)
        if ids.dtype == object and set(map(type, ids)) - {str}:
            distinct = dict.fromkeys(ids.tolist())
            names = dict(zip(distinct, to_names(distinct), strict=True))
            ids = objects(map(names.get, ids.tolist()))
        return ids.take(positions)


Cells = Array | NodeColumn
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


def from_format_1(cells: Mapping[str, Cells]) -> dict[str, Cells]:
    """Takes the prefixes off the ids. A column that had both kinds gets a column of sides."""
    plain, added = dict(cells), {}
    for name, column in cells.items():
        if isinstance(column, NodeColumn):
            ids, sides = without_prefixes(column.every_id.tolist())
            if (sides < 0).all():
                continue
            plain[name] = NodeColumn(column.positions, to_ids(ids), sides)
            sides = sides[column.positions]
        elif column.dtype == object and any(isinstance(one, SharedId) for one in column):
            ids, sides = without_prefixes(column.tolist())
            plain[name] = to_ids(ids)
        else:
            continue
        if {0, 1} <= set(sides.tolist()):
            added["target_side" if name == "target" else "side"] = objects([*SIDES, ""])[sides]
    return plain | added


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

    def __init__(self, cells: Mapping[str, Cells], notes: Iterable[str] = ()) -> None:
        self._stored = dict(cells)
        self.notes = tuple(map(as_note, notes))

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return FORMAT, {name: part for name, part in vars(self).items() if name != "_cells"}

    def __setstate__(self, state: tuple[int, dict[str, Any]] | dict[str, Any]) -> None:
        version, parts = (1, state) if isinstance(state, dict) else state
        require_known(version, "result")
        vars(self).update(parts)
        if version == 1:
            vars(self).pop("_cells", None)
            self.notes = tuple(map(as_note, self.notes))
            self._migrate()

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
        return Table(cells, self.notes)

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
            else pl.Series(name, values, nan_to_null=True)
            for name, values in self._typed()
        )

    def to_arrow(self) -> Any:
        """A pyarrow Table that shares the numeric columns, with null for a missing value."""
        import pyarrow as pa

        def convert(values: Array) -> Any:
            kind = pa.large_string() if values.dtype == object else None
            return pa.array(values, kind, from_pandas=True)

        return pa.table({name: convert(values) for name, values in self._typed()})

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
        ends = sources.positions[rows], targets.positions[rows]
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
            yield name, cells.typed() if isinstance(cells, NodeColumn) else cells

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
    return parts[0]._joined(Table(cells, notes), parts)
