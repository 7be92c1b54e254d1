"""A graph on its way to the workers, as plain arrays in pieces of bounded size.

Only NumPy is needed to pass a piece on, and no piece grows with the graph, so no limit of 2 or 4 GB
is in the way.
"""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.graph import Graph
from nodekin.ids import Array

Piece = dict[str, Array]

BYTES_A_PIECE = 2**26
REST = "pickled"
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


def size_of(pieces: Sequence[Piece]) -> int:
    return sum(array.nbytes for piece in pieces for array in piece.values())


def pack(graph: _core.Graph, extra: object) -> list[Piece]:
    """The graph's arrays as views, and all else pickled. Small arrays share a piece."""
    parts = graph.parts()
    arrays = {name: one for name, one in parts.items() if isinstance(one, np.ndarray)}
    scalars = {name: one for name, one in parts.items() if name not in arrays}
    arrays[REST] = np.frombuffer(pickle.dumps((scalars, extra)), np.uint8)
    pieces: list[Piece] = [{}]
    for name, array in arrays.items():
        step = BYTES_A_PIECE // array.itemsize
        for start in range(0, max(len(array), 1), step):
            some = array[start : start + step]
            if some.nbytes + size_of(pieces[-1:]) > BYTES_A_PIECE:
                pieces.append({})
            pieces[-1][name] = some
    return pieces


def unpack(pieces: Sequence[Piece]) -> tuple[_core.Graph, Any]:
    """What `pack` was given. The pieces become views of the new graph, which frees their copy."""
    arrays = defaultdict(list)
    for piece in pieces:
        for name, array in piece.items():
            arrays[name].append(array)
    scalars, extra = pickle.loads(b"".join(array.data for array in arrays.pop(REST)))
    graph = _core.Graph.from_parts(scalars | arrays)
    unused = graph.parts()
    for piece in pieces:
        for name in piece.keys() - {REST}:
            piece[name], unused[name] = np.split(unused[name], [len(piece[name])])
    return graph, extra
