"""The nodes, pairs and labels that a call names, as positions."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nodekin import _core
from nodekin._core import OptionType, Scope
from nodekin.frames import Frame, is_missing, to_array
from nodekin.ids import SIDES, Array, Ids, Positions, is_integer, to_ids, to_names, to_text
from nodekin.running import Path, Run
from nodekin.table import NodeColumn, Table

Nodes = Iterable[Hashable] | os.PathLike[str] | NodeColumn
Pairs = Path | Iterable[Any]
Labels = Path | Mapping[Any, Any]
Ends = tuple[Positions, Positions]
# Some ids, their scope, and perhaps a side for each, which overrules the scope unless it is -1.
Wanted = tuple[Array, Scope, Array | None]
# An id, its label, and its side or -1.
Labelled = tuple[Any, Any, int]

ON_SIDE = Scope(0, True), Scope(1, True)


def is_file(kind: OptionType, value: object) -> bool:
    """Whether this value of an option is a path. Among nodes, a string is likelier to be an id."""
    tables = OptionType.pairs, OptionType.links, OptionType.labels
    return isinstance(value, os.PathLike) or (isinstance(value, str) and kind in tables)


def heading_of(column: object) -> list[str]:
    """The name of a Series or an index, which says which side its ids are on as a file's does."""
    name = getattr(column, "name", None)
    return [to_text(name)] if isinstance(name, str) else []


def sides_in(frame: Frame, *labels: str) -> Array | None:
    """A column of sides, as a result or its `by_side()` has."""
    numbers = {0: 0, 1: 1} | {side: number for number, side in enumerate(SIDES)}
    for label in set(labels) & set(frame.labels):
        cells = frame.array(frame.labels.index(label)).tolist()
        return np.array([numbers.get(cell, -1) for cell in cells], np.int8)
    return None


def labelled_ids(labels: Any, *, as_sets: bool) -> tuple[list[Labelled], list[str]]:
    """The rows, and the ids' heading if they have one."""
    if hasattr(type(labels), "columns"):
        frame = Frame(labels)
        others = [name for name in frame.labels if name not in ("label", "side")]
        heading = others[0] if len(others) == 1 else "node"
        if not {heading, "label"} <= set(frame.labels):
            raise _core.UsageError("a table of labels needs the columns node and label")
        ids, values = (frame.array(frame.labels.index(name)) for name in (heading, "label"))
        sides = (
            labels._nodes("node").sides if isinstance(labels, Table) else sides_in(frame, "side")
        )
        stated = [-1] * len(ids) if sides is None else sides.tolist()
        return list(zip(ids.tolist(), values.tolist(), stated, strict=True)), [to_text(heading)]
    if not hasattr(labels, "items"):
        raise TypeError("labels must map ids to labels, as dict(zip(graph.nodes, labels)) does")
    rows = list(labels.items())

    def holds_ids(value: object) -> bool:
        """A label is hashable. A tuple or a frozenset is too, but is likelier to be a set."""
        if as_sets and isinstance(value, Iterable):
            return not isinstance(value, str | bytes)
        return not isinstance(value, Hashable)

    if all(holds_ids(value) for _, value in rows):
        return [(node, label, -1) for label, ids in rows for node in ids], []
    return [(node, label, -1) for node, label in rows], heading_of(getattr(labels, "index", None))


