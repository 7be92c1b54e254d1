"""Whole commands on two threads, against release 0.2.0, which is built from this repository."""

import subprocess
from pathlib import Path

import numpy as np

from bench import harness
from bench.harness import Comparison

RELEASE, COMMIT = "0.2.0", "eeeb889"
# A command, its graph, and how many times faster than the release it should be.
WORK = [
    ("predict -m ppr -k 10", "power-20k", 10),
    ("predict -m katz -k 10", "power-20k", 5),
    ("similar -m resg", "power-1m", 2),
    ("similar -m lre", "power-1m", 1.5),
    ("similar -m profile", "power-1m", 1.5),
    ("similar -m relrw", "power-1m", 1.5),
    ("predict -m auto", "power-1m", 2),
    ("predict -m auto -k 10", "power-100k", 0.5),
    ("similar -m redd", "power-1m", 0.9),
    ("predict -m aa -k 10", "power-1m", 0.9),
    ("predict -m l3 -k 10", "power-10k", 0.9),
    ("similar -m wcosine", "power-100k", 0.9),
    ("predict -m lo -k 10", "power-1500", 0.9),
    ("info", "power-1m", 0.9),
    ("evaluate links -m aa --runs 1", "power-100k", 0.9),
]
# A run that takes longer than this is not repeated.
LONG_SECONDS = 3


def released_program() -> Path:
    source = harness.DATA / f"release-{RELEASE}"
    program = source / "build/nodekin"
    if not program.exists():
        subprocess.run(["git", "clone", "--quiet", harness.ROOT, source], check=True)
        subprocess.run(["git", "checkout", "--quiet", COMMIT], cwd=source, check=True)
        subprocess.run(["make", "build"], cwd=source, stdout=subprocess.DEVNULL, check=True)
    return program


def time_command(program: Path, command: str, name: str) -> harness.Measured:
    words = command.split()
    split = 2 if words[0] == "evaluate" else 1
    line = [program, *words[:split], harness.graph(name), *words[split:], "--threads", 2, "--quiet"]
    first = harness.measure(line, runs=1)
    if first.seconds > LONG_SECONDS:
        return first
    first.output.unlink()
    return harness.measure(line)


def compare(command: str, name: str, target: float) -> list[object]:
    ours, theirs = (
        time_command(program, command, name) for program in (harness.PROGRAM, released_program())
    )
    # `auto`'s model and the evaluation's metrics have changed, and `info` has no scores.
    if command.startswith(("similar", "predict")) and "auto" not in command:
        found, expected = (one.table()["score"] for one in (ours, theirs))
        harness.check(np.allclose(found, expected, rtol=1e-6, atol=0), command)
    for one in (ours, theirs):
        one.output.unlink()
    row = Comparison(f"`{command}`, {name}", ours.seconds, RELEASE, theirs.seconds, target)
    return [*row.cells(), round(ours.peak_bytes / 1e6)]


def run() -> None:
    rows = (compare(*work) for work in WORK if harness.available(work[1]))
    header = ["Work", "nodekin (s)", "Peer", "Peer (s)", "Ratio", "Target", "Peak (MB)"]
    harness.print_table(f"Against {RELEASE}", header, rows)
