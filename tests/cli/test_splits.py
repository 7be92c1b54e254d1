"""`evaluate links` with other programs: folders of splits, files of test pairs, and scores."""

import json
import random

import pytest
from evaluation_output import KITE, means, rows_of

SHOP = "user,item\n1,1\n1,2\n2,1\n2,7\n3,2\n3,7\n"


def pairs_of(path):
    return {tuple(row.values())[:2] for row in rows_of(path)}


def statistics(nodekin, path):
    return json.loads(nodekin("info", path, "--format", "json").out)


def test_a_written_split_and_its_scores_give_the_measures_own_result(nodekin, lesmis, tmp_path):
    words = ["evaluate", "links", lesmis, "-m", "wcn"]
    first = nodekin(*words, "--runs", 2, "--samples", 2000, "--seed", 7, "--write-split", "split")
    for run in (1, 2):
        pairs = pairs_of(tmp_path / f"split/test-{run}.tsv")
        pairs |= pairs_of(tmp_path / f"split/negatives-{run}.tsv")
        text = "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in pairs)
        score = [f"split/train-{run}.tsv", "--pairs", "-", "-m", "wcn", "-o", f"mine-{run}.tsv"]
        nodekin("score", *score, text=text)
    assert nodekin(*words, "--split", "split").out == first.out
    finished = nodekin(*words, "--split", "split", "--scores", "mine-{run}.tsv")
    assert means(finished)["mine-{run}.tsv"] == means(finished)["wcn"]
    assert means(finished, "negative_coverage") == {"mine-{run}.tsv": 1}
    assert "mine-{run}.tsv" not in means(finished, "precision@100")
    assert len(rows_of(tmp_path / "split/nodes.tsv")) == 77


def test_scores_of_another_split_are_refused(nodekin, lesmis, write):
    words = ["evaluate", "links", lesmis, "-m", "cn"]
    for folder, seed in (("seven", 7), ("one", 1)):
        nodekin(*words, "--runs", 1, "--seed", seed, "--write-split", folder)
    nodekin("predict", "seven/train-1.tsv", "-m", "katz", "--top", 999, "-o", "seven/katz.tsv")
    scores = ["--scores", "seven/katz.tsv"]
    assert "needs the split" in nodekin(*words, *scores, "--runs", 1, status=2).err
    assert "other splits" in nodekin(*words, *scores, "--split", "one", status=2).err
    assert "--seed 7" in nodekin(*words, *scores, "--split", "seven", "--seed", 1, status=2).err
    assert "either" in nodekin(*words, *scores, "--split", "seven", "--runs", 2, status=2).err
    assert "seven/katz.tsv" in means(nodekin(*words, *scores, "--split", "seven"))
    write("moved.tsv", nodekin("predict", "seven/train-1.tsv", "-m", "katz", "--top", 999).out)
    for split in (["--split", "one"], ["--test", "one/test-1.tsv"]):
        moved = [*words, "--scores", "moved.tsv", *split]
        assert "as scores made on another split" in nodekin(*moved, status=1).err
        assert "moved.tsv" in means(nodekin(*moved, "--trust-scores"))


def test_scores_of_the_hidden_edges_alone_are_refused(nodekin, lesmis):
    words = ["evaluate", "links", lesmis, "-m", "cn"]
    nodekin(*words, "--runs", 1, "--write-split", "one")
    nodekin("score", "one/train-1.tsv", "--pairs", "one/test-1.tsv", "-m", "pa", "-o", "only.tsv")
    refused = nodekin(*words, "--split", "one", "--scores", "only.tsv", status=1)
    assert "hardly any other pair" in refused.err


def test_attributes_bring_back_a_node_without_edges_only_on_request(nodekin, lesmis, write):
    names = {name for line in lesmis.read_text().split()[1:] for name in line.split(",")[:2]}
    write("nodes.csv", "node,symbol\n" + "".join(f"{name},x{name}\n" for name in sorted(names)))
    words = ["evaluate", "links", lesmis, "-m", "cn", "--runs", 5]
    plain = means(nodekin(*words), "left_out")
    words += ["--attributes", "nodes.csv"]
    assert means(nodekin(*words), "left_out") == plain
    assert means(nodekin(*words, "--cold-start"), "left_out")["cn"] == 0 < plain["cn"]


def test_a_thin_sample_of_sources_is_not_ranked_by_its_precision(nodekin, lesmis):
    words = ["evaluate", "links", lesmis, "-m", "cn", "--runs", 1]
    assert nodekin(*words).rows[0]["metric"] == "precision@100"
    assert nodekin(*words, "--sources", 5).rows[0]["metric"] == "ndcg@20"


