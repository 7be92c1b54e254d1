"""The likeliest missing links, and the evidence for each from `explain`."""

from dataclasses import dataclass

from nodekin.report import budget
from nodekin.report.study import Study
from nodekin.table import Table

LINKS = 8
NAMED = 3
LOOKALIKES = 5
# `explain` gives this many rows of a step singly. The row after them may stand for all the rest.
SINGLE_ROWS = 49
# The groups of a learned score that owe more to who links like an end than to shared neighbours.
GROUPS_OF_LOOKALIKES = ("the links of similar nodes", "direction")


@dataclass
class Lookalikes:
    """Of the nodes that link most like one end, those that have the link with the other."""

    of_source: bool
    count: int
    linked: list[str]


@dataclass
class Link:
    source: str
    target: str
    score: float
    degrees: tuple[int, int]
    returned: bool
    """Whether the reverse arc exists."""
    common: int
    via: list[str]
    """The common neighbours that count most or, without any, nodes on paths of three steps."""
    parts: list[str]
    """What adds most to a score that is not learned: mostly nodes."""
    groups: list[str]
    """The groups of features that add most to a learned one."""
    lookalikes: Lookalikes | None


@dataclass
class Missing:
    measure: str
    table: Table
    links: list[Link]
    tied: bool
    """Whether pairs that are not listed score as much as the last that is."""


def find(study: Study, measure: str) -> Missing:
    """Isolated nodes take no part, since no split tests a guess about one."""
    linked = study.by_degree
    count = budget.sources(study, measure, "predict")
    if count < len(linked):
        why = f"{budget.TOO_SLOW}; `nodekin predict` covers them"
        study.leave_out(f"missing links other than those of {count:,} random nodes", why)
    table = study.graph.predict(
        measure,
        top=LINKS + 1,
        nodes=study.nodes(study.shuffled[:count]) if count < len(study.graph) else None,
        among=study.nodes(linked) if len(linked) < len(study.graph) else None,
        **study.running,
    )
    ends = {end: study.nodes(table.positions(end)[:LINKS]) for end in ("source", "target")}
    scores = table["score"].tolist()
    rows = zip(*(end.positions.tolist() for end in ends.values()), scores, strict=False)
    links = [evidence(study, measure, *row) for row in rows]
    # How long a query takes depends on the threads, so that note is not for the page.
    notes = [note for note in table.notes if note.code != "long_wait"]
    tied = len(scores) > LINKS and scores[-1] == scores[-2]
    return Missing(measure, Table(ends, notes), links, tied)


def evidence(study: Study, measure: str, source: int, target: int, score: float) -> Link:
    def explained(name: str) -> Table:
        return study.explain(source, target, name)

    # Nodes of different sides have no common neighbour.
    shared = None if study.graph.two_mode else explained("ra")
    common = 0 if shared is None else int(shared["value"][shared["step"] == "count"].sum())
    returned = study.has_arc(target, source)
    # Walks that use the reverse arc would only tell of it again.
    paths = shared if common or returned else explained("l3:direction=any")
    via = [] if paths is None else largest(paths, "part")
    own = explained(measure)
    groups = largest(own, "group")
    alike = bool(groups) and groups[0] in GROUPS_OF_LOOKALIKES
    return Link(
        study.name(source),
        study.name(target),
        score,
        (int(study.degrees[source]), int(study.degrees[target])),
        returned,
        common,
        via,
        # A role measure's parts are how the nodes differ, which is no reason to link them.
        [] if budget.is_role(measure) or "group" in own["step"] else largest(own, "part"),
        groups,
        lookalikes(study, source, target) if alike else None,
    )


def largest(explanation: Table, wanted: str) -> list[str]:
    rows = [row for row in explanation if row[0] == wanted][:SINGLE_ROWS]
    positive = [row for row in rows if row[-1] > 0]
    return [item for _, item, *_ in sorted(positive, key=lambda row: -row[-1])[:NAMED]]


def lookalikes(study: Study, source: int, target: int) -> Lookalikes | None:
    """Of the end that has more of them with the link."""

    def like(node: int, direction: str) -> list[int]:
        measure = f"cosine:direction={direction if study.graph.directed else 'any'}"
        table = study.graph.similar(
            measure, k=LOOKALIKES, nodes=study.nodes([node]), **study.running
        )
        return [*table.positions("target").tolist()]

    sources, targets = like(source, "out"), like(target, "in")
    senders = study.names(node for node in sources if study.has_arc(node, target))
    receivers = study.names(node for node in targets if study.has_arc(source, node))
    if len(receivers) > len(senders):
        return Lookalikes(of_source=False, count=len(targets), linked=receivers)
    return Lookalikes(of_source=True, count=len(sources), linked=senders) if senders else None
