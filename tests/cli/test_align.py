"""`align`: known pairs, kinds of graph, and two real nervous systems."""

import networkx as nx
import pytest
from sklearn.metrics import roc_auc_score


def matching(done):
    return {row["source"]: row["target"] for row in done.rows}


@pytest.fixture
def paths(write):
    """Two paths, which only a known pair can turn the right way round."""
    return write("a.csv", "from,to\na,b\nb,c\nc,d\n"), write("b.csv", "from,to\nw,x\nx,y\ny,z\n")


@pytest.mark.parametrize(
    "known",
    [
        "a,z\n",
        "source\ttarget\na\tz\n",
        "target,source\nz,a\n",
        "human,mouse\na,z\n",
        "source,target,confidence\na,z,0.9\n",
    ],
)
def test_a_known_pair_decides(nodekin, paths, known):
    done = nodekin("align", *paths, "--known", "-", text=known)
    assert list(done.rows[0]) == ["source", "target", "confidence"]
    assert matching(done) == {"a": "z", "b": "y", "c": "x", "d": "w"}


@pytest.mark.parametrize(
    ("known", "saying"),
    [
        ("a,z\nb,c\n", "in the second graph: 1 unknown node: 'c'"),
        ("z,a\n", "in the first graph: 1 unknown node: 'z'"),
        ("source,target\np,q\na,z\n", "unknown node: 'p'"),
        ("a,z\na,y\n", "the source 'a' two partners"),
        ("a,z\nb,z\n", "the target 'z' two partners"),
        ("a\nb\n", "lacks a node"),
    ],
)
def test_refuses_bad_known_pairs(nodekin, paths, known, saying):
    assert saying in nodekin("align", *paths, "--known", "-", text=known, status=1).err


def test_can_skip_unknown_pairs(nodekin, paths):
    done = nodekin("align", *paths, "--known", "-", "--skip-unknown", text="b,q\na,w\n")
    assert matching(done) == {"a": "w", "b": "x", "c": "y", "d": "z"}


def test_refuses_graphs_of_different_kinds(nodekin, paths, lesmis):
    assert "--unweighted" in nodekin("align", paths[0], lesmis, status=1).err
    done = nodekin("align", lesmis, paths[0], "--unweighted")
    assert len(done.rows) == 4
    assert "the first graph has 73 nodes left over" in done.err
    nodekin("align", "absent.csv", "absent.csv", "-m", "aa", status=2)


def test_keeps_the_sides_of_two_mode_graphs(nodekin, write):
    davis = nx.convert_node_labels_to_integers(nx.davis_southern_women_graph())
    edges = [(woman, event - 18) for woman, event in davis.edges]
    one = write("one.csv", "user,item\n" + "".join(f"{u},{i}\n" for u, i in edges))
    other = write("other.csv", "user,item\n" + "".join(f"{17 - u},{13 - i}\n" for u, i in edges))
    known = "source,target,side\n12,0,right\n"
    rows = nodekin("align", one, other, "--known", "-", text=known).rows
    left, right = (
        {int(row["source"]): int(row["target"]) for row in rows if row["side"] == side}
        for side in ("left", "right")
    )
    assert right[12] == 0
    assert {(17 - left[user], 13 - right[item]) for user, item in edges} == set(edges)


@pytest.mark.parametrize(("name", "least"), [("worm", 0.75), ("larva", 0.87)])
def test_pairs_the_two_halves_of_a_nervous_system(nodekin, shared, name, least):
    left, right, pairs = (
        shared / f"data/tasks/{name}.{part}.tsv" for part in ("left", "right", "pairs")
    )
    truth = dict(line.split() for line in pairs.read_text().splitlines()[1:])
    rows = nodekin("align", left, right, "--directed").rows
    correct = [truth[row["source"]] == row["target"] for row in rows]
    assert sum(correct) >= least * len(truth)
    assert roc_auc_score(correct, [float(row["confidence"]) for row in rows]) >= 0.8
