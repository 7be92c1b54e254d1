"""The link metrics against scikit-learn's, on the splits that the program writes out."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

NODES = 60


def matrix_of(path, directed):
    edges = pd.read_csv(path, sep="\t")
    matrix = np.zeros((NODES, NODES))
    np.add.at(matrix, (edges["source"], edges["target"]), 1)
    return matrix if directed else matrix + matrix.T


@pytest.mark.parametrize("samples", [None, 1400])
@pytest.mark.parametrize("directed", [False, True])
def test_metrics_agree_with_scikit_learn(nodekin, write, tmp_path, directed, samples):
    random = np.random.default_rng(1)
    edges = [random.permutation(edge) for edge in nx.powerlaw_cluster_graph(NODES, 5, 0.6, 1).edges]
    graph = write("graph.txt", "".join(f"{source} {target}\n" for source, target in edges))
    words = ["evaluate", "links", graph, "-m", "cn", *["--directed"] * directed]
    splitting = ["--runs", 1, "--holdout", 0.3, "--all-nodes"]
    nodekin(*words, *splitting, *(["--samples", samples] if samples else []), "--write-split", ".")

    train, test = (matrix_of(tmp_path / f"{name}-1.tsv", directed) for name in ("train", "test"))
    whole = train + test
    either = np.minimum(train + train.T, 1)
    scores = {
        "cn": either @ either,
        "pa": np.outer(train.sum(axis=1), train.sum(axis=0)),
        "chance": np.zeros_like(train),
        "mine.tsv": np.round(random.normal(size=train.shape) + test, 1),
    }
    if directed:
        scores["reverse_arc"] = train.T
    pairs = ~np.eye(NODES, dtype=bool) if directed else np.triu(np.ones_like(train), 1) > 0
    write(
        "mine.tsv",
        "".join(f"{x}\t{y}\t{scores['mine.tsv'][x, y]}\n" for x, y in np.argwhere(pairs)),
    )
    rows = nodekin(*words, "--split", ".", "--scores", "mine.tsv", "--trust-scores").rows
    ours = {(row["measure"], row["metric"]): float(row["mean"]) for row in rows}

    weights = 1 - whole
    if samples:
        drawn = matrix_of(tmp_path / "negatives-1.tsv", directed)
        weights = drawn * weights[pairs].sum() / samples
    degrees = np.outer(whole.sum(axis=1), whole.sum(axis=0))
    for name, values in scores.items():
        for metric, function, weight in [
            ("auc", roc_auc_score, weights),
            ("average_precision", average_precision_score, weights),
            ("degree_corrected_auc", roc_auc_score, weights * degrees),
        ]:
            theirs = function(test[pairs], values[pairs], sample_weight=(weight + test)[pairs])
            assert ours[name, metric] == pytest.approx(theirs, abs=1e-12), (name, metric)
