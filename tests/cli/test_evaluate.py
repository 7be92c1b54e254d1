"""`nodekin evaluate`, as a user runs it."""

import random

import pytest
from evaluation_output import KITE, means, rows_of


def pairs_of(path):
    return {(row["source"], row["target"]) for row in rows_of(path)}


def test_links_prints_its_metrics_yardsticks_and_protocol(nodekin, lesmis):
    finished = nodekin("evaluate", "links", lesmis, "-m", "aa", "--seed", 7)
    assert " ".join(finished.rows[0]) == "graph measure metric mean sd runs protocol"
    assert [row["metric"] for row in finished.rows if row["measure"] == "aa"] == [
        "precision@100", "ndcg@20", "recall@20", "auc", "degree_corrected_auc",
        "average_precision", "precision", "mrr", "hits@10", "left_out",
    ]  # fmt: skip
    assert list(means(finished)) == ["aa", "pa", "chance"]
    assert means(finished)["aa"] > means(finished)["pa"] > means(finished)["chance"] == 0.5
    assert finished.rows[0]["runs"] == "30"
    assert (
        "holdout=0.1 nodes=trained sources=all negatives=all seed=7" in finished.rows[0]["protocol"]
    )
    assert "26 edges" in finished.err


def test_all_nodes_judges_every_pair_and_k_names_the_metrics(nodekin, lesmis):
    finished = nodekin("evaluate", "links", lesmis, "-m", "aa", "--all-nodes", "--top", 5, "-k", 3)
    for metric in ("average_precision", "precision@5"):
        assert means(finished, metric)["chance"] == pytest.approx(26 / (26 + 2672))
    assert means(finished, "recall@3")["aa"] > means(finished, "recall@3")["chance"]
    assert means(finished, "left_out") == {}


@pytest.mark.parametrize("task", [["links"], ["links", "--samples", 500], ["mutual"], ["noise"]])
def test_the_default_measures_give_the_same_bytes_on_any_threads(nodekin, lesmis, task):
    outputs = {nodekin("evaluate", *task, lesmis, "--threads", count).out for count in (1, 2, 100)}
    assert len(outputs) == 1
    assert outputs.pop().count("\n") > 3


def test_mutual_has_a_row_for_each_value_of_a_range(nodekin, lesmis):
    finished = nodekin("evaluate", "mutual", lesmis, "-m", "redd:d=2..7")
    assert [row["measure"] for row in finished.rows] == [f"redd:d={d}" for d in range(2, 8)]
    assert "2/3" in finished.err


def test_all_scores_tied_is_an_auc_of_a_half(nodekin, write):
    """One positive and three negatives, none with a common neighbour."""
    words = ["-", "--directed", "--test", write("test", "a c\n"), "-m", "cn:direction=in"]
    finished = nodekin("evaluate", "links", *words, text="a b\nb c\n")
    assert "3 non-edges" in finished.err
    assert means(finished)["cn:direction=in"] == 0.5


def test_keep_connected_holds_out_what_it_can_and_says_so(nodekin, tmp_path):
    words = ["-", "--keep-connected", "--holdout", 0.5, "--write-split", "splits", "-m", "cn"]
    assert "only 1 of the 2 edges" in nodekin("evaluate", "links", *words, text=KITE).err
    held = [pairs_of(tmp_path / f"splits/test-{run}.tsv") for run in range(1, 31)]
    assert {len(pairs) for pairs in held} == {1}
    assert set.union(*held) == {("a", "b"), ("a", "c"), ("b", "c")}


def test_a_star_counts_its_non_edges_past_32_bits(nodekin):
    star = "".join(f"0 {leaf}\n" for leaf in range(1, 100_001))
    finished = nodekin("evaluate", "links", "-", "-m", "cn", "--runs", 1, "--all-nodes", text=star)
    assert "4,999,950,000 non-edges" in finished.err
    assert "samples" in finished.err
    # A held-out leaf has no neighbour left, and 81% of the pairs of leaves still share the centre.
    error = means(finished, "auc_standard_error")["cn"]
    assert means(finished)["cn"] == pytest.approx(0.19 / 2, abs=4 * error)
    assert 0 < error < 0.001


def test_the_test_pairs_are_removed_whether_or_not_the_graph_has_them(nodekin, lesmis, write):
    head, *lines = lesmis.read_text().splitlines(keepends=True)
    test = write("test.csv", "source,target\n" + "".join(
        ",".join(line.split(",")[:2]) + "\n" for line in lines if line.startswith("Javert,")
    ))  # fmt: skip
    rest = head + "".join(line for line in lines if not line.startswith("Javert,"))
    words = ["evaluate", "links", "-", "--test", test, "-m", "waa,redd,lrw"]
    assert nodekin(*words, text=rest).out == nodekin(*words, text=head + "".join(lines)).out


def test_a_two_mode_graph_ranks_only_pairs_across_its_sides(nodekin):
    pairs = random.Random(1).sample([(user, film) for user in range(9) for film in range(8)], 50)
    text = "user,movie\n" + "".join(f"{user},{film}\n" for user, film in pairs)
    finished = nodekin("evaluate", "links", "-", "--runs", 1, text=text)
    assert "22 non-edges" in finished.err
    assert list(means(finished)) == ["auto", "l3", "lrw", "rp3", "ease", "pa", "chance"]
    assert "l3" in nodekin("evaluate", "links", "-", "-m", "aa", text=text, status=1).err


