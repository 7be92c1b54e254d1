"""Every measure under every command, on hard shapes at two sizes ten times apart.

A case should take about ten times the processor time at the larger size, or what its shape's job
grows by. Python is timed at the larger size, against the program. Every time goes to growth.tsv,
among the graphs.
"""

import os
import resource
import signal
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import pandas as pd

import nodekin
from bench.harness import DATA, PROGRAM, print_table, quick, scratch
from bench.sweep import Command, commands
from bench.sweep_graphs import HARD_SHAPES

SIZES = (2_000, 20_000)
LIMIT_SECONDS = 2
# A dense measure is cubic, so it gets a twentieth of the size. One that passes over the graph for
# each source is asked only about a few.
DENSE_SHARE = 20
# Starting the program takes about this long, and less cannot be timed.
START_SECONDS = 0.02
# These commands do as much as fits a budget of time, so they take one measure of each kernel.
BUDGETED = ("outliers", "evaluate noise", "evaluate labels")
ONE_A_KERNEL = ["aa", "wjaccard", "mi", "lrw", "ppr", "lo", "profile", "resg"]


def processor_seconds(words: list[object]) -> float | None:
    """None if the measure does not serve this command or graph."""
    line = [str(word) for word in [PROGRAM, *words, "--threads", 1, "--quiet"]]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (LIMIT_SECONDS, LIMIT_SECONDS))
        _, status, usage = os.wait4(process.pid, 0)
    if os.WIFSIGNALED(status):
        if os.WTERMSIG(status) == signal.SIGKILL:
            return LIMIT_SECONDS
        raise RuntimeError(f"{words} crashed")
    return None if status else usage.ru_utime + usage.ru_stime


def python_seconds(graph: nodekin.Graph, command: Command, measure: str) -> float:
    graph.forget()
    start = time.process_time()
    command.call(measure)
    return time.process_time() - start


def cases(shape: str, size: int, measures: pd.DataFrame) -> Iterator[dict[str, object]]:
    make, two_mode, _ = HARD_SHAPES[shape]
    dense = (measures["cost"] == "dense").all()
    path = DATA / f"{shape}.tsv"
    make(size // DENSE_SHARE if dense else size).to_csv(path, sep="\t", index=False)
    keywords: Any = {"two_mode": two_mode}
    graph = nodekin.read(path, **keywords)
    for command in commands(graph, path):
        words = [path if word is None else word for word in command.words]
        words += ["--two-mode"] if two_mode else []
        usable = measures[(measures["cost"] != "pass") | (not command.every_source)]
        if command.name.startswith(BUDGETED):
            usable = usable[usable["name"].isin(ONE_A_KERNEL)]
        for measure in command.measures(list(usable["name"]), with_default=not dense):
            seconds = processor_seconds([*words, *(["-m", measure] if measure else [])])
            if seconds is None:
                continue
            case = {"shape": shape, "command": command.name, "measure": measure, "size": size}
            # A call in Python cannot be cut short.
            in_python = size == SIZES[1] and seconds < 0.3
            python = python_seconds(graph, command, measure) if in_python else None
            yield {**case, "dense": dense, "program": seconds, "python": python}


def print_long_lists() -> None:
    path = DATA / "path.tsv"
    HARD_SHAPES["path"][0](200_000).to_csv(path, sep="\t", index=False)
    rows = [
        [
            measure,
            *(processor_seconds(["similar", path, "-m", measure, "-k", k]) for k in (10, 10**5)),
        ]
        for measure in ("cn", "wjaccard", "ch2", "lp", "lrw")
    ]
    print_table("A path of 200,000 nodes, in seconds", ["measure", "-k 10", "-k 100000"], rows)


def run() -> None:
    scratch()
    print_long_lists()
    measures = nodekin.measures().to_pandas().query("name != 'auto'")
    found = pd.DataFrame(
        case
        for shape in list(HARD_SHAPES)[: 1 if quick() else None]
        for _, some in measures.groupby(measures["cost"] == "dense")
        for size in SIZES
        for case in cases(shape, size, some)
    )
    found.to_csv(DATA / "growth.tsv", sep="\t", index=False)
    both = found.pivot_table("program", ["shape", "command", "measure", "dense"], "size").dropna()
    both = both.set_axis(["small", "large"], axis=1).reset_index()
    job = both["shape"].map({name: row[2] for name, row in HARD_SHAPES.items()})
    growth = both["large"] / both["small"].clip(lower=START_SECONDS)
    both["excess"] = growth / job.mask(both["dense"], 1000)
    header = ["shape", "command", "measure", "small", "large", "excess"]
    worst = both.sort_values("excess", ascending=False).drop_duplicates(["shape", "measure"])
    title = f"The worst of {len(both)} cases: seconds, and their growth over the job's"
    print_table(title, header, worst.head(10)[header].to_numpy())
    header = ["shape", "command", "measure", "program", "python"]
    slower = found.assign(more=found["python"] - found["program"]).nlargest(3, "more")
    print_table("Where Python adds most", header, slower[header].to_numpy())
