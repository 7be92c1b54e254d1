"""A Dask worker's side: it keeps each run's `PartMaker` from one task to the next.

Prepared measures cannot be pickled, so they stay outside Dask's store. They live as long as the
cluster has the first piece of their graph, which Dask drops when the client lets go of it, or dies.
The running part is then stopped and the memory freed.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from distributed import Reschedule, Worker, WorkerPlugin, get_worker
from tornado.ioloop import PeriodicCallback

from nodekin import _core
from nodekin.cluster.maker import TURN, PartMaker, UnfitError
from nodekin.cluster.serialised import Piece, size_of, unpack
from nodekin.notes import note_of

# The task's result or its error; or else the address of a worker that cannot do it, and why.
Reply = tuple[Any, tuple[str, str] | None]

NAME = "nodekin"
# Above this share of its memory limit, Dask pauses a worker.
USABLE_MEMORY = 0.8
SECONDS_IN_LINE = 1
MILLISECONDS_BETWEEN_SWEEPS = 250


class Makers(WorkerPlugin):  # type: ignore[misc]
    """A worker adds this at its first task. Registered with the scheduler, it would outlast the
    run, and keep any worker without nodekin from joining."""

    def setup(self, worker: Worker) -> None:
        self.by_key: dict[str, PartMaker] = {}
        self._worker = worker
        self._sweeper = PeriodicCallback(self._sweep, MILLISECONDS_BETWEEN_SWEEPS)
        self._sweeper.start()

    def teardown(self, worker: Worker) -> None:
        self._sweeper.stop()
        for key in list(self.by_key):
            self.by_key.pop(key).stop()

    async def _sweep(self) -> None:
        if keys := list(self.by_key):
            with suppress(OSError):  # A worker that has lost its scheduler closes by itself.
                for key, holders in (await self._worker.scheduler.who_has(keys=keys)).items():
                    if not holders and (maker := self.by_key.pop(key, None)):
                        maker.stop()


def simd_levels() -> list[str]:
    """The engine's own function does not pickle."""
    return _core.simd_levels()


def load(worker: Worker, pieces: tuple[Piece, ...]) -> PartMaker:
    graph, order = unpack(pieces)
    threads = min(worker.state.nthreads, order.threads or worker.state.nthreads)
    if not order.memory and (limit := worker.memory_manager.memory_limit):
        left = max(int(USABLE_MEMORY * limit) - size_of(pieces), 1)
        order = replace(order, memory=left, limited_by_dask=True)
    return PartMaker(graph, replace(order, threads=threads))


def make(worker: Worker, key: str, work: Callable[..., Any], pieces: tuple[Piece, ...]) -> Any:
    if NAME not in worker.plugins:
        adding = worker.plugin_add(Makers(), NAME)
        asyncio.run_coroutine_threadsafe(adding, worker.loop.asyncio_loop).result()
    makers = worker.plugins[NAME].by_key
    if (maker := makers.get(key)) is None:
        if key not in worker.data:  # The run has ended while this task stood in line.
            raise Reschedule
        maker = makers[key] = load(worker, pieces)
    try:
        return maker.do(work)
    except _core.Error as error:
        if maker.stopped:
            raise Reschedule from None
        if note_of(error).code == "memory_limit" and maker.order.limited_by_dask:
            reason = ". Unless one is given, the limit is what the worker's --memory-limit leaves"
            error.args = (note_of(error).between(after=reason),)
        raise


def perform(key: str | None, work: Callable[..., Any], *pieces: Piece) -> Reply:
    """`key` is that of the first piece, if the task has a graph.

    Errors are returned, and without their frames, which would keep the graph in memory.
    """
    try:
        if key is None:
            return work(), None
        # Dask starts a task for each thread, but one part uses them all. A task that must wait
        # goes back to the scheduler, in case another worker has become free or has joined.
        if TURN.acquire(timeout=SECONDS_IN_LINE):
            try:
                return make(get_worker(), key, work, pieces), None
            finally:
                TURN.release()
    except UnfitError as error:
        return None, (get_worker().address, str(error))
    except (_core.Error, OSError, MemoryError) as error:
        error.__context__ = None
        return error.with_traceback(None), None
    except Reschedule:
        pass
    del pieces
    raise Reschedule
