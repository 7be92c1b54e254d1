"""Two one-thread Dask workers against one process with two threads.

One process builds its indexes within `query` and a worker within `prepare`, so both phases count.
It writes TSV and they write Parquet, so the times are given both without writing and with it.
"""

import hashlib
import logging
import re
import shutil
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from distributed import Client, LocalCluster
from pyarrow import csv

from bench import harness

WORK = [("similar", "redd"), ("similar", "profile"), ("predict", "aa")]
WORKERS = 2
TARGET = 1.25
START_UP = ("connect", "plan", "send", "prepare")


def peak_bytes() -> int:
    """`getrusage` would start from the peak of the parent."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def digests(batches: Iterable[Any]) -> dict[str, str]:
    """Of each column's exact values, without loading them all. The graphs' names are integers."""
    hashed: dict[str, Any] = defaultdict(hashlib.sha256)
    for batch in batches:
        for name, column in zip(batch.schema.names, batch.columns, strict=True):
            hashed[name].update(column.cast(pa.float64()).to_numpy())
    return {name: one.hexdigest() for name, one in hashed.items()}


def compare(table: Path, folder: Path, sources: Sequence[str] = ()) -> None:
    """Checks a table against the folder's rows, or those of some sources, and removes both."""
    reals = csv.ConvertOptions(column_types=dict.fromkeys(["score", "divergence"], pa.float64()))
    rows = csv.open_csv(
        table, parse_options=csv.ParseOptions(delimiter="\t"), convert_options=reals
    )
    parts = map(pq.ParquetFile, sorted(folder.glob("*.parquet")))
    batches = (batch for part in parts for batch in part.iter_batches())
    if sources:
        wanted = pa.array(sources)
        batches = (batch.filter(pc.is_in(batch["source"], wanted)) for batch in batches)
    expected = digests(rows)
    harness.check(expected and expected == digests(batches), f"{folder.name} on a cluster")
    table.unlink()
    shutil.rmtree(folder)


def outputs(measure: str) -> tuple[Path, Path]:
    """A table for one process, and a folder for the workers."""
    folder = Path(harness.scratch().name, measure)
    return folder.with_suffix(".tsv"), folder


def top_ten(command: str, measure: str, path: Path, *more: object) -> harness.Measured:
    return harness.nodekin(command, path, "-m", measure, "-k", 10, *more, threads=WORKERS, runs=1)


def on_workers(
    command: str, measure: str, path: Path, folder: Path
) -> tuple[harness.Measured, int]:
    """The client's run on workers that have just started, and a worker's peak bytes."""
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_kwargs=options,
            silence_logs=logging.ERROR,
        ) as workers,
        Client(workers) as client,
    ):
        where = ["-o", folder, "--scheduler", workers.scheduler_address]
        return top_ten(command, measure, path, *where), max(client.run(peak_bytes).values())


def measure_both(command: str, measure: str, path: Path) -> list[harness.Measured]:
    """In one process, and on the workers."""
    table, folder = outputs(measure)
    both = [
        top_ten(command, measure, path, "-o", table),
        on_workers(command, measure, path, folder)[0],
    ]
    compare(table, folder)
    return both


def median(runs: Iterable[harness.Measured], *phases: str) -> float:
    return statistics.median(sum(one.timings.get(phase, 0) for phase in phases) for one in runs)


def run() -> None:
    name = "power-10k" if harness.quick() else "power-1m"
    queries, start_ups = [], []
    for command, measure in WORK:
        repeats = 1 if harness.quick() or measure == "profile" else 3
        runs = [measure_both(command, measure, harness.graph(name)) for _ in range(repeats)]
        alone, spread = zip(*runs, strict=True)
        row: list[object] = [f"`{measure}`"]
        for phases in (("prepare", "query"), ("prepare", "query", "write")):
            ratio = median(spread, *phases) / median(alone, *phases)
            verdict = harness.verdict(f"{ratio:.2f}×", met=ratio <= TARGET)
            row += [median(alone, *phases), median(spread, *phases), verdict]
        queries.append(row)
        start_ups.append(
            [f"`{measure}`", *(median(spread, phase) for phase in START_UP)]
            + [median(alone, "prepare")]
            + [statistics.median(one.seconds for one in side) for side in (spread, alone)]
        )
    compared = ["Workers (s)", f"Ratio, at most {TARGET}×"]
    header = ["Top 10", "Query: one process (s)", *compared, "With writing: one process (s)"]
    harness.print_table(f"Two workers against two threads, {name}", header + compared, queries)
    header = ["Top 10", "Connect (s)", "Plan (s)", "Send (s)", "Prepare, counted above (s)"]
    header += ["One process prepares in (s)", "Whole command (s)", "In one process (s)"]
    harness.print_table(f"Start-up of the workers, {name}", header, start_ups)
