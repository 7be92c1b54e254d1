"""What every suite needs: graphs, timed runs of nodekin and of its peers, and Markdown tables.

rows = []
for name in available("power-100k", "NDwww"):
    ours = nodekin("similar", graph(name), "-m", "aa")
    seconds, answer = timed(partial(peer, load_csr(name)))
    check(agrees(ours.table(), answer), f"aa on {name}")
    rows.append(Comparison(f"aa, {name}", ours.compute, "peer", seconds, target=4))
print_comparisons("Overlap", rows)
"""

import csv
import functools
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from bench import shapes

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PROGRAM = BUILD / "nodekin"
SHARED = ROOT.parent / "shared"
DATA = Path(os.environ.get("NODEKIN_BENCH_DATA", BUILD / "bench-data"))

# Options of `nodekin generate powerlaw`. The wide weights cover twelve orders of magnitude.
POWER_LAW = {
    "power-330": ["--nodes", "330"],
    "power-1500": ["--nodes", "1500"],
    "power-1k": ["--nodes", "1000"],
    "power-10k": ["--nodes", "10000"],
    "power-20k": ["--nodes", "20000"],
    "power-100k": ["--nodes", "100000"],
    "power-1m": ["--nodes", "1000000"],
    "power-10m": ["--nodes", "10000000"],
    "unit-10k": ["--nodes", "10000", "--unweighted"],
    "unit-100k": ["--nodes", "100000", "--unweighted"],
    "wide-100k": ["--nodes", "100000", "--spread", "3"],
}
SHAPES: dict[str, Callable[[], sparse.csr_array]] = {
    "uniform-100k": shapes.uniform,
    "hubs-100k": shapes.hubs,
    "twins-100k": shapes.twins,
    "grid-20k": functools.partial(shapes.grid, 141),
    "grid-100k": shapes.grid,
    "ratings-23k": shapes.ratings,
    "dense-300": lambda: shapes.dense(300),
    "dense-5k": lambda: shapes.dense(5_000),
    "dense-20k": shapes.dense,
    "star-40k": functools.partial(shapes.star, 40_000),
    "star-1m": shapes.star,
}
REAL = {
    "NDwww": SHARED / "data/large/NDwww.zip",
    "email-Enron": SHARED / "data/large/email-Enron.txt.gz",
    "eatRS": SHARED / "data/large/eatRS.zip",
}
LARGE = {"power-1m", "dense-20k", "star-1m"}

Result = TypeVar("Result")


def quick() -> bool:
    """Whether this run only checks that the suites work."""
    return bool(os.environ.get("NODEKIN_BENCH_QUICK"))


def available(*names: str) -> list[str]:
    """Leaves out, and says so, real graphs that are absent and large ones in a quick run."""
    kept = []
    for name in names:
        if name in REAL and not REAL[name].exists():
            print(f"Skipping {name}: it needs {REAL[name]}", file=sys.stderr)
        elif name in LARGE and quick():
            print(f"Skipping {name} in a quick run", file=sys.stderr)
        else:
            kept.append(name)
    return kept


def graph(name: str) -> Path:
    """An undirected edge list with integer ids and a header, made on first use."""
    path = DATA / f"{name}.tsv"
    if path.exists():
        return path
    DATA.mkdir(parents=True, exist_ok=True)
    if name in POWER_LAW:
        subprocess.run([PROGRAM, "generate", "powerlaw", *POWER_LAW[name], "-o", path], check=True)
        return path
    upper = sparse.triu(SHAPES[name]() if name in SHAPES else shapes.read_real(REAL[name]))
    edges = pd.DataFrame({"source": upper.row, "target": upper.col})
    if (upper.data != 1).any():
        edges["weight"] = upper.data
    partial = path.with_suffix(f".{os.getpid()}.part")
    edges.sample(frac=1, random_state=1).to_csv(partial, sep="\t", index=False)
    return partial.replace(path)


def paper_networks() -> list[tuple[str, Path, list[str]]]:
    """The name, file and reading options of the twelve small networks, if they are there."""
    manifest = SHARED / "data/paper/manifest.tsv"
    if not manifest.exists():
        print(f"Skipping the twelve networks: they need {manifest}", file=sys.stderr)
        return []
    _, *rows = csv.reader(manifest.read_text().splitlines(), delimiter="\t")
    return [(name, manifest.parent / file, options.split()) for name, file, _, options in rows]


