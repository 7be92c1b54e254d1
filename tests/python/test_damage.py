"""A pickle with one bit flipped is refused or, if it has no checksum, is at least still a graph."""

import contextlib
import pickle
from pathlib import Path

import numpy as np
import pytest

import nodekin as nk

STORED = Path(__file__).resolve().parent.parent / "stored/0.2.0"


def flipped(content, place, bit):
    return content[:place] + bytes([content[place] ^ 1 << bit]) + content[place + 1 :]


def places_of_arrays(value):
    """The pickle, and where in it the bytes of each array lie."""
    buffers = []
    pickle.dumps(value, 5, buffer_callback=buffers.append)
    content, places, end = pickle.dumps(value, 5), [], 0
    for cells in filter(None, (buffer.raw().tobytes() for buffer in buffers)):
        # Each comes after its length, in one byte or in more.
        lengths = (
            len(cells).to_bytes(width, "little") for width in (8, 4, 1) if len(cells) < 256**width
        )
        end = min(
            start + len(length) + len(cells)
            for length in lengths
            if (start := content.find(length + cells, end)) >= 0
        )
        places.append(range(end - len(cells), end))
    return content, places


@pytest.fixture(scope="module")
def graph():
    random = np.random.default_rng(1)
    log = {end: random.integers(1, 30, 200) for end in ("user", "item")}
    log |= {"weight": random.random(200), "time": np.arange(200)}
    films = {"item": [1, 2], "title": ["Up", "Heat"], "year": [2009, 1995]}
    return nk.Graph(log, min_weight=0.1, attributes=films)


@pytest.mark.parametrize("kind", ["graph", "links", "matrix", "evaluation"])
def test_200_flips_in_the_arrays_are_all_refused(graph, kind):
    value = {
        "graph": lambda: graph,
        "links": lambda: graph.predict("l3", k=3),
        "matrix": lambda: graph.matrix("l3"),
        "evaluation": lambda: graph.evaluate_links("l3,pa", runs=2),
    }[kind]()
    content, arrays = places_of_arrays(value)
    assert len(pickle.loads(content)) == len(value)
    assert len(arrays) >= (15 if kind == "graph" else 3)
    random = np.random.default_rng(2)
    for number in range(200):
        place = random.choice(arrays[number % len(arrays)])
        with pytest.raises(nk.Error, match="damaged"):
            pickle.loads(flipped(content, place, int(random.integers(8))))


@pytest.mark.parametrize("node", ["Annabel", ("Annabel", 1), b"Annabel"])
def test_a_flip_in_an_id_that_is_an_object_is_refused(node):
    graph = nk.Graph([(node, "Bo"), ("Bo", "Cy")])
    for value in (graph, graph.similar("cn")):
        content = pickle.dumps(value)
        with pytest.raises(nk.Error, match="damaged"):
            pickle.loads(flipped(content, content.index(b"Annabel"), 1))


class Person:
    """It prints as its address, which unpickling changes."""


def test_ids_of_any_class_are_not_taken_for_damage():
    ids = [Person(), frozenset("abc"), np.str_("x"), np.float32(0.1), np.datetime64("2024"), 2**70]
    graph = nk.Graph([(ids[0], other) for other in ids[1:]])
    assert len(pickle.loads(pickle.dumps(graph))) == 6
    assert len(pickle.loads(pickle.dumps(graph.similar("cn")))) == 20


def without_checksum(graph, **changes):
    parts = graph.__getstate__()[1] | changes
    del parts["checksum"]
    copy = object.__new__(nk.Graph)
    copy.__setstate__((1, parts))
    return copy


@pytest.mark.parametrize("name", ["offsets", "targets", "weights"])
def test_without_a_checksum_every_flip_in_an_undirected_graph_s_rows_is_refused(name):
    graph = nk.Graph([(0, 1, 0.5), (0, 2, 2), (1, 2, 3), (2, 3, 1), (3, 4, 7)])
    assert without_checksum(graph).edge_count == 5
    cells = graph.__getstate__()[1][name]
    for place in range(8 * cells.nbytes):
        damaged = np.frombuffer(flipped(cells.tobytes(), *divmod(place, 8)), cells.dtype)
        with pytest.raises(nk.Error, match="damaged"):
            without_checksum(graph, **{name: damaged})


@pytest.mark.parametrize(
    "changes",
    [
        {"name_bytes": np.frombuffer(b"aac", np.uint8)},
        {"name_bytes": np.frombuffer(b"a\xe2c", np.uint8)},
        {"offsets": np.empty(0, np.uint64)},
        {"weights": np.array([1, np.inf])},
        {"weights": np.array([1, -2.0])},
        {"event_sources": np.array([0, 3], np.uint32)},
        {"event_times": np.array([1.0])},
        {"duplicates_rule": 64},
        {"ids": np.arange(2)},
        {"sides": np.array([0, 1, 1], np.uint8)},
        {"directed": "yes"},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_without_a_checksum_the_structure_is_checked(changes):
    log = {"sender": ["a", "b"], "receiver": ["b", "c"], "weight": [1, 2], "time": [5, 6]}
    assert without_checksum(nk.Graph(log)).directed
    with pytest.raises(nk.Error, match="damaged"):
        without_checksum(nk.Graph(log), **changes)


def test_what_0_2_0_pickled_is_refused_or_still_answers():
    content = (STORED / "graphs.pickle").read_bytes()
    arrays = [
        part.tobytes()
        for graph in pickle.loads(content).values()
        for part in graph.__getstate__()[1].values()
        if isinstance(part, np.ndarray) and part.dtype != object and part.nbytes > 15
    ]
    starts = [(content.index(cells), len(cells)) for cells in arrays if cells in content]
    assert len(starts) > 15
    random = np.random.default_rng(3)
    answered = 0
    for number in range(200):
        start, size = starts[number % len(starts)]
        damaged = flipped(content, start + int(random.integers(size)), int(random.integers(8)))
        with contextlib.suppress(nk.Error):
            for graph in pickle.loads(damaged).values():
                assert set(graph.similar("cn")["target"]) <= set(graph.nodes)
            answered += 1
    # The rest are in the weights and times of arcs, and in ids, which could have had any value.
    assert answered < 80


def test_a_result_of_0_2_0_with_a_node_out_of_range_is_refused():
    content = (STORED / "results.pickle").read_bytes()
    targets = pickle.loads(content)["top"].positions("target").tobytes()
    with pytest.raises(nk.Error, match="result is damaged"):
        pickle.loads(flipped(content, content.index(targets), 6))
