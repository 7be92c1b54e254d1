"""Graphs from adjacency matrices, and telling a matrix from a table of edges."""

from typing import Any

import numpy as np

from nodekin import _core
from nodekin.frames import Built, Frame, is_a, to_column, to_weights
from nodekin.ids import Array, to_ids, to_names, to_text
from nodekin.running import Run


def compressed(matrix: Any) -> tuple[Array, Array, Array]:
    """The offsets, columns and values of the cells that are not 0."""
    if isinstance(matrix, np.ndarray):
        cells = np.asarray(np.ma.filled(matrix, 0))
        rows, columns = np.nonzero(cells)
        return np.searchsorted(rows, np.arange(len(cells) + 1)), columns, cells[rows, columns]
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix.indptr, matrix.indices, matrix.data


def from_matrix(
    name: str, options: _core.ReadOptions, matrix: Any, ids: Array | None, run: Run
) -> Built:
    if matrix.ndim != 2:
        raise _core.Error(f"{name}: a matrix has two dimensions, not {matrix.ndim}")
    height, width = matrix.shape
    two_mode = options.two_mode
    if height != width and two_mode is False:
        raise _core.Error(f"{name}: a matrix of {height} × {width} cannot be one-mode")
    narrow = width in (2, 3) or height == 2
    if height != width and narrow and isinstance(matrix, np.ndarray) and not two_mode:
        as_edges = (
            f"columns={(1, 2, 3)[:width]}" if width in (2, 3) else "array.T and columns=(1, 2)"
        )
        raise _core.Error(
            f"{name}: an array of {height} × {width} could be a list of edges or a two-mode "
            f"matrix; give {as_edges}, or two_mode=True"
        )
    two_mode = two_mode or height != width
    offsets, columns, values = compressed(matrix)
    weights = None if options.build.unweighted or (values == 1).all() else to_weights(values)
    targets = columns.view(np.uint32) if columns.dtype == np.int32 else columns.astype(np.uint32)
    if ids is None:
        ids = np.arange(height)
    names = to_names(ids) if ids.dtype == object else None
    sides = np.empty(0, np.uint8)
    if two_mode:
        ids = np.concatenate([ids, ids if height == width else np.arange(width)])
        names = names and 2 * names
        targets = targets + np.uint32(height)
        sides = np.repeat(np.array([0, 1], np.uint8), [height, width])
    nodes = _core.DataColumn.texts(names) if names else to_column(ids)
    edges = offsets.astype(np.int64), targets, weights, False if two_mode else None
    return run(_core.read_nodes_and_edges, name, options, nodes, sides, *edges, []), ids


def is_labelled_matrix(source: Any, two_mode: bool | None) -> bool:
    """A pandas frame whose rows have the labels of its columns, or numbers under some shared names.

    Two or three edges in a frame with numbered columns would pass for one.
    """
    if not is_a(source, "pandas", "DataFrame") or not source.index.is_unique:
        return False
    shared = [label for label in source.columns if label in source.index]
    if len(set(shared)) == len(source.index) == len(source.columns):
        return list(source.columns) not in ([0, 1], [0, 1, 2])
    return (
        not two_mode
        and source.columns.is_unique
        and any(isinstance(label, str) and not label.isdigit() for label in shared)
        and all(dtype.kind in "biuf" for dtype in source.dtypes)
    )


def from_labelled_matrix(name: str, options: _core.ReadOptions, frame: Any, run: Run) -> Built:
    """As in a file, the columns come first in node order, and then the rows that they lack."""
    labels = list(dict.fromkeys([*frame.columns, *frame.index]))
    square = frame.reindex(index=labels, columns=labels, fill_value=0).fillna(0)
    return from_matrix(name, options, square.infer_objects().to_numpy(), to_ids(labels), run)


def refuse_hidden_matrix(source: Any, frame: Frame) -> None:
    """The first columns of a matrix would pass for the ends and weights of edges."""
    if is_a(source, "pandas", "DataFrame") and None not in (source.index.name, source.columns.name):
        raise _core.Error(
            "this frame seems to be a cross table; pass frame.stack().dropna().reset_index() with "
            "columns=(1, 2, 3), and two_mode=True if its rows and columns are different nodes"
        )
    size = len(frame.columns)
    numbered = frame.labels in ([], list(range(size)))
    if not numbered and len(frame) == size - 1 > 1 and frame.array(0).tolist() == frame.labels[1:]:
        raise _core.Error(
            "this table seems to be a matrix with its row labels in the first column; pass a "
            f"pandas frame with them as its index, as in frame.set_index({frame.heading(0)})"
        )
    square = numbered and len(frame) == size > 2
    if square and all(to_text(frame.array(place)[place]) in ("0", "0.0") for place in range(size)):
        raise _core.Error(
            f"these {size} rows could be a matrix or a list of edges; pass numpy.array(rows), or "
            "give columns"
        )
