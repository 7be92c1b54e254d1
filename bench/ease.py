"""Each user's best items by `ease`, against NumPy's inverse on the smaller side, on one thread."""

import resource
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from bench.harness import SHARED, Comparison, check, nodekin, print_comparisons

BEST = 10
PENALTY = 100


def best_scores(path: Path) -> NDArray[np.float64]:
    """With fewer users than items, by the Woodbury identity."""
    edges = pd.read_csv(path, sep="\t")
    users, items = (pd.factorize(edges[column], sort=True)[0] for column in ("user", "item"))
    liked = sparse.csr_array((np.ones(len(users)), (users, items)))
    gram = (liked @ liked.T).toarray()
    gram[np.diag_indices_from(gram)] += PENALTY
    scores = np.linalg.inv(gram) @ liked
    scores /= (np.bincount(items, scores[users, items]) - 1) / PENALTY
    scores[users, items] = -np.inf
    return np.sort(np.partition(scores, -BEST)[:, -BEST:])[:, ::-1]


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def compare(path: Path) -> Comparison:
    start = children_seconds()
    ours = nodekin(
        "predict", path, "--two-mode", "-m", f"ease:lambda={PENALTY}", "-k", BEST, runs=1
    )
    seconds = children_seconds() - start
    start = time.process_time()
    best = best_scores(path)
    theirs = time.process_time() - start
    check(np.allclose(ours.table()["score"], best.ravel(), rtol=0, atol=1e-8), path.name)
    return Comparison(path.name, seconds, "NumPy", theirs, 1)


def run() -> None:
    paths = [SHARED / f"data/links/{name}.train.tsv.xz" for name in ("lastfm", "citeulike")]
    if not all(path.exists() for path in paths):
        print(f"Skipping ease: it needs {paths[0].parent}", file=sys.stderr)
        return
    print_comparisons(
        "`ease`, from the file to the lists, in processor seconds", map(compare, paths)
    )
