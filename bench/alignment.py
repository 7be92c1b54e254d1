"""`align` beside SciPy's FAQ (Vogelstein and others, 2015), with nothing known."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import quadratic_assignment
from sklearn.metrics import roc_auc_score

from bench.harness import SHARED, graph, nodekin, print_table, quick, read_table, scratch, timed

MOST_NODES_FOR_FAQ = 1000


@dataclass
class Case:
    name: str
    left: Path
    right: Path
    truth: pd.DataFrame
    directed: bool = False
    target: str = ""


def halves() -> Iterator[Case]:
    for name, target in (("worm", "0.75"), ("larva", "0.87")):
        left, right, pairs = (
            SHARED / f"data/tasks/{name}.{part}.tsv" for part in ("left", "right", "pairs")
        )
        yield Case(name, left, right, read_table(pairs), directed=True, target=target)
        yield Case(f"{name}, undirected", left, right, read_table(pairs))


def copies(
    name: str, edges: pd.DataFrame, drops: tuple[float, float], *, directed: bool = False
) -> Case:
    """Each copy lacks its own random share of the edges, and the second has other names."""
    draw = np.random.default_rng(1)
    ends, ids = pd.factorize(edges.iloc[:, :2].to_numpy().ravel())
    truth = pd.DataFrame({"source": np.arange(len(ids)), "target": draw.permutation(len(ids))})
    paths = []
    for column, drop in zip(truth, drops, strict=True):
        copy = pd.DataFrame(truth[column].to_numpy()[ends].reshape(-1, 2), columns=truth.columns)
        if "weight" in edges:
            copy["weight"] = edges["weight"]
        paths.append(Path(scratch().name) / f"{column}.tsv")
        copy.sample(frac=1 - drop, random_state=draw).to_csv(paths[-1], sep="\t", index=False)
    return Case(name, paths[0], paths[1], truth, directed)


def cases() -> Iterator[Case]:
    if (SHARED / "data").exists():
        yield from halves()
        # These played no part in choosing the method's constants.
        for name, directed in (("mangrove", True), ("ecoli", False), ("grqc", False)):
            edges = read_table(SHARED / f"data/links/{name}.tsv.gz")
            yield copies(f"{name}, each less 10%", edges, (0.1, 0.1), directed=directed)
    name = "power-10k" if quick() else "power-100k"
    case = copies(f"{name}, one less 5%", read_table(graph(name)), (0, 0.05))
    case.target = "0.95 in 60 s"
    yield case


def weights(path: Path, nodes: "pd.Series[str]", *, directed: bool) -> NDArray[np.float64]:
    edges, index = read_table(path), pd.Index(nodes)
    matrix = np.zeros((len(index),) * 2)
    rows, columns = (index.get_indexer(pd.Index(edges[end])) for end in ("source", "target"))
    matrix[rows, columns] = edges.get("weight", 1)
    # FAQ does far better on the logarithms than on the weights themselves.
    return np.log1p(matrix if directed else matrix + matrix.T)


def faq(case: Case) -> tuple[float, float]:
    """The seconds and the share right. Its nodes are shuffled, as ties would favour the truth."""
    order = np.random.default_rng(1).permutation(len(case.truth))
    left = weights(case.left, case.truth["source"], directed=case.directed)
    right = weights(case.right, case.truth["target"].iloc[order], directed=case.directed)
    seconds, found = timed(lambda: quadratic_assignment(left, right, options={"maximize": True}))
    return seconds, float(np.mean(order[found.col_ind] == np.arange(len(order))))


def run() -> None:
    rows = []
    for case in cases():
        small = len(case.truth) <= MOST_NODES_FOR_FAQ
        direction = "--directed" if case.directed else "--undirected"
        done = nodekin("align", case.left, case.right, direction, runs=3 if small else 1)
        found = done.table()
        right = found["source"].map(case.truth.set_index("source")["target"]) == found["target"]
        auc = "" if right.all() else roc_auc_score(right, found["confidence"])
        sure = right[found["confidence"] >= 0.9]
        seconds, theirs = faq(case) if small else ("", "")
        quality = [
            right.sum() / len(case.truth),
            theirs,
            auc,
            f"{sure.mean():.3f} of {len(sure):,}",
        ]
        rows.append(
            [case.name, *quality, done.compute, seconds, done.peak_bytes // 10**6, case.target]
        )
    header = [
        "Graphs",
        "Right",
        "FAQ",
        "AUC",
        "Right at 0.9",
        "Seconds",
        "FAQ (s)",
        "Peak MB",
        "Target",
    ]
    print_table("Alignment (targets: an AUC of 0.8, and half of FAQ's time)", header, rows)
