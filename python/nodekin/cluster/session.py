"""One call on a cluster: its workers, its notes, its progress and its timings."""

import importlib.util
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, Union

from nodekin.cluster.workers import LocalWorker, Task, Workers
from nodekin.notes import as_note
from nodekin.running import LOG, SECONDS_BEFORE_BAR, Run, is_watched, whole

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Connection: TypeAlias = Union["Client", str, None]

PHASES = ("connect", "read", "plan", "send", "prepare", "query", "write")


class Session(ExitStack):
    """Connects when `workers` is first needed. Leaving it stops them and frees their memory."""

    def __init__(
        self, connection: Connection, parts: int | None, running: Mapping[str, Any]
    ) -> None:
        super().__init__()
        self.run = Run(running)
        self.parts = whole("parts", parts)
        self.seconds = dict.fromkeys(PHASES, 0.0)
        self.level = ""
        """The SIMD level of every part, once it is known."""
        self._connection = connection
        self._workers: Workers | None = LocalWorker() if connection in (None, "local") else None

    @property
    def workers(self) -> Workers:
        return self.connect()

    def connect(self) -> Workers:
        if self._workers is None:
            with self.timed("connect"):
                from nodekin.cluster import scheduled

                client = self._connection
                if isinstance(client, str):
                    client = self.enter_context(scheduled.connect(client))
                self._workers = self.enter_context(scheduled.ScheduledWorkers(client, self.note))
        return self._workers

    def simd_level(self) -> str:
        with self.timed("connect"):
            self.level = self.level or self.workers.simd_level()
        return self.level

    def on_a_worker(self, work: Callable[[], Any]) -> Any:
        [(_, result)] = self.workers.results([[Task(work)]])
        return result

    def note(self, text: str) -> None:
        self.run.notes.append(as_note(text))
        LOG.info("%s", text)

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Adds the time to the phase, apart from what goes to other phases meanwhile."""
        start = time.perf_counter() - sum(self.seconds.values())
        yield
        self.seconds[phase] += time.perf_counter() - sum(self.seconds.values()) - start

    def move(self, seconds: float, source: str, target: str) -> None:
        """For time that the workers spent on one phase while this process waited in another."""
        self.seconds[source] -= seconds
        self.seconds[target] += seconds

    def watched(self, results: Iterable[Item], total: int | None = None) -> Iterable[Item]:
        if self.run.quiet or not is_watched() or not importlib.util.find_spec("tqdm"):
            return results
        from tqdm import tqdm

        return tqdm(results, total=total, unit="part", leave=False, delay=SECONDS_BEFORE_BAR)
