"""The client's record of one Dask worker, and the Dask tasks that are sent to it."""

import pickle
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import Any

from dask.utils import format_bytes
from distributed import Client, Future

from nodekin import _core
from nodekin.cluster import worker
from nodekin.cluster.serialised import SerialisedGraph
from nodekin.running import Run

# Above this share of its memory limit, Dask pauses a worker.
USABLE_MEMORY = 0.8


@dataclass(eq=False)
class Task:
    work: Callable[..., Any]
    """Given the worker's `LoadedGraph`, if the task has a graph."""
    serialised: SerialisedGraph | None = None
    tag: Any = None
    losses: int = 0


def opener() -> Callable[..., Any]:
    """The function of every Dask task. It is nested so that it pickles by value: the scheduler then
    needs no nodekin, and a worker can say that it has none, or another."""
    version = _core.version()

    def nodekin_task(message: bytes, *pieces: object) -> Any:
        import nodekin

        if nodekin.__version__ != version:
            raise ImportError(f"it has version {nodekin.__version__}, and the client {version}")
        return pickle.loads(message)(*pieces)

    return nodekin_task


class RemoteWorker:
    """Runs one Dask task at a time, on all its threads, and holds one graph at a time."""

    def __init__(
        self, client: Client, address: str, facts: dict[str, Any], done: SimpleQueue[Future]
    ) -> None:
        self.address = address
        self.threads: int = facts["nthreads"]
        self.levels: list[str] = []
        """Empty until it has answered the greeting."""
        self.task: Task | None = None
        self.future: Future | None = None
        self.serialised_key: str | None = None
        self.paused = False
        self._usable = int(USABLE_MEMORY * (facts["memory_limit"] or 0))
        self._client = client
        self._done = done
        self._lease: Future | None = None
        self._last_alive = time.monotonic()
        self._submit(worker.greet)

    @property
    def free(self) -> bool:
        return self.future is None and self.task is None and not self.paused

    @property
    def loading(self) -> bool:
        return self.future is not None and self.future is self._lease

    def observe(self, facts: dict[str, Any]) -> float:
        """Returns for how many seconds it has been paused with nothing running."""
        self.paused = facts["status"] == "paused"
        if not self.paused or facts["metrics"].get("task_counts", {}).get("executing"):
            self._last_alive = time.monotonic()
        return time.monotonic() - self._last_alive

    def objection(self, serialised: SerialisedGraph, level: str) -> str | None:
        if level not in self.levels:
            return f"lacks the SIMD level {level}, which the rest of the result has"
        if self._usable and 2 * serialised.size > self._usable:
            needed = format_bytes(int(2 * serialised.size / USABLE_MEMORY))
            return f"needs a --memory-limit above {needed} to receive the graph"
        return None

    def load(
        self, serialised: SerialisedGraph, pieces: Sequence[Future], level: str, run: Run
    ) -> None:
        left = self._usable and self._usable - serialised.size
        threads = min(self.threads, run.threads or self.threads)
        settings = worker.Settings(
            level,
            threads,
            run.seed,
            run.exhaustive,
            run.memory or left,
            not run.memory and left > 0,
        )
        lease = worker.LEASE + uuid.uuid4().hex
        self._lease = self._submit(
            partial(worker.load, lease, serialised.scalars, settings), pieces, lease
        )
        self.serialised_key = serialised.key

    def begin(self, task: Task) -> None:
        if task.serialised is None or self._lease is None:
            self._submit(task.work)
        else:
            self._submit(partial(worker.perform, str(self._lease.key), task.work))

    def release(self) -> None:
        """Stops its task and frees its graph."""
        for future in (self.future, self._lease):
            if future is not None:
                future.release()
        self.future = self._lease = self.serialised_key = None

    def _submit(
        self, work: Callable[..., Any], pieces: Sequence[Future] = (), key: str = ""
    ) -> Future:
        key = key or f"nodekin-{uuid.uuid4().hex}"
        message = pickle.dumps(work)
        self.future = self._client.submit(opener(), message, *pieces, key=key, workers=self.address)
        self.future.add_done_callback(self._done.put)
        return self.future
