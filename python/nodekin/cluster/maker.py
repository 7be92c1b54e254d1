"""Making the parts of one planned request, in whichever process holds the graph.

Preparing is deterministic, so every process gives the same rows. A *witness* checks that: the
digest of the rows of a few items. Another build, or another maths library, could differ in a last
bit, and a result must not mix the two.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nodekin import _core
from nodekin.cluster.serialised import digest
from nodekin.ids import Array
from nodekin.notes import note_of
from nodekin.table import Columns

# A part's columns, how many of its sources had no result, and how many a tie.
Part = tuple[Columns, int, int]

WITNESS_ITEMS = 4
# Held while a maker works. A part uses every thread, and the SIMD level is the whole process's.
TURN = threading.Lock()


class UnfitError(Exception):
    """This worker cannot serve this run. The text goes on from the worker's name."""


@dataclass(frozen=True)
class Order:
    """All that a maker needs besides the graph. It travels with the graph, once to each worker."""

    json: str
    """The planned request, less its `arrays`."""
    arrays: dict[str, tuple[Array, ...]]
    """The nodes, or the sources and targets, of each option that has some."""
    items: int
    numbers: dict[str, Array]
    """For writing a folder: the nodes' ids, for each column in which they are integers."""
    blame: str | None
    """The graph's name, if the run has several."""
    level: str
    threads: int
    seed: int
    memory: int
    exhaustive: bool
    limited_by_dask: bool = False
    """Whether `memory` follows from the worker's limit, and not from the user's."""


class Readiness(NamedTuple):
    witness: str
    notes: list[str]
    seconds: float


@contextmanager
def blaming(name: str | None) -> Iterator[None]:
    """The engine does not know which of several graphs it was given."""
    try:
        yield
    except _core.Error as error:
        if name is None or type(error) is not _core.Error:
            raise
        raise _core.Error(note_of(error).between(f"{_core.printable(name)}: ")) from None


class PartMaker:
    def __init__(self, graph: _core.Graph, order: Order) -> None:
        self.graph = graph
        self.order = order
        self.call = _core.Call(order.threads, order.seed, order.memory, order.exhaustive)
        self.stopped = False
        self._job: _core.Job | None = None
        self._readiness: Readiness | None = None

    def do(self, work: Callable[["PartMaker"], Any]) -> Any:
        """Returns `work(self)`, at the order's SIMD level. The caller holds `TURN`."""
        levels, level = _core.simd_levels(), self.order.level
        if level not in levels:
            raise UnfitError(f"lacks the SIMD level {level}, which the rest of the result has")
        if level != levels[0]:
            _core.use_simd_level(level)
        try:
            with blaming(self.order.blame):
                return work(self)
        finally:
            if level != levels[0]:
                _core.use_simd_level(levels[0])

    def stop(self) -> None:
        self.stopped = True
        self.call.stop()

    def prepare(self) -> Readiness:
        """Builds all that the parts need, the first time."""
        if self._readiness is None:
            start = time.perf_counter()
            job, notes = self._started(), self.call.take_notes()
            count = min(self.order.items, WITNESS_ITEMS)
            items = [self.order.items * (2 * place + 1) // (2 * count) for place in range(count)]
            columns = [one for item in items for one in job.part(item, item + 1, self.call)[0]]
            numbers = (np.asarray(cells) for _, _, cells in columns if not isinstance(cells, list))
            witness = digest(*map(np.nan_to_num, numbers))
            self._readiness = Readiness(witness, notes, time.perf_counter() - start)
        return self._readiness

    def part(self, begin: int, end: int, witness: str) -> Part:
        """An empty witness is not checked."""
        if witness and self.prepare().witness != witness:
            raise UnfitError(
                "gives other scores than the rest of the result has, so its build of nodekin or "
                "its maths library must differ"
            )
        part: Part = self._started().part(begin, end, self.call)
        return part

    def _started(self) -> _core.Job:
        if self._job is None:
            request = _core.Request.from_json(self.order.json)
            for name, arrays in self.order.arrays.items():
                if len(arrays) == 1:
                    request.set_nodes(name, arrays[0])
                else:
                    request.set_pairs(name, (arrays[0], arrays[1]))
            self._job = _core.start(_core.Engine(self.graph), request, self.call)
        return self._job
