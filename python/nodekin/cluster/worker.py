"""What a worker keeps between tasks: a run's graph, and all that was prepared on it.

Prepared measures cannot be pickled, so they stay outside Dask's store, which would spill and copy
them. They live exactly as long as the key of the task that loaded the graph. Dask forgets that key
when the client lets go of it, or dies; the running task is then stopped and the memory freed.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import pyarrow as pa
from distributed import WorkerPlugin, get_worker

from nodekin import _core
from nodekin.cluster.serialised import Piece, unpack
from nodekin.notes import note_of

Result = TypeVar("Result")

LEASE = "nodekin-graph-"
PLUGIN = "nodekin"


class UnfitError(Exception):
    """This worker cannot serve this run. The text goes on from the worker's address."""


class LostError(Exception):
    """This worker no longer has the graph, as when it is closing."""


@dataclass(frozen=True)
class Settings:
    level: str
    threads: int
    seed: int
    exhaustive: bool
    memory: int
    limited_by_dask: bool
    """Whether `memory` follows from the worker's limit, and not from the user's."""


class LoadedGraph:
    def __init__(self, graph: _core.Graph, arrays: Piece, settings: Settings) -> None:
        self.graph = graph
        self.engine = _core.Engine(graph)
        self.arrays = arrays
        self.settings = settings
        common = settings.threads, settings.seed, settings.memory
        self.call = _core.Call(*common, settings.exhaustive)
        self.quick_call = _core.Call(*common, False)
        self.stopped = False
        self._made: dict[str, Any] = {}

    def once(self, name: str, make: Callable[[], Result]) -> Result:
        """Needs no lock, since a run gives a worker one task at a time."""
        if name not in self._made:
            self._made[name] = make()
        return cast("Result", self._made[name])

    def stop(self) -> None:
        self.stopped = True
        self.call.stop()
        self.quick_call.stop()


class GraphStore(WorkerPlugin):  # type: ignore[misc]
    """The graphs of every run on one worker, by their leases. None stands for one on its way."""

    def __init__(self) -> None:
        self.graphs: dict[object, LoadedGraph | None] = {}
        self._lock = threading.Lock()
        self._level = _core.simd_levels()[0]
        self._level_users = 0
        self._level_free = threading.Condition()

    def transition(self, key: object, start: str, finish: str, **more: Any) -> None:
        if not isinstance(key, str) or not key.startswith(LEASE):
            return
        with self._lock:
            if finish == "executing":
                self.graphs[key] = None
            elif finish != "memory" and (loaded := self.graphs.pop(key, None)):
                loaded.stop()

    def teardown(self, worker: object) -> None:
        for key in list(self.graphs):
            self.transition(key, "memory", "released")

    def keep(self, lease: str, loaded: LoadedGraph) -> None:
        with self._lock:
            if lease in self.graphs:
                self.graphs[lease] = loaded

    @contextmanager
    def at_level(self, level: str) -> Iterator[None]:
        """The SIMD level is the whole process's, so tasks that need different ones take turns."""
        with self._level_free:
            self._level_free.wait_for(lambda: self._level == level or not self._level_users)
            self._use(level)
            self._level_users += 1
        try:
            yield
        finally:
            with self._level_free:
                self._level_users -= 1
                if not self._level_users:
                    self._use(_core.simd_levels()[0])
                    self._level_free.notify_all()

    def _use(self, level: str) -> None:
        if level != self._level:
            _core.use_simd_level(level)
            self._level = level


def greet() -> list[str]:
    """Makes this worker ready for graphs, and returns its SIMD levels, best first."""
    worker = get_worker()

    async def install() -> None:
        if PLUGIN not in worker.plugins:
            await worker.plugin_add(GraphStore(), PLUGIN)

    asyncio.run_coroutine_threadsafe(install(), worker.loop.asyncio_loop).result()
    # PyArrow imports pandas for its first array, which should not count as writing.
    pa.array([0])
    return _core.simd_levels()


def graph_store() -> GraphStore:
    if PLUGIN not in (plugins := get_worker().plugins):
        raise LostError
    return cast("GraphStore", plugins[PLUGIN])


def load(lease: str, scalars: dict[str, Any], settings: Settings, *pieces: Piece) -> None:
    graph_store().keep(lease, LoadedGraph(*unpack(scalars, pieces), settings))


def perform(lease: str, work: Callable[[LoadedGraph], Result]) -> Result:
    if (loaded := graph_store().graphs.get(lease)) is None:
        raise LostError
    with graph_store().at_level(loaded.settings.level):
        try:
            return work(loaded)
        except (_core.Error, OSError, MemoryError, UnfitError) as error:
            failure = LostError() if loaded.stopped else error.with_traceback(None)
    if loaded.settings.limited_by_dask and note_of(failure).code == "memory_limit":
        reason = ". Unless one is given, the limit is what the worker's --memory-limit leaves"
        failure.args = (note_of(failure).between(after=reason),)
    # Frames would keep the graph until the next collection of garbage.
    failure.__context__ = None
    del loaded
    raise failure
