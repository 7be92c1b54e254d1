"""The option `--paper` of `evaluate`: every table and figure of a comparison, in one folder."""

import os
from collections.abc import Iterator
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from nodekin import _core, plot
from nodekin.evaluations import Evaluation
from nodekin.graph import read_input
from nodekin.handover import CommandLine
from nodekin.keywords import running_keywords, to_bytes
from nodekin.report.study import without_notes
from nodekin.running import LOG, Run

# Prefixes of the metrics that get their own tables and figures.
METRICS = ("precision@", "ndcg@", "recall@", "ogb_hits@", "auc", "listed_auc", "average_precision")


def evaluate_each(requests: list[_core.Request], call: Run) -> _core.Result:
    result = _core.Result()
    for request in requests:
        graph = read_input(request, call)
        try:
            result.append(call(graph._engine.run, request))
        except _core.Error:
            # The engine does not know which of several graphs it was given.
            LOG.info("while evaluating %s:", graph.name)
            raise
        call.flush_notes()
    return result


def can_test(evaluation: Evaluation, metric: str) -> bool:
    """Whether there are two graphs, and two measures that have the metric on each."""
    table = evaluation.networks(metric)
    ranked = [name for name in table.columns[1:] if table[name][-1] >= 1]
    return len(table) >= 4 and len(ranked) >= 2


def tables(evaluation: Evaluation, metrics: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each file's name, and the options `table` and `metric` that give its content."""
    yield "summary.tsv", "summary", metrics[0]
    yield "runs.tsv", "runs", metrics[0]
    for metric in metrics:
        for extension in ("tsv", "md", "tex"):
            yield f"{metric}.{extension}", "networks", metric
            if can_test(evaluation, metric):
                yield f"{metric}-tests.{extension}", "tests", metric


def figures(evaluation: Evaluation, metrics: list[str]) -> Iterator[tuple[str, Figure]]:
    for metric in metrics:
        yield f"{metric}.pdf", plot.measures(evaluation, metric)
        if can_test(evaluation, metric):
            yield f"{metric}-ranks.pdf", plot.critical_difference(evaluation, metric)


def run(line: CommandLine) -> None:
    first = line.requests[0]
    folder = Path(first.get("paper"))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise _core.UsageError(
            f"--paper needs a new or empty folder, and {os.fspath(folder)!r} is not"
        )
    shown = _core.Destination(line.requests)
    folder.mkdir(parents=True, exist_ok=True)
    call = Run(running_keywords(first))
    result = evaluate_each(line.requests, call)
    call(shown.finish, first, result)
    call.flush_notes()

    # An Evaluation takes the tables out of its result, so it gets a copy.
    copy = _core.Result()
    copy.append(result)
    evaluation = Evaluation.of(copy, Run({}))
    metrics = [
        metric
        for metric in dict.fromkeys(evaluation["metric"])
        if metric.startswith(METRICS) and not metric.endswith("_standard_error")
    ]
    for name, table, metric in tables(evaluation, metrics):
        request = first.copy()
        request.clear("format")
        for option, value in (("output", folder / name), ("table", table), ("metric", metric)):
            request.set_text(option, to_bytes(value))
        with without_notes():
            Run({})(_core.Destination([request]).finish, request, result)
    with matplotlib.style.context("default"):
        for name, figure in figures(evaluation, metrics):
            figure.savefig(folder / name, metadata={"CreationDate": None})
    LOG.info("wrote the tables and figures to %s", folder)
