"""Role measures: every node's ten nearest, against NumPy, a k-d tree and comparing all pairs."""

import subprocess
from functools import cache, partial

import numpy as np
from scipy.spatial import cKDTree

from bench import role_numpy
from bench.harness import (
    Comparison,
    Measured,
    available,
    bench_program,
    check,
    graph,
    load_with_ids,
    nodekin,
    print_comparisons,
    print_table,
    scratch,
    timed,
    verdict,
)
from bench.role_numpy import Floats

PAPERS = ["redd", "relrw", "lre", "resg"]
SHAPES = ["NDwww", "email-Enron", "eatRS", "unit-100k", "wide-100k", "grid-100k", "star-1m"]
SAMPLED_SOURCES = 500


@cache
def similar(name: str, measure: str, threads: int) -> Measured:
    runs = 1 if name == "power-1m" and measure != "redd" else 3
    return nodekin("similar", graph(name), "-m", measure, threads=threads, runs=runs)


def close(first: Floats, second: Floats, tolerance: float) -> bool:
    """Divergences rank by rank, as their square roots."""
    return first.shape == second.shape and np.allclose(
        np.sqrt(first), np.sqrt(second), rtol=0, atol=tolerance * np.sqrt(second.max(initial=0))
    )


def against_numpy(measure: str) -> Comparison:
    ours = similar("power-10k", measure, 1)
    weights, _ = load_with_ids("power-10k")
    seconds, lowest = timed(partial(role_numpy.lowest_ten, measure, weights))
    # The textbook formula for REDD keeps few digits.
    tolerance = 1e-5 if measure == "redd" else 1e-9
    found = ours.table()["divergence"].to_numpy()
    check(close(found, np.maximum(lowest[np.isfinite(lowest)], 0), tolerance), measure)
    return Comparison(f"`{measure}`, power-10k", ours.compute, "NumPy", seconds, 50)


def against_kd_tree(measure: str, name: str, target: float, step: int = 1) -> Comparison:
    """Both sides build their tree, and ours also finds Jmax. The peer's distance is Euclidean: for
    `profile` the divergence's root, and for REDD's near-uniform signatures proportional to it.

    The peer is asked about every `step`-th block of nodes in tree order, and its time scaled up.
    """
    ours = similar(name, measure, 2)
    found = ours.table()["divergence"].to_numpy().reshape(-1, 10)
    command = [str(bench_program("signatures")), str(graph(name)), measure]
    raw = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    points = np.frombuffer(raw).reshape(len(found), -1)
    building, tree = timed(partial(cKDTree, points))
    asked = tree.indices[np.arange(len(points)) // 1000 % step == 0]
    asking, (distances, _) = timed(partial(tree.query, points[asked], k=11, workers=2))
    scale = points.shape[1] / (2 * np.log(2)) if measure == "redd" else 1
    check(close(found[asked], scale * distances[:, 1:] ** 2, 1e-3), f"{measure} on {name}")
    seconds = building + asking * len(points) / len(asked)
    work = f"`{measure}` query, {name}"
    return Comparison(work, ours.timings["query"], "cKDTree", seconds, target)


def against_all_pairs(measure: str, name: str, target: float | None) -> Comparison:
    """`--exhaustive` runs on sampled sources, and its time is scaled up to all of them."""
    ours = similar(name, measure, 2)
    table = ours.table()
    _, ids = load_with_ids(name)
    sample = np.random.default_rng(1).choice(ids, SAMPLED_SOURCES, replace=False)
    nodes = f"{scratch().name}/sample.txt"
    np.savetxt(nodes, sample, fmt="%d")
    command = ["similar", graph(name), "-m", measure, "--exhaustive"]
    fixed = nodekin(*command, "--node", sample[0], threads=2, runs=1).timings["query"]
    slow = nodekin(*command, "--nodes", nodes, threads=2, runs=1)
    found = table[table["source"].isin(sample)]["divergence"].to_numpy()
    check(close(found, slow.table()["divergence"].to_numpy(), 1e-9), f"{measure} on {name}")
    seconds = (slow.timings["query"] - fixed) * len(ids) / SAMPLED_SOURCES
    return Comparison(f"`{measure}`, {name}", ours.compute, "`--exhaustive`", seconds, target)


def growth(measure: str) -> list[object]:
    small, large = similar("power-100k", measure, 2), similar("power-1m", measure, 2)
    one = nodekin("similar", graph("power-1m"), "-m", measure, "--node", 1, threads=2, runs=1)
    ratio, limit = large.compute / small.compute, 15 if measure in ("redd", "relrw") else 30
    return [
        f"`{measure}`",
        small.compute,
        large.compute,
        f"{ratio:.1f}x",
        verdict(f"{limit}x", met=ratio <= limit) if measure in PAPERS else "",
        f"{large.peak_bytes / 1e6:.0f}",
        verdict("1000", met=large.peak_bytes <= 1e9),
        one.timings["prepare"],
        one.timings["query"],
    ]


def run() -> None:
    print_comparisons("Role measures, one thread", [against_numpy(name) for name in PAPERS])
    rows = [against_all_pairs(measure, "power-100k", 30) for measure in ("lre", "resg")]
    rows.append(against_kd_tree("profile", "power-100k", 9))
    if available("power-1m"):
        rows.append(against_kd_tree("profile", "power-1m", 9, step=20))
        rows.append(against_kd_tree("redd", "power-1m", 2))
        header = ["Measure", "100k (s)", "1m (s)", "Growth", "At most", "Peak (MB)", "At most"]
        header += ["One node: prepare (s)", "query (s)"]
        print_table(
            "Role measures on power-1m, two threads", header, map(growth, [*PAPERS, "profile"])
        )
    print_comparisons("Role searches, two threads", rows)
    shapes = [
        against_all_pairs(measure, name, 30 if measure in ("lre", "resg") else None)
        for name in available(*SHAPES)
        for measure in PAPERS
    ]
    print_comparisons("Role searches on other shapes, two threads", shapes)
