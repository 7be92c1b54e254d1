"""The likeliest missing or next links, and the evidence for each from `explain`."""

from dataclasses import dataclass, replace

import numpy as np

from nodekin.notes import Note
from nodekin.report import budget
from nodekin.report.comparison import PAIRS
from nodekin.report.study import ROWS_SHOWN, Study
from nodekin.table import Table

NAMED = 3
# `explain` gives this many rows of a step singly. The row after them may stand for all the rest.
SINGLE_ROWS = 49
# The page has a test of its own, and how long a query takes depends on the threads.
NOTES_DROPPED = ("hit_rate", "long_wait", "tie")


@dataclass
class Link:
    source: str
    target: str
    degrees: tuple[int, int]
    returned: bool
    """Whether the reverse arc exists."""
    common: int
    via: list[str]
    """The common neighbours that count most or, without any, the source's neighbours from which
    two more steps reach the target."""
    because: tuple[str, ...] = ()
    """What else a learned measure gives as its reasons."""


@dataclass
class Missing:
    measure: str
    table: Table
    links: list[Link]
    """Those of the table's first rows."""

    @property
    def value(self) -> str:
        return value_of(self.table)

    @property
    def tied(self) -> bool:
        """Whether pairs that are not shown score as much as the last that is."""
        scores = self.table["score"]
        return len(scores) > ROWS_SHOWN and scores[ROWS_SHOWN] == scores[ROWS_SHOWN - 1]

    @property
    def notes(self) -> list[Note]:
        notes = self.table.notes
        return [one for one in notes if one.code not in NOTES_DROPPED and "side" not in one.options]


def value_of(table: Table) -> str:
    """The column to show: the probability if the measure gives one."""
    known = "probability" in table.columns and not np.isnan(table["probability"]).any()
    return "probability" if known else "score"


def first_pairs(table: Table) -> list[list[int]]:
    ends = [table.positions(end)[:ROWS_SHOWN] for end in ("source", "target")]
    return [*np.column_stack(ends).tolist()]


def find(study: Study, measure: str) -> Missing:
    """Isolated nodes take no part, since no split tests a guess about one."""
    linked = study.by_degree
    count = budget.sources(study, measure, "predict")
    if count < len(linked):
        why = f"{budget.TOO_SLOW}; `nodekin predict` covers them"
        study.leave_out(f"missing links other than those of {count:,} random nodes", why)
    table = study.graph.predict(
        measure,
        top=PAIRS,
        nodes=study.nodes(study.shuffled[:count]) if count < len(study.graph) else None,
        among=study.nodes(linked) if len(linked) < len(study.graph) else None,
        show=study.show,
        **study.running,
    )
    links = []
    for source, target in first_pairs(table):
        link = evidence(study, source, target)
        if "probability" in table.columns:
            own = study.explain(source, target, measure)
            # The first sentences tell of the reverse arc and the paths, as the page does with
            # fuller names.
            told = link.returned + ("through" in own["step"])
            link = replace(link, because=tuple(own["item"][own["step"] == "because"][told:]))
        links.append(link)
    return Missing(measure, table, links)


def evidence(study: Study, source: int, target: int) -> Link:
    # Nodes of different sides have no common neighbour.
    paths = None if study.graph.two_mode else study.explain(source, target, "ra:direction=any")
    common = 0 if paths is None else int(paths["value"][paths["step"] == "count"].sum())
    returned = study.graph.directed and study.has_arc(target, source)
    # Walks that use the reverse arc would only tell of it again.
    if paths is None or not (common or returned):
        # The parts are neighbours of the second node.
        paths = study.explain(target, source, "l3:direction=any")
    parts = [row for row in paths if row[0] == "part"][:SINGLE_ROWS]
    return Link(
        study.name(source),
        study.name(target),
        (int(study.degrees[source]), int(study.degrees[target])),
        returned,
        common,
        [item for _, item, value in parts if value > 0][:NAMED],
    )
