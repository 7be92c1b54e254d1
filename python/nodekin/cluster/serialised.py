"""A graph on its way to the workers, as plain arrays in pieces of bounded size.

Only NumPy is needed to pass a piece on, and no message grows with the graph, so neither the
scheduler's memory nor any limit of 2 or 4 GB is in the way.
"""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.graph import Graph
from nodekin.ids import Array

Piece = dict[str, Array]

BYTES_A_PIECE = 2**26
# All that a query's result depends on. Folders store its digest, so a change needs a new FORMAT.
CONTENT = ["offsets", "targets", "weights", "name_bytes", "name_offsets", "sides"]
CONTENT += ["light_offsets", "light_targets"]


def digest(*arrays: Array) -> str:
    """SHA-256 of each array's size in bytes, as 8 bytes, and then its bytes."""
    hashed = hashlib.sha256()
    for array in arrays:
        hashed.update(array.nbytes.to_bytes(8, "little"))
        hashed.update(np.ascontiguousarray(array).view(np.uint8).data)
    return hashed.hexdigest()


def fingerprint(graph: Graph) -> str:
    """The same for the same nodes, edges and attributes, whatever file or object they came from."""
    parts = graph._graph.parts()
    described = (part for name, part in parts.items() if name.startswith("attribute_"))
    attributes = (
        np.frombuffer(p.encode(), np.uint8) if isinstance(p, str) else p for p in described
    )
    return digest(np.array([graph.directed]), *(parts[name] for name in CONTENT), *attributes)


class SerialisedGraph:
    """A graph, and the other arrays of a request that are as long as it is."""

    def __init__(self, graph: Graph, **extras: Array | None) -> None:
        self.key = uuid.uuid4().hex
        parts = graph._graph.parts()
        self.scalars = {name: one for name, one in parts.items() if not isinstance(one, np.ndarray)}
        self._arrays = {name: one for name, one in parts.items() if name not in self.scalars}
        self._arrays |= {f"+{name}": one for name, one in extras.items() if one is not None}
        self.size = sum(array.nbytes for array in self._arrays.values())

    def pieces(self) -> Iterator[Piece]:
        """Views, not copies. Small arrays share a piece."""
        piece: Piece = {}
        for name, array in self._arrays.items():
            step = BYTES_A_PIECE // array.itemsize
            for start in range(0, max(len(array), 1), step):
                some = array[start : start + step]
                if some.nbytes + sum(one.nbytes for one in piece.values()) > BYTES_A_PIECE:
                    yield piece
                    piece = {}
                piece[name] = some
        yield piece


def unpack(scalars: dict[str, Any], pieces: Iterable[Piece]) -> tuple[_core.Graph, Piece]:
    """The graph and the other arrays. Neither refers to the pieces."""
    arrays = defaultdict(list)
    for piece in pieces:
        for name, array in piece.items():
            arrays[name].append(array)
    extras = {name[1:]: np.concatenate(some) for name, some in arrays.items() if name[0] == "+"}
    return _core.Graph.from_parts(scalars | arrays), extras
