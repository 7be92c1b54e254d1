"""A comparison over several graphs: its tables, and the folder of `--paper`."""

import statistics

import pytest

MEASURES = ["ra", "l3:weighted=true", "pa"]


@pytest.fixture
def words(nodekin):
    for seed in range(6):
        nodekin("generate", "powerlaw", "--nodes", 60, "--seed", seed, "-o", f"g_{seed}.tsv")
    graphs = [f"g_{seed}.tsv" for seed in range(6)]
    return ["evaluate", "links", *graphs, "-m", ",".join(MEASURES), "--runs", 2]


def test_the_tables_agree_with_each_other(nodekin, words):
    runs = nodekin(*words, "--table", "runs").rows
    *graphs, mean, rank = nodekin(*words, "--table", "networks", "--metric", "ndcg@20").rows
    assert list(mean) == ["graph", *MEASURES]
    for measure in MEASURES:
        for row in graphs:
            key = row["graph"], measure, "ndcg@20"
            values = [float(one["value"]) for one in runs if tuple(one.values())[:3] == key]
            assert float(row[measure]) == pytest.approx(statistics.mean(values))
        assert float(mean[measure]) == pytest.approx(
            statistics.mean(float(row[measure]) for row in graphs)
        )
    assert sum(float(rank[measure]) for measure in MEASURES) == pytest.approx(6)
    assert [row["test"] for row in nodekin(*words, "--table", "tests").rows] == [
        "friedman",
        *["wilcoxon"] * 3,
    ]
    assert "precision@100" in nodekin(*words, "--metric", "f1", status=2).err


def test_one_command_writes_what_a_paper_needs(nodekin, words, tmp_path):
    finished = nodekin(*words, "--paper", "paper")
    folder = tmp_path / "paper"
    assert finished.out == (folder / "summary.tsv").read_text() == nodekin(*words).out
    latex = nodekin(*words, "--table", "networks", "--format", "latex").out
    assert (folder / "precision@100.tex").read_text() == latex
    assert r"g\_0.tsv" in latex
    assert (folder / "auc.md").read_text().splitlines()[-1].startswith("| mean rank")
    tests = nodekin(*words, "--table", "tests", "--metric", "auc").out
    assert (folder / "auc-tests.tsv").read_text() == tests
    assert (folder / "ndcg@20-ranks.pdf").read_bytes().startswith(b"%PDF")
    assert "empty folder" in nodekin(*words, "--paper", "paper", status=2).err
