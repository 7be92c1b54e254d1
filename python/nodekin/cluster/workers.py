"""What a run asks of its workers, and the one worker of `--scheduler local`."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

from nodekin import _core
from nodekin.cluster.maker import TURN, Order, PartMaker, UnfitError


class Task(NamedTuple):
    work: Callable[..., Any]
    sent: Any = None
    """What `Workers.send` returned, if `work` takes the worker's `PartMaker` of that graph."""
    tag: Any = None


class Workers(Protocol):
    def size(self) -> tuple[int, int]:
        """How many workers to divide the work for, and their threads in all."""

    def simd_level(self) -> str:
        """The best one that they share."""

    def send(self, graph: _core.Graph, order: Order) -> Any:
        """The workers keep the graph for as long as the result of this call is kept."""

    def results(self, batches: Iterable[list[Task]]) -> Iterator[tuple[Task, Any]]:
        """As they finish. A batch is taken only when the workers run short of tasks."""


class LocalWorker:
    """This process. It involves no Dask, so it opens no port and copies no graph."""

    def size(self) -> tuple[int, int]:
        return 1, _core.default_threads()

    def simd_level(self) -> str:
        return _core.simd_levels()[0]

    def send(self, graph: _core.Graph, order: Order) -> PartMaker:
        return PartMaker(graph, order)

    def results(self, batches: Iterable[list[Task]]) -> Iterator[tuple[Task, Any]]:
        for batch in batches:
            for task in batch:
                yield task, self._make(task.sent, task.work) if task.sent else task.work()

    def _make(self, maker: PartMaker, work: Callable[[PartMaker], Any]) -> Any:
        # On another thread, so that this one can take Ctrl-C.
        with TURN, ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(maker.do, work).result()
            except UnfitError as error:
                raise _core.Error(f"this machine {error}") from None
            except BaseException:
                maker.stop()
                raise
