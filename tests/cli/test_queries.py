"""What `similar`, `predict`, `score` and `matrix` list, and in which form."""

import csv
import io
import json
import re

import networkx as nx
import numpy as np
import pytest


def pairs(done):
    return [(row["source"], row["target"]) for row in done.rows]


def test_similar_lists_ten_a_node_in_node_order(nodekin, lesmis):
    done = nodekin("similar", lesmis)
    assert list(done.rows[0]) == ["source", "target", "rank", "score", "divergence"]
    names = sorted(nx.les_miserables_graph())
    expected = [(name, str(rank)) for name in names for rank in range(1, 11)]
    assert [(row["source"], row["rank"]) for row in done.rows] == expected
    assert "77 nodes" in done.err
    assert "measure: profile" in done.err


def test_predict_lists_the_best_hundred_missing_links(nodekin, lesmis):
    graph = nx.les_miserables_graph()
    reference = {frozenset(pair): score for *pair, score in nx.resource_allocation_index(graph)}
    done = nodekin("predict", lesmis, "-m", "ra")
    scores = [float(row["score"]) for row in done.rows]
    assert scores == pytest.approx(sorted(reference.values(), reverse=True)[:100])
    assert scores == pytest.approx([reference[frozenset(pair)] for pair in pairs(done)])
    assert len({frozenset(pair) for pair in pairs(done)}) == 100


def test_predict_lists_ten_for_each_chosen_source(nodekin, lesmis, write):
    chosen = write("chosen.txt", "Valjean\nCosette\nValjean\n")
    done = nodekin("predict", lesmis, "--nodes", chosen, "--node", "Javert")
    expected = [name for name in ("Cosette", "Javert", "Valjean") for _ in range(10)]
    assert [row["source"] for row in done.rows] == expected


def test_chosen_sources_stand_first_among_the_best_overall(nodekin, lesmis):
    done = nodekin("predict", lesmis, "--node", "Valjean", "--top", 3)
    assert [row["source"] for row in done.rows] == ["Valjean"] * 3


def test_among_limits_the_candidates(nodekin, lesmis):
    done = nodekin("similar", lesmis, "--among", "-", text="Javert\nMarius\n")
    assert {row["target"] for row in done.rows} == {"Javert", "Marius"}


def test_skipping_every_source_lists_nothing(nodekin, lesmis):
    done = nodekin("predict", lesmis, "--node", "Nobody", "--skip-unknown")
    assert done.out == "source\ttarget\trank\tscore\tprobability\n"
    assert "Nobody" in done.err


def test_a_name_may_look_like_a_list_or_an_option(nodekin):
    names = ["--node", "[a,b]", "--node", "-1"]
    done = nodekin("similar", "-", "-m", "cn", *names, text="[a,b]\tx\n-1\tx\n")
    assert pairs(done) == [("-1", "[a,b]"), ("[a,b]", "-1")]


@pytest.mark.parametrize(
    ("measure", "option", "limit", "keeps"),
    [
        ("cn", "--min-score", 5, lambda row: float(row["score"]) >= 5),
        ("lre", "--max-divergence", 0.01, lambda row: float(row["divergence"]) <= 0.01),
    ],
)
def test_limits_drop_the_weaker_results(nodekin, lesmis, measure, option, limit, keeps):
    every = nodekin("similar", lesmis, "-m", measure).rows
    kept = nodekin("similar", lesmis, "-m", measure, option, limit).rows
    assert 0 < len(kept) < len(every)
    assert kept == list(filter(keeps, every))


def test_a_pair_dropped_as_too_light_is_not_proposed(nodekin):
    text = "a b 5\nb c 5\nb d 5\na c 1\n"
    done = nodekin("predict", "-", "--min-weight", 2, text=text)
    assert pairs(done) == [("a", "d"), ("c", "d")]


RATINGS = "user,item\nann,x\nann,y\nbob,x\n"


def test_a_two_mode_graph_has_its_own_defaults(nodekin):
    text = RATINGS
    similar = nodekin("similar", "-", text=text)
    assert set(pairs(similar)) == {("ann", "bob"), ("bob", "ann")}
    assert "cosine" in similar.err
    assert pairs(nodekin("predict", "-", "--node", "bob", text=text)) == [("bob", "y")]
    with nodekin.start("predict", "-", "-m", "cn") as process:
        assert b"l3" in process.communicate(text.encode())[1]
    assert process.returncode != 0


@pytest.mark.parametrize("measure", ["l3", "lrw", "katz"])
def test_arcs_that_all_leave_one_side_are_edges(nodekin, measure):
    text = "*Vertices 4 2\n*Arcs\n1 3\n1 4\n2 3\n"
    done = nodekin("predict", "-", "-m", measure, text=text)
    assert pairs(done) == [("2", "4")]
    assert "read as edges" in done.err
    asked = nodekin("predict", "-", "--directed", "-m", measure, text=text)
    assert pairs(asked) == []
    assert "--undirected suits" in asked.err


def test_a_name_is_suggested_whatever_its_punctuation(nodekin):
    failed = nodekin("similar", "-", "--node", "ohare", text="Chicago O'Hare,Oslo\n", status=1)
    assert "did you mean 'Chicago O'Hare'?" in failed.err


