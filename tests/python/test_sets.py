"""The forms in which Python gives sets."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import nodekin


def test_sets_are_lists_by_label_or_labels_by_node(lesmis):
    graph = nodekin.read(lesmis)
    by_label = graph.expand(sets={"a": ["Marius", "Cosette"], 2: np.array(["Marius"])}, k=3)
    by_node = graph.expand(sets=pd.Series(["a", "a", 2], ["Marius", "Cosette", "Marius"]), k=3)
    assert list(by_label) == list(by_node)
    assert list(by_label["label"]) == ["2"] * 3 + ["a"] * 3
    assert list(by_label["node"][3:]) == list(graph.expand(["Marius", "Cosette"], k=3)["node"])


@pytest.mark.parametrize(
    "sets",
    [
        pd.DataFrame({"node": [0, 4, 33], "label": [1, 1, 2]}),
        pl.DataFrame({"label": [1, 1, 2], "member": [0, 4, 33]}),
        {1: frozenset([0, 4]), 2: frozenset([33])},
        {1: (0, 4), 2: range(33, 34)},
    ],
)
def test_labels_that_are_also_ids_are_not_taken_for_members(sets):
    graph = nodekin.Graph(nx.karate_club_graph())
    assert list(graph.expand(sets=sets)) == list(graph.expand(sets={1: [0, 4], 2: [33]}))


def test_a_table_keeps_the_side_of_its_members():
    shop = nodekin.Graph({"user": [1, 1, 2, 2, 2], "item": [1, 2, 2, 3, 4]})
    found = shop.expand(sets=pd.DataFrame({"node": [1], "label": "a", "side": "right"}))
    assert list(found) == list(shop.expand(sets=pd.DataFrame({"item": [1], "label": "a"})))
    assert list(shop.expand(sets=found)) == list(shop.expand(sets={"a": [2]}, side="item"))


def test_a_table_must_say_which_column_has_the_labels():
    with pytest.raises(nodekin.UsageError, match="node and label"):
        nodekin.Graph(nx.path_graph(4)).expand(sets=pd.DataFrame({"a": [0, 1], "b": [2, 2]}))


def test_an_evaluation_takes_sets(lesmis):
    graph = nodekin.read(lesmis)
    leaves = ["Napoleon", "CountessDeLo", "Geborand", "Champtercier", "Cravatte", "Count", "OldMan"]
    recalls = graph.evaluate_sets({"leaves": leaves}, ["cosine", "pa"], k=2).means("recall@2")
    assert recalls == {"cosine": 1, "pa": 0}
