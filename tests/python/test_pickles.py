"""What release 0.2.0 pickled opens whole."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import nodekin as nk

STORED = Path(__file__).resolve().parent.parent / "stored/0.2.0"
SHOP = {"user": [1, 1, 2, 2, 3, 3], "item": [1, 2, 1, 7, 2, 7]}


@pytest.fixture(params=["as stored", "pickled again"])
def load(request):
    def read(name):
        found = pickle.loads((STORED / f"{name}.pickle").read_bytes())
        return pickle.loads(pickle.dumps(found)) if request.param == "pickled again" else found

    return read


@pytest.mark.parametrize(
    ("name", "left", "right", "edges"),
    [
        ("file", ["1", "2", "3"], ["1", "2", "7", "left:9"], 7),
        ("labels", ["Rex", "Ann"], ["Rex", "Tom"], 3),
        ("integers", [1, 2, 3], [1, 2, 7], 6),
        ("tuples", [(0, 1), 2], [(0, 1), "x"], 3),
        ("matrix", [0, 1, 2], [0, 1, 2, 3], 7),
    ],
)
def test_two_mode_graphs_lose_their_prefixes(load, name, left, right, edges):
    graph = load("graphs")[name]
    assert graph.nodes.tolist() == left + right
    assert list(map(type, graph.nodes.tolist())) == list(map(type, left + right))
    assert graph.sides.tolist() == [0] * len(left) + [1] * len(right)
    assert graph.edge_count == edges
    found = graph.score([(left[0], right[0])], "pa")
    assert (found.positions("source")[0], found.positions("target")[0]) == (0, len(left))
    parts = graph.explain(left[0], left[1], "cn")
    assert parts["item"][parts["step"] == "part"][0] in map(str, right)


def test_a_migrated_graph_answers_as_a_new_one(load):
    old, new = load("graphs")["integers"], nk.Graph(SHOP)
    assert (old.to_scipy() != new.to_scipy()).nnz == 0
    for side in ("user", "item"):
        assert list(old.predict("l3", side=side)) == list(new.predict("l3", side=side))
    assert list(old.score(SHOP, "pa")) == list(new.score(SHOP, "pa"))
    assert load("graphs")["labels"].predict("l3", node="4", side="right")["target"] == ["Rex"]


def test_a_one_mode_graph_keeps_its_weights_times_and_dropped_pairs(load):
    graph = load("graphs")["log"]
    assert (graph.name, graph.directed, graph.nodes.tolist()) == ("log.csv", True, list("abcd"))
    assert graph.to_scipy().toarray().tolist() == [
        [0, 2, 4, 0],
        [0, 0, 3, 0],
        [0] * 4,
        [5, 0, 0, 0],
    ]
    # The arc from c to d was too light, so it is neither there nor proposed.
    assert graph.predict("cn", node="c")["target"].tolist() == ["a", "b"]
    [split] = graph.link_splits(temporal=True, holdout=0.25, all_nodes=True)
    assert list(split.positives) == [("d", "a")]
    assert "from 'sender' to 'receiver'" in graph.summary


def test_results_lose_their_prefixes_but_not_their_sides(load):
    results = load("results")
    assert list(results["top"]) == [(1, 7, 1, 1), (2, 2, 2, 1), (3, 1, 3, 1)]
    assert results["top"]["source"].dtype == np.int64
    mixed = results["both sides"]
    assert mixed["source"].tolist() == [1, 2, 3, 1, 2, 7]
    # The side of an id that only one side has was not stored.
    assert mixed["side"].tolist() == ["left", "left", "", "right", "right", ""]
    assert mixed["target_side"].tolist() == ["left"] * 3 + ["right"] * 3
    assert mixed.notes == ("6 sources had a tie at place 1, settled by node order",)
    assert list(results["joined"])[:6] == list(mixed)
    assert results["of a file"]["source"].tolist() == ["1", "2", "3", "1", "2", "7", "left:9"]
    assert list(results["by side"])[1] == (2, 0, 2, 1, 2, 1)
    matrix = results["matrix"]
    assert matrix.sources.tolist() == matrix.targets.tolist() == [1, 2, 3, 1, 2, 7]
    assert matrix.columns == ("source", "side", "left 1", "left 2", "3", "right 1", "right 2", "7")
    assert np.nansum(matrix.values) == 30 * 4


def test_other_results_are_as_they_were(load):
    results = load("results")
    assert results["one mode"]["target"].tolist() == list("baab")
    evaluation = results["evaluation"]
    assert evaluation.means("auc").items() >= {"cn": 0.53125, "pa": 0.46875}.items()
    assert len(evaluation.curves) > 0
    assert "cn" in evaluation.differences["measure"]
    for result in results.values():
        assert result.to_arrow().num_rows == len(result.to_pandas()) == len(result)
        assert "left:1" not in repr(result)


def test_the_new_format_keeps_headings_and_attributes():
    graph = nk.Graph(
        {"actor": [1, 2], "film": [1, 1]},
        two_mode=True,
        attributes={"film": [1], "title": ["Up"], "year": [2009]},
    )
    assert graph.__getstate__()[0] == 3
    copy = pickle.loads(pickle.dumps(graph))
    assert next(iter(copy.embed(side="film", show="title,year")))[:3] == (1, "Up", 2009)


def test_an_old_pickle_with_a_node_out_of_range_is_refused():
    stored = (STORED / "graphs.pickle").read_bytes()
    targets = np.array([3, 4, 3, 5, 4, 5, 6], np.uint32).tobytes()
    assert targets in stored
    with pytest.raises(nk.Error, match="damaged"):
        pickle.loads(stored.replace(targets, b"\x83" + targets[1:]))
