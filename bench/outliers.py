"""`outliers`: how well it finds planted edges and nodes, and its time on large graphs."""

import sys

import numpy as np
import pandas as pd

from bench.harness import available, graph, nodekin, print_table, read_table, verdict
from bench.sets import LINKS, auc, saved

DRAWS = 5
# The model's features were chosen on the first seven.
GRAPHS = (
    "yeast ns usair celegans cora power router ecoli grqc pb citeseer huri wiki-vote drug-target"
)
OPTIONS = {"wiki-vote": ["--directed"], "drug-target": ["--two-mode"]}


def planted(name: str, draw: int, *, nodes: bool) -> float:
    """Of ten nodes given 60 random partners, how many are listed; or the AUC of 1% random edges."""
    random = np.random.default_rng(draw)
    edges = read_table(LINKS / f"{name}.tsv.gz").iloc[:, :2].set_axis(["source", "target"], axis=1)
    sources, targets = edges.source.unique(), edges.target.unique()
    if name != "drug-target":
        sources = targets = np.union1d(sources, targets)
    odd = random.choice(sources, 10, replace=False)
    starts = np.repeat(odd, 60) if nodes else random.choice(sources, len(edges) // 100)
    added = pd.DataFrame({"source": starts, "target": random.choice(targets, len(starts))})
    words = ["outliers", saved("planted", pd.concat([edges, added])), *OPTIONS.get(name, [])]
    if nodes:
        listed = nodekin(*words, runs=1).table()
        listed = listed[listed.side == "left"] if "side" in listed else listed
        return float(listed.node.isin(odd).sum())
    listed = nodekin(*words, "--edges", "--top", 10**9, runs=1).table()
    old = set(zip(edges.source, edges.target, strict=True))
    if name not in OPTIONS:
        old |= {pair[::-1] for pair in old}
    return auc(
        listed.score,
        pd.Series([pair not in old for pair in zip(listed.source, listed.target, strict=True)]),
    )


def large_graphs() -> None:
    rows = []
    for name in available("power-100k", "NDwww", "power-1m", "star-1m"):
        runs = [nodekin("outliers", graph(name), *edges, runs=1) for edges in ([], ["--edges"])]
        rows.append([name, runs[0].compute, runs[1].compute, runs[0].peak_bytes / 1e9])
    print_table("Outliers of large graphs", ["Graph", "Nodes (s)", "Edges (s)", "Peak (GB)"], rows)


def planted_outliers() -> None:
    rows = []
    for name in GRAPHS.split():
        found = [planted(name, draw, nodes=True) for draw in range(DRAWS)]
        area = float(np.mean([planted(name, draw, nodes=False) for draw in range(DRAWS)]))
        target = verdict("7 and 0.97", met=min(found) >= 7 and area >= 0.97)
        rows.append(
            [name, float(np.mean(found)), min(found), area, target if name == "yeast" else ""]
        )
    header = ["Graph", "Nodes in the first 100", "Fewest", "AUC of edges", "Target"]
    print_table(f"Planted outliers, {DRAWS} draws", header, rows)


def run() -> None:
    large_graphs()
    if LINKS.exists():
        planted_outliers()
    else:
        print(f"Skipping the planted outliers: they need {LINKS}", file=sys.stderr)
