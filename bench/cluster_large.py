"""100,000,000 edges from the file to the results, and a projection to 1 and 10 billion.

It needs about 18 GB of memory and 9 GB of disk. Each phase is projected by how it grew over the
last factor of ten in edges, and never as less than linear. One process checks every thousandth
source, since repeating them all would double the time.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

from bench import harness
from bench.cluster import WORKERS, compare, on_workers, outputs, top_ten

WORK = [("similar", "redd"), ("predict", "aa")]
GRAPHS = {"power-1m": 10**7, "power-10m": 10**8}
QUICK_GRAPHS = {"power-10k": 10**5, "power-100k": 10**6}
EDGES_A_NODE, NODES_A_CHECK = 10, 1000
FIXED = ("read", "plan", "send", "prepare")
DIVIDED = ("query", "write")
# The projected cluster. A worker searches on all its threads, but encodes Parquet on one.
MACHINES, THREADS = 16, 32


@dataclass(frozen=True)
class Spread:
    measure: str
    edges: int
    client: harness.Measured
    worker_peak_bytes: int

    def row(self) -> list[object]:
        seconds = [*(self.client.timings[phase] for phase in FIXED + DIVIDED), self.client.seconds]
        peaks = [self.client.peak_bytes / 1e9, self.worker_peak_bytes / 1e9]
        return [f"`{self.measure}`", f"{self.edges:,}", *seconds, *peaks]


def spread(command: str, measure: str, name: str, edges: int) -> Spread:
    path, (table, folder) = harness.graph(name), outputs(measure)
    found = Spread(measure, edges, *on_workers(command, measure, path, folder))
    # The check takes a while, and a failure should not lose what was measured.
    print("Not yet checked:", *found.row(), file=sys.stderr)
    sources = list(map(str, range(0, edges // EDGES_A_NODE, NODES_A_CHECK)))
    listed = Path(harness.scratch().name, "sources.txt")
    listed.write_text("\n".join(sources))
    top_ten(command, measure, path, "--nodes", listed, "-o", table)
    compare(table, folder, sources)
    return found


def projected_row(small: Spread, large: Spread, tens: int) -> list[object]:
    """For `tens` factors of ten beyond `large`."""

    def grown(phases: tuple[str, ...]) -> float:
        before, after = small.client.timings, large.client.timings
        return sum(after[one] * max(10, after[one] / before[one]) ** tens for one in phases)

    fixed, search, write = grown(FIXED), WORKERS * grown(("query",)), WORKERS * grown(("write",))
    memory = large.worker_peak_bytes * 10**tens / 1e9
    times = [fixed, search, write, fixed + (search / THREADS + write) / MACHINES]
    cells = (f"{value:,.0f}" for value in [memory, *(seconds / 60 for seconds in times)])
    return [f"`{large.measure}`", f"{large.edges * 10**tens:,}", *cells]


def run() -> None:
    graphs = QUICK_GRAPHS if harness.quick() else GRAPHS
    measured, projected = [], []
    for command, measure in WORK:
        small, large = (spread(command, measure, name, edges) for name, edges in graphs.items())
        measured += [small.row(), large.row()]
        projected += [projected_row(small, large, tens) for tens in (1, 2)]
    header = ["Top 10", "Edges", *(f"{phase.title()} (s)" for phase in FIXED + DIVIDED)]
    header += ["Whole command (s)", "Peak of the client (GB)", "Of a worker (GB)"]
    harness.print_table("From the file to the results", header, measured)
    header = ["Top 10", "Edges", "GB a worker", "Fixed (min)", "Search (core-min)"]
    header += ["Write (core-min)", f"On {MACHINES} workers of {THREADS} threads (min)"]
    harness.print_table("Projection, not measured", header, projected)
