"""One page on what is in a graph, and which measure to trust. Needs the extra `plot`.

nodekin.report.write(graph, "report.html")
"""

import os
import shlex
import time
from collections.abc import Iterable
from pathlib import PurePath
from typing import Unpack, cast

import numpy as np

from nodekin import _core
from nodekin._keywords import Running
from nodekin.base import Measures
from nodekin.graph import Graph, read_input
from nodekin.handover import CommandLine, say_timings
from nodekin.keywords import plain_request, running_keywords, to_bytes
from nodekin.report import page
from nodekin.report.findings import gather
from nodekin.report.study import STEPS, Study
from nodekin.running import Path, Run

__all__ = ["write"]


def write(
    graph: Graph,
    path: Path,
    measures: Measures | None = None,
    *,
    runs: int | None = None,
    show: str | Iterable[str] | None = None,
    **options: Unpack[Running],
) -> None:
    """Writes the page that `nodekin report` does. Only a complete page replaces the file.

    `measures` are compared as link predictors over `runs` splits. By default both are chosen to
    suit the graph's size. The attributes in `show` follow the nodes' names.
    """
    if not isinstance(graph, Graph):
        raise TypeError(f"a report needs a nodekin.Graph, not a {type(graph).__name__}")
    call = Run(options)
    named = plain_request("report", {"measures": measures, "runs": runs}).get("measure") or []
    output = open_page(path, graph._inputs)
    given = {"measures": named, "runs": runs, "show": show, "exhaustive": call.exhaustive}
    keywords = "".join(f", {key}={value!r}" for key, value in given.items() if value)
    command = f"nodekin.report.write(graph, path{keywords}, seed={call.seed})"
    findings = gather(Study(graph, options, show=show), named, runs or 0)
    call(output.finish, page.render(findings, command))


def run(line: CommandLine) -> None:
    """The command `nodekin report`."""
    [request] = line.requests
    path, options = request.get("output"), running_keywords(request)
    output = open_page(path, _core.Engine().inputs(request))
    call = Run(options)
    times = [time.monotonic()]
    graph = read_input(request, call)
    study = Study(graph, cast("Running", options), in_keywords=False, show=request.get("show"))
    times.append(time.monotonic())
    findings = gather(study, request.get("measure") or [], request.get("runs") or 0)
    times.append(time.monotonic())
    call(output.finish, page.render(findings, shlex.join(["nodekin", *line.words])))
    times.append(time.monotonic())
    STEPS.info("wrote %s", path)
    say_timings(request, dict(zip(("read", "query", "write"), np.diff(times), strict=True)))


def open_page(path: Path, inputs: list[bytes]) -> _core.Output:
    """Called before the work, so that a path that cannot be written wastes none."""
    name = to_bytes(path)
    if PurePath(path).suffix.lower() not in ("", ".html", ".htm"):
        raise _core.UsageError(
            f"a report is a web page, so end {os.fspath(path)!r} with .html; for a PDF, print the "
            "page from a browser"
        )
    return _core.Output(name, inputs)
