"""100,000,000 edges from the file to the results.

It needs about 18 GB of memory and 9 GB of disk. One process checks every thousandth source, since
repeating them all would double the time.
"""

from pathlib import Path

from bench import harness
from bench.cluster import compare, on_workers, outputs, top_ten

WORK = [("similar", "redd"), ("predict", "aa")]
EDGES_A_NODE, NODES_A_CHECK = 10, 1000
PHASES = ("read", "send", "prepare", "plan", "query", "write")


def spread(command: str, measure: str) -> list[object]:
    name, edges = ("power-100k", 10**6) if harness.quick() else ("power-10m", 10**8)
    path, (table, folder) = harness.graph(name), outputs(measure)
    client, worker_peak_bytes = on_workers(command, measure, path, folder)
    sources = list(map(str, range(0, edges // EDGES_A_NODE, NODES_A_CHECK)))
    listed = Path(harness.scratch().name, "sources.txt")
    listed.write_text("\n".join(sources))
    top_ten(command, measure, path, "--nodes", listed, "-o", table)
    compare(table, folder, sources)
    seconds = [*(client.timings[phase] for phase in PHASES), client.seconds]
    return [
        f"`{measure}`",
        f"{edges:,}",
        *seconds,
        client.peak_bytes / 1e9,
        worker_peak_bytes / 1e9,
    ]


def run() -> None:
    header = ["Top 10", "Edges", *(f"{phase.title()} (s)" for phase in PHASES)]
    header += ["Whole command (s)", "Peak of the client (GB)", "Of a worker (GB)"]
    harness.print_table("From the file to the results", header, (spread(*work) for work in WORK))
