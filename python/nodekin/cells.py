"""A result's column: an array, or nodes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nodekin.ids import SIDES, Array, Ids, Positions, objects, to_ids, to_names
from nodekin.sides import SharedId, without_prefixes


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

    @property
    def are_names(self) -> bool:
        """Whether the ids are the names that the engine holds."""
        return isinstance(self.ids, Ids) and self.ids.given is None

    def typed(self) -> "NodeColumn":
        """For Arrow and Polars, whose columns hold integers or text, but no mixture."""
        if self.are_names or self.every_id.dtype != object:
            return self
        ids, positions = self.every_id, self.positions
        if self.every_side is not None and len(positions):
            # Only the sides that the column has decide its type.
            kept = np.isin(self.every_side, np.unique(self.every_side[positions]))
            ids = to_ids(ids[kept].tolist())
            positions = kept.cumsum(dtype=np.uint32)[positions] - np.uint32(1)
        if ids.dtype == object and set(map(type, ids)) - {str}:
            distinct = dict.fromkeys(ids.tolist())
            names = dict(zip(distinct, to_names(distinct), strict=True))
            ids = objects(map(names.get, ids.tolist()))
        return NodeColumn(positions, ids)


Cells = Array | NodeColumn


def is_sound(cells: Cells) -> bool:
    """For a column that was unpickled: whether every node is one of its graph's."""
    if not isinstance(cells, NodeColumn):
        return cells.ndim == 1
    count, sides = len(cells.ids), cells.every_side
    return bool(
        cells.positions.dtype == np.uint32
        and (cells.positions < count).all()
        and (sides is None or (len(sides) == count and np.isin(sides, (-1, 0, 1)).all()))
    )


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