def test_a_manifest_gives_each_graph_its_options_and_labels(nodekin, write, tmp_path):
    (tmp_path / "data").mkdir()
    write("data/kite.txt", KITE)
    write("data/kinds.txt", "a x\nb x\nc y\n")
    write("data/all.csv", "Name,File,Options,Labels\nplain,kite.txt,,kinds.txt\n"
          "arcs,kite.txt,--directed,kinds.txt\n")  # fmt: skip
    rows = nodekin("evaluate", "links", "--manifest", "data/all.csv", "-m", "cn").rows
    assert {row["graph"] for row in rows if row["measure"] == "reverse_arc"} == {"arcs"}
    finished = nodekin("evaluate", "labels", "--manifest", "data/all.csv", "-m", "lre")
    assert [row["graph"] for row in finished.rows] == ["plain", "plain", "arcs", "arcs"]
    assert means(finished, "precision@10") == pytest.approx({"lre": 1 / 3, "degree": 1 / 3})


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("links", 2, "GRAPH"),
        ("links kite --holdout 10", 2, "--holdout"),
        ("links kite --runs 0", 2, "--runs"),
        ("links kite --temporal", 1, "--time"),
        ("links kite --temporal --keep-connected", 2, "give one"),
        ("links kite --scores path", 2, "--split"),
        ("links kite --test path --scores s{run}", 1, "no file s1 with the scores"),
        ("links kite --split .", 1, "has no split.json"),
        ("links kite --negatives path", 2, "--test"),
        ("links path --test kite --all-nodes", 1, "'d'"),
        ("links path", 1, "--all-nodes"),
        ("links kite path --keep-connected", 1, "path: every edge is a bridge"),
        ("links signed -m wcn", 1, "--negative"),
        ("links kite --write-split path", 1, "cannot make the folder"),
        ("mutual --manifest manifest", 1, "graph 2"),
        ("labels kite", 2, "--labels"),
        ("noise kite --drop 1", 2, "--drop"),
    ],
)
def test_a_bad_request_leaves_no_output(nodekin, write, tmp_path, words, status, message):
    write("kite", KITE)
    write("path", "a b\nb c\n")
    write("signed", "a b 1\nb c -1\nc d 1\n")
    write("manifest", "file\toptions\nkite\t--directed\npath\t--sideways\n")
    finished = nodekin("evaluate", *words.split(), "-o", "out.tsv", status=status)
    assert message in "".join(finished.err.splitlines()[-2:])
    assert not (tmp_path / "out.tsv").exists()


def test_no_input_is_overwritten(nodekin, write):
    graph = write("train-1.tsv", KITE)
    write("manifest", "name\tfile\nkite\ttrain-1.tsv\n")
    nodekin("evaluate", "links", graph, "--write-split", ".", status=2)
    nodekin("evaluate", "mutual", "--manifest", "manifest", "-o", graph, status=2)
    assert graph.read_text() == KITE


def test_people_get_a_row_a_measure_with_the_best_first(nodekin, lesmis):
    words = ["evaluate", "links", lesmis, "-m", "jaccard,ra", "--runs", 4]
    top = {row["measure"]: row for row in nodekin(*words).rows if row["metric"] == "precision@100"}
    header, *lines = map(str.split, nodekin(*words, "--format", "table").out.splitlines())
    assert header == [
        "measure",
        "precision@100",
        "ndcg@20",
        "recall@20",
        "auc",
        "average_precision",
    ]
    assert [line[0] for line in lines] == ["ra", "pa", "jaccard", "chance"]
    for measure, mean, spread, *_ in lines[:2]:
        assert mean == f"{float(top[measure]['mean']):.3f}"
        assert spread == f"±{float(top[measure]['sd']):.3f}"


def test_several_graphs_keep_their_order_in_a_table_for_people(nodekin, lesmis, write):
    write("ring.csv", "1,2\n2,3\n3,4\n4,1\n")
    words = ["evaluate", "mutual", "ring.csv", lesmis, "-m", "cn,lre", "--format", "table"]
    header, *lines = map(str.split, nodekin(*words).out.splitlines())
    assert header == ["graph", "measure", "ms"]
    assert [line[1] for line in lines] == ["cn", "lre", "lre", "cn"]
    assert [line[0] for line in lines[:2]] == ["ring.csv"] * 2


def test_links_says_whether_the_lead_is_real(nodekin, lesmis):
    finished = nodekin("evaluate", "links", lesmis, "-m", "ra")
    notes = [line for line in finished.err.splitlines() if "leads" in line]
    for metric, note in zip(("precision@100", "auc"), notes, strict=True):
        lead = means(finished, metric)["ra"] - means(finished, metric)["pa"]
        assert note.startswith(metric)
        assert f"ra leads pa by {lead:.2g} and wins 30 of 30 runs, which is more" in note
    assert "may be the luck" in nodekin("evaluate", "links", lesmis, "-m", "ra,aa").err
    assert "leads" not in nodekin("evaluate", "links", lesmis, "-m", "ra", "--runs", 1).err
