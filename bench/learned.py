"""The measure `auto`: its accuracy, the recall of its pool of candidates, and its speed."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench import harness

# Not the seed that `auto`'s constants were chosen on.
SEED = 2
PAPER_MEASURES = ["cn", "wcn", "aa", "waa", "lrw", "relrw:d=7", "lre", "redd:d=7"]
# Those that scale, and then the other strong ones.
LOCAL_RIVALS = ["cn", "aa", "ra", "jaccard", "ch2", "l3", "lrw"]
RIVALS = [*LOCAL_RIVALS, "wra", "mi", "lp", "katz", "srw", "ppr", "lo", "spm"]
ENRON = harness.REAL["email-Enron"]
WIKI_VOTE = harness.SHARED / "data/large/wiki-Vote.txt"
SOUTHERN_WOMEN = harness.SHARED / "data/formats/out.opsahl-southernwomen"
AS_TWO_MODE = ["--two-mode", "--undirected"]
SOURCES = 300


def means(path: Path, options: Sequence[str], measures: Sequence[str], runs: int) -> pd.DataFrame:
    """A row for each measure, `auto` first, and a column for each metric."""
    names = list(dict.fromkeys(["auto", *measures]))
    protocol = ["--runs", 1 if harness.quick() else runs, "--seed", SEED, "-m", ",".join(names)]
    # As in the published figures that these stand beside.
    protocol.append("--all-nodes")
    done = harness.nodekin("evaluate", "links", path, *options, *protocol, threads=2, runs=1)
    table = done.table().pivot_table(index="measure", columns="metric", values="mean")
    return table.loc[names]


def at_least(value: float, target: float) -> str:
    return harness.verdict(f"{target:.3f}", met=value >= target)


def against_best(table: pd.DataFrame, metric: str, rivals: Sequence[str]) -> list[object]:
    """`auto`'s figure, the best rival, and that rival's figure."""
    figures = table[metric].to_dict()
    best = max(rivals, key=figures.__getitem__)
    return [figures["auto"], best, figures[best]]


def twelve_networks() -> None:
    tables = {
        name: means(path, [*options, "--keep-connected"], PAPER_MEASURES + RIVALS, 30)
        for name, path, options in harness.paper_networks()
    }
    if not tables:
        return
    floors = {name: table["auc"][PAPER_MEASURES].max() - 0.01 for name, table in tables.items()}
    tables["mean"] = pd.concat(tables.values()).groupby("measure").mean()
    floors["mean"] = 0.915
    rows = [
        [
            name,
            *against_best(table, "auc", PAPER_MEASURES),
            at_least(table["auc"]["auto"], floors[name]),
            *against_best(table, "average_precision", PAPER_MEASURES + RIVALS),
        ]
        for name, table in tables.items()
    ]
    header = ["Network", "AUC", "Paper's best", "AUC", "Target", "AP", "Our best", "AP"]
    harness.print_table("auto on the twelve networks, kept connected", header, rows)


def against_seal() -> None:
    published = {"USAI": (0.966, 0.975), "CELE": (0.903, 0.925)}
    rows = []
    for name, path, _ in harness.paper_networks():
        if name in published:
            seal, target = published[name]
            auc = means(path, ["--undirected", "--unweighted"], [], 30)["auc"]["auto"]
            rows.append([name, auc, seal, at_least(auc, target)])
    header = ["Network", "AUC", "SEAL, as published", "Target"]
    harness.print_table("auto without weights or direction", header, rows)


def other_graphs() -> None:
    sampled = ["--samples", "1000000"]
    rows = []
    for name, path, options, rivals, runs in [
        ("email-Enron", ENRON, ["--undirected", *sampled], LOCAL_RIVALS, 3),
        ("wiki-Vote", WIKI_VOTE, sampled, LOCAL_RIVALS, 3),
        ("wiki-Vote, two-mode", WIKI_VOTE, AS_TWO_MODE + sampled, ["l3"], 3),
        ("Southern women, two-mode", SOUTHERN_WOMEN, [], ["l3"], 30),
    ]:
        if path.exists():
            table = means(path, options, rivals, runs)
            precision = table["average_precision"]
            rows.append(
                [
                    name,
                    *against_best(table, "auc", rivals),
                    *against_best(table, "average_precision", rivals),
                    at_least(precision["auto"], precision[rivals].max()),
                ]
            )
    header = ["Graph", "AUC", "Best other", "AUC", "AP", "Best other", "AP", "Target"]
    harness.print_table("auto on large and two-mode graphs", header, rows)


def recall(path: Path, options: Sequence[str]) -> list[float]:
    """The shares of the true first results, and of the true top ten, that the pool gives."""
    everyone = harness.nodekin("predict", path, *options, "-m", "pa", "-k", 1, runs=1).table()
    nodes = Path(harness.scratch().name) / "sources.tsv"
    chosen = everyone["source"].sample(20 if harness.quick() else SOURCES, random_state=SEED)
    chosen.to_csv(nodes, index=False, header=False)
    words = ["predict", path, *options, "--nodes", nodes, "-k", 10]
    pooled = harness.nodekin(*words, runs=1).table()
    exact = harness.nodekin(*words, "--exhaustive", runs=1).table()
    both = exact.merge(pooled, on=["source", "target"], suffixes=("", "_pooled"))
    harness.check(both["score"].equals(both["score_pooled"]), f"auto's scores on {path.name}")
    return [(both["rank"] == 1).sum() / len(chosen), len(both) / len(exact)]


def pool() -> None:
    power = "power-10k" if harness.quick() else "power-100k"
    rows = [
        [name, *recall(path, options)]
        for name, path, options in [
            (power, harness.graph(power), []),
            ("email-Enron", ENRON, ["--undirected"]),
            ("wiki-Vote", WIKI_VOTE, []),
            ("wiki-Vote, two-mode", WIKI_VOTE, AS_TWO_MODE),
            ("CA-GrQc", harness.SHARED / "data/formats/CA-GrQc.txt", ["--undirected"]),
        ]
        if path.exists()
    ]
    header = ["Graph", "First result", "Top ten"]
    harness.print_table("Recall of auto's pool, against --exhaustive", header, rows)


def speed() -> None:
    name = "power-10k" if harness.quick() else "power-100k"
    path = harness.graph(name)
    ours = harness.nodekin("predict", path, "-k", 10, runs=1)
    plain = harness.measure([harness.bench_program("plain_loop"), path, "aa", "each", 10, 1])
    ratio = ours.compute / plain.timings["query"]
    target = harness.verdict("at most 60x", met=ratio <= 60)
    row = [name, ours.compute, plain.timings["query"], f"{ratio:.0f}x", target]
    header = ["Graph", "auto (s)", "Plain aa loop (s)", "Time taken", "Target"]
    harness.print_table("auto's top ten for every node", header, [row])
    rows = [
        [name, work, harness.nodekin("predict", path, *options, runs=1).compute]
        for work, options in [("the best 100 pairs", []), ("one node", ["--node", "0"])]
    ]
    harness.print_table("auto's shorter answers", ["Graph", "Answer", "Seconds"], rows)


def run() -> None:
    twelve_networks()
    against_seal()
    other_graphs()
    pool()
    speed()
