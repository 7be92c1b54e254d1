"""The engine's roles, with their members, and a heat map of how alike the nodes are."""

from dataclasses import dataclass

import numpy as np

from nodekin.ids import Positions
from nodekin.matrix import Matrix
from nodekin.report.study import Study, rows_of
from nodekin.table import Table, to_cells

MOST_IN_HEAT_MAP = 150


@dataclass
class Role:
    number: int
    members: Positions
    """The most typical first."""
    description: str


@dataclass
class Roles:
    measure: str
    roles: list[Role]
    table: Table
    """Of every node that has a role: by role, and the most typical first."""
    heat: Matrix
    heat_counts: list[int]
    """How many of its rows each role has."""


def find(study: Study) -> Roles:
    """One run gives both of the engine's tables."""
    graph, measure = study.graph, study.default_measure("roles")
    request = graph._request("roles", {"show": study.show}, study.run)
    result = study.run(graph._engine.run, request)
    nodes = Table(to_cells(result.take_table(), graph._ids))
    summary = Table(to_cells(result.take_details()["summary"], graph._ids))
    order = np.lexsort((nodes["divergence"], nodes["role"]))
    # Role 0 is the nodes that have no link.
    table = rows_of(nodes, order[nodes["role"][order] > 0])
    roles = [
        Role(number, table.positions("node")[table["role"] == number], description)
        for number, description in zip(
            summary["role"].tolist(), summary["description"], strict=True
        )
        if number
    ]
    drawn = [one.members[np.isin(one.members, study.shuffled[:MOST_IN_HEAT_MAP])] for one in roles]
    rows = study.nodes(np.concatenate(drawn))
    heat = graph.matrix(measure, nodes=rows, among=rows, **study.running)
    return Roles(measure, roles, table, heat, [*map(len, drawn)])