def test_arcs_that_leave_both_sides_keep_their_direction(nodekin, write):
    graph = write("both.net", "*Vertices 4 2\n*Arcs\n1 3\n3 2\n2 4\n")
    assert pairs(nodekin("predict", graph, "-m", "l3")) == [("1", "4")]


@pytest.mark.parametrize(
    ("measure", "answers", "refuses", "advice"),
    [
        ("lrw:steps=2", "similar", "predict", "use l3"),
        ("lp:epsilon=0", "similar", "predict", "use l3"),
        ("lrw", "predict", "similar", "use cosine"),
        ("l3", "predict", "similar", "use cosine"),
        ("lo", "predict", "similar", "use cosine"),
    ],
)
def test_walks_of_the_wrong_length_for_two_modes_are_refused(
    nodekin, measure, answers, refuses, advice
):
    assert pairs(nodekin(answers, "-", "-m", measure, text=RATINGS))
    assert advice in nodekin(refuses, "-", "-m", measure, text=RATINGS, status=1).err


def test_score_keeps_the_order_of_pairs_and_measures(nodekin, lesmis):
    text = "Valjean Javert\nCosette Cosette\nJavert Valjean\n"
    done = nodekin("score", lesmis, "--pairs", "-", "-m", "CN,redd:d=2..3", "-m", "pa", text=text)
    roles = [f"redd:d={d}{part}" for d in (2, 3) for part in ("", ".divergence")]
    assert list(done.rows[0]) == ["source", "target", "CN", *roles, "pa"]
    assert [row["CN"] for row in done.rows] == ["16", "", "16"]


@pytest.mark.parametrize("measure", ["resg", "aa"])
def test_matrix_agrees_with_similar_in_both_forms(nodekin, lesmis, tmp_path, measure):
    table = nodekin("matrix", lesmis, "-m", measure)
    # So little memory that the rows come in several blocks.
    nodekin("matrix", lesmis, "-m", measure, "-o", "all.npy", "--memory", "150k")
    assert nodekin("matrix", lesmis, "-m", measure, "--memory", "150k").out == table.out
    names = [row["source"] for row in table.rows]
    array = np.load(tmp_path / "all.npy")
    cells = [[float(row[name] or "nan") for name in names] for row in table.rows]
    np.testing.assert_array_equal(array, cells)
    assert np.isnan(array.diagonal()).all()
    listed = nodekin("similar", lesmis, "-m", measure).rows
    assert len(listed) > len(names)
    for row in listed:
        cell = array[names.index(row["source"]), names.index(row["target"])]
        assert cell == pytest.approx(float(row["score"]), rel=1e-9)


def test_matrix_takes_rows_and_columns_in_the_order_given(nodekin, write):
    graph = write("graph.csv", "from,to\nsource,x\nb,x\nb,y\nc,x\nc,y\n")
    chosen = ["--node", "c", "--node", "b", "--among", write("columns.txt", "b\nsource\n")]
    done = nodekin("matrix", graph, "-m", "cn", *chosen)
    assert done.out == "source_\tb\tsource\nc\t2\t1\nb\t\t1\n"


def test_every_machine_format_holds_the_same_numbers(nodekin, lesmis, tmp_path):
    for name in ("out.CSV", "out.json", "out.txt"):
        assert nodekin("similar", lesmis, "-o", name).out == ""
    piped = nodekin("similar", lesmis)
    assert (tmp_path / "out.txt").read_text() == piped.out
    assert list(csv.DictReader(io.StringIO((tmp_path / "out.CSV").read_text()))) == piped.rows
    objects = json.loads((tmp_path / "out.json").read_text())
    assert [row["score"] for row in objects] == [float(row["score"]) for row in piped.rows]


def test_timings_are_all_that_a_quiet_run_says(nodekin, lesmis):
    assert nodekin("similar", lesmis, "--quiet").err == ""
    lines = nodekin("similar", lesmis, "--quiet", "--timings").err.splitlines()
    phases = [re.fullmatch(r"timing (\w+) \d+\.\d+", line)[1] for line in lines]
    assert phases == ["read", "prepare", "query", "write"]


def test_measures_are_listed_briefly_for_people_and_one_in_full(nodekin):
    assert "formula" in nodekin("measures").rows[0]
    brief = nodekin("measures", "--format", "table").out
    assert brief.split()[:4] == ["name", "family", "title", "parameters"]
    assert "formula" not in brief
    details = {row["field"]: row["value"] for row in nodekin("measures", "RE-LRW").rows}
    assert details["name"] == "relrw"
    assert {"formula", "source", "relrw:d", "relrw:steps"} <= set(details)


def test_the_help_of_every_command_has_an_example(nodekin):
    assert nodekin("--version").out == "nodekin 0.3.0\n"
    listing = nodekin("--help").out.split("Commands:")[1]
    commands = re.findall(r"^  (\w+)  ", listing, re.MULTILINE)
    assert {"info", "similar", "predict", "score", "matrix", "generate"} <= set(commands)
    for command in commands:
        assert f"Example: nodekin {command}" in nodekin(command, "--help").out
