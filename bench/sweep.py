"""Every measure under every command, through the library, the program and Python, on one thread.

Few of these have a peer, so a case is set against what it should cost: the median of the measures
of its family and cost under the same command. The program and Python are set against the library.
Every time goes to sweep.tsv, among the graphs.
"""

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import nodekin
from bench.harness import DATA, PROGRAM, print_table, quick, scratch, timed
from bench.shapes import random
from bench.sweep_graphs import GRAPHS

LIMIT_SECONDS = 10.0
# Nobody notices less, so it is added to both sides of each ratio.
INSTANT_SECONDS = 0.05
# Beyond these, a dense measure, and one that passes over the graph for each source, take minutes.
MOST_DENSE_NODES = 2_000
MOST_PASSES = 2_000


@dataclass(frozen=True)
class Command:
    name: str
    words: list[object]
    """With None in the graph's place."""
    call: Callable[[str], object]
    every_source: bool = True

    def measures(self, names: list[str], *, with_default: bool) -> list[str]:
        """An empty name stands for a default that is not one measure."""
        own = self.name.startswith(("info", "expand", "outliers")) and with_default
        return [""] * own + ([] if self.name == "info" else names)


def commands(graph: nodekin.Graph, path: Path) -> list[Command]:
    folder = Path(scratch().name)
    draw = random(24)
    rows = draw.choice(graph.nodes, min(64, len(graph)), replace=False).tolist()
    pairs = np.column_stack([draw.choice(rows, 10_000), draw.choice(graph.nodes, 10_000)])
    labels = {node: index % 4 for index, node in enumerate(graph.nodes[::5])}
    pd.DataFrame({"node": rows}).to_csv(folder / "rows.csv", index=False)
    pd.DataFrame(pairs, columns=["source", "target"]).to_csv(folder / "pairs.csv", index=False)
    pd.Series(labels, name="label").to_csv(folder / "labels.csv", index_label="node")
    # The first nodes are all on one side of a two-mode graph.
    members = sorted(rows)[:10]
    sets = dict.fromkeys(members, "a")
    pd.DataFrame({"node": members}).to_csv(folder / "set.csv", index=False)
    pd.Series(sets, name="set").to_csv(folder / "sets.csv", index_label="node")
    node = members[0]
    other = graph.similar("cn", node=node, k=1)["target"].tolist()[0]

    def command(
        line: str, call: Callable[..., object], *words: object, **options: object
    ) -> Command:
        start = [*line.split(), None] if line.startswith("evaluate") else [line.split()[0], None]
        few = bool({"node", "nodes", "pairs", "source", "sets"} & options.keys())
        key = "measures" if line.startswith(("evaluate", "score")) else "measure"

        def ask(name: str) -> object:
            return call(**({key: name} if name else {}), **options, threads=1)

        return Command(line, [*start, *words], ask, not few)

    return [
        command("similar -k 10", graph.similar),
        command("similar --top 100", graph.similar, "--top", 100, top=100),
        command("similar --node", graph.similar, "--node", node, node=node),
        command("predict -k 10", graph.predict, "-k", 10, k=10),
        command("predict --top 100", graph.predict),
        command("score", graph.score, "--pairs", folder / "pairs.csv", pairs=pairs),
        command(
            "matrix", graph.matrix, "--nodes", folder / "rows.csv", "--format", "npy", nodes=rows
        ),
        command("explain", graph.explain, node, other, source=node, target=other),
        command("match", graph.match, path, other=graph),
        command("embed", graph.embed),
        command("evaluate links", graph.evaluate_links, "--runs", 1, runs=1),
        command("evaluate mutual", graph.evaluate_mutual),
        command(
            "evaluate labels",
            graph.evaluate_labels,
            "--labels",
            folder / "labels.csv",
            labels=labels,
        ),
        command("evaluate noise", graph.evaluate_noise, "--runs", 1, runs=1),
        command("evaluate sets", graph.evaluate_sets, "--sets", folder / "sets.csv", sets=sets),
        command("expand", graph.expand, "--nodes", folder / "set.csv", nodes=members),
        command("outliers", graph.outliers),
        command("outliers --edges", graph.outliers, "--edges", edges=True),
        command("roles", graph.roles),
        command("align", graph.align, path, other=graph),
        command("info", graph.info),
    ]


def time_program(words: list[object]) -> dict[str, float] | None:
    """None if the measure does not serve this command or graph."""
    start = time.perf_counter()
    with contextlib.suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            [PROGRAM, *map(str, words), "--threads", "1", "--timings", "--quiet"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=LIMIT_SECONDS,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode < 0:
            raise RuntimeError(f"{words} crashed")
        if done.returncode:
            return None
        phases = {line.split()[1]: float(line.split()[2]) for line in done.stderr.splitlines()}
        return {"library": phases["prepare"] + phases["query"], "program": seconds}
    return {"library": LIMIT_SECONDS}


def sweep(name: str) -> Iterator[dict[str, object]]:
    make, flag = GRAPHS[name]
    path = DATA / f"{name}.tsv"
    make().to_csv(path, sep="\t", index=False)
    keywords: Any = {flag: True} if flag else {}
    flags = [f"--{flag.replace('_', '-')}"] if flag else []
    graph = nodekin.read(path, **keywords)
    measures = nodekin.measures().to_pandas().set_index("name")
    kinds = measures["family"] + " " + measures["cost"]
    for command in commands(graph, path):
        too_slow = (measures["cost"] == "dense") & (len(graph) > MOST_DENSE_NODES)
        too_slow |= (measures["cost"] == "pass") & (
            command.every_source and len(graph) > MOST_PASSES
        )
        words = [path if word is None else word for word in command.words] + flags
        for measure in command.measures(list(measures.index[~too_slow]), with_default=True):
            seconds = time_program([*words, *(["-m", measure] if measure else [])])
            if seconds is None:
                continue
            if "program" in seconds:
                graph.forget()
                seconds["python"], _ = timed(lambda: command.call(measure), runs=1)  # noqa: B023
            kind = kinds.get(measure, "default")
            yield {
                "graph": name,
                "command": command.name,
                "measure": measure,
                "kind": kind,
                **seconds,
            }


def print_worst(title: str, cases: pd.DataFrame, column: str, against: str) -> None:
    ratio = (cases[column] + INSTANT_SECONDS) / (cases[against] + INSTANT_SECONDS)
    header = ["graph", "command", "measure", column, against, "ratio"]
    # One slow `prepare` would otherwise fill the list.
    ranked = cases.assign(ratio=ratio).sort_values("ratio", ascending=False)
    worst = ranked.drop_duplicates(["graph", "measure"]).head(10)
    print_table(title, header, worst[header].to_numpy())


def run() -> None:
    scratch()
    names = list(GRAPHS)[: 1 if quick() else None]
    cases = pd.DataFrame(case for name in names for case in sweep(name))
    cases.to_csv(DATA / "sweep.tsv", sep="\t", index=False)
    cases["typical"] = cases.groupby(["graph", "command", "kind"])["library"].transform("median")
    print_worst(f"The worst of {len(cases)} cases, in seconds", cases, "library", "typical")
    print_worst("The program, reading and writing included", cases, "program", "library")
    print_worst("Python", cases, "python", "library")
    spread = cases.groupby("graph", sort=False)["program"].quantile([0.5, 0.9, 1]).unstack()
    print_table(
        "The program's seconds", ["graph", "median", "90%", "most"], spread.reset_index().to_numpy()
    )
