"""The forms in which Python gives sets."""

import numpy as np
import pandas as pd

import nodekin


def test_sets_are_lists_by_label_or_labels_by_node(lesmis):
    graph = nodekin.read(lesmis)
    by_label = graph.expand(sets={"a": ["Marius", "Cosette"], 2: np.array(["Marius"])}, k=3)
    by_node = graph.expand(sets=pd.Series(["a", "a", 2], ["Marius", "Cosette", "Marius"]), k=3)
    assert list(by_label) == list(by_node)
    assert list(by_label["label"]) == ["2"] * 3 + ["a"] * 3
    assert list(by_label["node"][3:]) == list(graph.expand(["Marius", "Cosette"], k=3)["node"])


def test_an_evaluation_takes_sets(lesmis):
    graph = nodekin.read(lesmis)
    leaves = ["Napoleon", "CountessDeLo", "Geborand", "Champtercier", "Cravatte", "Count", "OldMan"]
    recalls = graph.evaluate_sets({"leaves": leaves}, ["cosine", "pa"], k=2).means("recall@2")
    assert recalls == {"cosine": 1, "pa": 0}
