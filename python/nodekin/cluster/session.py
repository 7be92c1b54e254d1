"""One call on a cluster: its connection, its notes, its progress and its timings."""

import importlib.util
import logging
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias, TypeVar

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster

from nodekin import _core
from nodekin.cluster.pool import WorkerPool
from nodekin.notes import as_note
from nodekin.running import LOG, SECONDS_BEFORE_BAR, Run, is_watched, whole

Item = TypeVar("Item")
Connection: TypeAlias = Client | str | None

LOOPBACK = "127.0.0.1"
PHASES = ("connect", "read", "send", "prepare", "plan", "query", "write")


def local_cluster(threads: int) -> LocalCluster:
    """One worker in this process, so a script needs no `__main__` guard and leaves no orphan.

    More workers would only copy the graph. Dask serves HTTP even without a dashboard, by default
    on every interface.
    """
    return LocalCluster(
        n_workers=1,
        threads_per_worker=threads or CPU_COUNT,
        processes=False,
        memory_limit=0,
        protocol="tcp://",
        host=LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
        silence_logs=logging.CRITICAL,
    )


class Session(ExitStack):
    """Connects when `pool` is first needed. Leaving it stops the workers and frees their memory."""

    def __init__(
        self, connection: Connection, parts: int | None, running: Mapping[str, Any]
    ) -> None:
        super().__init__()
        self.run = Run(running)
        self.parts = whole("parts", parts)
        self.seconds = dict.fromkeys(PHASES, 0.0)
        self._connection = connection
        self._pool: WorkerPool | None = None

    @property
    def pool(self) -> WorkerPool:
        return self.connect()

    def connect(self) -> WorkerPool:
        if self._pool is None:
            with self.timed("connect"):
                self._pool = WorkerPool(self._client(), self.run, self.note)
                self.callback(self._pool.close)
                self._pool.gather()
        return self._pool

    def note(self, text: str) -> None:
        self.run.notes.append(as_note(text))
        LOG.info("%s", text)

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Adds the time to the phase, apart from what goes to other phases meanwhile."""
        start = time.perf_counter() - sum(self.seconds.values())
        yield
        self.seconds[phase] += time.perf_counter() - sum(self.seconds.values()) - start

    def watched(self, results: Iterable[Item], total: int | None = None) -> Iterable[Item]:
        if self.run.quiet or not is_watched() or not importlib.util.find_spec("tqdm"):
            return results
        from tqdm import tqdm

        return tqdm(results, total=total, unit="part", leave=False, delay=SECONDS_BEFORE_BAR)

    def _client(self) -> Client:
        given = self._connection
        if isinstance(given, Client):
            if given.asynchronous:
                raise _core.UsageError("the client must not be asynchronous")
            return given
        if given is None or given == "local":
            local = self.enter_context(local_cluster(self.run.threads))
            return self.enter_context(Client(local, set_as_default=False))
        try:
            return self.enter_context(Client(given, set_as_default=False))
        except (OSError, ValueError) as error:
            raise _core.Error(
                f"cannot reach a Dask scheduler at {given!r}: {error}; an address is like "
                "tcp://host:8786"
            ) from None
