"""What `auto` learned is saved, reused on a later graph, and refused where it does not suit."""

import json
import random
from pathlib import Path

import pytest


def groups(nodes, seed=1, header="source,target", extra=lambda row: ""):
    """The first rows stay the same as the graph grows."""
    draw = random.Random(seed).random
    pairs = [(x, y) for y in range(nodes) for x in range(y)]
    kept = [(x, y) for x, y in pairs if draw() < (0.5 if x % 6 == y % 6 else 0.02) or y == x + 6]
    return header + "\n" + "".join(f"n{x},n{y}{extra(i)}\n" for i, (x, y) in enumerate(kept))


@pytest.fixture
def saved(nodekin, tmp_path):
    (tmp_path / "today.csv").write_text(groups(60))
    return nodekin("predict", "today.csv", "--save-model", "model.json")


def test_a_saved_model_gives_the_same_list(nodekin, tmp_path, saved):
    assert saved.out.split("\n")[0] == "source\ttarget\trank\tscore\tprobability"
    assert nodekin("predict", "today.csv").out == saved.out
    assert nodekin("predict", "today.csv", "--model", "model.json").out == saved.out
    model = json.loads((tmp_path / "model.json").read_text())
    assert (model["format"], model["version"]) == ("nodekin model", 1)
    source, target, _, score, _ = saved.out.split("\n")[1].split("\t")
    explained = nodekin("explain", "today.csv", source, target, "--model", "model.json").out
    assert explained.split("\n")[1].startswith("because\tboth are linked to n")
    assert explained.split()[-1] == score


def test_a_reason_names_the_end_that_has_attributes(nodekin, write):
    draw = random.Random(1).random
    pairs = [(user, item) for user in range(100) for item in range(200)]
    kept = [(user, item) for user, item in pairs if draw() < (0.06 if user % 4 == item % 4 else 0)]
    write("bought.csv", "user,item\n" + "".join(f"u{user},i{item}\n" for user, item in kept))
    write("items.csv", "item,kind\n" + "".join(f"i{item},k{item % 4}\n" for item in range(201)))
    words = "bought.csv", "u0", "i200", "--attributes", "items.csv"
    assert "the second node's attributes speak for it" in nodekin("explain", *words).out


def test_it_applies_to_a_graph_that_has_grown(nodekin, tmp_path, saved):
    (tmp_path / "tomorrow.csv").write_text(groups(72))
    reused = nodekin("predict", "tomorrow.csv", "--model", "model.json", "-k", 2).out
    assert reused != nodekin("predict", "tomorrow.csv", "-k", 2).out
    pairs = [[int(end[1:]) for end in row.split("\t")[:2]] for row in reused.splitlines()[1:]]
    assert len(pairs) == 2 * 72
    assert sum(x % 6 == y % 6 for x, y in pairs) > 0.9 * len(pairs)


@pytest.mark.parametrize(
    ("fitted", "applied", "said"),
    [
        (["--directed"], [], "a directed graph, but this one is undirected"),
        ([], ["--unweighted"], "a graph with weights, but this one has none"),
        (["--attributes", "kinds.csv"], [], "the attribute 'kind', but this one lacks it"),
    ],
)
def test_one_that_does_not_suit_is_refused_by_name(nodekin, tmp_path, fitted, applied, said):
    rows = groups(60, header="source,target,weight", extra=lambda row: f",{1 + row % 7 / 2}")
    (tmp_path / "edges.csv").write_text(rows)
    (tmp_path / "kinds.csv").write_text(
        "node,kind\n" + "".join(f"n{x},k{x % 6}\n" for x in range(60))
    )
    nodekin("predict", "edges.csv", *fitted, "--save-model", "model.json")
    refused = nodekin("predict", "edges.csv", *applied, "--model", "model.json", status=1).err
    assert "model.json: the model was fitted to" in refused
    assert said in refused