@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        ({}, ["--unweighted"], "another graph"),
        ({"version": 2}, [], "newer nodekin"),
        ({"runs": [{"checksum": "0"}]}, [], "does not give the splits"),
        ({"protocol": {"runs": "many"}}, [], "is damaged"),
    ],
)
def test_a_folder_is_checked_against_the_graph(nodekin, lesmis, tmp_path, edit, options, message):
    words = ["evaluate", "links", lesmis, "-m", "cn"]
    nodekin(*words, "--runs", 1, "--write-split", "split")
    path = tmp_path / "split/split.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    assert message in nodekin(*words, "--split", "split", *options, status=1).err


def test_a_split_overwrites_nothing(nodekin, lesmis, write, tmp_path):
    mine = write("nodes.tsv", "my own\n")
    refused = nodekin("evaluate", "links", lesmis, "-m", "cn", "--write-split", ".", status=2)
    assert "nodes.tsv" in refused.err
    assert [path.read_text() for path in tmp_path.iterdir()] == [mine.read_text()] == ["my own\n"]


def test_two_splits_are_never_mixed(nodekin, lesmis, tmp_path):
    words = ["evaluate", "links", lesmis, "-m", "cn", "--write-split", "split"]
    nodekin(*words, "--runs", 3)
    before = {path: path.read_bytes() for path in (tmp_path / "split").iterdir()}
    nodekin(*words, "--runs", 1, "--seed", 2, status=2)
    (tmp_path / "split/train-2.tsv").unlink()
    nodekin(*words, "--runs", 3)
    assert {path: path.read_bytes() for path in (tmp_path / "split").iterdir()} == before


@pytest.mark.parametrize("reading", [[], ["--directed"]])
def test_a_split_keeps_the_sides(nodekin, write, reading):
    shop = write("shop.csv", SHOP)
    nodekin("evaluate", "links", shop, *reading, "--runs", 1, "--write-split", "split")
    found = statistics(nodekin, "split/train-1.tsv")
    assert (found["two_mode"], found["nodes"], found["edges"]) == (True, 6, 5)


def test_a_split_keeps_the_direction(nodekin, write, tmp_path):
    arcs = [(a, b) for a in range(12) for b in range(12) if a != b and (a + 2 * b) % 5 < 2]
    web = write("web.csv", "predator,prey\n" + "".join(f"s{a},s{b}\n" for a, b in arcs))
    nodekin("evaluate", "links", web, "-m", "cn", "--runs", 1, "--write-split", ".")
    found = statistics(nodekin, "train-1.tsv")
    assert (found["directed"], found["weighted"]) == (True, False)
    assert found["edges"] == len(rows_of(tmp_path / "train-1.tsv"))


def test_a_temporal_split_trains_on_the_past_alone(nodekin, tmp_path):
    events = "from,to,date\na,b,1\nb,c,2\na,b,3\nc,d,4\na,c,5\na,b,6\n"
    words = ["evaluate", "links", "-", "-m", "cn"]
    assert "recent_activity" in means(
        nodekin(*words, "--temporal", "--write-split", ".", text=events)
    )
    assert pairs_of(tmp_path / "test-1.tsv") == {("a", "c")}
    assert [float(row["weight"]) for row in rows_of(tmp_path / "train-1.tsv")] == [2, 1, 1]
    assert [float(row["time"]) for row in rows_of(tmp_path / "events-1.tsv")] == [1, 2, 3, 4]
    assert "--temporal" in nodekin(*words, text=events).err


def test_rows_without_a_date_can_be_left_out(nodekin):
    events = "source,target,time\na,b,1\nb,c,2\nb,d,\nc,d,4\na,c,5\n"
    words = ["evaluate", "links", "-", "--temporal", "-m", "cn"]
    assert "--missing-time skip" in nodekin(*words, text=events, status=1).err
    assert means(nodekin(*words, "--missing-time", "skip", text=events))["cn"] == 0.75


def test_a_zero_row_dates_no_edge(nodekin, tmp_path):
    events = "source,target,weight,time\na,b,1,1\nb,c,1,1\nc,d,1,1\na,c,0,1\na,c,1,2\n"
    nodekin("evaluate", "links", "-", "--temporal", "--write-split", ".", "-m", "cn", text=events)
    assert pairs_of(tmp_path / "test-1.tsv") == {("a", "c")}


@pytest.mark.parametrize(
    ("text", "negatives"),
    [
        ("a b\n", None),
        ("a b 0.5\na d 0.0\n", {("a", "d")}),
        ("Label,From,To\nTRUE,a,b\nFALSE,a,d\n", {("a", "d")}),
        ("u,v,y\na,b,1\na,d,0\n", {("a", "d")}),
    ],
)
def test_test_pairs_marked_as_no_link_are_negatives(nodekin, write, tmp_path, text, negatives):
    words = ["evaluate", "links", write("kite", KITE), "-m", "cn", "-k", 1]
    finished = nodekin(*words, "--test", write("test", text), "--write-split", "split")
    assert pairs_of(tmp_path / "split/test-1.tsv") == {("a", "b")}
    assert means(finished, "ogb_hits@1").get("cn") == (0 if negatives else None)
    assert not negatives or pairs_of(tmp_path / "split/negatives-1.tsv") == negatives
    assert nodekin(*words, "--split", "split").out == finished.out


