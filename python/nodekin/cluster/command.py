"""The command line's `--scheduler`. The program has checked the requests."""

from collections.abc import Iterator

from nodekin import _core
from nodekin.cluster.dispatch import merged
from nodekin.cluster.filling import fill
from nodekin.cluster.session import Session
from nodekin.graph import Graph, read_input
from nodekin.handover import CommandLine, say_timings
from nodekin.keywords import OPTIONS, running_keywords


def folder_of(request: _core.Request) -> str:
    path: str | None = request.get("output")
    if path is None or path == "-":
        instead = ", or ask for --top" if "top" in OPTIONS[request.command.name] else ""
        raise _core.UsageError(
            f"with --scheduler the workers write these results; name a folder with -o{instead}"
        )
    if request.given("format") or _core.output_format(request) not in ("", "parquet"):
        raise _core.UsageError(
            "with --scheduler these results are a folder of Parquet files; give -o a folder's "
            "name, and no --format"
        )
    return path


def each_graph(
    session: Session, requests: list[_core.Request]
) -> Iterator[tuple[Graph, _core.Request]]:
    # An unreachable cluster should be told before a large file is read.
    session.connect()
    for request in requests:
        if len(requests) > 1 and request.get("name") != request.get("graph"):
            session.note(f"{request.get('name')}:")
        with session.timed("read"):
            graph = read_input(request, session.run)
        yield graph, request


def run(line: CommandLine) -> None:
    """Does what the program was asked for."""
    requests, first = line.requests, line.requests[0]
    with Session(first.get("scheduler"), None, running_keywords(first)) as session:
        if _core.needs_merging(first):
            destination = _core.Destination(requests)
            result = merged(session, each_graph(session, requests), len(requests) > 1)
            session.run.flush_notes()
            with session.timed("write"):
                session.run(destination.finish, first, result)
            session.run.flush_notes()
        else:
            folder = folder_of(first)
            fill(session, *next(each_graph(session, requests)), folder)
    say_timings(first, session.seconds)
