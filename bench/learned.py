"""The measure `auto`: its AUC on published benchmarks, the recall of its retrieval, and its speed.

Its lists are judged by `tools/judge_lists.py` in the shared data.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from bench import harness

# Not the seed that `auto`'s constants were chosen on.
SEED = 2
LINKS = harness.SHARED / "data/links"
PAPER_MEASURES = ["cn", "wcn", "aa", "waa", "lrw", "relrw:d=7", "lre", "redd:d=7"]
ENDS = ["source", "target"]


def at_least(value: float, target: float) -> str:
    return harness.verdict(f"{target:.3f}", met=value >= target)


def written(table: pd.DataFrame, name: str) -> Path:
    path = Path(harness.scratch().name) / name
    table.to_csv(path, sep="\t", index=False)
    return path


def twelve_networks() -> None:
    protocol = ["--keep-connected", "--runs", 1 if harness.quick() else 30, "--seed", SEED]
    measures = ",".join(["auto", *PAPER_MEASURES])
    aucs = {}
    for name, path, options in harness.paper_networks():
        words = ["evaluate", "links", path, *options, *protocol, "-m", measures]
        table = harness.nodekin(*words, threads=2, runs=1).table()
        aucs[name] = table[table["metric"] == "auc"].set_index("measure")["mean"]
    if not aucs:
        return
    aucs["mean"] = pd.DataFrame(aucs).mean(axis=1)
    rows = [
        [name, auc["auto"], auc[PAPER_MEASURES].idxmax(), auc[PAPER_MEASURES].max()]
        for name, auc in aucs.items()
    ]
    header = ["Network", "AUC (target for the mean: 0.915)", "Paper's best", "AUC"]
    harness.print_table("auto on the twelve networks, kept connected", header, rows)


def scores_of(test: pd.DataFrame, edges: pd.DataFrame, nodes: pd.DataFrame) -> pd.Series:
    """Trained on the edges that `test` does not label 1. `nodes` keeps those left with none."""

    def keys(pairs: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays(list(np.sort(pairs[ENDS].to_numpy(), axis=1).T))

    training = written(edges[~keys(edges).isin(keys(test[test["label"] == 1]))], "training.tsv")
    words = [
        "--attributes",
        written(nodes, "nodes.tsv"),
        "--pairs",
        written(test[ENDS], "pairs.tsv"),
    ]
    done = harness.nodekin("score", training, *words, "-m", "auto", threads=2, runs=1)
    return done.table()["auto"].astype(float)


def named(*tables: pd.DataFrame) -> pd.DataFrame:
    """A table of nodes whose only attribute is of no use."""
    nodes = np.unique(pd.concat(tables)[ENDS].to_numpy())
    return pd.DataFrame({"node": nodes, "set": "all"})


def seal() -> list[list[object]]:
    splits = pd.read_csv(LINKS / "seal-splits.tsv.gz", sep="\t")
    aucs: dict[str, list[float]] = {}
    for (name, _), test in splits[splits["split"] <= (1 if harness.quick() else 3)].groupby(
        ["graph", "split"]
    ):
        edges = pd.read_csv(LINKS / f"{name}.tsv.gz", sep="\t")
        auc = roc_auc_score(test["label"], scores_of(test, edges, named(edges, test)))
        aucs.setdefault(str(name), []).append(auc)
    means = {name: float(np.mean(values)) for name, values in aucs.items()}
    mean = float(np.mean(list(means.values())))
    rows: list[list[object]] = [[f"SEAL's {name}: AUC", auc, ""] for name, auc in means.items()]
    return [*rows, ["SEAL's eight graphs: mean AUC", mean, at_least(mean, 0.97)]]


def with_words(name: str) -> list[object]:
    edges = pd.read_csv(LINKS / f"{name}.tsv.gz", sep="\t")
    words = pd.read_csv(LINKS / f"{name}.nodes.tsv.gz", sep="\t")
    nodes = words.merge(named(edges)[["node"]], how="outer")
    linked = set(map(frozenset, edges.to_numpy().tolist()))
    aucs = []
    for seed in range(SEED, SEED + (1 if harness.quick() else 3)):
        drawn = np.random.default_rng(seed).choice(nodes["node"], size=(5000, 2)).tolist()
        others = [pair for pair in drawn if pair[0] != pair[1] and frozenset(pair) not in linked]
        hidden = edges.sample(frac=0.1, random_state=seed).assign(label=1)
        test = pd.concat([hidden, pd.DataFrame(others, columns=ENDS).assign(label=0)])
        aucs.append(roc_auc_score(test["label"], scores_of(test, edges, nodes)))
    auc = float(np.mean(aucs))
    return [f"{name} with its words: AUC", auc, at_least(auc, 0.97)]


def drug_interactions() -> list[object]:
    """By OGB's rule: the share of the test links that beat the twentieth of its non-links."""
    edges, test = (
        pd.read_csv(LINKS / f"ddi.{part}.tsv.xz", sep="\t") for part in ("train", "test")
    )
    scores = scores_of(test, edges, named(edges, test))
    hits = float(
        (scores[test["label"] == 1] > scores[test["label"] == 0].nlargest(20).min()).mean()
    )
    return ["ogbl-ddi: Hits@20", hits, at_least(hits, 0.7)]


def published() -> None:
    if not LINKS.exists():
        return
    rows = [*seal(), with_words("cora"), with_words("citeseer"), drug_interactions()]
    harness.print_table("auto on published benchmarks", ["Benchmark", "auto", "Target"], rows)


def recall(path: Path, options: Sequence[object]) -> float:
    """The share of what `--exhaustive` lists that the default does."""
    found, exact = (
        harness.nodekin("predict", path, *options, *more, threads=2, runs=1).table()
        for more in ([], ["--exhaustive"])
    )
    both = exact.merge(found, on=ENDS)
    harness.check(both["score_x"].equals(both["score_y"]), f"auto's scores on {path.name}")
    return len(both) / len(exact)


def retrieval() -> None:
    if not LINKS.exists():
        return
    cases = pd.read_csv(LINKS / "cases.tsv", sep="\t", keep_default_na=False)
    rows = []
    for case, file, options in cases[["case", "file", "options"]].to_numpy()[
        : 3 if harness.quick() else None
    ]:
        path, words = LINKS / file, options.split()
        facts = harness.nodekin("info", path, *words, "--format", "json", runs=1).output
        nodes = pd.read_json(facts, typ="series")["nodes"]
        # On fewer nodes every pair is scored anyway.
        if 700 < nodes <= 8000:
            share = recall(path, words)
            rows.append([case, share, at_least(share, 0.98)])
    harness.print_table(
        "auto's best 100 pairs, against --exhaustive", ["Graph", "Share", "Target"], rows
    )


def speed() -> None:
    name = "power-10k" if harness.quick() else "power-100k"
    jobs = [
        ("one node", ["--node", "0"]),
        ("the best 100 pairs", []),
        ("ten for every node", ["-k", "10"]),
    ]
    rows = [
        [name, job, harness.nodekin("predict", harness.graph(name), *options, runs=1).seconds]
        for job, options in jobs
    ]
    harness.print_table("auto, the whole command", ["Graph", "Answer", "Seconds"], rows)


def run() -> None:
    twelve_networks()
    published()
    retrieval()
    speed()
