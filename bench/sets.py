"""`expand`: disease genes, fraudsters and baskets, and sets that played no part in its design."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from bench import shapes
from bench.harness import (
    SHARED,
    available,
    graph,
    nodekin,
    print_table,
    read_table,
    scratch,
    timed,
    verdict,
)

LINKS = SHARED / "data/links"
TASKS = SHARED / "data/tasks"


def saved(name: str, table: pd.DataFrame) -> Path:
    path = Path(scratch().name) / f"{name}.tsv"
    table.to_csv(path, sep="\t", index=False)
    return path


def auc(scores: "pd.Series[float]", positive: "pd.Series[bool]") -> float:
    """A missing score ranks below every other."""
    ranks = rankdata(scores.fillna(-np.inf))[positive.to_numpy()]
    return float((ranks.mean() - (len(ranks) + 1) / 2) / (len(scores) - len(ranks)))


def disease_genes() -> list[object]:
    """The folds are drawn here, so that both methods get the same ones."""
    path = LINKS / "interactome.tsv.gz"
    ids, ends = np.unique(read_table(path).to_numpy().ravel(), return_inverse=True)
    links = shapes.symmetric(ends[0::2], ends[1::2], None).sign()
    genes = read_table(TASKS / "disease-genes.tsv").sample(frac=1, random_state=1)
    genes["fold"] = genes.groupby("label").cumcount() % 5
    tests = [
        (one.node[one.fold != fold].to_numpy(), one.node[one.fold == fold].to_numpy())
        for _, one in genes.groupby("label")
        for fold in range(5)
    ]
    rows = [(node, number) for number, (known, _) in enumerate(tests) for node in known]
    sets = saved("training", pd.DataFrame(rows, columns=["node", "label"]))
    listed = nodekin("expand", path, "--sets", sets, runs=1).table()
    start = np.zeros((len(ids), len(tests)))
    for node, number in rows:
        start[np.searchsorted(ids, node), number] = 1
    walk, degrees = start, np.maximum(links.sum(axis=1), 1)[:, None]
    for _ in range(20):
        walk = 0.5 * start + 0.5 * (links @ (walk / degrees))
    best = ids[np.argsort(np.where(start > 0, 1, -walk), axis=0, kind="stable")[:100]]
    ours, theirs = np.mean(
        [
            [np.isin(hidden, top).mean() for top in (listed.node[listed.label == n], best[:, n])]
            for n, (_, hidden) in enumerate(tests)
        ],
        axis=0,
    )
    figure = f"{ours:.3f} against {theirs:.3f}, {ours / theirs:.2f}x"
    target = verdict("1.1x", met=ours >= 1.1 * theirs)
    return ["Disease genes: recall@100, against a walk with restart 0.5", figure, target]


def fraudsters(*measure: str) -> list[object]:
    labels = read_table(TASKS / "bitcoin-otc.labels.tsv")
    fraud = labels.set_index("node").label == "fraud"
    draws = [
        labels[labels.label == "fraud"].sample(10, random_state=draw).assign(label=draw)
        for draw in range(20)
    ]
    ratings = [SHARED / "data/large/soc-sign-bitcoinotc.csv.gz", "--directed"]
    sets = ["--sets", saved("fraud", pd.concat(draws)), "-k", 10_000]
    listed = nodekin("expand", *ratings, *sets, *measure, runs=1).table()
    values = []
    for draw, known in enumerate(draws):
        rest = fraud.drop(known.node)
        values.append(
            auc(listed[listed.label == draw].set_index("node").score.reindex(rest.index), rest)
        )
    mean = float(np.mean(values))
    work = f"Ten fraudsters: AUC among the labelled, 20 draws, {' '.join(measure) or 'default'}"
    return [work, f"{mean:.3f}", verdict("0.95", met=mean >= 0.95)]


def basket() -> list[object]:
    """Whole calls from Python, on the baskets of 200 users."""
    import nodekin as package

    path = LINKS / "gowalla.train.tsv.xz"
    visits = package.read(path, two_mode=True)
    baskets = read_table(path).groupby("user").item.agg(list).sample(200, random_state=1)
    ask = partial(visits.expand, side="item", threads=1)
    ask(max(baskets, key=len))
    times = 1e3 * np.array([timed(partial(ask, items))[0] for items in baskets])
    figure = f"median {np.median(times):.1f} ms, 90% under {np.quantile(times, 0.9):.1f}"
    return ["A basket on Gowalla", figure, verdict("10 ms", met=bool(np.median(times) < 10))]


def other_sets() -> None:
    """A basket's user is taken out of the graph, or that user would give the answer away."""
    cases: dict[str, list[object]] = {}
    for name in ("lastfm", "citeulike", "gowalla"):
        edges = read_table(LINKS / f"{name}.train.tsv.xz").set_axis(["user", "item"], axis=1)
        chosen = edges.user.isin(edges.user.drop_duplicates().sample(100, random_state=1))
        baskets = edges[chosen & edges.item.isin(edges.item[~chosen])]
        sets = saved(f"{name}-sets", baskets.rename(columns={"user": "label"}))
        cases[name] = [saved(name, edges[~chosen]), "--two-mode", "--sets", sets]
    for name in ("usa", "europe", "hospital"):
        stem = SHARED / "data/roles" / name
        cases[name] = [
            f"{stem}.edges",
            "--sets",
            f"{stem}.labels",
            "-k",
            100 if name != "hospital" else 10,
        ]
    rows = []
    for name, words in cases.items():
        tables = [
            nodekin("evaluate", "sets", *words, *measures, runs=1).table()
            for measures in ([], ["-m", "ra,pa"])
        ]
        recalls = pd.concat(tables).query("metric != 'auc'")
        means = (f"{row.measure} {row.mean:.3f}" for row in recalls.itertuples())
        rows.append([name, recalls.metric.iloc[0], ", ".join(means)])
    print_table("Other sets", ["Graph", "Metric", "Means over five folds"], rows)


def large_sets() -> None:
    rows = []
    for name in available("power-100k", "power-1m"):
        for size in (30, 3000):
            members = saved("members", pd.DataFrame({"node": 1000 + 31 * np.arange(size)}))
            for measure in ([], ["-m", "ppr"]):
                done = nodekin("expand", graph(name), "--nodes", members, *measure, runs=1)
                rows.append([name, size, " ".join(measure) or "default", done.compute])
    print_table("Large sets", ["Graph", "Members", "Measure", "Seconds"], rows)


def run() -> None:
    large_sets()
    if not TASKS.exists():
        print(f"Skipping the real sets: they need {TASKS}", file=sys.stderr)
        return
    rows = [disease_genes(), fraudsters("-m", "wcosine:direction=in"), fraudsters(), basket()]
    print_table("Growing a set", ["Work", "nodekin", "Target"], rows)
    other_sets()
