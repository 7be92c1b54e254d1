"""Between the user's node ids and the engine's positions and names.

The engine knows each node by a position and a text. The ids themselves stay here, in an array in
node order, so that they come back as the very objects that were given.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nodekin import _core
from nodekin.sides import plain_ids

Array = NDArray[Any]
Positions = NDArray[np.uint32]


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


class Ids:
    """The nodes of one graph. Without `values`, the ids are the engine's names."""

    def __init__(self, graph: _core.Graph, values: Array | None) -> None:
        self.graph = graph
        self.given = values
        if values is not None:
            values.flags.writeable = False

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
    def plain(self) -> Array:
        """The same, without the prefixes of the ids that both sides have."""
        return to_ids(plain_ids(self.values.tolist()))

    def take(self, positions: Positions) -> Array:
        # A short answer should not wait for a million names to be decoded.
        if self.given is None and len(positions) < len(self) // 8:
            return objects(self.graph.names(np.ascontiguousarray(positions)))
        return self.values.take(positions)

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
        """The position of each id, or else of the node so named; -1 if that needs a message."""
        places = self._find_equal(wanted)
        if len(rest := np.flatnonzero(places < 0)):
            places[rest] = self._by_name.find(list(map(to_text, wanted[rest].tolist())))
        return places

    def _find_equal(self, wanted: Array) -> NDArray[np.int64]:
        if self.given is None or not len(self):
            return np.full(len(wanted), -1)
        if self.given.dtype == object or not is_integer(wanted):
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
        ids = self.given
        if ids is None or ids.dtype == object or not len(ids):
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

    @cached_property
    def _by_name(self) -> _core.NodeIndex:
        return _core.NodeIndex(self.graph)
