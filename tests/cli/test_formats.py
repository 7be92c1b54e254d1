"""Files that NetworkX and igraph write, and files that they must be able to read."""

import json

import igraph
import networkx as nx
import pytest

WRITERS = {
    "g.json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    "g.cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
    "g.dot": lambda graph, path: igraph.Graph.from_networkx(graph).write_dot(str(path)),
    "g.gml": nx.write_gml,
    "g.gexf": nx.write_gexf,
    "g.graphml": nx.write_graphml,
}


def weights(graph):
    return {
        frozenset((str(source), str(target))): data["weight"]
        for source, target, data in graph.edges(data=True)
        if not data.get("predicted")
    }


@pytest.mark.parametrize("name", WRITERS)
def test_a_graph_and_its_attributes_survive_the_way_to_graphml(nodekin, tmp_path, name):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {node: node / 3 for node in range(30)}, "third")
    WRITERS[name](graph, tmp_path / name)
    nodekin("predict", name, "-m", "aa", "-o", "links.graphml")
    back = nx.read_graphml(tmp_path / "links.graphml")
    assert not back.is_directed()
    assert weights(back) == weights(graph)
    for node, data in graph.nodes(data=True):
        assert back.nodes[str(node)]["club"] == data["club"]
        assert back.nodes[str(node)].get("third") == pytest.approx(data.get("third"))


@pytest.mark.parametrize("choice", [("--top", 20), ("-k", 3)])
def test_graphml_marks_each_predicted_link_once(nodekin, tmp_path, lesmis, choice):
    rows = nodekin("predict", lesmis, "-m", "aa", *choice).rows
    best = {}
    for row in sorted(rows, key=lambda row: -int(row["rank"])):
        best[frozenset((row["source"], row["target"]))] = int(row["rank"]), float(row["score"])
    nodekin("predict", lesmis, "-m", "aa", *choice, "-o", "links.graphml")
    back = nx.read_graphml(tmp_path / "links.graphml")
    marked = {
        frozenset((source, target)): (data["rank"], data["score"])
        for source, target, data in back.edges(data=True)
        if data["predicted"]
    }
    assert marked == best
    assert back.number_of_edges() == 254 + len(best)
    other = igraph.Graph.Read_GraphML(str(tmp_path / "links.graphml"))
    assert sum(other.es["predicted"]) == len(best) >= 20


def test_only_predict_writes_graphml(nodekin, lesmis):
    assert "only `nodekin predict`" in nodekin("similar", lesmis, "-o", "x.graphml", status=2).err


@pytest.mark.parametrize(("name", "start"), [("t.tex", r"\begin{tabular}"), ("t.md", "| source")])
def test_an_extension_gives_its_format(nodekin, tmp_path, lesmis, name, start):
    nodekin("predict", lesmis, "-m", "aa", "-o", name)
    assert (tmp_path / name).read_text().startswith(start)


def test_a_distrusted_pair_is_not_proposed(nodekin):
    words = ("predict", "-", "-m", "katz", "--directed")
    text = "a b 1\nb c 1\nb d 1\na c -5\n"
    rows = nodekin(*words, "--negative", "skip", text=text).rows
    assert [(row["source"], row["target"]) for row in rows] == [("a", "d")]
