"""Small inputs that other graph tools get wrong. A slash stands for a line break."""

import json
import math

import networkx as nx
import numpy as np
import pytest


@pytest.fixture
def graph(write):
    return lambda text: write("graph", text.replace(" / ", "\n") + "\n")


@pytest.fixture
def measures(nodekin):
    return [row["name"] for row in json.loads(nodekin("measures", "--format", "json").out)]


@pytest.mark.parametrize(
    ("text", "pair", "jaccard", "counts"),
    [
        ("a c / b c / a a", "a b", 1, {"self_loops": 1}),
        ("a c / b c / a d", "a b", 0.5, {"edges": 3}),
        ("a x / a x / a y / b x / b y", "a b", 1, {"duplicates": 1}),
        ("10 30 / 20 30 / 20 40", "10 20", 0.5, {"nodes": 4}),
        ("4294967297 7 / 1 7", "4294967297 1", 1, {"nodes": 3}),
        ("a x#1 / b x#2", "a b", 0, {"nodes": 4}),
        ("\ufeffa,c\r / b,c\r / a,d\r", "a b", 0.5, {"nodes": 4}),
    ],
)
def test_neighbourhoods_are_sets_of_other_nodes(nodekin, graph, text, pair, jaccard, counts):
    (row,) = nodekin("score", graph(text), "--pairs", "-", "-m", "jaccard", text=pair).rows
    assert float(row["jaccard"]) == jaccard
    assert (
        counts.items() <= json.loads(nodekin("info", graph(text), "--format", "json").out).items()
    )


def test_a_node_has_no_score_with_itself(nodekin, graph):
    (row,) = nodekin("score", graph("a a / a b"), "--pairs", "-", "-m", "aa", text="a a").rows
    assert row["aa"] == ""


def test_a_zero_weight_gives_no_nan(nodekin, graph, measures):
    with_zero = graph("a b 0 / b c 1 / c d 2 / d a 1 / d b 3")
    for measure in measures:
        scores = [float(row["score"]) for row in nodekin("similar", with_zero, "-m", measure).rows]
        assert scores, measure
        assert all(map(math.isfinite, scores)), measure


def test_results_use_the_file_s_ids(nodekin, graph):
    (row,) = nodekin("predict", graph("3 1 / 2 1"), "-m", "cn").rows
    assert (row["source"], row["target"]) == ("2", "3")


@pytest.mark.parametrize("measure", ["cn", "resg"])
def test_ties_give_k_rows_in_node_order(nodekin, graph, measure):
    star = graph("z a / z b / z c / z d / z e")
    done = nodekin("similar", star, "-m", measure, "--node", "b", "-k", 2)
    assert [row["target"] for row in done.rows] == ["a", "c"]


@pytest.mark.parametrize("measure", ["redd", "resg", "lre", "relrw"])
def test_a_huge_star_is_searched_despite_its_ties(nodekin, graph, measure):
    star = graph(" / ".join(f"0 {leaf}" for leaf in range(1, 100_001)))
    last = nodekin("similar", star, "-m", measure, "-k", 1).out.splitlines()[-1]
    assert last.split("\t")[0] == "100000"
    assert last.split("\t")[3] == "1"


def test_more_threads_than_nodes_change_nothing(nodekin, graph, measures):
    path = graph("a b 1 / b c 2 / c a 3 / c d 4 / d e 5")
    for measure in measures:
        one, many = (nodekin("similar", path, "-m", measure, "--threads", n) for n in (1, 16))
        assert one.rows
        assert one.out == many.out


def test_simrank_follows_predecessors(nodekin, graph):
    options = ["--directed", "--pairs", "-", "-m", "simrank"]
    done = nodekin("score", graph("r a / r b"), *options, text="a b\nr a\n")
    assert [float(row["simrank"]) for row in done.rows] == pytest.approx([0.8, 0])


def test_katz_counts_every_walk(nodekin, graph, tmp_path):
    path = graph("0 1 / 1 2 / 2 0 / 2 3")
    nodekin("matrix", path, "-m", "katz:beta=0.3", "-o", "katz.npy")
    adjacency = nx.to_numpy_array(nx.read_edgelist(path))
    expected = np.linalg.inv(np.eye(4) - 0.3 * adjacency)
    np.fill_diagonal(expected, np.nan)
    np.testing.assert_allclose(np.load(tmp_path / "katz.npy"), expected, rtol=1e-8)


@pytest.mark.parametrize("measure", ["redd", "resg", "lre"])
def test_every_node_of_a_ring_is_alike(nodekin, graph, measure):
    ring = graph(" / ".join(f"{node} {(node + 1) % 9} 0.1" for node in range(9)))
    assert [row["score"] for row in nodekin("similar", ring, "-m", measure).rows] == ["1"] * 72
