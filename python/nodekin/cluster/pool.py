"""Which worker gets the next task: the first that is free, once it has the graph.

Dask runs the tasks, moves the data and notices deaths. Left to place the tasks itself, it would
start one for each thread, send them to workers that cannot serve this run, and keep them from a
worker that joins late, since a graph looks too costly to move.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import cycle
from queue import Empty, SimpleQueue
from typing import Any

import dask
from dask.utils import parse_timedelta
from distributed import Client, Future, KilledWorker

from nodekin import _core
from nodekin.cluster.remote import RemoteWorker, Task
from nodekin.cluster.serialised import SerialisedGraph
from nodekin.cluster.worker import LostError, UnfitError
from nodekin.running import Run

SECONDS_BETWEEN_LOOKS = 0.25
MOST_LOSSES = 3
PATIENCE = "distributed.comm.timeouts.connect"


class WorkerPool:
    """The workers that serve one call. They may come and go while it lasts."""

    def __init__(self, client: Client, run: Run, note: Callable[[str], None]) -> None:
        self.level = ""
        """The SIMD level of the graphs that are sent from now on."""
        self._client = client
        self._run = run
        self._note = note
        self._patience: float = parse_timedelta(dask.config.get(PATIENCE))
        self._remotes: dict[str, RemoteWorker] = {}
        self._dismissed: dict[str, str] = {}
        self._done: SimpleQueue[Future] = SimpleQueue()
        self._again: deque[Task] = deque()
        self._lost_any = False
        self._last_look = -SECONDS_BETWEEN_LOOKS
        self._empty_since: float | None = None

    def __len__(self) -> int:
        return max(len(self._remotes), 1)

    @property
    def threads(self) -> int:
        return sum(remote.threads for remote in self._remotes.values())

    def gather(self) -> None:
        """Waits for a worker, and chooses the best SIMD level that those present share."""
        self._look()
        while not self._remotes or not all(remote.levels for remote in self._remotes.values()):
            self._wait()
        offers = [remote.levels for remote in self._remotes.values()]
        # Processors of different kinds may share none. The majority's is then used.
        known = [level for levels in offers for level in levels]
        self.level = max(known, key=known.count)
        if any(levels[0] != self.level for levels in offers):
            self._note(f"the workers' processors differ; they share the SIMD level {self.level}")

    def close(self) -> None:
        for remote in self._remotes.values():
            remote.release()

    def one(self, work: Callable[[], Any]) -> Any:
        """What `work` returns on some worker."""
        [(_, result)] = self.results([Task(work)])
        return result

    def each(self, work: Callable[..., Any], serialised: SerialisedGraph, most: int) -> list[Any]:
        """The same on every worker, or on `most` of them, given that worker's copy of the graph."""
        tasks = [Task(work, serialised) for _ in range(min(len(self), most))]
        return [result for _, result in self.results(tasks)]

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Any]]:
        """As they finish. A task is taken from `tasks` only when a worker is free for it."""
        fresh = iter(tasks)
        more = True
        while True:
            for remote in [remote for remote in self._remotes.values() if remote.free]:
                task = self._again.popleft() if self._again else next(fresh, None)
                if task is None:
                    more = False
                    break
                self._assign(remote, task)
            self._send_graphs()
            if not more and not self._again and not any(m.task for m in self._remotes.values()):
                return
            yield from self._wait()

    def _assign(self, remote: RemoteWorker, task: Task) -> None:
        remote.task = task
        if task.serialised is None or task.serialised.key == remote.serialised_key:
            remote.begin(task)
        elif objection := remote.objection(task.serialised, self.level):
            self._dismiss(remote, objection)
        else:
            remote.release()

    def _send_graphs(self) -> None:
        """The client sends each piece once, and the workers fetch the rest from each other."""
        waiting: dict[SerialisedGraph, list[RemoteWorker]] = {}
        for remote in self._remotes.values():
            if remote.task and remote.task.serialised and remote.future is None:
                waiting.setdefault(remote.task.serialised, []).append(remote)
        for serialised, remotes in waiting.items():
            pieces: list[Future] = []
            try:
                for piece, remote in zip(serialised.pieces(), cycle(remotes)):
                    pieces += self._client.scatter([piece], workers=[remote.address], hash=False)
            except (OSError, KeyError):  # Dask's errors for a worker that has just gone.
                for remote in remotes:
                    self._lose(remote)
            else:
                for remote in remotes:
                    remote.load(serialised, pieces, self.level, self._run)
            finally:
                for future in pieces:
                    future.release()

    def _wait(self) -> list[tuple[Task, Any]]:
        """Briefly, for one Dask task. Returns its result if it is one of the caller's."""
        try:
            future = self._done.get(timeout=SECONDS_BETWEEN_LOOKS)
        except Empty:
            future = None
        owners = [m for m in self._remotes.values() if future is not None and m.future is future]
        finished = self._settle(owners[0], future) if owners and future else []
        if time.monotonic() - self._last_look >= SECONDS_BETWEEN_LOOKS:
            self._look()
        return finished

    def _settle(self, remote: RemoteWorker, future: Future) -> list[tuple[Task, Any]]:
        try:
            result = future.result(timeout=self._patience)
        except (CancelledError, KilledWorker, LostError, TimeoutError):
            self._lose(remote)
            return []
        except ImportError as error:
            self._dismiss(remote, f"cannot use nodekin: {error}")
            return []
        except UnfitError as error:
            self._dismiss(remote, str(error))
            return []
        if remote.task and remote.loading:
            remote.begin(remote.task)
            return []
        future.release()
        task, remote.task, remote.future = remote.task, None, None
        if task is None:
            remote.levels = result
            return []
        return [(task, result)]

    def _look(self) -> None:
        """Brings the pool up to date with the scheduler's list of workers."""
        self._last_look = time.monotonic()
        self._check_scheduler()
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        # Without a scheduler, the answer is an old one.
        self._check_scheduler()
        present = {a: one for a, one in workers.items() if one["status"] in ("running", "paused")}
        for address, remote in list(self._remotes.items()):
            if address not in present:
                self._lose(remote)
            elif remote.observe(present[address]) > self._patience:
                self._dismiss(remote, "is paused by Dask for its memory; raise its --memory-limit")
        for address in sorted(present.keys() - self._remotes.keys() - self._dismissed.keys()):
            self._remotes[address] = RemoteWorker(
                self._client, address, present[address], self._done
            )
        if self._remotes:
            self._empty_since = None
        else:
            self._endure_emptiness()

    def _check_scheduler(self) -> None:
        if self._client.status != "running":
            raise _core.Error("the connection to the Dask scheduler is lost")

    def _endure_emptiness(self) -> None:
        now = time.monotonic()
        overdue = self._empty_since is not None and now - self._empty_since > self._patience
        # A worker that died may be restarted, but one that was dismissed stays as it is.
        if self._dismissed and (overdue or not self._lost_any):
            address, reason = next(iter(self._dismissed.items()))
            raise _core.Error(f"no worker can do the work: {address} {reason}")
        if overdue:
            raise _core.Error(
                f"the Dask scheduler has had no worker for {self._patience:g} seconds; start one "
                "with `dask worker ADDRESS`, or wait longer by setting "
                "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"
            )
        if self._empty_since is None:
            self._empty_since = now
            self._note("waiting for a worker")

    def _remove(self, remote: RemoteWorker) -> None:
        remote.release()
        del self._remotes[remote.address]
        if remote.task:
            self._again.append(remote.task)

    def _dismiss(self, remote: RemoteWorker, reason: str) -> None:
        self._remove(remote)
        self._dismissed[remote.address] = reason
        self._note(f"leaving out the worker {remote.address}, which {reason}")

    def _lose(self, remote: RemoteWorker) -> None:
        """If it is still there after all, it is met again as a new worker."""
        self._check_scheduler()
        self._remove(remote)
        self._lost_any = True
        if remote.task is None:
            return
        remote.task.losses += 1
        if remote.task.losses == MOST_LOSSES:
            raise _core.Error(
                f"{MOST_LOSSES} workers were lost at the same task, the last {remote.address}; "
                "Dask kills a worker that nears its --memory-limit, so see its log"
            )
        self._note(f"lost the worker {remote.address}; its task goes to another")
