"""What each fast path gains on a whole command, where it gains most: on, and then off, alone."""

from pathlib import Path

import numpy as np

from bench import harness
from bench.harness import Measured, available, bench_program, check, graph, print_table

# The strategy, the graph, the command and its options. Without `k`, `predict` is for `--top`.
CASES = [
    ("relaxation", "email-Enron", "predict measure=ppr k=10 nodes"),
    ("relaxation", "email-Enron", "predict measure=katz k=10 nodes"),
    ("relaxation", "power-10k", "predict measure=ppr k=10 nodes"),
    ("relaxation", "power-10k", "predict measure=katz k=10 nodes"),
    ("elimination", "email-Enron", "predict measure=ppr k=10 nodes"),
    ("deflation", "power-10k", "predict measure=ppr k=10 nodes"),
    ("screening", "power-10k", "predict measure=katz top=100"),
    ("narrow_block", "power-100k", "predict measure=ppr node=1"),
    ("block_steps", "power-10k", "predict measure=lrw:steps=5 k=10 nodes"),
    ("block_bound", "power-10k", "predict measure=lrw k=10"),
    ("sparse_bound", "power-1m", "predict measure=l3 k=10 nodes"),
    ("hub_rows", "hubs-100k", "predict measure=l3 k=10 nodes"),
    ("hub_rows", "star-40k", "predict measure=lp k=10 nodes"),
    ("two_ended_pairs", "power-10k", "score measure=lrw pairs=1"),
    ("pairs_by_rows", "power-10k", "score measure=lrw:steps=5 pairs=600"),
    ("lanczos", "grid-20k", "predict measure=katz:beta=0.24 node=1"),
    ("scan_first", "power-1m", "similar measure=profile node=1"),
    ("tree_batches", "power-100k", "similar measure=relrw"),
    ("shared_search", "star-40k", "similar measure=resg"),
    ("class_bound", "email-Enron", "similar measure=resg"),
    ("list_bound", "hubs-100k", "similar measure=resg"),
    ("padded_trees", "email-Enron", "similar measure=resg"),
    ("planned_search", "power-100k", "similar measure=aa"),
    ("epoch_marks", "uniform-100k", "predict measure=jaccard k=10"),
    ("shared_lists", "hubs-100k", "similar measure=aa"),
    ("max_score", "eatRS", "predict measure=jaccard top=100"),
    ("lower_degree_end", "power-100k", "predict measure=ra top=100"),
    ("list_prefetch", "power-1m", "predict measure=aa k=10"),
    ("dense_rows", "ratings-23k", "similar measure=aa"),
    ("dense_accumulator", "dense-5k", "matrix measure=aa format=npy nodes"),
    ("bit_counts", "dense-5k", "predict measure=cn k=10"),
    ("bit_bounds", "dense-5k", "predict measure=aa k=10"),
    ("ranked_row", "dense-300", "outliers edges=true"),
    ("hub_tree", "hubs-100k", "similar measure=wcosine"),
    ("candidate_mask", "hubs-100k", "similar measure=waa among"),
]
SOURCES = 3200
PAIRS = 180_000


def with_file(option: str) -> str:
    """`nodes` and `among` stand for some nodes, and `pairs=N` for N random targets of each."""
    name, _, each = option.partition("=")
    if name not in ("nodes", "among", "pairs"):
        return option
    ids = np.arange(1, SOURCES + 1)
    if name == "pairs":
        sources = np.repeat(ids[: PAIRS // int(each)], int(each))
        ids = np.column_stack(
            [sources, np.random.default_rng(1).integers(10_000, size=len(sources))]
        )
    path = Path(harness.scratch().name) / f"{name}.txt"
    np.savetxt(path, ids, fmt="%d", delimiter="\t")
    return f"{name}={path}"


def timed_command(name: str, command: str, *off: str) -> Measured:
    words = map(with_file, command.split())
    return harness.measure([bench_program("strategies"), *words, f"graph={graph(name)}", *off])


def gain(strategy: str, name: str, command: str) -> list[object]:
    on, off = timed_command(name, command), timed_command(name, command, strategy)
    check(on.timings.get(strategy), f"{strategy} did not run")
    ours, theirs = (
        np.load(one.output) if "npy" in command else one.table().iloc[:, -1].to_numpy(np.float64)
        for one in (on, off)
    )
    check(np.allclose(ours, theirs, rtol=1e-6, atol=0, equal_nan=True), strategy)
    seconds, without = on.timings["seconds"], off.timings["seconds"]
    return [f"`{strategy}`", name, command, seconds, without, f"{without / seconds:.1f}x"]


def run() -> None:
    header = ["Strategy", "Graph", "Command", "With (s)", "Without (s)", "Gain"]
    rows = [gain(*case) for case in CASES if available(case[1])]
    print_table("Fast paths, processor seconds on one thread", header, rows)
