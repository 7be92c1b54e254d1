"""Graphs for the sweep, of shapes that no other suite uses, as tables of edges."""

import numpy as np
import pandas as pd
from scipy import sparse

from bench import shapes
from bench.shapes import Ids, random


def edges(sources: Ids, targets: Ids, *, weighted: bool) -> pd.DataFrame:
    table = pd.DataFrame({"source": sources, "target": targets}).query("source != target")
    table = table.drop_duplicates().sample(frac=1, random_state=1)
    return (
        table.assign(weight=random(2).lognormal(size=len(table)).round(4) + 1)
        if weighted
        else table
    )


def food_web(species: int = 300) -> pd.DataFrame:
    """Williams and Martinez's niche model: each eats all that lie in an interval below it."""
    draw = random(20)
    niche = draw.random(species)
    width = niche * draw.beta(1, 4, species)
    centre = draw.uniform(width / 2, niche)
    prey, predators = np.nonzero(abs(niche[:, None] - centre) <= width / 2)
    return edges(prey, predators, weighted=True).astype({"source": str, "target": str})


def coauthors(authors: int = 1_000) -> pd.DataFrame:
    """Overlapping cliques, a few of them large, in many components."""
    draw = random(21)
    sizes = np.minimum(1 + draw.zipf(2.3, authors // 2), 60)
    teams = [
        (draw.integers(authors) + draw.integers(4 * size, size=size)) % authors for size in sizes
    ]
    sources = np.concatenate([np.repeat(team, len(team)) for team in teams])
    targets = np.concatenate([np.tile(team, len(team)) for team in teams])
    return edges(sources[sources < targets], targets[sources < targets], weighted=False)


def ratings(users: int = 8_000, films: int = 2_000) -> pd.DataFrame:
    """Two-mode, with a few films that most users have rated."""
    draw = random(22)
    sources = np.repeat(np.arange(users), np.minimum(draw.zipf(1.8, users) + 2, 300))
    popularity = 1 / np.arange(5, films + 5)
    targets = users + draw.choice(films, len(sources), p=popularity / popularity.sum())
    return edges(sources, targets, weighted=True)


def citations(papers: int = 100_000) -> pd.DataFrame:
    """Acyclic: each paper cites five recent ones and, less often, a classic."""
    draw = random(23)
    sources = np.repeat(np.arange(1, papers), 5)
    recent = np.maximum(sources - draw.geometric(0.002, len(sources)), 0)
    classic = (sources * draw.random(len(sources)) ** 3).astype(np.int64)
    ids = draw.permutation(papers)
    targets = np.where(draw.random(len(sources)) < 0.7, recent, classic)
    return edges(ids[sources], ids[targets], weighted=False)


# Each graph's maker, and the flag that it is read with.
GRAPHS = {
    "food-web-300": (food_web, "directed"),
    "coauthors-1k": (coauthors, None),
    "ratings-10k": (ratings, "two_mode"),
    "citations-100k": (citations, "directed"),
}


def path(nodes: int) -> pd.DataFrame:
    return edges(np.arange(nodes - 1), np.arange(1, nodes), weighted=False)


def grid(nodes: int) -> pd.DataFrame:
    upper = sparse.triu(shapes.grid(round(nodes**0.5)))
    return edges(upper.row, upper.col, weighted=False)


def star(nodes: int) -> pd.DataFrame:
    return edges(np.zeros(nodes, dtype=np.int64), np.arange(1, nodes + 1), weighted=True)


def ratings_with_hubs(users: int) -> pd.DataFrame:
    """Five ratings each, of a hundredth as many items. Most users rate the first item."""
    items = max(10, users // 100)
    popularity = 1 / np.arange(1, items + 1)
    targets = users + random(25).choice(items, 5 * users, p=popularity / popularity.sum())
    table = edges(np.repeat(np.arange(users), 5), targets, weighted=False)
    return table.assign(weight=random(26).integers(1, 6, len(table)))


def near_clique(links: int) -> pd.DataFrame:
    """Nine in ten of all pairs."""
    sources, targets = np.triu_indices(round((2 * links / 0.9) ** 0.5), 1)
    return edges(sources, targets, weighted=False).head(links)


# Each shape's maker, whether it is two-mode, and what ten times the size does to its job. A
# near-clique's job is its triangles.
HARD_SHAPES = {
    "path": (path, False, 10),
    "grid": (grid, False, 10),
    "star": (star, False, 10),
    "ratings-with-hubs": (ratings_with_hubs, True, 10),
    "near-clique": (near_clique, False, 32),
}
