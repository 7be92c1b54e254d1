"""The data behind the look-up box: a few short lists for as many nodes as the page can hold."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nodekin.report import budget
from nodekin.report.missing import value_of
from nodekin.report.study import Study
from nodekin.table import Table, shown

MOST_NODES = 10_000
MOST_BYTES = 3_000_000
# Up to this many nodes get lists of ten; more get lists of five.
MOST_WITH_TEN = 2000


@dataclass
class Listing:
    title: str
    query: str
    measure: str


@dataclass
class Directory:
    listings: list[Listing]
    data: dict[str, Any]
    """`names` starts with the nodes that can be looked up. Each of those has an entry in `degrees`
    and, for each listing, a row in `lists` of places in `names`, each followed by its score.
    `probabilities` says of each listing whether its scores are such."""

    def __len__(self) -> int:
        return len(self.data["degrees"])


def make(study: Study, listings: list[Listing], mentioned: Iterable[int]) -> Directory:
    """The nodes that the page mentions come first, and then those of highest degree."""
    asked = [(study.unsigned if one.query == "similar" else study, one) for one in listings]
    count = min(MOST_NODES, *(budget.sources(of, one.measure, one.query) for of, one in asked))
    nodes = list(dict.fromkeys([*mentioned, *study.by_degree[:count].tolist()]))[:count]
    k = 10 if count <= MOST_WITH_TEN else 5
    among = study.nodes(study.by_degree) if len(study.by_degree) < len(study.graph) else None
    tables = [
        getattr(of.graph, one.query)(
            one.measure,
            k=k,
            nodes=study.nodes(nodes),
            among=among,
            show=study.show,
            **study.running,
        )
        for of, one in asked
    ]
    why = budget.TOO_SLOW if count < MOST_NODES else "they would make the page too large"
    data = pack(study, nodes, tables)
    while nodes and len(json.dumps(data, separators=(",", ":"))) > MOST_BYTES:
        nodes, why = nodes[: len(nodes) * 2 // 3], "they would make the page too large"
        data = pack(study, nodes, tables)
    if rest := len(study.by_degree) - len(nodes):
        what = f"the look-up's lists for {rest:,} nodes of lower degree"
        study.leave_out(what, f"{why}; `nodekin similar --node` gives any of them")
    return Directory(listings, data)


def pack(study: Study, nodes: list[int], tables: list[Table]) -> dict[str, Any]:
    places = {node: place for place, node in enumerate(nodes)}
    lists = []
    for table in tables:
        rows: list[list[float]] = [[] for _ in nodes]
        kept = np.isin(table.positions("source"), nodes)
        columns = table.positions("source"), table.positions("target"), table[value_of(table)]
        for source, target, score in zip(*(one[kept].tolist() for one in columns), strict=True):
            rows[places[source]] += places.setdefault(target, len(places)), float(f"{score:.4g}")
        lists.append(rows)
    names = [*map(shown, study.names(places))]
    probabilities = [value_of(table) == "probability" for table in tables]
    degrees = study.degrees[nodes].tolist()
    return {"names": names, "degrees": degrees, "lists": lists, "probabilities": probabilities}
