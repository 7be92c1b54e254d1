"""The overlap measures against a plain C++ loop, sparse_dot_topn and SciPy, on one thread."""

import statistics
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from bench import harness
from bench.harness import Comparison, check

MAIN = ("power-100k", "power-1m", "NDwww")
SHAPES = ("uniform-100k", "hubs-100k", "twins-100k", "email-Enron", "dense-20k")
PEAK_TARGET = 600e6
# The plain loop is quadratic on these, so it is timed on one source in so many.
STEPS = {"hubs-100k": 10, "dense-20k": 10}


def our_runs(name: str) -> int:
    return 1 if name in harness.LARGE else 3


def peer_runs(name: str) -> int:
    """One run is enough where the peer takes seconds."""
    return 1 if name in harness.LARGE or name in {"hubs-100k", "NDwww"} else 3


def take_scores(ours: harness.Measured, step: int = 1) -> NDArray[np.float64]:
    """Those of the sources whose id `step` divides. Removes the file, which can be large."""
    table = pd.read_csv(ours.output, sep="\t", usecols=["source", "score"])
    ours.output.unlink()
    return np.asarray(table["score"][table["source"] % step == 0])


def against_plain_loop(
    name: str, measure: str, *, overall: bool = False, target: float | None = None
) -> tuple[Comparison, int]:
    """The times, and our peak memory."""
    count, option, scope = (1000, "--top", "overall") if overall else (10, "-k", "each")
    step = 1 if overall else STEPS.get(name, 1)
    path = harness.graph(name)
    ours = harness.nodekin("predict", path, "-m", measure, option, count, runs=our_runs(name))
    command = [harness.bench_program("plain_loop"), path, measure, scope, count, step]
    theirs = harness.measure(command, peer_runs(name))
    scores = take_scores(ours, step)
    expected = theirs.table().iloc[0]
    work = f"{measure} top-{count} {'overall' if overall else 'a node'}, {name}"
    # The loop adds in single precision, and breaks ties as they come.
    same_total = np.isclose(scores.sum(), expected["total"], rtol=1e-4 if overall else 1e-5)
    check(len(scores) == expected["results"] and same_total, work)
    peer = "plain loop" if step == 1 else f"plain loop, scaled up from 1 source in {step}"
    return Comparison(work, ours.compute, peer, theirs.timings["query"], target), ours.peak_bytes


def geometric_mean(work: str, rows: list[Comparison], target: float) -> Comparison:
    ours = statistics.geometric_mean(row.ours for row in rows)
    theirs = statistics.geometric_mean(row.theirs for row in rows)
    return Comparison(f"{work}, geometric mean", ours, rows[0].peer, theirs, target)


@cache
def links_of(name: str) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    return harness.load_with_ids(name, weighted=False)


def factors(links: sparse.csr_array, dtype: type) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The 0/1 matrix A, and A with each column z divided by log k_z."""
    ones, scaled = links.astype(dtype), links.astype(dtype)
    scaled.data[:] = (1 / np.log(np.maximum(np.diff(links.indptr), 2)))[links.indices]
    return ones, scaled


def against_sparse_dot_topn(name: str) -> Comparison:
    """It cannot leave out edges, so this compares `similar`. A node is its own best match."""
    ones, scaled = map(sparse.csr_matrix, factors(links_of(name)[0], np.float32))
    seconds, best = harness.timed(
        partial(sp_matmul_topn, scaled, ones, 11, sort=True), peer_runs(name)
    )
    ours = harness.nodekin("similar", harness.graph(name), "-m", "aa", runs=our_runs(name))
    scores = take_scores(ours)
    others = np.delete(best.data, best.indptr[:-1])
    work = f"aa top-10 a node, {name}"
    check(len(scores) == len(others) and np.allclose(scores, others, rtol=1e-3), work)
    return Comparison(work, ours.compute, "sparse_dot_topn", seconds, 5)


def against_scipy_pairs(name: str) -> Comparison:
    links, ids = links_of(name)
    ones, scaled = factors(links, np.float64)
    draw = np.random.default_rng(1)
    sources = draw.integers(len(ids), size=1_000_000)
    targets = (sources + draw.integers(1, len(ids), size=len(sources))) % len(ids)
    path = Path(harness.scratch().name) / "pairs.tsv"
    pd.DataFrame({"source": ids[sources], "target": ids[targets]}).to_csv(
        path, sep="\t", index=False
    )

    def peer() -> NDArray[np.float64]:
        return np.asarray(scaled[sources].multiply(ones[targets]).sum(axis=1))

    seconds, expected = harness.timed(peer)
    ours = harness.nodekin("score", harness.graph(name), "--pairs", path, "-m", "aa")
    work = f"aa of 1M given pairs, {name}"
    check(np.allclose(ours.table()["aa"], expected, rtol=1e-12, atol=0), work)
    return Comparison(work, ours.compute, "SciPy", seconds, 3)


def run() -> None:
    main = harness.available(*MAIN)
    rows, peaks = [], []
    for measure in ("aa", "jaccard"):
        found = {name: against_plain_loop(name, measure) for name in main}
        times = [comparison for comparison, _ in found.values()]
        rows += [*times, geometric_mean(f"{measure} top-10 a node", times, 2)]
        if "power-1m" in found:
            peak = found["power-1m"][1]
            peaks.append(
                [measure, round(peak / 1e6), harness.verdict("600", met=peak <= PEAK_TARGET)]
            )
    rows += [against_sparse_dot_topn(name) for name in main]
    rows += [against_plain_loop(name, "aa", overall=True, target=3)[0] for name in main]
    rows.append(against_scipy_pairs("power-100k"))
    harness.print_comparisons("Overlap measures", rows)
    if peaks:
        harness.print_table("Peak memory on power-1m", ["Measure", "MB", "Target"], peaks)

    rows = []
    for name in harness.available(*SHAPES):
        rows += [against_plain_loop(name, measure, target=2)[0] for measure in ("aa", "jaccard")]
        rows.append(against_plain_loop(name, "aa", overall=True, target=3)[0])
    harness.print_comparisons("Overlap measures on other shapes", rows)
