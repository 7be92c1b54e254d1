"""Any command that has parts. They are either merged here, or written to a folder by the workers.

Of several graphs, the next is read only when the workers run short of tasks.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap
from typing import Any

from nodekin import _core
from nodekin.cluster.filling import fill
from nodekin.cluster.job import Job
from nodekin.cluster.maker import PartMaker
from nodekin.cluster.session import Connection, Session
from nodekin.cluster.workers import Task
from nodekin.evaluations import Evaluation
from nodekin.graph import Graph
from nodekin.keywords import OPTIONS, only_running
from nodekin.running import Path


@dataclass
class Total:
    """The parts of one graph's result that have come back."""

    request: _core.Request
    graph: _core.Graph | None
    """Only of a single graph. The results of several name no nodes, so their graphs can go."""
    parts: _core.MergedParts = field(default_factory=_core.MergedParts)


def merged(
    session: Session, asked: Iterable[tuple[Graph, _core.Request]], several: bool
) -> _core.Result:
    totals: list[Total] = []

    def tasks_of(graph: Graph, request: _core.Request) -> list[Task]:
        job = Job(session, graph, request, graph.name if several else None)
        totals.append(Total(job.request, None if several else graph._graph))
        bounds = job.bounds()
        witness = "" if several else job.warm_up(len(bounds) - 1)
        works = [
            partial(PartMaker.part, begin=bounds[index], end=bounds[index + 1], witness=witness)
            for index in job.division.heaviest_first(bounds)
        ]
        return [Task(work, job.sent, totals[-1]) for work in works]

    batches: Iterable[list[Task]] = starmap(tasks_of, asked)
    count = None
    if not several:
        batches = list(batches)
        count = sum(map(len, batches))
    with session.timed("query"):
        for task, part in session.watched(session.workers.results(batches), count):
            task.tag.parts.add(task.tag.request, task.tag.graph, *part)
    if not totals:
        raise _core.UsageError("give at least one graph")
    result = _core.Result()
    for total in totals:
        result.append(session.run(total.parts.finish, total.request))
    return result


def on_cluster(
    given: Graph | Iterable[Graph],
    command: str,
    keywords: Mapping[str, Any],
    folder: Path | None,
    client: Connection,
    parts: int | None,
) -> Any:
    """What `nodekin.cluster`'s functions do."""
    # An iterator of measures or nodes must serve every graph.
    keywords = {k: list(one) if isinstance(one, Iterator) else one for k, one in keywords.items()}
    with Session(client, parts, only_running(keywords)) as session:

        def ask(graph: Graph) -> tuple[Graph, _core.Request]:
            if not isinstance(graph, Graph):
                raise TypeError(f"expected a nodekin.Graph, not a {type(graph).__name__}")
            with session.timed("read"):
                return graph, graph._request(command, keywords, session.run)

        if isinstance(given, Graph) or not _core.Request(command).command.takes_several:
            graph, request = ask(given)  # type: ignore[arg-type]
            if not _core.needs_merging(request):
                if folder is None:
                    instead = ", or `top`" if "top" in OPTIONS[command] else ""
                    raise _core.UsageError(
                        f"the workers write these results; give `folder`{instead}"
                    )
                return fill(session, graph, request, folder)
            refuse_folder(folder)
            return graph._converted(
                request, merged(session, [(graph, request)], False), session.run
            )
        refuse_folder(folder)
        for keyword, option in OPTIONS[command].items():
            if option.one_graph_only and keywords.get(keyword) is not None:
                raise _core.UsageError(f"`{keyword}` belongs to one graph; evaluate each alone")
        return Evaluation.of(merged(session, map(ask, given), True), session.run)


def refuse_folder(folder: Path | None) -> None:
    if folder is not None:
        raise _core.UsageError("this result comes back as one table; leave out `folder`")
