"""Typical and unusual roles, picked from the engine's scores.

A typical role is a node that many others resemble, with those that resemble it more than they do
the other such nodes. An unusual node is one whose nearest node is far away.
"""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from nodekin.ids import Array, Positions
from nodekin.matrix import Matrix
from nodekin.report import budget
from nodekin.report.study import Study

SAMPLE = 500
MOST_ROLES = 4
UNUSUAL = 4
EXAMPLES = 3
MOST_IN_HEAT_MAP = 150


@dataclass
class NodeSummary:
    node: int
    name: str
    degree: int
    standing: dict[str, tuple[float, float]]
    """For each entry of its signature, the shares of its side's sample with more and with less."""


@dataclass
class Role:
    letter: str
    exemplar: NodeSummary
    members: Positions
    examples: list[str]


@dataclass
class Outlier:
    summary: NodeSummary
    nearest: str
    score: float
    entry: str
    """The entry of the signature in which the two differ most."""


@dataclass
class Roles:
    measure: str
    typical: list[Role]
    unusual: list[Outlier]
    searched: int
    heat: Matrix
    heat_counts: list[int]
    """How many of its rows each typical role has."""


def find(study: Study) -> Roles:
    graph, running = study.graph, study.running
    measure = study.default_measure("embed")
    searched = study.shuffled[: budget.sources(study, measure)]
    if len(searched) < len(study.shuffled):
        study.leave_out(f"the roles of all but {len(searched):,} random nodes", budget.TOO_SLOW)
    sample = np.sort(searched[:SAMPLE])
    sides = np.zeros(len(sample)) if graph.sides is None else graph.sides[sample]

    def matrix(nodes: Positions) -> Matrix:
        return graph.matrix(measure, nodes=study.nodes(nodes), among=study.nodes(nodes), **running)

    def summary(node: int) -> NodeSummary:
        peers = sample if graph.sides is None else sample[sides == graph.sides[node]]
        own, rest = (graph.embed(measure, nodes=study.nodes(n), **running) for n in ([node], peers))
        standing = {
            name: ((rest[name] > own[name]).mean(), (rest[name] < own[name]).mean())
            for name in own.columns[1:]
        }
        return NodeSummary(node, study.name(node), int(study.degrees[node]), standing)

    exemplars = sample[most_central(matrix(sample).values, sides)]
    groups = sorted(assign(study, measure, searched, exemplars), key=len, reverse=True)
    typical = [
        Role(letter, summary(group[0]), group, study.names(group[1 : 1 + EXAMPLES]))
        for letter, group in zip(ascii_uppercase, groups, strict=False)
    ]
    nearest = graph.similar(measure, k=1, nodes=study.nodes(searched), **running)
    rows = np.argsort(-nearest["divergence"], kind="stable")[:UNUSUAL]
    # Where most nodes are as far from their nearest, none stands out.
    rows = rows[nearest["divergence"][rows] > np.median(nearest["divergence"] if len(rows) else 0)]
    sources, targets = (nearest.positions(end)[rows].tolist() for end in ("source", "target"))
    unusual = []
    for source, target, score in zip(sources, targets, nearest["score"][rows], strict=True):
        why = study.explain(source, target, measure)
        entry = why["item"][why["step"] == "part"][0]
        unusual.append(Outlier(summary(source), study.name(target), score, entry))
    shown = [group[np.isin(group, searched[:MOST_IN_HEAT_MAP])] for group in groups]
    heat = matrix(np.concatenate(shown))
    return Roles(measure, typical, unusual, len(searched), heat, [*map(len, shown)])


def most_central(scores: Array, sides: Array) -> list[int]:
    """Takes in turn the node that most raises every node's best score: k-medoids, greedily."""
    # A node of the other side is no help, and costs so much that each side gets a node.
    scores = np.where(sides[:, None] == sides, np.nan_to_num(scores), -len(scores))
    np.fill_diagonal(scores, 1)
    best = np.full(len(scores), -float(len(scores)))
    chosen: list[int] = []
    while len(chosen) < MOST_ROLES:
        gains = np.maximum(scores - best, 0).sum(axis=1)
        if gains.max() <= 0:
            break
        chosen.append(int(gains.argmax()))
        best = np.maximum(best, scores[chosen[-1]])
    return chosen


def assign(study: Study, measure: str, nodes: Positions, exemplars: Positions) -> list[Positions]:
    """For each exemplar, itself and then the nodes that are nearest to it, the nearest first."""
    others, among = study.nodes(np.setdiff1d(nodes, exemplars)), study.nodes(exemplars)
    nearest = study.graph.similar(measure, k=1, nodes=others, among=among, **study.running)
    order = np.argsort(nearest["divergence"], kind="stable")
    sources, targets = (nearest.positions(end)[order] for end in ("source", "target"))
    return [np.append(exemplar, sources[targets == exemplar]) for exemplar in exemplars]
