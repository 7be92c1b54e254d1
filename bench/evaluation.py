"""Link evaluation: 30 exact splits against NumPy, and the time on a large graph."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import harness

RUNS = 30
Matrix = NDArray[np.float64]


def read_matrix(path: Path, nodes: int) -> Matrix:
    edges = harness.read_table(path)
    matrix = np.zeros((nodes, nodes))
    matrix[edges["source"] - 1, edges["target"] - 1] = 1
    return matrix + matrix.T


def numpy_auc(whole: Matrix, tests: list[NDArray[np.intp]], measure: str) -> float:
    """The mean AUC. It is handed the splits, and sorts only the negatives, once a split."""
    non_edges = np.flatnonzero(np.triu(whole == 0, 1))
    areas = []
    for sources, targets in tests:
        train = whole.copy()
        train[sources, targets] = train[targets, sources] = 0
        degrees = np.maximum(train.sum(axis=0), 2)
        scores = (train if measure == "cn" else train / np.log(degrees)) @ train
        negatives = np.sort(scores.take(non_edges))
        positives = scores[sources, targets]
        beaten = np.searchsorted(negatives, positives) + np.searchsorted(
            negatives, positives, "right"
        )
        areas.append(beaten.mean() / (2 * len(negatives)))
    return float(np.mean(areas))


def against_numpy(path: Path) -> None:
    folder = Path(harness.scratch().name) / "splits"
    harness.nodekin(
        "evaluate", "links", path, "--names", "id", "--all-nodes", "--write-split", folder, runs=1
    )
    nodes = len(harness.read_table(folder / "nodes.tsv"))
    whole = read_matrix(folder / "train-1.tsv", nodes) + read_matrix(folder / "test-1.tsv", nodes)
    tests = [
        harness.read_table(folder / f"test-{run + 1}.tsv").to_numpy().T - 1 for run in range(RUNS)
    ]
    rows = []
    for measure in ("cn", "aa"):
        ours = harness.measure([harness.bench_program("links"), path, measure], runs=1)
        seconds, area = harness.timed(partial(numpy_auc, whole, tests, measure), runs=7)
        # Sums in another order break a few of aa's ties.
        harness.check(abs(ours.table()["auc"][0] - area) < 1e-4, f"the AUC of {measure}")
        work = f"{measure}, {RUNS} splits of {nodes} nodes, nine metrics"
        rows.append(
            harness.Comparison(work, ours.timings["query"], "NumPy, AUC alone", seconds, 10)
        )
    harness.print_comparisons("Exact link evaluation", rows)


def on_a_large_graph() -> None:
    name = "power-10k" if harness.quick() else "power-100k"
    rows = []
    for measure in ("aa", "lrw", "katz", "redd", "resg"):
        words = ["evaluate", "links", harness.graph(name), "-m", measure, "--runs", 1]
        ours = harness.nodekin(*words, runs=1)
        auc = ours.table().query("metric == 'auc'").iloc[0]
        drawn = auc["protocol"].partition("nodes=trained ")[2].partition(" seed=")[0]
        rows.append([measure, drawn, auc["mean"], ours.compute, round(ours.peak_bytes / 1e6)])
    header = ["Measure", "Pairs", "AUC", "Seconds", "Peak MB"]
    harness.print_table(f"One split of {name}, with its baselines", header, rows)


def run() -> None:
    for name, path, _ in harness.paper_networks():
        if name == "USAI":
            against_numpy(path)
    on_a_large_graph()