@dataclass
class Lookup:
    ids: Ids
    run: Run
    options: _core.LookupOptions
    required: bool = False
    """Whether the call cannot go on without every node."""

    def places(self, *columns: Wanted) -> list[Array]:
        """Each column's positions, with -1 for an unknown node that is skipped."""
        found, missed, names = [], [], []
        for ids, scope, sides in columns:
            places = self.ids.find(ids, scope)
            scopes = (*ON_SIDE, scope)
            if sides is not None and self.ids.graph.two_mode:
                for side in (0, 1):
                    places[sides == side] = self.ids.find(ids[sides == side], scopes[side])
            rows = np.flatnonzero(places < 0) if places.dtype != np.uint32 else np.empty(0, int)
            own = [-1] * len(rows) if sides is None else sides[rows].tolist()
            texts = map(to_text, ids[rows].tolist())
            names += [(text, scopes[side]) for text, side in zip(texts, own, strict=True)]
            found.append(places)
            missed.append(rows)
        if names:
            # The engine words the error, or finds the names that call for a note.
            nodes = self.run(_core.locate_nodes, self.ids.graph, names, self.options, self.required)
            settled = (-1 if node is None else node for node in nodes)
            for places, rows in zip(found, missed, strict=True):
                places[rows] = np.fromiter(settled, np.int64, len(rows))
        return found

    def find(self, *columns: Wanted) -> list[Positions]:
        """The same without the rows that have such a node."""
        found = self.places(*columns)
        if all(places.dtype == np.uint32 or places.min(initial=0) == 0 for places in found):
            return [places.astype(np.uint32, copy=False) for places in found]
        known = np.all([places >= 0 for places in found], axis=0)
        return [places.astype(np.uint32)[known] for places in found]

    def one(self, node: Hashable) -> Wanted:
        if isinstance(node, NodeColumn):
            return node[:], self.options.source, node.sides
        return to_ids([node]), self.options.source, None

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
        return self.find((wanted, self._under(heading_of(nodes)).source, None))[0]

    def pairs(self, pairs: Any) -> Ends:
        if not isinstance(pairs, Table):
            return self._ends(Frame(pairs))
        first, second = pairs._nodes("source"), pairs._nodes("target")
        if first.ids is second.ids is self.ids:
            return first.positions, second.positions
        scopes = self._under(["", ""])
        sources, targets = self.find(
            (first[:], scopes.source, first.sides), (second[:], scopes.target, second.sides)
        )
        return sources, targets

    def partners(self, pairs: Any, other: "Lookup") -> Ends:
        """Pairs of one of these nodes and one of `other`'s, which is on the same side."""
        if isinstance(pairs, Table):
            first, second = pairs._nodes("source"), pairs._nodes("target")
            ours, theirs, sides = first[:], second[:], first.sides
        else:
            maps_ids = isinstance(pairs, dict) and all(
                isinstance(one, Hashable) for one in pairs.values()
            )
            frame = Frame(list(pairs.items()) if maps_ids else pairs)
            roles = frame.pair_columns(self.ids.graph) if frame.labels else None
            ours, theirs = map(frame.array, (roles.source, roles.target) if roles else (0, 1))
            sides = sides_in(frame, "side")
        [sources] = self.places((ours, self.options.source, sides))
        if self.ids.sides is not None:
            sides = np.where(sources < 0, -1, self.ids.sides[sources].astype(np.int8))
        [targets] = other.places((theirs, self.options.source, sides))
        known = (sources >= 0) & (targets >= 0)
        return sources[known].astype(np.uint32), targets[known].astype(np.uint32)

    def links(self, pairs: Any) -> Ends:
        """Pairs that are all links. A third column might say that some are not."""
        frame = Frame(pairs)
        if len(frame.columns) != 2:
            raise _core.UsageError("test takes two columns, with only the pairs that are links")
        return self._ends(frame)

    def labels(self, labels: Any, *, as_sets: bool) -> list[tuple[int, bytes]]:
        rows, headings = labelled_ids(labels, as_sets=as_sets)
        rows = [row for row in rows if not is_missing(row[1])]
        scope = self._under(headings).source
        sides = np.array([side for _, _, side in rows], np.int8)
        [places] = self.places((to_ids([node for node, _, _ in rows]), scope, sides))
        # Equal labels, such as 1 and 1.0, must have one text, and 1 and "1" two.
        distinct = dict.fromkeys(label for _, label, _ in rows)
        texts = dict(zip(distinct, map(str.encode, to_names(distinct)), strict=True))
        placed = zip(places.tolist(), rows, strict=True)
        return [(place, texts[label]) for place, (_, label, _) in placed if place >= 0]

    def _under(self, headings: list[str]) -> _core.LookupOptions:
        return _core.under_headings(self.ids.graph, self.options, headings)

    def _ends(self, frame: Frame) -> Ends:
        places, headings = (0, 1), ["", ""]
        if frame.labels:
            roles = frame.pair_columns(self.ids.graph)
            places = roles.source, roles.target
            headings = [to_text(frame.labels[place]) for place in places]
        elif len(frame) == 2 < len(frame.columns) and all(map(is_integer, frame.columns)):
            raise _core.UsageError(
                "these two rows could be two pairs, or the sources and the targets; give two "
                "columns, as array.T or zip(sources, targets) does"
            )
        scopes = self._under(headings)
        first, second = sides_in(frame, "side", "source_side"), sides_in(frame, "target_side")
        if first is not None and second is None and not scopes.target.stated:
            second = np.where(first < 0, -1, 1 - first)
        sources, targets = self.find(
            (frame.array(places[0]), scopes.source, first),
            (frame.array(places[1]), scopes.target, second),
        )
        return sources, targets
