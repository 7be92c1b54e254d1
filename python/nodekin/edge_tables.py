"""Graphs from tables of edges. The engine chooses the columns and reads the cells.

Integer columns and Arrow's text go to the engine as they are, which numbers them on every core.
Ids of any other type are dictionary-encoded here, so that they come back as the same objects.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count

import numpy as np

from nodekin import _core
from nodekin.frames import Built, Frame, is_missing, refuse_rounded_float32, to_column, to_weights
from nodekin.ids import Array, every_name, is_integer, to_ids, to_names
from nodekin.running import Run


def to_times(values: Array) -> _core.DataColumn:
    if values.dtype.kind == "M":
        values = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return to_column(values)


def encode(ends: list[Array]) -> tuple[list[_core.DataColumn], dict[str, Hashable]]:
    """The columns as codes into one list of names, and the id that each name stands for."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    # Dates would come out of `tolist` as integers.
    cells = (end if end.dtype.kind in "mM" else end.tolist() for end in ends)
    codes = [np.fromiter(map(numbers.__getitem__, end), np.uint32, len(end)) for end in cells]
    ids = dict(zip(to_names(numbers), numbers, strict=True))
    names = ["" if is_missing(one) or one == "" else name for name, one in ids.items()]
    return [_core.DataColumn.texts(names, end) for end in codes], ids


def refuse_numbers_beside_text(name: str, ends: list[Array]) -> None:
    """pandas reads a column as text if one cell is, so a file's node 7 becomes both 7 and "7"."""
    for numbers, others in (ends, ends[::-1]):
        if is_integer(numbers) and others.dtype.kind in "OUT":
            texts = set(map(str, np.unique(numbers).tolist()))
            for text in filter(texts.__contains__, others.tolist()):
                raise _core.Error(
                    f"{name}: one column of ends has the number {text} and the other the "
                    f"text {text!r}; give both one type, or two_mode=True if they are two nodes"
                )


def from_edge_table(name: str, options: _core.ReadOptions, frame: Frame, run: Run) -> Built:
    """The graph and its ids."""
    header, columns = frame.head()
    reader = _core.FrameReader(name, header, columns, options)
    roles = reader.roles
    converters = {roles.weight: to_weights, roles.time: to_times}
    for place, convert in (dict.fromkeys(roles.others, to_column) | converters).items():
        if place is not None:
            columns[place] = frame.texts(place) or convert(frame.array(place))

    def read(ends: list[_core.DataColumn]) -> _core.Graph:
        columns[roles.source], columns[roles.target] = ends
        return run(reader.read, columns)

    places = roles.source, roles.target
    if len(texts := list(filter(None, map(frame.texts, places)))) == 2:
        return read(texts), None
    ends = list(map(frame.array, places))
    for end in ends:
        if end.dtype == np.float32:
            refuse_rounded_float32(name, end)
    if all(map(is_integer, ends)):
        graph = read(list(map(to_column, ends)))
        return graph, graph.numbers()
    if roles.two_mode if options.two_mode is None else options.two_mode:
        # Each side is named on its own, so that neither changes how the other's ids are spelled.
        ([left], left_ids), ([right], right_ids) = (encode([end]) for end in ends)
        graph = read([left, right])
        sided = zip(every_name(graph), graph.parts()["sides"].tolist(), strict=True)
        return graph, to_ids([(right_ids if side else left_ids)[name] for name, side in sided])
    refuse_numbers_beside_text(name, ends)
    encoded, ids = encode(ends)
    graph = read(encoded)
    return graph, to_ids([ids[name] for name in every_name(graph)])
