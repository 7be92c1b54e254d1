"""Ids of two-mode graphs keep their type, and are looked up on one side."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import nodekin as nk

SHOP = pd.DataFrame({"user": [1, 1, 2, 2, 3, 3], "item": [1, 2, 1, 7, 2, 7]})


@pytest.fixture
def shop():
    return nk.Graph(SHOP)


def pairs(table):
    return [row[:2] for row in table]


@pytest.mark.parametrize("more", [[], [(7, 1)]])
def test_an_id_is_an_integer_whatever_the_other_side_has(more):
    graph = nk.Graph(pd.DataFrame([*SHOP.to_numpy().tolist(), *more], columns=SHOP.columns))
    table = graph.predict("l3", node=1)
    assert pairs(table) == [(1, 7)]
    assert graph.nodes.dtype == table["target"].dtype == np.int64


@pytest.mark.parametrize("one", [1, "one", (1, 2)])
def test_an_id_of_both_sides_comes_back_as_it_was(one):
    frame = pd.DataFrame({"user": [one, one, 2], "item": [one, 7, 7]})
    graph = pickle.loads(pickle.dumps(nk.Graph(frame)))
    assert pairs(graph.predict("l3", node=2)) == [(2, one)]
    assert pairs(graph.predict("l3", node=one, side="item")) == [(one, 2)]
    assert [row[:4] for row in graph.predict("l3").by_side()] == [(2, 0, one, 1)]
    assert pairs(graph.score(frame[["item", "user"]], "pa")) == list(map(tuple, frame.to_numpy()))


def test_each_side_has_its_own_type():
    graph = nk.Graph(SHOP.astype({"item": str}))
    for table in (graph.predict("l3"), pickle.loads(pickle.dumps(graph.predict("l3")))):
        assert pairs(table) == [(1, "7"), (2, "2"), (3, "1")]
        assert table["source"].dtype == np.int64
        assert table.to_arrow().schema.types[:2] == [pa.int64(), pa.large_string()]
        assert table.to_arrow()["target"].to_pylist() == ["7", "2", "1"]


@pytest.mark.parametrize("kind", [int, str])
def test_an_id_is_never_found_on_the_wrong_side(kind):
    graph = nk.Graph(SHOP.astype(kind))
    seven, three, one = kind(7), kind(3), kind(1)
    for ask, unknown in [
        (lambda: graph.predict(node=seven), "user '7'"),
        (lambda: graph.predict(nodes=[one, three], side="item"), "item '3'"),
        (lambda: graph.predict(among=[three]), "item '3'"),
        (lambda: graph.similar(among=[seven]), "user '7'"),
        (lambda: graph.score([(seven, one)], "l3"), "user '7'"),
        (lambda: graph.explain(one, three), "item '3'"),
        (lambda: graph.evaluate_labels({one: "a", seven: "a"}), "user '7'"),
    ]:
        with pytest.raises(nk.Error, match=unknown) as raised:
            ask()
        assert raised.value.args[0].code == "unknown_nodes"
    scores = graph.score([(one, three), (one, seven)], "l3", skip_unknown=True)
    assert pairs(scores) == [(one, seven)]


def test_a_series_and_a_file_say_their_side(shop, write):
    assert pairs(shop.predict("l3", nodes=pd.Series([7], name="item"))) == [(7, 1)]
    items = write("items.csv", "item\n1\n7\n")
    assert pairs(shop.predict("l3", among=[3], nodes=items)) == [(1, 3)]


def test_a_name_chooses_the_side_where_the_sides_share_none():
    graph = nk.Graph([(1, 10), (1, 20), (2, 20)], two_mode=True)
    assert pairs(graph.predict("l3", node=10)) == [(10, 2)]
    with pytest.raises(nk.Error, match="left node '10'"):
        graph.predict("l3", node=10, side="left")


def test_a_result_keeps_its_sides_when_it_is_scored_again(shop):
    mixed = shop.similar("cn", side="both", k=1)
    for given in (mixed, pickle.loads(pickle.dumps(mixed)), mixed.by_side().to_pandas()):
        scores = shop.score(given, "cn")
        assert scores.positions("target").tolist() == mixed.positions("target").tolist()
        assert scores["side"].tolist() == ["left"] * 3 + ["right"] * 3


def test_batches_have_the_same_columns(shop):
    for options in ({}, {"side": "both"}):
        batches = nk.concat(shop.batches("similar", "cn", size=2, **options))
        assert list(batches) == list(shop.similar("cn", **options))


def test_a_matrix_and_a_networkx_graph_tell_the_sides_apart(shop):
    assert shop.matrix("l3").to_pandas().loc[1, 7] == shop.score([(1, 7)], "l3")["l3"][0]
    assert shop.matrix("pa", side="both").columns[:4] == ("source", "side", "user 1", "user 2")
    network = shop.to_networkx()
    assert (len(network), network.number_of_edges()) == (6, 6)
    assert network.has_edge(("left", 2), ("right", 7))
    with pytest.raises(nk.UsageError, match="two-mode"):
        nk.Graph([(1, 2), (2, 3)]).predict("cn").by_side()
