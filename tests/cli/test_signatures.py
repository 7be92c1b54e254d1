"""`match` and `embed`, which both work from each node's signature."""

import networkx as nx
import numpy as np
import pytest


@pytest.fixture
def renamed(write):
    """Les Misérables again, with every name in capitals after an x."""
    edges = nx.les_miserables_graph().edges(data="weight")
    rows = "".join(f"x{one.upper()},x{other.upper()},{weight}\n" for one, other, weight in edges)
    return write("renamed.csv", "source,target,weight\n" + rows)


def features(done):
    return np.array([[float(cell or "nan") for cell in [*row.values()][1:]] for row in done.rows])


@pytest.mark.parametrize("measure", ["profile", "resg", "lre"])
def test_match_finds_each_node_in_a_renamed_copy(nodekin, lesmis, renamed, measure):
    rows = nodekin("match", lesmis, renamed, "-m", measure, "-k", 77).rows
    assert list(rows[0]) == ["source", "target", "rank", "score", "divergence"]
    found = [row for row in rows if row["target"] == "x" + row["source"].upper()]
    assert len(found) == 77
    assert max(float(row["divergence"]) for row in found) < 1e-20


def test_match_ranks_by_the_distance_between_embeddings(nodekin, lesmis, write):
    other = write("other.tsv", nodekin("generate", "powerlaw", "--nodes", 60, "--edges", 3).out)
    done = nodekin("match", lesmis, other)
    assert "measure: profile" in done.err
    own, theirs = (features(nodekin("embed", path)) for path in (lesmis, other))
    nearest = np.sort(((own[:, None] - theirs) ** 2).sum(2))[:, :10]
    assert [float(row["divergence"]) for row in done.rows] == pytest.approx(nearest.ravel())


def test_match_takes_sources_from_graph_and_candidates_from_other(nodekin, lesmis, renamed, write):
    among = write("among.txt", "xMARIUS\nxJAVERT\n")
    rows = nodekin("match", lesmis, renamed, "--node", "Javert", "--among", among).rows
    assert [(row["source"], row["target"]) for row in rows] == [
        ("Javert", "xJAVERT"),
        ("Javert", "xMARIUS"),
    ]
    assert "xJAVERT" in nodekin("match", lesmis, renamed, "--node", "xJAVERT", status=1).err


def test_match_reads_both_graphs_alike(nodekin, lesmis, renamed):
    done = nodekin("match", lesmis, renamed, "--unweighted", "--node", "Valjean", "-k", 1)
    assert [(row["target"], float(row["score"])) for row in done.rows] == [("xVALJEAN", 1)]


def test_match_says_when_the_graphs_are_of_different_kinds(nodekin, lesmis, renamed, write):
    assert "only" not in nodekin("match", lesmis, renamed).err
    plain = write("plain.csv", "source,target\na,b\nb,c\n")
    assert "only GRAPH has weights" in nodekin("match", lesmis, plain).err
    assert "only OTHER has weights" in nodekin("match", plain, lesmis).err
    assert "only" not in nodekin("match", lesmis, plain, "-m", "lre").err


@pytest.mark.parametrize("measure", ["profile", "resg"])
def test_match_uses_only_what_both_graphs_have(nodekin, lesmis, write, measure):
    rows = [line.split(",") for line in lesmis.read_text().splitlines()[1:]]
    plain = write("plain.csv", "source,target\n" + "".join(f"{a},{b}\n" for a, b, _ in rows))
    arcs = write("arcs.csv", "sender,receiver\n" + "".join(f"{a},{b}\n" for a, b, _ in rows))
    expected = nodekin("match", plain, plain, "-m", measure).out
    for pair in ((lesmis, plain), (plain, arcs), (arcs, lesmis)):
        assert nodekin("match", *pair, "-m", measure).out == expected


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("match absent.csv absent.tsv -m redd", "landmarks"),
        ("match absent.csv absent.tsv -m relrw", "landmarks"),
        ("match absent.csv absent.tsv -m cn", "within one graph"),
        ("match - -", "only one input"),
        ("embed absent.csv -m spm", "fixed length"),
        ("embed absent.csv --among list.txt", "unknown option"),
    ],
)
def test_refusals_come_before_reading(nodekin, words, reason):
    assert reason in nodekin(*words.split(), status=2).err


def test_match_does_not_overwrite_other(nodekin, lesmis, renamed):
    before = renamed.read_bytes()
    nodekin("match", lesmis, renamed, "-o", renamed, status=2)
    assert renamed.read_bytes() == before


@pytest.mark.parametrize("measure", ["profile", "redd:d=3", "relrw"])
def test_embed_gives_the_same_numbers_as_a_table_and_an_array(nodekin, lesmis, tmp_path, measure):
    done = nodekin("embed", lesmis, "-m", measure)
    assert [row["node"] for row in done.rows] == sorted(nx.les_miserables_graph())
    nodekin("embed", lesmis, "-m", measure, "-o", "features.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "features.npy"), features(done))


def test_embed_writes_a_long_array_whole(nodekin, large, tmp_path):
    nodekin("embed", large, "-o", "features.npy")
    array = np.load(tmp_path / "features.npy")
    chosen = nodekin("embed", large, "--node", 49_999, "--node", 3)
    assert len(array) == 50_000
    np.testing.assert_array_equal(array[[49_999, 3]], features(chosen))


def test_embed_leaves_a_node_without_edges_empty(nodekin):
    done = nodekin("embed", "-", text="source,target\na,b\nb,c\nd,d\n")
    assert np.isnan(features(done)).all(1).tolist() == [False, False, False, True]


def test_embed_refuses_signatures_of_varying_length(nodekin, lesmis):
    assert "fixed length" in nodekin("embed", lesmis, "-m", "resg", status=2).err
