"""The REDD paper's Tables 4 and 5, against values that were computed independently."""

import csv
import math
from collections import defaultdict

import pytest


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def evaluate(nodekin, shared, task, expected, *options):
    measures = ",".join(dict.fromkeys(row["measure"] for row in expected))
    manifest = shared / "data/paper/manifest.tsv"
    return nodekin("evaluate", task, "--manifest", manifest, "-m", measures, *options).rows


def mutual_nodes(nodekin, shared, expected):
    """By network and measure: the best over the range of d."""
    sizes = {
        row["network"]: row["nodes"] for row in read_rows(shared / "expected/table3-statistics.tsv")
    }
    best = defaultdict(int)
    for row in evaluate(nodekin, shared, "mutual", expected):
        key = row["graph"], row["measure"].partition(":")[0]
        best[key] = max(best[key], round(float(row["mean"]) * int(sizes[row["graph"]])))
    return best


def test_table_4_is_met_exactly(nodekin, shared):
    expected = read_rows(shared / "expected/table4-mutual.tsv")
    assert len(expected) == 96
    assert mutual_nodes(nodekin, shared, expected) == {
        (row["network"], row["measure"].partition(":")[0]): int(row["measured_nodes"])
        for row in expected
    }


def test_table_5_is_met_within_sampling_error(nodekin, shared):
    expected = read_rows(shared / "expected/table5-auc.tsv")
    rows = evaluate(nodekin, shared, "links", expected, "--keep-connected", "--all-nodes")
    found = {(row["graph"], row["measure"]): row for row in rows if row["metric"] == "auc"}
    assert len(expected) == 96
    for row in expected:
        # Theirs is a mean of 100 splits, to three decimals, and ours of 30.
        error = float(row["sd"]) * math.sqrt(1 / 100 + 1 / 30)
        mean = float(found[row["network"], row["measure"]]["mean"])
        assert mean == pytest.approx(float(row["measured"]), abs=3.5 * error + 0.0005), row