def test_a_model_never_replaces_an_input_and_other_files_are_no_models(nodekin, tmp_path, saved):
    nodekin("predict", "today.csv", "--save-model", "today.csv", status=2)
    nodekin("predict", "today.csv", "--save-model", "a.tsv", "-o", "./a.tsv", status=2)
    nodekin("predict", "today.csv", "--model", "model.json", "-o", "model.json", status=2)
    nodekin("predict", "today.csv", "--model", "model.json", "-m", "ra", status=2)
    assert (tmp_path / "today.csv").read_text() == groups(60)
    assert "not a model" in nodekin("predict", "today.csv", "--model", "today.csv", status=1).err
    later = (tmp_path / "model.json").read_text().replace('"version":1', '"version":2')
    (tmp_path / "later.json").write_text(later)
    assert "version 2" in nodekin("predict", "today.csv", "--model", "later.json", status=1).err


def test_a_shown_attribute_is_not_learned_from(nodekin, tmp_path, saved):
    (tmp_path / "kinds.csv").write_text(
        "node,kind\n" + "".join(f"n{x},k{x % 6}\n" for x in range(60))
    )

    def scores(*words):
        return [
            row.split("\t")[-1] for row in nodekin("predict", "today.csv", *words).out.splitlines()
        ]

    assert scores("--attributes", "kinds.csv", "--show", "kind") == scores()
    assert scores("--attributes", "kinds.csv") != scores()


def test_an_edge_has_no_score_and_the_note_says_what_judges_one(nodekin, tmp_path, saved):
    (tmp_path / "pairs.csv").write_text("\n".join(groups(60).split("\n")[:2]))
    scored = nodekin("score", "today.csv", "--pairs", "pairs.csv", "-m", "auto")
    assert scored.out.split("\n")[1].endswith("\t")
    assert "`nodekin outliers` with --edges" in scored.err


def test_a_model_serves_one_measure_and_must_have_learned(nodekin, tmp_path, saved):
    (tmp_path / "pairs.csv").write_text("n0,n1\n")
    both = ["--pairs", "pairs.csv", "-m", "auto,auto:future=false", "--save-model", "both.json"]
    assert "exactly one" in nodekin("score", "today.csv", *both, status=2).err
    (tmp_path / "tiny.csv").write_text(groups(12))
    nodekin("predict", "tiny.csv", "--save-model", "tiny.json")
    assert "too small" in nodekin("predict", "today.csv", "--model", "tiny.json", status=1).err


def test_probabilities_are_for_a_tenth_more_edges_however_coarse_the_times(nodekin, tmp_path):
    rows = groups(90, header="source,target,time", extra=lambda row: f",{2020 + row % 2}")
    (tmp_path / "years.csv").write_text(rows)
    listed = nodekin("predict", "years.csv", "--top", 5000, "--save-model", "years.json").out
    expected = sum(float(row.split("\t")[-1]) for row in listed.splitlines()[1:])
    # The one period to learn from doubled the edges.
    assert 0.03 < expected / rows.count("\n") < 0.4
    ignoring = ["-m", "auto:future=false", "--model", "years.json"]
    assert "future links" in nodekin("predict", "years.csv", *ignoring, status=1).err


def test_a_few_numbers_are_read_and_a_lone_node_has_no_paths(nodekin, tmp_path, saved):
    ages = "".join(f"n{x},{x}.5\n" for x in range(20))
    (tmp_path / "ages.csv").write_text(f"node,age\n{ages}new,3.25\n")
    said = nodekin("explain", "today.csv", "new", "n20", "-m", "auto", "--attributes", "ages.csv")
    assert "reads the attributes 'age'" in said.err
    assert "longer paths" not in said.out


def test_a_model_of_version_1_gives_its_old_scores(nodekin):
    root = Path(__file__).resolve().parents[2]
    words = ["--model", root / "tests/stored/model-1.json", "--top", 2]
    listed = nodekin("predict", root / "examples/les-miserables.csv", *words).out
    rows = [row.split("\t") for row in listed.splitlines()[1:]]
    assert [row[:2] for row in rows] == [["Brujon", "MmeThenardier"], ["Marius", "Prouvaire"]]
    assert [float(row[3]) for row in rows] == pytest.approx([1.0472, 0.1057], abs=1e-3)


def test_a_cluster_fits_once_and_saves_that_model(nodekin, tmp_path, saved):
    cluster = ["predict", "today.csv", "--scheduler", "local", "--save-model"]
    assert nodekin(*cluster, "sent.json").out == saved.out
    assert (tmp_path / "sent.json").read_text() == (tmp_path / "model.json").read_text()
    nodekin(*cluster, "today.csv", status=2)
    assert (tmp_path / "today.csv").read_text() == groups(60)
