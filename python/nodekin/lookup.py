"""The nodes, pairs and labels that a call names, as positions."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from operator import is_not
from typing import Any

import numpy as np

from nodekin import _core
from nodekin._core import OptionType
from nodekin.frames import Frame, is_missing, to_array
from nodekin.ids import Array, Ids, Positions, is_integer, objects, to_ids, to_text
from nodekin.notes import Note
from nodekin.running import Path, Run
from nodekin.sides import PREFIXES
from nodekin.table import NodeColumn, Table

Nodes = Iterable[Hashable] | os.PathLike[str] | NodeColumn
Pairs = Path | Iterable[Any]
Labels = Path | Mapping[Any, Any]
Ends = tuple[Positions, Positions]


def is_file(kind: OptionType, value: object) -> bool:
    """Whether this value of an option is a path. Among nodes, a string is likelier to be an id."""
    tables = OptionType.pairs, OptionType.links, OptionType.labels
    return isinstance(value, os.PathLike) or (isinstance(value, str) and kind in tables)


@dataclass
class Lookup:
    ids: Ids
    run: Run
    skip_unknown: bool | None
    """None for a call that has no such keyword."""

    def places(self, *columns: Array) -> list[Array]:
        """Each column's positions, with -1 for an unknown node that is skipped."""
        found = [self.ids.find(column) for column in columns]
        rest = [np.flatnonzero(places < 0) for places in found]
        if any(map(len, rest)):
            names = [
                [*map(to_text, c[rows].tolist())] for c, rows in zip(columns, rest, strict=True)
            ]
            distinct = list(dict.fromkeys(name for some in names for name in some))
            settled = self.run(_core.find_nodes, self.ids.graph, distinct, self.skip_unknown)
            # What is left are names that could mean two nodes, which the engine has now noted.
            by_name = dict(
                zip(self.ids.graph.names(np.array(settled, np.uint32)), settled, strict=True)
            )
            for places, rows, some in zip(found, rest, names, strict=True):
                places[rows] = [by_name.get(name, -1) for name in some]
        return found

    def find(self, *columns: Array) -> list[Positions]:
        """The same without the rows that have such a node."""
        quick = [places for places in map(self.ids.subtract, columns) if places is not None]
        if len(quick) == len(columns):
            return quick
        found = self.places(*columns)
        known = np.all([places >= 0 for places in found], axis=0)
        return [places.astype(np.uint32)[known] for places in found]

    def nodes(self, nodes: Any) -> Positions:
        if isinstance(nodes, NodeColumn):
            return nodes.positions
        if isinstance(nodes, str | bytes):
            raise TypeError(
                f"expected several nodes; write [{nodes!r}], or a pathlib.Path for a file"
            )
        wanted = to_array(nodes)
        # True and False would find the nodes 1 and 0.
        if len(wanted) and all(isinstance(one, bool | np.bool_) for one in wanted):
            raise TypeError("expected ids, not a mask; write graph.nodes[mask]")
        return self.find(wanted)[0]

    def pairs(self, pairs: Any) -> Ends:
        if isinstance(pairs, Table):
            ends = pairs._nodes("source"), pairs._nodes("target")
            if all(end.ids is self.ids for end in ends):
                return ends[0].positions, ends[1].positions
        return self._ends(Frame(pairs))

    def links(self, pairs: Any) -> Ends:
        """Pairs that are all links. A third column might say that some are not."""
        frame = Frame(pairs)
        if len(frame.columns) != 2:
            raise _core.UsageError("test takes two columns, with only the pairs that are links")
        return self._ends(frame)

    def labels(self, labels: Any) -> list[tuple[int, bytes]]:
        if not hasattr(labels, "items"):
            raise TypeError("labels must map ids to labels, as dict(zip(graph.nodes, labels)) does")
        rows = [(node, label) for node, label in labels.items() if not is_missing(label)]
        [places] = self.places(to_ids([node for node, _ in rows]))
        # Equal labels, such as 1 and 1.0, must have one text.
        texts = {label: repr(label).encode() for _, label in rows}
        placed = zip(places.tolist(), rows, strict=True)
        return [(place, texts[label]) for place, (_, label) in placed if place >= 0]

    def _ends(self, frame: Frame) -> Ends:
        places, sided = (0, 1), False
        if frame.labels:
            roles = frame.pair_columns(self.ids.graph)
            places, sided = (roles.source, roles.target), roles.two_mode
        elif len(frame) == 2 < len(frame.columns) and all(map(is_integer, frame.columns)):
            raise _core.UsageError(
                "these two rows could be two pairs, or the sources and the targets; give two "
                "columns, as array.T or zip(sources, targets) does"
            )
        ends = list(map(frame.array, places))
        if sided:
            given, ends = ends, list(map(self._on_side, ends, PREFIXES))
            if any(map(is_not, given, ends)):
                left, right = map(frame.heading, places)
                self.run.notes.append(
                    Note(f"{left} is taken as the left side and {right} as the right")
                )
        sources, targets = self.find(*ends)
        return sources, targets

    def _on_side(self, column: Array, prefix: str) -> Array:
        """Below headings such as user and item, an id that both sides have is its column's."""
        rows = np.flatnonzero(self.ids.find(column) < 0)
        names = objects(prefix + to_text(one) for one in column[rows].tolist())
        shared = self.ids.find(names) >= 0
        if shared.any():
            column = column.astype(object)
            column[rows[shared]] = names[shared]
        return column
