"""The benchmark graphs that `nodekin generate` does not make: hard shapes, and real graphs.

Each is a symmetric sparse matrix with an empty diagonal.
"""

import gzip
import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ids = NDArray[np.int64]


def symmetric(
    sources: Ids, targets: Ids, weights: NDArray[np.float64] | None = None
) -> sparse.csr_array:
    """Drops loops. Repeats are summed if there are weights, and count once otherwise."""
    keep = sources != targets
    nodes = int(max(sources.max(), targets.max())) + 1
    values = np.ones(keep.sum()) if weights is None else weights[keep]
    arcs = sparse.csr_array((values, (sources[keep], targets[keep])), shape=(nodes, nodes))
    matrix = arcs + arcs.T
    if weights is None:
        matrix.data[:] = 1
    return matrix


def random(task: int = 0) -> np.random.Generator:
    return np.random.default_rng([1, task])


def shuffled(sources: Ids, targets: Ids, *, weighted: bool) -> sparse.csr_array:
    """With new ids, and perhaps log-normal weights."""
    ids = random(1).permutation(int(max(sources.max(), targets.max())) + 1)
    weights = random(2).lognormal(size=len(sources)) if weighted else None
    return symmetric(ids[sources], ids[targets], weights)


def uniform(nodes: int = 100_000) -> sparse.csr_array:
    """Degree 20: the union of ten random permutations."""
    targets = np.concatenate([random(3 + index).permutation(nodes) for index in range(10)])
    return shuffled(np.tile(np.arange(nodes), 10), targets, weighted=True)


def hubs(nodes: int = 100_000) -> sparse.csr_array:
    """A sparse random graph, with five hubs that each reach a fifth of it."""
    sources = np.concatenate([np.tile(np.arange(nodes), 4), np.repeat(np.arange(5), nodes // 5)])
    return shuffled(sources, random().integers(nodes, size=len(sources)), weighted=True)


def twins(nodes: int = 100_000) -> sparse.csr_array:
    """Groups of 100 nodes that have the same five neighbours, in a core of a twentieth of all."""
    core = nodes // 20
    choices = random().integers(core, size=((nodes - core) // 100, 5))
    sources = np.repeat(np.arange(core, nodes), 5)
    return shuffled(sources, np.repeat(choices, 100, axis=0).ravel(), weighted=False)


def dense(nodes: int = 20_000) -> sparse.csr_array:
    """Like a protein network: a mean degree near 700, uneven, with overlapping modules."""
    draw = random()
    activity = draw.lognormal(sigma=0.7, size=nodes)
    sources, distant = draw.choice(nodes, size=(2, nodes * 385), p=activity / activity.sum())
    near = (sources + np.rint(draw.normal(scale=400, size=len(sources))).astype(np.int64)) % nodes
    return shuffled(sources, np.where(draw.random(len(near)) < 0.5, near, distant), weighted=True)


def ratings(users: int = 20_000, items: int = 3_000) -> sparse.csr_array:
    """A log-normal number of items for each user, and the r-th item as popular as 1/(r + 4)."""
    draw = random()
    sources = np.repeat(
        np.arange(users), np.clip(draw.lognormal(2.5, 1, users), 1, 800).astype(int)
    )
    popularity = 1 / np.arange(5, items + 5)
    targets = users + draw.choice(items, len(sources), p=popularity / popularity.sum())
    return symmetric(sources, targets)


def grid(side: int = 316) -> sparse.csr_array:
    ids = np.arange(side * side).reshape(side, side)
    sources = np.concatenate([ids[:-1].ravel(), ids[:, :-1].ravel()])
    targets = np.concatenate([ids[1:].ravel(), ids[:, 1:].ravel()])
    return shuffled(sources, targets, weighted=False)


def star(leaves: int = 1_000_000) -> sparse.csr_array:
    return shuffled(np.zeros(leaves, dtype=np.int64), np.arange(1, leaves + 1), weighted=False)


def read_real(path: Path) -> sparse.csr_array:
    """The undirected view of a gzipped SNAP file, or of a zipped Pajek file of arcs."""
    if path.suffix == ".gz":
        with gzip.open(path) as file:
            pairs = np.loadtxt(file, dtype=np.int64)
        return symmetric(pairs[:, 0], pairs[:, 1])
    with zipfile.ZipFile(path) as archive:
        text = archive.read(archive.namelist()[0]).lower()
    heading, *lines = text[text.index(b"\n*arcs") + 1 :].splitlines()
    rows = [line.split() for line in lines if line.strip() and not line.startswith(b"*")]
    if heading.startswith(b"*arcslist"):
        pairs = np.array([(int(row[0]), int(target)) for row in rows for target in row[1:]])
        return symmetric(pairs[:, 0], pairs[:, 1])
    arcs = np.array([[int(cell) for cell in row[:3]] for row in rows])
    return symmetric(arcs[:, 0], arcs[:, 1], arcs[:, 2].astype(np.float64))
