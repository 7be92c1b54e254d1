"""One request on a cluster, as the client sees it. It is planned here, once."""

import math
from collections import Counter
from functools import cached_property
from typing import Any

from nodekin import _core
from nodekin._core import OptionType
from nodekin.cluster.division import Division
from nodekin.cluster.maker import Order, PartMaker, blaming
from nodekin.cluster.session import Session
from nodekin.cluster.workers import Task
from nodekin.graph import Graph
from nodekin.ids import Array

# For each thread. A shorter task would not repay sending the graph to one more worker.
FEWEST_SECONDS = 0.25
TASKS_A_WORKER, FEWEST_TASKS = 4, 32


def arrays_of(request: _core.Request) -> dict[str, tuple[Array, ...]]:
    """The nodes, or the sources and targets, of each resolved option that has some."""
    arrays: dict[str, tuple[Array, ...]] = {}
    for option in request.command.options:
        if not request.given(option.name):
            continue
        if option.type in (OptionType.node, OptionType.nodes):
            arrays[option.name] = (request.get(option.name),)
        elif option.type in (OptionType.pairs, OptionType.links):
            arrays[option.name] = request.get(option.name)
    return arrays


class Job:
    def __init__(
        self, session: Session, graph: Graph, request: _core.Request, blame: str | None = None
    ) -> None:
        with blaming(blame):
            with session.timed("read"):
                request = session.run(graph._engine.resolve, request)
            with session.timed("plan"):
                plan = session.run(graph._engine.plan, request)
        session.run.flush_notes()
        self.request = plan.request
        self.measures = plan.measures
        self.arrays = arrays_of(self.request)
        self.division = Division(plan.take_work(), plan.most_items, plan.seconds)
        self.numbers: dict[str, Array] = {}
        """For the `Order`, if it is to write a folder."""
        self._session, self._graph, self._blame = session, graph, blame

    @cached_property
    def sent(self) -> Any:
        """Sends the graph and the planned request when the first task needs them."""
        session, run = self._session, self._session.run
        plain = self.request.copy()
        for name in self.arrays:
            plain.clear(name)
        what = plain.to_json(), self.arrays, len(self.division.work), self.numbers, self._blame
        how = session.simd_level(), run.threads, run.seed, run.memory, run.exhaustive
        with session.timed("send"):
            return session.workers.send(self._graph._graph, Order(*what, *how))

    def bounds(self) -> list[int]:
        (workers, threads), parts = self._session.workers.size(), self._session.parts
        if not parts and not self.measures:
            # With nothing to prepare, parts may be many, unless the whole is too short.
            affordable = self.division.seconds * workers / (FEWEST_SECONDS * threads)
            most = max(FEWEST_TASKS, TASKS_A_WORKER * workers)
            parts = max(1, min(math.ceil(affordable), most))
        return self.division.bounds(workers, parts)

    def warm_up(self, parts: int) -> str:
        """Has the workers prepare side by side, and returns the witness that most of them give.

        One that gets none of these tasks, or joins later, prepares within its first part.
        """
        session, workers = self._session, self._session.workers
        if not self.measures:
            return ""
        tasks = [Task(PartMaker.prepare, self.sent)] * min(workers.size()[0], parts)
        with session.timed("send"):
            ready = [one for _, one in workers.results([tasks])]
        session.move(max(one.seconds for one in ready), "send", "prepare")
        for note in ready[0].notes:
            if note not in session.run.notes:
                session.note(note)
        witness: str = Counter(one.witness for one in ready).most_common(1)[0][0]
        return witness
