"""The engine's roles, and the unusual nodes: those whose nearest node is far away."""

from dataclasses import dataclass

import numpy as np

from nodekin.ids import Positions
from nodekin.matrix import Matrix
from nodekin.report import budget
from nodekin.report.study import Study
from nodekin.table import Table, to_cells

SAMPLE = 500
UNUSUAL = 4
EXAMPLES = 4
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
    number: int
    members: Positions
    """The most typical first."""
    examples: list[str]
    description: str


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
    heat: Matrix
    heat_counts: list[int]
    """How many of its rows each typical role has."""


def find(study: Study) -> Roles:
    graph, running = study.graph, study.running
    measure = study.default_measure("roles")
    searched = study.shuffled[: budget.sources(study, measure)]
    if len(searched) < len(study.shuffled):
        study.leave_out(
            f"unusual nodes, but for those among {len(searched):,} random ones", budget.TOO_SLOW
        )
    sample = np.sort(searched[:SAMPLE])
    sides = np.zeros(len(sample)) if graph.sides is None else graph.sides[sample]

    def summary(node: int) -> NodeSummary:
        peers = sample if graph.sides is None else sample[sides == graph.sides[node]]
        own, rest = (graph.embed(measure, nodes=study.nodes(n), **running) for n in ([node], peers))
        standing = {
            name: ((rest[name] > own[name]).mean(), (rest[name] < own[name]).mean())
            for name in own.columns[1:]
        }
        return NodeSummary(node, study.name(node), int(study.degrees[node]), standing)

    typical = roles_of(study, measure)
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
    shown = [one.members[np.isin(one.members, searched[:MOST_IN_HEAT_MAP])] for one in typical]
    rows_of_heat = study.nodes(np.concatenate(shown))
    heat = graph.matrix(measure, nodes=rows_of_heat, among=rows_of_heat, **running)
    return Roles(measure, typical, unusual, heat, [*map(len, shown)])


def roles_of(study: Study, measure: str) -> list[Role]:
    """Without role 0, the nodes that have no link. One run gives both of the engine's tables."""
    graph = study.graph
    result = study.run(graph._engine.run, graph._request("roles", {"measure": measure}, study.run))
    nodes = Table(to_cells(result.take_table(), graph._ids))
    summary = Table(to_cells(result.take_details()["summary"], graph._ids))
    order = np.argsort(nodes["divergence"], kind="stable")
    ranked, numbers = nodes.positions("node")[order], nodes["role"][order]
    roles = []
    for number, description in zip(summary["role"].tolist(), summary["description"], strict=True):
        if number:
            members = ranked[numbers == number]
            roles.append(Role(number, members, study.names(members[:EXAMPLES]), description))
    return roles
