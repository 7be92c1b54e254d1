"""What the parts of one report share: the graph, its nodes by position, and what was left out."""

import copy
import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nodekin import _core
from nodekin._keywords import Running
from nodekin.frames import is_missing
from nodekin.graph import Graph
from nodekin.ids import SIDES, Array, Positions, objects
from nodekin.notes import Note, note_of
from nodekin.running import LOG, Run
from nodekin.table import NodeColumn, Table

STEPS = logging.getLogger("nodekin.report")
# Of a list on the page. Its download has more.
ROWS_SHOWN = 10


class Study:
    def __init__(
        self,
        graph: Graph,
        running: Running,
        in_keywords: bool = True,
        show: str | Iterable[str] | None = None,
    ) -> None:
        """`in_keywords` spells the options in messages for Python, and not for the program. The
        attributes in `show` follow each node's name."""
        parts = graph._graph.parts()
        self.as_read = graph
        self.signed = bool(parts["negative_weights"])
        self.graph = graph
        self.timed = len(parts["event_times"]) > 0
        """Whether the page is about the next links, and not about missing ones."""
        self.running = running
        self._in_keywords = in_keywords
        self.run = Run(running)
        self._shown: dict[str, Any] = {}
        if show:
            request = graph._request("report", {"show": show}, self.run)
            request.set_text("output", b"-")
            names = self.run(graph._engine.resolve, request).get("show")
            attributes = graph._graph.attributes()
            self._shown = {name: attributes[name] for name in names}
        self.show = list(self._shown) or None
        """For every query of `auto`, which then neither reads these attributes nor fits again."""
        self.left_out: dict[str, list[str]] = {}
        """For each reason, what the page lacks because of it."""
        self._offsets, self._targets = parts["offsets"].astype(np.int64), parts["targets"]
        self.degrees: Array = np.diff(self._offsets)
        if graph.directed:
            self.degrees += np.bincount(self._targets, minlength=len(graph))
        linked = np.flatnonzero(self.degrees).astype(np.uint32)
        self.by_degree: Positions = linked[np.argsort(-self.degrees[linked], kind="stable")]
        """The nodes that have an edge, hubs first."""
        self.shuffled: Positions = np.random.default_rng(self.run.seed).permutation(linked)
        """The same nodes, so that the first so many are a random sample."""

    @cached_property
    def unsigned(self) -> Self:
        """For the role measures, which refuse negative weights: the same study without any."""
        if not self.signed:
            return self
        other = copy.copy(self)
        none = np.empty(0)
        other.graph = changed(
            self.graph, weights=none, event_weights=none, negative_weights=0, unweighted=True
        )
        return other

    def ignore_times(self) -> None:
        ends = dict.fromkeys(("event_sources", "event_targets"), np.empty(0, np.uint32))
        self.graph = changed(self.graph, **ends, event_weights=np.empty(0), event_times=np.empty(0))
        self.timed = False

    def without_shown(self) -> Graph:
        """The graph as `auto` sees it in a query that has `show`."""
        whole = self.graph._graph
        if not self._shown:
            return self.graph
        kept = [one for one in whole.attributes().items() if one[0] not in self._shown]
        return self.graph._with_edges(whole.with_attributes(kept))

    def nodes(self, positions: Iterable[int]) -> NodeColumn:
        """For a query's `nodes` or `among`."""
        return NodeColumn(np.fromiter(positions, np.uint32), self.graph._ids)

    def names(self, positions: Iterable[int]) -> list[str]:
        nodes = self.nodes(positions).positions
        details = ([column[node] for node in nodes] for column in self._shown.values())
        captions = self.graph._ids.captions(nodes)
        return [with_details(*row) for row in zip(captions, *details, strict=True)]

    def name(self, position: int) -> str:
        return self.names([position])[0]

    def explain(self, source: int, target: int, measure: str) -> Table:
        """The columns step, item and value. An item that is a node is named as on the page."""
        graph, ends = self.graph, (self.nodes([source]), self.nodes([target]))
        table = graph.explain(*ends, measure, show=self.show, **self.running)
        items = table["item"].tolist()
        if graph._ids.shared:
            kinds = {word: graph._ids.side_name(side) for side, word in enumerate(SIDES)}
            sided = zip(table["side"], items, strict=True)
            items = [f"{kinds[side]} {item}" if side else item for side, item in sided]
        details = (table[f"item_{name}"] for name in self._shown)
        named = objects(with_details(*row) for row in zip(items, *details, strict=True))
        return Table({"step": table["step"], "item": named, "value": table["value"]})

    def default_measure(self, command: str) -> Any:
        """The label, or the labels, that the command uses on this graph when none is named."""
        request = self.graph._request(command, {}, self.run)
        return self.run(self.graph._engine.resolve, request).get("measure")

    def estimate(self, command: str, **keywords: Any) -> float:
        """The engine's forecast for one core. Raises Error if a measure refuses the graph."""
        request = self.graph._request(command, keywords, self.run)
        return self.run(self.graph._engine.estimate, request)

    def has_arc(self, source: int, target: int) -> bool:
        return target in self._targets[self._offsets[source] : self._offsets[source + 1]]

    def leave_out(self, what: str, why: str) -> None:
        self.left_out.setdefault(why, []).append(what)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """If the engine refuses, the page goes on without this and gives the engine's reason."""
        try:
            yield
        except _core.Error as refusal:
            reason = note_of(refusal)
            self.leave_out(what, reason.in_keywords if self._in_keywords else reason)


def with_details(name: str, *values: str | float) -> str:
    """Such as "ENSG00000141510 (TP53)"."""
    texts = (
        one if isinstance(one, str) else f"{one:.15g}" for one in values if not is_missing(one)
    )
    return f"{name} ({details})" if (details := ", ".join(filter(None, texts))) else name


def rows_of(table: Table, rows: Array | slice) -> Table:
    cells = {
        name: replace(one, positions=one.positions[rows])
        if isinstance(one, NodeColumn)
        else one[rows]
        for name, one in table._cells.items()
    }
    return Table(cells)


def changed(graph: Graph, **parts: Any) -> Graph:
    return graph._with_edges(_core.Graph.from_parts(graph._graph.parts() | parts))


@contextmanager
def without_notes() -> Iterator[None]:
    """Keeps the notes of a hundred queries out of the log, but not a warning of a long wait."""
    thread = threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        notes = (one for one in record.args or () if isinstance(one, Note))
        return record.thread != thread or any(note.code == "long_wait" for note in notes)

    LOG.addFilter(passes)
    try:
        yield
    finally:
        LOG.removeFilter(passes)