def read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", float_precision="round_trip")


def load_with_ids(
    name: str, *, weighted: bool = True
) -> tuple[sparse.csr_array, NDArray[np.int64]]:
    """The symmetric weights in node order, and each row's id in the file."""
    path = graph(name)
    edges = read_table(path) if weighted else pd.read_csv(path, sep="\t", usecols=[0, 1])
    ids, ends = np.unique(edges[["source", "target"]].to_numpy().ravel(), return_inverse=True)
    weights = edges["weight"].to_numpy(dtype=np.float64) if "weight" in edges else None
    matrix = shapes.symmetric(ends[0::2], ends[1::2], weights)
    # Peers are faster with 32-bit indices.
    narrow = (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
    return sparse.csr_array(narrow, shape=matrix.shape), ids


def load_csr(name: str) -> sparse.csr_array:
    return load_with_ids(name)[0]


def timed(work: Callable[[], Result], runs: int = 3) -> tuple[float, Result]:
    """The median seconds of `work`, and its last result."""
    seconds = []
    for _ in range(1 if quick() else runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


@dataclass(frozen=True)
class Measured:
    """Medians over the runs of a program, and the standard output of the last."""

    seconds: float
    peak_bytes: int
    timings: dict[str, float]
    output: Path

    @property
    def compute(self) -> float:
        return self.timings["prepare"] + self.timings["query"]

    def table(self) -> pd.DataFrame:
        return read_table(self.output)


# Linux starts a child's peak memory at its parent's, so a small process must be the parent.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"timing :wall {time.perf_counter() - start}", file=sys.stderr)
print(f"timing :peak {usage.ru_maxrss * 1024}", file=sys.stderr)
sys.exit(status != 0)
"""


@functools.cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts until Python exits."""
    DATA.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix="scratch-", dir=DATA)


def measure(command: Sequence[object], runs: int = 3) -> Measured:
    """Runs a program, collecting the `timing NAME SECONDS` lines of its standard error."""
    words = [str(word) for word in command]
    samples: dict[str, list[float]] = {}
    handle, output = tempfile.mkstemp(dir=scratch().name)
    os.close(handle)
    for _ in range(1 if quick() else runs):
        with Path(output).open("wb") as file:
            launch = [sys.executable, "-S", "-c", LAUNCHER, *words]
            done = subprocess.run(launch, stdout=file, stderr=subprocess.PIPE, check=False)
        messages = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} failed:\n{messages}")
        for line in messages.splitlines():
            if line.startswith("timing "):
                _, name, value = line.split()
                samples.setdefault(name, []).append(float(value))
    medians = {name: statistics.median(values) for name, values in samples.items()}
    return Measured(medians.pop(":wall"), int(medians.pop(":peak")), medians, Path(output))


def nodekin(*arguments: object, threads: int = 1, runs: int = 3) -> Measured:
    return measure([PROGRAM, *arguments, "--threads", threads, "--timings", "--quiet"], runs)


def bench_program(name: str) -> Path:
    """The program built from bench/NAME.cpp."""
    return BUILD / f"bench_{name}"


def check(equal: object, what: str) -> None:
    """A time means nothing unless the answers agree."""
    if not equal:
        raise AssertionError(f"the answers differ: {what}")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def verdict(target: str, *, met: bool) -> str:
    return f"{target}, {'met' if met else '**missed**'}"


@dataclass(frozen=True)
class Comparison:
    """Seconds for the same work, and how many times faster nodekin should be."""

    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def cells(self) -> list[object]:
        target = verdict(f"{self.target:g}x", met=self.ratio >= self.target) if self.target else ""
        return [self.work, self.ours, self.peer, self.theirs, f"{self.ratio:,.1f}x", target]


def print_comparisons(title: str, comparisons: Iterable[Comparison]) -> None:
    header = ["Work", "nodekin (s)", "Peer", "Peer (s)", "Ratio", "Target"]
    print_table(title, header, [comparison.cells() for comparison in comparisons])