def test_a_test_file_may_name_what_training_never_saw(nodekin, write):
    words = ["evaluate", "links", write("shop.csv", SHOP), "-m", "l3", "--test"]
    finished = nodekin(*words, write("test.csv", "user,item\n1,99\n2,2\n"))
    assert means(finished, "left_out")["l3"] == 0.5
    assert "left out 1 of the 2 held-out edges (50%)" in finished.err
    assert "'99'" in nodekin(*words, "test.csv", "--all-nodes", status=1).err
    wrong = write("wrong.csv", "user,item\n1,99\n2,98\n2,2\n")
    assert "name nodes alike" in nodekin(*words, wrong, status=1).err
    nodekin(*words, wrong, "--skip-unknown")


def test_a_test_file_may_be_an_adjacency_list_as_the_graph_is(nodekin, write):
    words = ["evaluate", "links", "-", "-m", "l3", "--test"]
    rows = nodekin(*words, write("test.csv", "user,item\n1,7\n2,2\n2,9\n"), text=SHOP)
    words += [write("test.txt", "1 7\n2 2 9\n"), "--from", "adjlist", "--two-mode"]
    lines = nodekin(*words, text="1 1 2\n2 1 7\n3 2 7\n")
    assert lines.out == rows.out


@pytest.mark.parametrize(
    ("heading", "auc"), [("score", 1), ("Distance", 0.5), ("divergence", 0.5), ("rank", 0.5)]
)
def test_a_file_of_scores_reports_its_coverage(nodekin, write, heading, auc):
    write("mine.csv", f"source,target,{heading}\nb,a,2\na,d,1\n")
    words = ["-", "--test", write("test", "a b\n"), "--scores", "mine.csv", "-m", "cn"]
    finished = nodekin("evaluate", "links", *words, text=KITE)
    assert means(finished)["mine.csv"] == auc
    assert "covers 1 of 1 positive and 1 of 2 negatives" in finished.err


def test_two_graphs_with_one_file_name_get_a_folder_each(nodekin, write, tmp_path):
    for name in "pq":
        edges = random.Random(name).sample([(x, y) for x in range(20) for y in range(x)], 70)
        (tmp_path / name).mkdir()
        write(f"{name}/g.txt", "".join(f"{x} {y}\n" for x, y in edges))
    words = ["evaluate", "links", "p/g.txt", "q/g.txt", "-m", "l3"]
    written = nodekin(*words, "--runs", 1, "--write-split", "splits").rows
    assert sorted(path.name for path in (tmp_path / "splits").iterdir()) == ["p-g.txt", "q-g.txt"]
    assert nodekin(*words, "--split", "splits").rows == written


def test_splits_scores_and_test_files_work_over_a_manifest(nodekin, write, tmp_path):
    for name in "pq":
        edges = random.Random(name).sample([(x, y) for x in range(20) for y in range(x)], 70)
        write(f"{name}.txt", "".join(f"{x} {y}\n" for x, y in edges))
    write("all.tsv", "name\tfile\nP\tp.txt\nQ\tq.txt\n")
    words = ["evaluate", "links", "--manifest", "all.tsv", "-m", "l3"]
    nodekin(*words, "--runs", 1, "--keep-connected", "--write-split", "splits")
    for name in "PQ":
        mine = ["-m", "l3", "--top", 999, "-o", f"{name}-1.tsv"]
        nodekin("predict", f"splits/{name}/train-1.tsv", *mine)
    pattern = "{graph}-{run}.tsv"
    table = ["--table", "networks", "--metric", "auc"]
    judged = nodekin(*words, "--split", "splits", "--scores", pattern, *table).rows
    assert [row[pattern] for row in judged] == [row["l3"] for row in judged]
    assert judged[0]["l3"] != judged[1]["l3"]
    assert "{graph}" in nodekin(*words, "--split", "splits", "--scores", "P-1.tsv", status=2).err
    write(
        "all.tsv",
        "name\tfile\ttest\nP\tp.txt\tsplits/P/test-1.tsv\nQ\tq.txt\tsplits/Q/test-1.tsv\n",
    )
    assert [row["l3"] for row in nodekin(*words, *table).rows[:2]] == [
        row["l3"] for row in judged[:2]
    ]
    assert (tmp_path / "splits/Q/split.json").exists()
