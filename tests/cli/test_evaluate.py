"""`nodekin evaluate`, as a user runs it."""

import csv
import random

import pytest

KITE = "a b\nb c\nc a\nc d\n"


def means(finished, metric="auc"):
    return {row["measure"]: float(row["mean"]) for row in finished.rows if row["metric"] == metric}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def pairs_of(path):
    return {(row["source"], row["target"]) for row in rows_of(path)}


def test_links_prints_its_metrics_yardsticks_and_protocol(nodekin, lesmis):
    finished = nodekin("evaluate", "links", lesmis, "-m", "aa", "--seed", 7)
    assert " ".join(finished.rows[0]) == "graph measure metric mean sd runs protocol"
    assert [row["metric"] for row in finished.rows if row["measure"] == "aa"] == [
        "auc", "degree_corrected_auc", "average_precision", "precision", "mrr", "hits@10",
    ]  # fmt: skip
    assert list(means(finished)) == ["aa", "pa", "chance"]
    assert means(finished)["aa"] > means(finished)["pa"] > means(finished)["chance"] == 0.5
    assert means(finished, "average_precision")["chance"] == pytest.approx(26 / (26 + 2672))
    assert finished.rows[0]["runs"] == "30"
    assert "holdout=0.1 negatives=all seed=7 version=" in finished.rows[0]["protocol"]
    assert "26 edges" in finished.err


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
    finished = nodekin("evaluate", "links", "-", "-m", "cn", "--runs", 1, text=star)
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


@pytest.mark.parametrize(
    "text",
    [
        "a b\n",
        "a b 0.5\na d 0.0\n",
        "Label,From,To\nTRUE,a,b\nFALSE,a,d\n",
        "u,v,y\na,b,1\na,d,0\n",
    ],
)
def test_test_pairs_marked_as_no_link_stay_negatives(nodekin, write, tmp_path, text):
    words = ["-", "--test", write("test", text), "--write-split", ".", "-m", "cn"]
    nodekin("evaluate", "links", *words, text=KITE)
    assert pairs_of(tmp_path / "test-1.tsv") == {("a", "b")}


def test_a_written_split_and_its_scores_give_the_measures_own_result(nodekin, lesmis, tmp_path):
    protocol = [lesmis, "--runs", 2, "--keep-connected", "--samples", 2000, "-m", "wcn"]
    nodekin("evaluate", "links", *protocol, "--write-split", "split")
    for run in (1, 2):
        pairs = pairs_of(tmp_path / f"split/test-{run}.tsv")
        pairs |= pairs_of(tmp_path / f"split/negatives-{run}.tsv")
        text = "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in pairs)
        words = [f"split/train-{run}.tsv", "--pairs", "-", "-m", "wcn", "-o", f"mine-{run}.tsv"]
        nodekin("score", *words, text=text)
    finished = nodekin("evaluate", "links", *protocol, "--scores", "mine-{run}.tsv")
    assert means(finished)["mine-{run}.tsv"] == means(finished)["wcn"]
    assert means(finished, "negative_coverage") == {"mine-{run}.tsv": 1}
    assert len(rows_of(tmp_path / "split/nodes.tsv")) == 77


@pytest.mark.parametrize(
    ("heading", "auc"), [("score", 1), ("Distance", 0.5), ("divergence", 0.5), ("rank", 0.5)]
)
def test_a_file_of_scores_reports_its_coverage(nodekin, write, heading, auc):
    write("mine.csv", f"source,target,{heading}\nb,a,2\na,d,1\n")
    words = ["-", "--test", write("test", "a b\n"), "--scores", "mine.csv", "-m", "cn"]
    finished = nodekin("evaluate", "links", *words, text=KITE)
    assert means(finished)["mine.csv"] == auc
    assert "covers 1 of 1 positive and 1 of 2 negatives" in finished.err


def test_a_temporal_split_trains_on_the_past_alone(nodekin, tmp_path):
    events = "from,to,date\na,b,1\nb,c,2\na,b,3\nc,d,4\na,c,5\na,b,6\n"
    nodekin("evaluate", "links", "-", "--temporal", "--write-split", ".", "-m", "cn", text=events)
    assert pairs_of(tmp_path / "test-1.tsv") == {("a", "c")}
    assert [float(row["weight"]) for row in rows_of(tmp_path / "train-1.tsv")] == [2, 1, 1]
    assert "--temporal" in nodekin("evaluate", "links", "-", "-m", "cn", text=events).err


def test_a_two_mode_graph_ranks_only_pairs_across_its_sides(nodekin, tmp_path):
    pairs = random.Random(1).sample([(user, film) for user in range(9) for film in range(8)], 50)
    text = "user,movie\n" + "".join(f"{user},{film}\n" for user, film in pairs)
    finished = nodekin("evaluate", "links", "-", "--runs", 1, "--write-split", ".", text=text)
    assert "22 non-edges" in finished.err
    assert "l3" in means(finished)
    assert {tuple(map(int, pair)) for pair in pairs_of(tmp_path / "test-1.tsv")} < set(pairs)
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
        ("links kite --scores path", 2, "{run}"),
        ("links kite --scores s{run}", 1, "no file s1 with the scores"),
        ("links kite path --test path", 2, "one graph"),
        ("links path --test kite", 1, "'d'"),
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
    auc = {row["measure"]: row for row in nodekin(*words).rows if row["metric"] == "auc"}
    header, *lines = map(str.split, nodekin(*words, "--format", "table").out.splitlines())
    assert header[:2] == ["measure", "auc"]
    assert "average_precision" in header
    assert [line[0] for line in lines] == ["ra", "jaccard", "pa", "chance"]
    for measure, mean, spread, *_ in lines:
        assert mean == f"{float(auc[measure]['mean']):.3f}"
        assert spread == f"±{float(auc[measure]['sd']):.3f}"


def test_several_graphs_keep_their_order_in_a_table_for_people(nodekin, lesmis, write):
    write("ring.csv", "1,2\n2,3\n3,4\n4,1\n")
    words = ["evaluate", "mutual", "ring.csv", lesmis, "-m", "cn,lre", "--format", "table"]
    header, *lines = map(str.split, nodekin(*words).out.splitlines())
    assert header == ["graph", "measure", "ms"]
    assert [line[1] for line in lines] == ["cn", "lre", "lre", "cn"]
    assert [line[0] for line in lines[:2]] == ["ring.csv"] * 2


def test_a_directed_split_reads_back_as_directed(nodekin, tmp_path):
    arcs = [(a, b) for a in range(12) for b in range(12) if a != b and (a + 2 * b) % 5 < 2]
    web = tmp_path / "web.csv"
    web.write_text("predator,prey\n" + "".join(f"s{a},s{b}\n" for a, b in arcs))
    nodekin("evaluate", "links", web, "-m", "cn", "--runs", 1, "--write-split", tmp_path)
    training = tmp_path / "train-1.tsv"
    found = {row["statistic"]: row["value"] for row in nodekin("info", training).rows}
    assert (found["directed"], found["weighted"]) == ("true", "false")
    assert int(found["edges"]) == len(rows_of(training))


def test_links_says_whether_the_lead_is_real(nodekin, lesmis):
    finished = nodekin("evaluate", "links", lesmis, "-m", "ra")
    lead = means(finished)["ra"] - means(finished)["pa"]
    assert f"ra leads pa by {lead:.2g} and wins 30 of 30 runs, which is more" in finished.err
    assert "may be the luck" in nodekin("evaluate", "links", lesmis, "-m", "ra,aa").err
    assert "leads" not in nodekin("evaluate", "links", lesmis, "-m", "ra", "--runs", 1).err
