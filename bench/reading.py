"""Reading an edge list against SciPy and against Parquet; other formats against igraph."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import igraph
import pandas as pd
import scipy.io
from scipy import sparse
from scipy.io import _fast_matrix_market

from bench.harness import (
    Comparison,
    Measured,
    check,
    graph,
    nodekin,
    print_comparisons,
    print_table,
    quick,
    read_table,
    scratch,
    timed,
    verdict,
)

STRING_IDS = {"short string ids": "user_{}", "long string ids": "9606.ENSP{:011}"}


def read(path: Path, first_node: str, threads: int = 1) -> Measured:
    """Runs the cheapest command that reads a graph."""
    return nodekin("similar", path, "-m", "cn", "--node", first_node, threads=threads)


def scipy_read(path: Path, threads: int) -> sparse.csr_array:
    _fast_matrix_market.PARALLELISM = threads
    return sparse.csr_array(scipy.io.mmread(path).tocsr())


def check_same_graph(path: Path, matrix: sparse.csr_array) -> None:
    info = json.loads(nodekin("info", path, "--format", "json", runs=1).output.read_text())
    nodes = matrix.shape[0]
    check((info["nodes"], 2 * info["edges"]) == (nodes, matrix.nnz), f"the size of {path.name}")
    check(math.isclose(info["mean_strength"], matrix.sum() / nodes), f"the weights of {path.name}")


def write_matrix_market(edges: pd.DataFrame, path: Path) -> None:
    """One triangle, so that both files have the same rows in the same order."""
    ends = edges[["source", "target"]].to_numpy()
    size = ends.max() + 1
    lower = sparse.coo_array((edges["weight"], (ends.max(axis=1), ends.min(axis=1))), (size, size))
    scipy.io.mmwrite(path, lower, symmetry="symmetric")


def declared_formats(name: str, folder: Path) -> Iterator[Comparison]:
    """Both sides read the file that igraph writes."""
    edges = read_table(graph(name))
    written = igraph.Graph.DataFrame(edges, directed=False)
    for kind, first_node in {"pajek": "1", "gml": "0", "graphml": "n0"}.items():
        path = folder / f"reading.{kind}"
        written.write(str(path), format=kind)
        seconds, theirs = timed(partial(igraph.Graph.Read, str(path), format=kind), runs=1)
        check_same_graph(path, theirs.get_adjacency_sparse("weight"))
        yield Comparison(
            f"{kind}, {name}", read(path, first_node).timings["read"], "igraph", seconds
        )


def from_parquet(text: Path, first_node: str, edges: pd.DataFrame) -> Iterator[Comparison]:
    """The same rows as pandas writes them. The whole command includes starting Python."""
    path = Path(scratch().name) / "reading.parquet"
    theirs = read(text, first_node)
    answer = theirs.table()
    for compression in ("snappy", None):
        edges.to_parquet(path, compression=compression)
        ours = read(path, first_node)
        check(ours.table().equals(answer), "the answer from Parquet")
        kind = f"{'integer' if first_node.isdecimal() else 'string'} ids, {compression or 'plain'}"
        yield Comparison(f"{kind}: read", ours.timings["read"], "TSV", theirs.timings["read"], 1)
        yield Comparison(f"{kind}: whole command", ours.seconds, "TSV", theirs.seconds)


def run() -> None:
    small, large = ("power-10k", "power-100k") if quick() else ("power-100k", "power-1m")
    folder = Path(scratch().name)
    edges = read_table(graph(large))
    market = folder / "reading.mtx"
    write_matrix_market(edges, market)

    comparisons = []
    for threads in (2, 1):
        ours = read(graph(large), "0", threads)
        seconds, matrix = timed(partial(scipy_read, market, threads))
        work = f"{large}, {threads} thread{'s' * (threads > 1)}"
        comparisons.append(Comparison(work, ours.timings["read"], "mmread, tocsr", seconds, 2))
    check_same_graph(graph(large), matrix)
    print_comparisons("Reading an edge list", reversed(comparisons))

    base = ours.timings["read"]
    growth = base / read(graph(small), "0").timings["read"]
    rows = [["integer ids", base, ours.peak_bytes // 10**6, f"{growth:.1f}x {small}", ""]]
    answer = ours.table()["score"]
    parquet = list(from_parquet(graph(large), "0", edges))
    for kind, pattern in STRING_IDS.items():
        path = folder / "reading.tsv"
        names = pd.Series(range(matrix.shape[0])).map(pattern.format).to_numpy()
        named = edges.assign(source=names[edges["source"]], target=names[edges["target"]])
        named.to_csv(path, sep="\t", index=False)
        strings = read(path, names[0])
        check(strings.table()["score"].equals(answer), kind)
        ratio = strings.timings["read"] / base
        cells = [f"{ratio:.1f}x integer ids", verdict("2x", met=ratio <= 2)]
        rows.append([kind, strings.timings["read"], strings.peak_bytes // 10**6, *cells])
    parquet += from_parquet(path, names[0], named)
    print_comparisons(f"Reading {large} from Parquet on one thread", parquet)
    header = ["Names", "Seconds", "Peak (MB)", "Ratio", "Target"]
    print_table(f"Reading {large} on one thread", header, rows)
    print_comparisons("Reading other formats on one thread", declared_formats(small, folder))
