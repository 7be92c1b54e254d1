"""Between the user's node ids and the engine's positions and names.

The engine knows each node by a position and a text. The ids themselves stay here, in an array in
node order, so that they come back as the very objects that were given. In a two-mode graph a node
is a side and an id, so the array may hold an id twice.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nodekin import _core

Array = NDArray[Any]
Positions = NDArray[np.uint32]

SIDES = ("left", "right")


def objects(values: Iterable[object]) -> Array:
    """One dimension, even if the values are tuples."""
    return np.fromiter(values, dtype=object)


def is_integer(values: Array) -> bool:
    """Whether they all fit int64."""
    return values.dtype.kind == "i" or (values.dtype.kind == "u" and values.max(initial=0) < 2**63)


def to_ids(values: Sequence[Hashable]) -> Array:
    """Integers as int64, and anything else as objects."""
    kinds = set(map(type, values))
    if kinds and all(kind is int or issubclass(kind, np.integer) for kind in kinds):
        try:
            return np.fromiter(values, np.int64, len(values))
        except OverflowError:
            pass
    return objects(values)


def to_text(value: object) -> str:
    text = str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def to_names(ids: Iterable[Hashable]) -> list[str]:
    """A distinct text, not empty, for each of these distinct ids."""
    names = list(map(to_text, ids))
    taken = set(names)
    if len(taken) == len(names) and "" not in taken:
        return names
    seen = {""}
    for place, name in enumerate(names):
        if name in seen:
            names[place] = f"{name}#{place}"
            while names[place] in taken:
                names[place] += "#"
        seen.add(name)
    return names


def every_name(graph: _core.Graph) -> list[str]:
    return graph.names(np.arange(graph.nodes, dtype=np.uint32))


def ids_of(graph: _core.Graph, *, infer: bool = False) -> Array | None:
    """For a graph from a file: its ids, unless they are all just its names.

    Those that the file typed as numbers are integers. With `infer`, so are those that look it.
    """
    integers = np.array(graph.integer_sides(infer))
    if not integers.any():
        return None
    numbers: Array = graph.numbers()
    if integers.all():
        return numbers
    return np.where(integers[graph.parts()["sides"]], numbers, objects(every_name(graph)))


class Index:
    """Finds ids, by equality, among distinct ones."""

    def __init__(self, values: Array) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def subtract(self, wanted: Array) -> Positions | None:
        """The positions, if the ids count upwards and every one wanted is among them."""
        if self._first is None or not len(wanted) or wanted.dtype.kind not in "iu":
            return None
        if int(wanted.min()) < self._first or int(wanted.max()) >= self._first + len(self):
            return None
        # Positions have 32 bits, so the higher ones cancel.
        positions = wanted.astype(np.uint32)
        positions -= np.uint32(self._first % 2**32)
        return positions

    def find(self, wanted: Array) -> NDArray[np.int64]:
        """The position of each, or -1."""
        if not len(self):
            return np.full(len(wanted), -1)
        if self.values.dtype == object or not is_integer(wanted):
            find = self._by_id.get
            return np.fromiter((find(one, -1) for one in wanted.tolist()), np.int64, len(wanted))
        wanted = wanted.astype(np.int64, copy=False)
        order, ascending = self._sorted
        # In ascending order, the searches stay in the cache.
        turn = np.argsort(wanted)
        ranks = np.empty_like(turn)
        ranks[turn] = np.searchsorted(ascending, wanted[turn])
        found = ascending.take(ranks, mode="clip") == wanted
        return np.where(found, order.take(ranks, mode="clip"), -1)

    @cached_property
    def _first(self) -> int | None:
        ids = self.values
        if ids.dtype == object or not len(ids):
            return None
        counts = int(ids[-1]) - int(ids[0]) == len(ids) - 1 and (ids[1:] > ids[:-1]).all()
        return int(ids[0]) if counts else None

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        order = np.argsort(self.values, kind="stable")
        return order, self.values[order]

    @cached_property
    def _by_id(self) -> dict[Hashable, int]:
        return {one: place for place, one in enumerate(self.values.tolist())}


class Ids:
    """The nodes of one graph. Without `values`, the ids are the engine's names."""

    def __init__(self, graph: _core.Graph, values: Array | None) -> None:
        self.graph = graph
        self.given = values
        if values is not None:
            values.flags.writeable = False
        self._indexes: dict[int, tuple[Index, Array | None]] = {}

    def __len__(self) -> int:
        return self.graph.nodes

    @cached_property
    def values(self) -> Array:
        if self.given is not None:
            return self.given
        names = objects(every_name(self.graph))
        names.flags.writeable = False
        return names

    @cached_property
    def sides(self) -> Array | None:
        return self.graph.parts()["sides"] if self.graph.two_mode else None

    @property
    def shared(self) -> bool:
        """Whether some id is on both sides."""
        return self.graph.two_mode and self._by_name.sides_share_names

    def keys(self) -> list[Hashable]:
        """Distinct: the ids or, if the sides share any, pairs such as ("left", 1)."""
        ids: list[Hashable] = self.values.tolist()
        if self.sides is None or not self.shared:
            return ids
        return [(SIDES[side], one) for side, one in zip(self.sides.tolist(), ids, strict=True)]

    def side_name(self, side: int) -> str:
        """The side's heading, or else left or right."""
        headings = self.graph.headings
        return SIDES[side] if headings[0].lower() in ("", "source") else headings[side]

    def captions(self, positions: Positions) -> list[str]:
        """The names for a figure or a page, such as "item 7" if the sides share ids."""
        names = self.graph.names(np.ascontiguousarray(positions))
        if self.sides is None or not self.shared:
            return names
        kinds = [self.side_name(side) for side in (0, 1)]
        sides = self.sides[positions].tolist()
        return [f"{kinds[side]} {name}" for side, name in zip(sides, names, strict=True)]

    def take(self, positions: Positions) -> Array:
        # A short answer should not wait for a million names to be decoded.
        if self.given is None and len(positions) < len(self) // 8:
            return objects(self.graph.names(np.ascontiguousarray(positions)))
        return self.values.take(positions)

    def find(self, wanted: Array, scope: _core.Scope) -> Array:
        """The position of each id, or else of the node so named; -1 if that needs a message."""
        places = self._find_equal(wanted, scope.side)
        if places.dtype == np.uint32 or not len(rest := np.flatnonzero(places < 0)):
            return places
        if self.graph.two_mode and not scope.stated and not self.shared:
            places[rest] = self._find_equal(wanted[rest], 1 - scope.side)
            rest = rest[places[rest] < 0]
        places[rest] = self._by_name.find(list(map(to_text, wanted[rest].tolist())), scope)
        return places

    def _find_equal(self, wanted: Array, side: int) -> Array:
        """Positions if all are found by subtraction; otherwise int64, with -1."""
        if self.given is None:
            return np.full(len(wanted), -1)
        index, members = self._index(side if self.graph.two_mode else 0)
        places = index.subtract(wanted)
        found: Array = index.find(wanted) if places is None else places
        return found if members is None else members[found]

    def _index(self, side: int) -> tuple[Index, Array | None]:
        """Of one side's ids, and their positions in the graph with a last entry for -1."""
        if side not in self._indexes:
            ids, members = self.values, None
            if self.sides is not None:
                members = np.append(np.flatnonzero(self.sides == side), -1)
                ids = ids[members[:-1]]
                ids = to_ids(ids.tolist()) if ids.dtype == object else ids
            self._indexes[side] = Index(ids), members
        return self._indexes[side]

    @cached_property
    def _by_name(self) -> _core.NodeIndex:
        return _core.NodeIndex(self.graph)
