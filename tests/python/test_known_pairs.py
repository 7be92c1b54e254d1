"""Known pairs in Python, whose two ends are ids of different graphs."""

import networkx as nx
import pandas as pd
import pytest

import nodekin

PATH = nodekin.Graph(nx.path_graph(4))
OTHER = nodekin.Graph(nx.path_graph("wxyz"))


@pytest.mark.parametrize(
    "known",
    [
        [(0, "z")],
        {0: "z"},
        pd.DataFrame({"target": ["z"], "source": [0]}),
        PATH.align(OTHER, known=[(1, "y")]),
    ],
)
def test_known_pairs_come_in_any_shape(known):
    assert [row[:2] for row in PATH.align(OTHER, known=known)] == [*enumerate("zyxw")]


def test_each_end_is_looked_up_in_its_own_graph():
    with pytest.raises(nodekin.Error, match="unknown node"):
        PATH.align(OTHER, known=[("z", 0)])
    found = PATH.align(OTHER, known=[(1, 1), (0, "w")], skip_unknown=True)
    assert found["target"].tolist() == [*"wxyz"]


def test_a_partner_is_on_its_nodes_side():
    shop = nodekin.Graph(pd.DataFrame({"user": [1, 1, 2, 2], "item": [1, 2, 1, 2]}))
    found = shop.align(shop, known=pd.DataFrame({"source": [1], "target": [2], "side": ["right"]}))
    assert (1, 2, 1.0, "right") in list(found)
    assert [row[:2] for row in shop.align(shop, known=found)] == [row[:2] for row in found]
