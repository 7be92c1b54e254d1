"""One planned request on a cluster: what each task carries, and what the client keeps.

Preparing is deterministic, so each worker finds the same Jmax and fits the same model for `auto`.
A *witness* checks that: the digest of a few pairs' scores, which depend on both. Another build, or
another maths library, could differ in a last bit.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from nodekin import _core
from nodekin._core import OptionType
from nodekin.cluster.division import Division
from nodekin.cluster.serialised import SerialisedGraph, digest
from nodekin.cluster.session import Session
from nodekin.cluster.worker import LoadedGraph, UnfitError
from nodekin.graph import Graph
from nodekin.ids import Array
from nodekin.notes import note_of
from nodekin.table import Columns

# A part's columns, how many of its sources had no result, and how many a tie.
Part = tuple[Columns, int, int]

WITNESS_NODES = 8
# For each thread. A shorter task would not repay sending the graph to one more worker.
FEWEST_SECONDS = 0.25
TASKS_A_WORKER, FEWEST_TASKS = 4, 32


@contextmanager
def blaming(name: str | None) -> Iterator[None]:
    """The engine does not know which of several graphs it was given."""
    try:
        yield
    except _core.Error as error:
        if name is None or type(error) is not _core.Error:
            raise
        raise _core.Error(note_of(error).between(f"{_core.printable(name)}: ")) from None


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


@dataclass(frozen=True)
class RemoteRequest:
    """Sent with each task, while its arrays travel with the graph. The methods run on a worker."""

    json: str
    arrays: dict[str, int]
    """How many arrays each option has."""
    measures: list[str]
    blame: str | None

    def arrive(self, loaded: LoadedGraph) -> None:
        """Having the graph is all."""

    def prepare(self, loaded: LoadedGraph) -> list[str]:
        """Returns the engine's notes."""
        self._prepared(loaded)
        return loaded.once("notes", loaded.call.take_notes)

    def start(self, loaded: LoadedGraph) -> str:
        """Builds all else that the parts need, and returns the witness."""

        def witness() -> str:
            count = loaded.graph.nodes
            nodes = np.linspace(0, count - 1, min(count, WITNESS_NODES)).astype(np.uint32)
            pairs = nodes[:-1], nodes[1:]
            columns = _core.score_pairs(self._prepared(loaded), pairs, loaded.quick_call)
            return digest(*(np.nan_to_num(np.asarray(cells)) for _, _, cells in columns))

        self._job(loaded)
        return loaded.once("witness", witness) if self.measures else ""

    def answer(self, witness: str, begin: int, end: int, loaded: LoadedGraph) -> Part:
        """An empty witness is not checked."""
        with blaming(self.blame):
            if witness and self.start(loaded) != witness:
                raise UnfitError(
                    "gives other scores than the rest of the result has, so its build of nodekin "
                    "or its maths library must differ"
                )
            part: Part = self._job(loaded).part(begin, end, loaded.call)
            return part

    def _prepared(self, loaded: LoadedGraph) -> list[_core.Prepared]:
        return loaded.once(
            "prepared", lambda: _core.prepare(loaded.engine, self.measures, loaded.call)
        )

    def _job(self, loaded: LoadedGraph) -> _core.Job:
        def start() -> _core.Job:
            self._prepared(loaded)
            request = _core.Request.from_json(self.json)
            for name, count in self.arrays.items():
                arrays = [loaded.arrays[f"{name} {place}"] for place in range(count)]
                if count == 1:
                    request.set_nodes(name, arrays[0])
                else:
                    request.set_pairs(name, (arrays[0], arrays[1]))
            return _core.start(loaded.engine, request, loaded.call)

        return loaded.once("job", start)


class Job:
    """The client's side: the engine's plan, and the graph ready to be sent."""

    def __init__(
        self,
        session: Session,
        graph: Graph,
        request: _core.Request,
        blame: str | None = None,
        **extras: Array | None,
    ) -> None:
        self._session = session
        with blaming(blame):
            with session.timed("read"):
                request = session.run(graph._engine.resolve, request)
            with session.timed("send"):
                plan = session.run(graph._engine.plan, request)
        session.run.flush_notes()
        self.graph = graph
        self.request = plan.request
        self.arrays = arrays_of(self.request)
        self.division = Division(plan.take_work(), plan.most_items, plan.seconds)
        plain = self.request.copy()
        for name, arrays in self.arrays.items():
            plain.clear(name)
            extras |= {f"{name} {place}": array for place, array in enumerate(arrays)}
        counts = {name: len(arrays) for name, arrays in self.arrays.items()}
        self.remote = RemoteRequest(plain.to_json(), counts, plan.measures, blame)
        self.serialised = SerialisedGraph(graph, **extras)

    def bounds(self) -> list[int]:
        pool, parts = self._session.pool, self._session.parts
        if not parts and not self.remote.measures:
            # With nothing to prepare, parts may be many, unless the whole is too short.
            affordable = self.division.seconds * len(pool) / (FEWEST_SECONDS * max(pool.threads, 1))
            most = max(FEWEST_TASKS, TASKS_A_WORKER * len(pool))
            parts = max(1, min(math.ceil(affordable), most))
        return self.division.bounds(len(pool), parts)

    def warm_up(self, parts: int) -> str:
        """Readies the workers that are there, and returns the witness that most of them give.

        One that joins later does the same within its first task.
        """
        session, pool, remote = self._session, self._session.pool, self.remote
        if not remote.measures:
            return ""
        with session.timed("send"):
            pool.each(remote.arrive, self.serialised, parts)
        with session.timed("prepare"):
            for note in pool.each(remote.prepare, self.serialised, parts)[0]:
                session.note(note)
        with session.timed("plan"):
            witnesses: list[str] = pool.each(remote.start, self.serialised, parts)
        return Counter(witnesses).most_common(1)[0][0]
