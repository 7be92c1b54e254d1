"""A node of a two-mode graph is a side and an id."""

import json

import numpy as np
import pytest

SHOP = "user,item\n1,1\n1,2\n2,1\n2,7\n3,2\n3,7\n"
CAST = "customer,film\nann,Jaws\nann,Up\nbo,Up\nbo,Heat\ncy,Heat\n"


@pytest.fixture(autouse=True)
def graphs(write):
    write("shop.csv", SHOP)
    write("cast.csv", CAST)


def pairs(done):
    return [f"{row['source']}-{row['target']}" for row in done.rows]


def test_predict_lists_the_left_sides_recommendations(nodekin):
    done = nodekin("predict", "shop.csv", "-m", "l3", "-k", 5)
    assert pairs(done) == ["1-7", "2-2", "3-1"]
    assert list(done.rows[0]) == ["source", "target", "rank", "score"]
    assert "sources: the left side ('user'); --side right" in done.err
    assert pairs(nodekin("predict", "shop.csv", "-m", "l3")) == ["1-7", "2-2", "3-1"]


@pytest.mark.parametrize("side", ["right", "item", "Items", "item_id"])
def test_the_other_side_by_any_of_its_names(nodekin, side):
    for count in (["-k", 5], ["--top", 5]):
        done = nodekin("predict", "shop.csv", "-m", "l3", "--side", side, *count)
        assert pairs(done) == ["1-3", "2-2", "7-1"]


def test_a_side_that_is_not_there(nodekin):
    done = nodekin("similar", "shop.csv", "--side", "film", status=1)
    assert "the left side ('user') and the right side ('item')" in done.err
    done = nodekin("similar", "-", "--side", "left", text="a b\nb c\n", status=1)
    assert "--two-mode" in done.err


def test_a_table_that_mixes_the_sides_says_which(nodekin):
    rows = nodekin("similar", "shop.csv", "--side", "both", "-k", 1).rows
    sides = ["left"] * 3 + ["right"] * 3
    assert [(row["source"], row["side"]) for row in rows] == list(zip("123127", sides, strict=True))
    assert [row["side"] for row in nodekin("embed", "shop.csv").rows] == sides
    items = nodekin("embed", "shop.csv", "--side", "item").rows
    assert [row["node"] for row in items] == ["1", "2", "7"]
    assert "side" not in items[0]
    rows = nodekin("similar", "cast.csv", "--node", "ann", "--node", "Up", "-k", 1).rows
    assert [(row["source"], row["side"]) for row in rows] == [("ann", "left"), ("Up", "right")]


def test_an_array_of_signatures_has_no_column_of_sides(nodekin, tmp_path):
    rows = nodekin("embed", "shop.csv").rows
    nodekin("embed", "shop.csv", "-o", "features.npy")
    assert np.load(tmp_path / "features.npy").shape == (6, len(rows[0]) - 2)


@pytest.mark.parametrize(
    ("words", "text", "unknown"),
    [
        ("predict shop.csv --nodes -", "user\n7\n", "user '7'"),
        ("predict shop.csv --nodes -", "7\n", "user '7'"),
        ("predict shop.csv --node 7", "", "user '7' (there is only item '7')"),
        ("predict shop.csv --node 3 --side item", "", "item '3'"),
        ("predict shop.csv --among -", "3\n", "item '3'"),
        ("similar shop.csv --among -", "7\n", "user '7'"),
        ("match shop.csv shop.csv --among -", "7\n", "user '7'"),
        ("score shop.csv -m l3 --pairs -", "user,item\n7,3\n", "user '7'"),
        ("score shop.csv -m l3 --pairs -", "7,3\n", "item '3'"),
        ("explain shop.csv 7 3", "", "user '7'"),
        ("evaluate labels shop.csv --labels -", "user,label\n1,a\n7,a\n", "user '7'"),
        ("predict cast.csv --nodes -", "customer\nUp\n", "customer 'Up'"),
        ("predict cast.csv --node Up --side customer", "", "customer 'Up'"),
        ("predict cast.csv --among -", "ann\n", "film 'ann'"),
    ],
)
def test_an_id_is_never_found_on_the_wrong_side(nodekin, words, text, unknown):
    done = nodekin(*words.split(), text=text, status=1)
    assert "unknown node" in done.err
    assert unknown in done.err


def test_a_test_item_unseen_in_training_is_not_taken_for_a_user(nodekin, write):
    write("test.csv", "user,item\n1,3\n2,2\n")
    write("known.csv", "user,item\n2,2\n")
    words = "evaluate", "links", "shop.csv", "-m", "l3", "--skip-unknown", "--test"
    done = nodekin(*words, "test.csv")
    assert "skipped: item '3'" in done.err
    auc = [
        next(r["mean"] for r in one.rows if r["metric"] == "auc")
        for one in (done, nodekin(*words, "known.csv"))
    ]
    assert auc == ["0.5", "0.5"]


