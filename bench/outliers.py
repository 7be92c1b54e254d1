"""`outliers`: how well it finds planted edges and nodes, and its time on large graphs."""

import sys
from itertools import combinations, product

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


def planted(name: str, draw: int, kind: str) -> float:
    """How many of the planted nodes are listed or, for 1% of random edges, their AUC.

    "nodes" gives ten nodes 60 random partners each. "block" links 40 nodes to the same 12, and
    "clique" 40 nodes to each other. All are random nodes of the graph.
    """
    random = np.random.default_rng(draw)
    edges = read_table(LINKS / f"{name}.tsv.gz").iloc[:, :2].set_axis(["source", "target"], axis=1)
    sources, targets = edges.source.unique(), edges.target.unique()
    if name != "drug-target":
        sources = targets = np.union1d(sources, targets)
    odd = random.choice(sources, 40 if kind in ("block", "clique") else 10, replace=False)
    if kind == "clique":
        added = pd.DataFrame(combinations(odd, 2), columns=edges.columns)
    elif kind == "block":
        shared = random.choice(targets, 12, replace=False)
        added = pd.DataFrame(product(odd, shared), columns=edges.columns)
    else:
        starts = (
            np.repeat(odd, 60) if kind == "nodes" else random.choice(sources, len(edges) // 100)
        )
        added = pd.DataFrame({"source": starts, "target": random.choice(targets, len(starts))})
    words = ["outliers", saved("planted", pd.concat([edges, added])), *OPTIONS.get(name, [])]
    if kind != "edges":
        listed = nodekin(*words, runs=1).table()
        left = listed.side == "left" if "side" in listed else None
        found = listed.node.isin(odd) if left is None else listed.node.isin(odd) & left
        if kind == "block":
            found |= listed.node.isin(shared) if left is None else listed.node.isin(shared) & ~left
        return float(found.sum())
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
        kinds = ["nodes", "edges", "block", *["clique"] * (name != "drug-target")]
        draws = {kind: [planted(name, draw, kind) for draw in range(DRAWS)] for kind in kinds}
        means, fewest = {kind: float(np.mean(draws[kind])) for kind in kinds}, min(draws["nodes"])
        target = verdict("7 and 0.97", met=fewest >= 7 and means["edges"] >= 0.97)
        figures = [means["nodes"], fewest, means["edges"], target if name == "yeast" else ""]
        rows.append([name, *figures, means["block"], means.get("clique", "")])
    header = ["Graph", "Nodes in the first 100", "Fewest", "AUC of edges", "Target"]
    header += ["Of a block's 52", "Of a clique's 40"]
    print_table(f"Planted outliers, {DRAWS} draws", header, rows)


def run() -> None:
    large_graphs()
    if LINKS.exists():
        planted_outliers()
    else:
        print(f"Skipping the planted outliers: they need {LINKS}", file=sys.stderr)
