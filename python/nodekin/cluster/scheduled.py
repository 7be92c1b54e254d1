"""The workers of a Dask scheduler, which places the tasks, moves the graph and repeats lost work.

Each piece of the graph is a task with its arrays inside, and not scattered data. So it needs no
worker yet, and Dask can make it again when the workers that had it are lost.
"""

import pickle
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, Self

import dask
from dask import task_spec
from dask.core import literal
from dask.utils import format_bytes, funcname
from distributed import Client, Future, KilledWorker, as_completed, get_worker
from distributed.scheduler import NoWorkerError

from nodekin import _core
from nodekin.cluster import plugin
from nodekin.cluster.maker import Order
from nodekin.cluster.serialised import pack, size_of
from nodekin.cluster.workers import Task

# A cluster that has none yet, such as an adaptive one, gets parts enough for this many.
EXPECTED_WORKERS = 8
TASKS_A_WORKER = 2


def connect(address: str) -> Client:
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise _core.Error(
            f"cannot reach a Dask scheduler at {address!r}: {error}; an address is like "
            "tcp://host:8786"
        ) from None


def opener() -> Callable[..., plugin.Reply]:
    """The function of every task. It is nested so that it pickles by value: the scheduler then
    needs no nodekin, and a worker can say that it has none, or another."""
    version = _core.version()

    def nodekin_task(message: bytes, *pieces: object) -> Any:
        try:
            import nodekin

            if nodekin.__version__ != version:
                raise ImportError(f"it has version {nodekin.__version__}, and the client {version}")
            work = pickle.loads(message)
        except ImportError as error:
            return None, (get_worker().address, f"cannot use nodekin: {error}")
        return work(*pieces)

    return nodekin_task


def message_of(task: Task) -> bytes:
    key = task.sent[0].key if task.sent else None
    return pickle.dumps(partial(plugin.perform, key, task.work))


def new_key(name: str) -> str:
    """Dask learns how long the tasks of each name take, and a name is only letters and hyphens."""
    return f"nodekin-{name.replace('_', '-')}-{uuid.uuid4().hex}"


class ScheduledWorkers:
    def __init__(self, client: Client, note: Callable[[str], None]) -> None:
        if client.asynchronous:
            raise _core.UsageError("the client must not be asynchronous")
        self._client = client
        self._note = note
        self._futures: weakref.WeakSet[Future] = weakref.WeakSet()
        self._unfit: set[str] = set()
        self._fewest = 1
        if not client.nthreads():
            self._fewest = EXPECTED_WORKERS
            note("waiting for a worker")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, frames: object) -> None:
        """Stops the tasks and frees the graphs."""
        for future in list(self._futures):
            future.release()
        if isinstance(error, Exception) and self._client.status != "running":
            raise _core.Error("the connection to the Dask scheduler is lost") from error

    def size(self) -> tuple[int, int]:
        threads = self._client.nthreads().values()
        return max(len(threads), self._fewest), max(sum(threads), self._fewest)

    def simd_level(self) -> str:
        task = Task(plugin.simd_levels)
        answers = self._client.run(opener(), message_of(task), on_error="ignore").values()
        offers = [levels for levels, _ in answers if levels]
        # If no worker has answered, a task waits for one.
        offers = offers or [levels for _, levels in self.results([[task]])]
        # Processors of different kinds may share none. The majority's is then used.
        known: list[str] = [level for levels in offers for level in levels]
        level = max(known, key=known.count)
        if any(levels[0] != level for levels in offers):
            self._note(f"the workers' processors differ; they share the SIMD level {level}")
        return level

    def send(self, graph: _core.Graph, order: Order) -> list[Future]:
        pieces = pack(graph, order)
        # A worker holds the pieces while it builds the graph from them.
        needed = int(2 * size_of(pieces) / plugin.USABLE_MEMORY)
        workers = self._client.sync(self._client.scheduler.identity, n_workers=-1)["workers"]
        if workers and all(0 < (one["memory_limit"] or 0) < needed for one in workers.values()):
            raise _core.Error(
                f"a worker needs a --memory-limit above {format_bytes(needed)} to receive the graph"
            )
        # A `literal` returns the very piece that it holds, so the worker has no second copy.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            sent = [self._client.submit(literal(piece), key=new_key("graph")) for piece in pieces]
        self._futures.update(sent)
        return sent

    def results(self, batches: Iterable[list[Task]]) -> Iterator[tuple[Task, Any]]:
        later = iter(batches)
        tasks: dict[Future, Task] = {}
        done = as_completed(loop=self._client.loop)
        workers = 1

        def submit(task: Task, **where: object) -> None:
            future = self._submit(task, **where)
            tasks[future] = task
            done.add(future)

        while True:
            while len(tasks) < TASKS_A_WORKER * workers and (batch := next(later, None)):
                workers = self.size()[0]
                for task in batch:
                    submit(task)
            if not tasks:
                return
            future = next(done)
            task, (result, objection) = tasks.pop(future), self._reply(future)
            if objection:
                submit(task, workers=self._others(*objection), allow_other_workers=True)
            elif isinstance(result, Exception):
                raise result
            else:
                yield task, result

    def _submit(self, task: Task, **where: object) -> Future:
        key = new_key(funcname(task.work))
        pieces = [task_spec.TaskRef(piece.key) for piece in task.sent or ()]
        # Dask keeps a producer of data in its queue until any worker has room. It would send
        # another task only to the workers that have the graph already.
        spec = task_spec.Task(key, opener(), message_of(task), *pieces, _data_producer=True)
        future = self._client.get({key: spec}, key, sync=False, fifo_timeout=0, **where)
        self._futures.add(future)
        return future

    def _reply(self, future: Future) -> plugin.Reply:
        try:
            reply: plugin.Reply = future.result()
        except KilledWorker as error:
            raise _core.Error(
                f"{error.allowed_failures + 1} workers died at the same task, the last "
                f"{error.last_worker.address}; Dask kills a worker that nears its --memory-limit, "
                "so see its log"
            ) from None
        except NoWorkerError as error:
            raise _core.Error(
                f"the Dask scheduler has had no running worker for {error.timeout:g} seconds"
            ) from None
        except CancelledError as error:
            raise _core.Error(f"Dask gave up the run: {error}") from None
        future.release()
        return reply

    def _others(self, address: str, reason: str) -> list[str]:
        """The workers that are left to take a task which this one has turned down."""
        is_news = address not in self._unfit
        self._unfit.add(address)
        if not (others := sorted(self._client.nthreads().keys() - self._unfit)):
            raise _core.Error(f"no worker can do the work: {address} {reason}")
        if is_news:
            self._note(f"leaving out the worker {address}, which {reason}")
        return others
