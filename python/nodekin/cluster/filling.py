"""Filling a folder with the parts that it lacks. The rows go from the workers to the disk."""

import os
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
from nodekin.cluster.job import Job
from nodekin.cluster.maker import PartMaker
from nodekin.cluster.serialised import digest, fingerprint
from nodekin.cluster.session import Session
from nodekin.cluster.workers import Task
from nodekin.graph import Graph
from nodekin.ids import SIDES, Array, to_ids
from nodekin.keywords import OPTIONS
from nodekin.running import Path as AnyPath

# What the folder's description calls some options.
STORED_NAMES = {"measure": "measures", "nodes": "sources", "among": "candidates"}
# No row depends on these groups and options, except through the graph and the nodes that they gave.
ASIDE = {"Reading", "Running", "Output", "graph", "skip-unknown"}
LONGEST_STORED_TEXT = 200


@dataclass(frozen=True)
class Folder:
    """A finished result. `nodekin.cluster.read` reads it, and so does any reader of Parquet."""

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


def numbers_of(graph: Graph, request: _core.Request) -> dict[str, Array]:
    """Every node's id, for each column of nodes whose side has integers. Others get names."""
    given, sides = graph._ids.given, graph._ids.sides
    if given is None or (given.dtype == object and sides is None):
        return {}
    if given.dtype != object:
        return {"source": given, "target": given}
    command, source_side = request.command.name, request.get("side")
    across = dict(zip(SIDES, SIDES[::-1], strict=True)).get(source_side)
    target_side = {"similar": source_side, "predict": across}.get(command)
    if "target_side" in OPTIONS[command]:
        target_side = request.get("target-side")
    numbers = {}
    for column, side in (("source", source_side), ("target", target_side)):
        if side in SIDES:
            members = sides == SIDES.index(side)
            if (own := to_ids(given[members].tolist())).dtype != object:
                numbers[column] = np.zeros(len(given), own.dtype)
                numbers[column][members] = own
    return numbers


def identity_of(job: Job) -> dict[str, Any]:
    """The options that the rows depend on, as the folder's description holds them.

    They include any that planning has added, such as a fitted model.
    """
    request = job.request
    identity: dict[str, Any] = {"command": request.command.name}
    for option in request.command.options:
        if ASIDE & {option.group, option.name} or not request.given(option.name):
            continue
        value = request.get(option.name)
        if option.name == "measure":
            value = job.measures or value
        elif arrays := job.arrays.get(option.name):
            value = digest(*arrays) if len(arrays) > 1 else digest(np.unique(arrays[0]))
        elif isinstance(value, float):
            value = repr(value)  # JSON has no infinity.
        elif isinstance(value, str) and len(value) > LONGEST_STORED_TEXT:
            value = digest(np.frombuffer(os.fsencode(value), np.uint8))
        identity[STORED_NAMES.get(option.name, option.keyword)] = value
    return identity


def write_part(
    path: Path, place: folder.Place, witness: str, maker: PartMaker
) -> tuple[folder.Counts, float]:
    """On a worker. Also returns the seconds that went to writing."""
    folder.enter(path, place.id)
    columns, empty, tied = maker.part(place.begin, place.end, witness)
    start = time.perf_counter()
    footer = folder.footer(place, empty, tied)
    content = folder.sealed(parquet.encode(columns, maker.graph, maker.order.numbers, footer))
    folder.enter(path, place.id)
    folder.save(path / folder.part_name(place.part), content, maker.call)
    return folder.Counts(len(columns[0][2]), empty, tied), time.perf_counter() - start


def write_parts(
    session: Session, job: Job, path: Path, description: folder.Description, missing: list[int]
) -> list[folder.Counts]:
    tasks = [
        Task(partial(write_part, path, description.place(index), description.witness), job.sent)
        for index in missing
    ]
    workers = min(session.workers.size()[0], len(tasks))
    with session.timed("query"):
        done = [one for _, one in session.watched(session.workers.results([tasks]), len(tasks))]
    session.move(sum(seconds for _, seconds in done) / workers, "query", "write")
    return [counts for counts, _ in done]


def fill(session: Session, graph: Graph, asked: _core.Request, given: AnyPath) -> Folder:
    job = Job(session, graph, asked)
    job.numbers = numbers_of(graph, job.request)
    # A worker's own directory is seldom the user's.
    path = Path(given).absolute()
    run = session.run
    with session.timed("send"):
        request = {"graph": fingerprint(graph), **identity_of(job)}
        request |= {"ids": "integers" if job.numbers else "text", "seed": run.seed}
        request |= {"exhaustive": run.exhaustive, "version": _core.version()}
        description, found = session.on_a_worker(partial(folder.earlier_parts, path, request))
    if description:
        session.level, bounds = description.simd, description.bounds
        if bounds[-1] != len(job.division.work):
            raise _core.Error(f"{path / folder.DESCRIPTION} is damaged; {folder.ELSEWHERE}")
        session.note(f"{path} already has {len(found):,} of its {description.parts:,} parts")
    else:
        bounds = job.bounds()
    counted = list(found.values())
    missing = [index for index in job.division.heaviest_first(bounds) if index not in found]
    if missing:
        witness = job.warm_up(len(missing))
        # Only now, so that a request which the engine refuses leaves nothing behind.
        with session.timed("write"):
            if description:
                session.on_a_worker(partial(folder.reopen, path, description.id))
            else:
                description = folder.Description(
                    uuid.uuid4().hex, request, session.simd_level(), witness, bounds
                )
                session.on_a_worker(partial(folder.create, path, description))
        counted += write_parts(session, job, path, description, missing)
    with session.timed("write"):
        session.on_a_worker(partial(folder.finish, path, description.id))
    counts = folder.Counts(*map(sum, zip(*counted, strict=True)))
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
