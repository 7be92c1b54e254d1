"""The nodes' attributes, from data frames and from other libraries' graphs."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nodekin as nk

EDGES = [(10, 20), (20, 30)]
PEOPLE = {"id": [30, 10, 20, 40], "name": ["Cy", "Ann", None, "Di"], "age": [3, 1, 2, 4]}


@pytest.mark.parametrize(
    "convert",
    [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda x: pd.DataFrame(x).set_index("id")],
)
def test_any_kind_of_frame(convert):
    graph = pickle.loads(pickle.dumps(nk.Graph(EDGES, attributes=convert(PEOPLE))))
    assert graph.nodes.dtype == np.int64
    assert list(graph.attributes) == [(10, "Ann", 1), (20, "", 2), (30, "Cy", 3), (40, "Di", 4)]
    table = graph.predict("cn", node="Ann", show=["name", "age"])
    assert list(table) == [(10, 30, "Ann", "Cy", 1, 3, 1, 1)]
    assert table.to_scipy()[0, 2] == 1


def test_a_series_and_a_file(write):
    names = pd.Series({10: "Ann", 30: "Cy"}, name="name")
    path = write("ages.csv", "node,age\n10,1\n40,4\n")
    graph = nk.Graph(EDGES, attributes=[names, path])
    assert graph.nodes.tolist() == [10, 20, 30, 40]
    assert graph.attributes["name"].tolist() == ["Ann", "", "Cy", ""]
    np.testing.assert_equal(graph.attributes["age"], [1, np.nan, np.nan, 4])


def test_a_frame_belongs_to_the_side_of_its_heading():
    ratings = pd.DataFrame({"user": [1, 1, 2], "item": [1, 2, 2]})
    graph = nk.Graph(ratings, attributes={"item": [1, 3], "title": ["Jaws", "Up"]})
    assert list(graph.attributes)[2:] == [
        (1, "right", "Jaws"),
        (2, "right", ""),
        (3, "right", "Up"),
    ]
    assert graph.predict("l3", show="title")["target_title"].tolist() == ["Jaws"]
    assert list(nk.Graph(ratings, attributes=graph.attributes).attributes) == list(graph.attributes)
    with pytest.raises(nk.Error, match='attribute_side="right"'):
        nk.Graph(ratings, attributes={"id": [1], "title": ["Jaws"]})


def test_networkx_and_igraph_bring_their_own():
    network = nx.karate_club_graph()
    network.nodes[0].update(position=np.zeros(2), score=0.5)
    for source in (network, igraph.Graph.from_networkx(network)):
        graph = nk.Graph(source)
        table = graph.similar("cn", k=1, show="club")
        assert table["target_club"].tolist() == [network.nodes[n]["club"] for n in table["target"]]
        assert "position" not in graph.attributes.columns
        assert graph.to_networkx().nodes[0]["score"] == 0.5
        assert "score" not in graph.to_networkx().nodes[1]
    assert nk.Graph(network, attributes=False).attributes.columns == ("node",)


def test_a_repeated_value_is_never_picked():
    graph = nk.Graph(EDGES, attributes={"id": [10, 30], "name": ["Ann", "Ann"]})
    with pytest.raises(nk.Error, match="the name of '10', '30'"):
        graph.similar(node="Ann")


def test_a_matrix_and_batches_show_them():
    graph = nk.Graph(EDGES, attributes=PEOPLE)
    matrix = graph.matrix("cn", show="name")
    assert (matrix.values.shape, matrix["source_name"][0]) == ((4, 4), "Ann")
    batches = nk.concat(graph.batches("similar", "cn", size=1, show="name"))
    assert list(batches) == list(graph.similar("cn", show="name"))


def test_text_stays_text_in_a_notebook():
    graph = nk.Graph(EDGES, attributes={"id": [10], "<b>": ["<script>"]})
    page = graph.predict("cn", show="<b>")._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page
