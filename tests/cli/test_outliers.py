"""`outliers` as a user runs it."""

import random
from itertools import combinations, product

import pytest


def communities(kind):
    """Twenty groups of twenty nodes, with half of each group's pairs linked and no others."""
    draw = random.Random(1)
    pairs = list(
        product(range(10), range(10, 20)) if kind == "--two-mode" else combinations(range(20), 2)
    )
    return [
        (first + a, first + b)
        for first in range(0, 400, 20)
        for a, b in pairs
        if draw.random() < 0.5
    ]


def as_text(edges):
    return "".join(f"{source}\t{target}\n" for source, target in edges)


@pytest.mark.parametrize("kind", ["--undirected", "--directed", "--two-mode"])
def test_edges_between_groups_come_first(nodekin, write, kind):
    strays = [(3, 55), (101, 252), (222, 397)]
    path = write("graph.tsv", as_text(communities(kind) + strays))
    rows = nodekin("outliers", path, kind, "--edges", "--top", 3).rows
    assert list(rows[0]) == ["source", "target", "rank", "score"]
    assert sorted((int(row["source"]), int(row["target"])) for row in rows) == strays
    [own] = nodekin("outliers", path, kind, "--edges", "--top", 1, "--node", 101).rows
    assert own["target"] == "252"


def test_a_measure_scores_an_edge_as_score_does_without_it(nodekin, lesmis, write):
    [row] = nodekin("outliers", lesmis, "--edges", "-m", "ppr", "--top", 1).rows
    ends = {row["source"], row["target"]}
    lines = [line for line in lesmis.read_text().splitlines() if set(line.split(",")[:2]) != ends]
    pair = f"{row['source']},{row['target']}"
    [scored] = nodekin(
        "score", write("rest.csv", "\n".join(lines)), "--pairs", "-", "-m", "ppr", text=pair
    ).rows
    assert float(row["score"]) == pytest.approx(float(scored["ppr"]), rel=1e-7)


@pytest.mark.parametrize("measure", [[], ["-m", "ra"], ["-m", "profile"]])
def test_a_group_of_odd_nodes_does_not_hide_itself(nodekin, write, measure):
    draw = random.Random(2)
    spam = [(node, target) for node in range(400, 405) for target in draw.sample(range(400), 25)]
    path = write("graph.tsv", as_text(communities("") + spam))
    rows = nodekin("outliers", path, "--top", 10, *measure).rows
    assert list(rows[0]) == ["node", "rank", "score", "because"]
    rows = [row for row in rows if int(row["node"]) >= 400]
    assert len(rows) == 5
    assert all(
        ("linked to each other" if "profile" in measure else "edges") in row["because"]
        for row in rows
    )


@pytest.mark.parametrize("kind", ["clique", "--undirected", "--directed", "--two-mode"])
def test_a_group_too_large_to_have_a_rare_role_is_found_by_its_neighbours(nodekin, write, kind):
    draw = random.Random(3)
    edges = [(draw.randrange(1000), draw.randrange(1000, 2000)) for _ in range(6000)]
    group = draw.sample(range(1000), 28)
    planted = combinations(group, 2) if kind == "clique" else product(group, range(1000, 1025))
    path = write("graph.tsv", as_text([*edges, *planted]))
    rows = nodekin("outliers", path, "--top", 180, kind.replace("clique", "--undirected")).rows
    found = {int(row["node"]) for row in rows if "it shares" in row["because"]}
    assert found >= set(group)


def test_no_reason_speaks_of_weights_that_the_graph_lacks(nodekin, write):
    path = write("graph.tsv", as_text(communities("--directed")))
    rows = nodekin("outliers", path, "--directed", "-m", "profile", "--top", 400).rows
    assert any("links go out" in row["because"] for row in rows)
    assert not any("weight" in row["because"] for row in rows)


def test_graphs_that_give_little_to_go_by(nodekin, write):
    clique = write("clique.tsv", as_text(combinations(range(6), 2)))
    assert "--min-weight" in nodekin("outliers", clique, "--edges", status=1).err
    assert len({row["score"] for row in nodekin("outliers", clique).rows}) == 1
    loops = write("loops.tsv", "1\t1\n2\t2\n")
    assert nodekin("outliers", loops).rows == nodekin("outliers", loops, "--edges").rows == []
    signed = write("signed.csv", "source,target,weight\na,b,-1\nb,c,2\nc,d,1\n")
    assert "weights are ignored" in nodekin("outliers", signed).err
    films = write("films.csv", "user,film\n1,1\n1,2\n2,2\n")
    assert {row["side"] for row in nodekin("outliers", films).rows} == {"left", "right"}
    assert "across the sides" in nodekin("outliers", films, "--edges", "-m", "ra", status=1).err


def test_threads_change_nothing(nodekin, large):
    first, second = (nodekin("outliers", large, "--threads", threads) for threads in (1, 3))
    assert first.out == second.out
    assert "a random 10,000 nodes" in first.err