@pytest.mark.parametrize("more", ["", "7,1\n"])
def test_an_ids_spelling_does_not_depend_on_the_other_side(nodekin, more):
    done = nodekin("predict", "-", "-m", "l3", "--node", 1, "--format", "json", text=SHOP + more)
    assert [(row["source"], row["target"]) for row in json.loads(done.out)] == [("1", "7")]


@pytest.mark.parametrize("text", ["item\n7\n", "itemId,note\n7,new\n", "node,side\n7,right\n"])
def test_a_files_heading_chooses_the_side(nodekin, text):
    assert pairs(nodekin("predict", "shop.csv", "-m", "l3", "--nodes", "-", text=text)) == ["7-1"]


def test_a_heading_that_contradicts_or_leaves_a_doubt(nodekin):
    done = nodekin(
        "predict", "shop.csv", "--nodes", "-", "--side", "user", text="item\n1\n", status=1
    )
    assert "'item' is of the right side" in done.err
    labels = "film,genre\n1,drama\n2,drama\n"
    words = "evaluate", "labels", "shop.csv", "-m", "cosine", "--labels", "-"
    assert "--side right" in nodekin(*words, text=labels, status=1).err
    assert nodekin(*words, "--side", "item", text=labels + "7,comedy\n").rows


def test_a_name_chooses_the_side_where_the_sides_share_none(nodekin):
    assert pairs(nodekin("predict", "cast.csv", "-m", "l3", "--node", "Jaws")) == ["Jaws-bo"]
    rows = nodekin("score", "cast.csv", "-m", "cn", "--pairs", "-", text="Jaws,Up\n").rows
    assert rows == [{"source": "Jaws", "target": "Up", "cn": "1"}]


def test_pairs_go_across_unless_they_say_otherwise(nodekin, write):
    write("more.csv", SHOP + "1,7\n")

    def degrees(text, *more):
        return nodekin("score", "more.csv", "-m", "pa", "--pairs", "-", *more, text=text).rows[0][
            "pa"
        ]

    # User 1 and item 7 have three edges, and every other node has two.
    assert (
        degrees("1,7\n") == degrees("item,user\n7,1\n") == degrees("7,1\n", "--side", "item") == "9"
    )
    assert degrees("2,1\n") == "4"
    assert degrees("user1,user2\n2,1\n") == degrees("2,1\n", "--target-side", "user") == "6"
    done = nodekin("score", "shop.csv", "-m", "cn", "--pairs", "-", text="1,2\n", status=1)
    assert "--target-side left" in done.err


def test_explain_takes_the_side_that_its_measure_is_for(nodekin):
    def parts(*words):
        rows = nodekin("explain", "shop.csv", *words).rows
        return [(row["item"], row["side"]) for row in rows if row["step"] == "part"]

    assert parts(1, 2, "-m", "cn") == [("1", "right")]
    assert parts(1, 7, "-m", "cn", "--side", "item") == [("2", "left")]
    assert parts(1, 7, "-m", "l3") == [("2", "left"), ("3", "left")]
    assert "user '1' and item '2'" in nodekin("explain", "shop.csv", 1, 2, "-m", "l3").err


def test_a_matrix_has_one_side_along_each_axis(nodekin, tmp_path):
    def headings(*words):
        return list(nodekin("matrix", "shop.csv", *words).rows[0])

    assert headings("-m", "l3") == ["source", "1", "2", "7"]
    assert headings("-m", "cn") == ["source", "1", "2", "3"]
    whole = "matrix", "shop.csv", "-m", "l3", "--side", "both"
    assert "two columns" in nodekin(*whole, status=1).err
    nodekin(*whole, "-o", "whole.npy")
    nodekin("matrix", "shop.csv", "-m", "l3", "-o", "across.npy")
    np.testing.assert_equal(
        np.load(tmp_path / "across.npy"), np.load(tmp_path / "whole.npy")[:3, 3:]
    )


def test_a_prefix_is_part_of_a_name(nodekin):
    assert "'left:1'" in nodekin("predict", "shop.csv", "--node", "left:1", status=1).err
    done = nodekin("predict", "-", "-m", "l3", "--node", 2, text="user,item\n1,1\n1,left:1\n2,1\n")
    assert pairs(done) == ["2-left:1"]


def test_declared_sides_that_share_ids_cannot_be_one_mode(nodekin):
    text = "%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 1\n2 3\n"
    assert "--one-mode" in nodekin("info", "-", "--one-mode", text=text, status=1).err
