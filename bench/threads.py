"""What a second thread gains, beside a loop that only computes; and what sixteen would gain."""

from bench import harness

WORK = [
    ("similar", "resg", "power-100k"),
    ("predict", "aa", "power-1m"),
    ("similar", "redd", "power-1m"),
    ("predict", "katz", "power-10k"),
]
# With GRAPH in the graph's place.
SIMULATED = [
    ("info GRAPH", "power-1m"),
    ("similar GRAPH -m redd", "power-1m"),
    ("evaluate links GRAPH --runs 1 -m aa", "power-100k"),
    ("predict GRAPH -m aa -k 10", "power-1m"),
    ("similar GRAPH -m resg", "power-100k"),
    ("predict GRAPH -m ppr -k 10", "power-10k"),
    ("similar GRAPH", "power-1m"),
    ("similar GRAPH -m lre", "power-1m"),
]
PHASES = ["read", "prepare", "query", "write"]


def phase_cell(two: float, sixteen: float) -> str:
    """The time on sixteen threads, and the serial share that Amdahl's law implies."""
    if sixteen < 0.005:
        return ""
    parallel = max(0, two - sixteen) / (1 / 2 - 1 / 16)
    serial = max(0, two - parallel / 2)
    return f"{sixteen:.2f} ({serial / (serial + parallel):.0%})"


def simulated(command: str, name: str) -> list[object]:
    """See simulated/threads.cpp."""
    words = [harness.graph(name) if word == "GRAPH" else word for word in command.split()]
    line = [harness.bench_program("simulated"), *words, "--timings", "--quiet", "--threads"]
    two, sixteen = (harness.measure([*line, threads]) for threads in (2, 16))
    harness.check(two.output.read_bytes() == sixteen.output.read_bytes(), command)
    for measured in (two, sixteen):
        measured.output.unlink()
    gain = sum(two.timings.values()) / sum(sixteen.timings.values())
    phases = [phase_cell(two.timings[phase], sixteen.timings[phase]) for phase in PHASES]
    return [f"`{command}`, {name}", *phases, f"{gain:.1f}x", harness.verdict("6x", met=gain >= 6)]


def run() -> None:
    loop = harness.bench_program("compute_loop")
    alone, paired = (harness.measure([loop, threads]).timings["query"] for threads in (1, 2))
    best = alone / paired
    rows: list[list[object]] = [["compute-only loop", alone, paired, f"{best:.2f}x", ""]]
    for command, measure, name in WORK:
        if not harness.available(name):
            continue
        words = [command, harness.graph(name), "-m", measure, "-k", 10]
        one, two = (harness.nodekin(*words, threads=threads, runs=1) for threads in (1, 2))
        harness.check(one.output.read_bytes() == two.output.read_bytes(), measure)
        gain = one.compute / two.compute
        target = harness.verdict(f"{0.9 * best:.2f}x", met=gain >= 0.9 * best)
        rows.append([f"`{measure}`, {name}", one.compute, two.compute, f"{gain:.2f}x", target])
    header = ["Work", "One thread (s)", "Two (s)", "Gain", "Target"]
    harness.print_table("Threads", header, rows)
    rows = [simulated(command, name) for command, name in SIMULATED if harness.available(name)]
    header = [
        "Command",
        *(f"{phase} (s, and serial share)" for phase in PHASES),
        "Gain over two",
        "Target",
    ]
    harness.print_table("Sixteen cores, simulated", header, rows)
