"""Filling a folder with the parts that it lacks. The rows go from the workers to the disk."""

import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.cluster import folder, parquet
from nodekin.cluster.job import Job, RemoteRequest
from nodekin.cluster.remote import Task
from nodekin.cluster.serialised import digest, fingerprint
from nodekin.cluster.session import Session
from nodekin.cluster.worker import LoadedGraph
from nodekin.graph import Graph
from nodekin.ids import Array
from nodekin.running import Path as AnyPath

# What the folder's description calls some options.
STORED_NAMES = {"measure": "measures", "nodes": "sources", "among": "candidates"}


@dataclass(frozen=True)
class Folder:
    """A finished result. `nodekin.cluster.read`, PyArrow and pandas all read its `path`."""

    path: Path
    rows: int
    parts: int
    written: int
    """How many parts this call made. The rest were there."""
    notes: tuple[str, ...] = field(repr=False)
    seconds: dict[str, float] = field(repr=False)
    """For each phase, as `--timings` gives them."""

    def __fspath__(self) -> str:
        return str(self.path)


def numbers_of(graph: Graph) -> Array | None:
    """The ids, if they are integers. All others are written as their names."""
    given = graph._ids.given
    return None if given is None or given.dtype == object else given


def identity_of(job: Job) -> dict[str, Any]:
    """The request's own options, as the folder's description holds them."""
    request = job.request
    identity: dict[str, Any] = {"command": request.command.name}
    for option in request.command.options:
        running = option.group == "Running" or option.name == "skip-unknown"
        if running or not option.offered or not request.given(option.name):
            continue
        value = request.get(option.name)
        if option.name == "measure":
            value = job.remote.measures
        elif arrays := job.arrays.get(option.name):
            value = digest(*arrays) if len(arrays) > 1 else digest(np.unique(arrays[0]))
        elif isinstance(value, float):
            value = repr(value)  # JSON has no infinity.
        identity[STORED_NAMES.get(option.name, option.keyword)] = value
    return identity


def write_part(
    remote: RemoteRequest,
    path: Path,
    mark: tuple[str, str],
    index: int,
    items: list[int],
    loaded: LoadedGraph,
) -> float:
    """On a worker. Returns the seconds that went to writing."""
    folder_id, witness = mark
    folder.enter(path, folder_id)
    columns, empty, tied = remote.answer(witness, items[0], items[1], loaded)
    start = time.perf_counter()
    ids = parquet.node_ids(loaded.graph, loaded.arrays.get("numbers"))
    content = parquet.encode(columns, ids, folder.footer(folder_id, index, empty, tied))
    folder.enter(path, folder_id)
    folder.save(path / folder.part_name(index), content, loaded.call)
    return time.perf_counter() - start


def write_parts(
    session: Session, job: Job, path: Path, description: folder.Description, missing: list[int]
) -> None:
    mark, bounds = (description.id, description.witness), description.bounds

    def task(index: int) -> Task:
        items = bounds[index : index + 2]
        return Task(partial(write_part, job.remote, path, mark, index, items), job.serialised)

    with session.timed("query"):
        results = session.watched(session.pool.results(map(task, missing)), len(missing))
        writing = sum(seconds for _, seconds in results) / min(len(session.pool), len(missing))
    session.seconds["query"] -= writing
    session.seconds["write"] += writing


def fill(session: Session, graph: Graph, asked: _core.Request, given: AnyPath) -> Folder:
    job = Job(session, graph, asked, numbers=numbers_of(graph))
    # A worker's own directory is seldom the user's.
    path = Path(given).absolute()
    pool, run = session.pool, session.run
    with session.timed("send"):
        request = {"graph": fingerprint(graph), **identity_of(job)}
        request |= {"ids": "text" if numbers_of(graph) is None else "integers", "seed": run.seed}
        request |= {"exhaustive": run.exhaustive, "version": _core.version()}
        description, found = pool.one(partial(folder.survey, path, request))
    if description:
        pool.level, bounds = description.simd, description.bounds
        if bounds[-1] != len(job.division.work):
            raise _core.Error(f"{path / folder.DESCRIPTION} is damaged; {folder.ELSEWHERE}")
        session.note(f"{path} already has {len(found):,} of its {description.parts:,} parts")
    else:
        bounds = job.bounds()
    missing = [index for index in job.division.heaviest_first(bounds) if index not in found]
    if missing:
        witness = job.warm_up(len(missing))
        # Only now, so that a request which the engine refuses leaves nothing behind.
        with session.timed("write"):
            if description:
                pool.one(partial(folder.reopen, path, description.id))
            else:
                description = folder.Description(
                    uuid.uuid4().hex, request, pool.level, witness, bounds
                )
                pool.one(partial(folder.create, path, description))
        write_parts(session, job, path, description, missing)
    with session.timed("write"):
        counts = pool.one(partial(folder.finish, path, description.id))
    seen = None
    with suppress(OSError, _core.Error):
        seen = folder.describe(path)
    if seen != description:
        session.note(f"{path} is on the workers' file system, which this machine does not see")
    # The rows are in the folder, so finishing only gives the notes on their counts.
    totals = _core.MergedParts()
    totals.add(job.request, None, [], counts.empty, counts.tied)
    run(totals.finish, job.request)
    session.note(f"{path} is finished (rows: {counts.rows:,}; parts: {description.parts:,})")
    notes = tuple(run.notes)
    return Folder(path, counts.rows, description.parts, len(missing), notes, session.seconds)
