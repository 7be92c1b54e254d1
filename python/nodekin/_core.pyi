"""The compiled module. python/bindings defines it; nodes here are positions in node order."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Pairs: TypeAlias = tuple[_Array, _Array]
_Tables: TypeAlias = tuple[_Columns, _Columns]
# The name, whether the cells are nodes, and the cells.
_Columns: TypeAlias = list[tuple[str, bool, _Array | list[str]]]
# The protocol, the metrics and the curve.
_Outcome: TypeAlias = tuple[str, list[tuple[str, float]], list[float]]

default_seed: int
most_threads: int
default_count: int
default_top_of_predict: int

class Error(ValueError):
    """Bad input or a failed run."""

class UsageError(Error):
    """A request that is wrong whatever the graph: an unknown measure, a bad parameter or option."""

class Call:
    def __init__(self, threads: int, seed: int, memory: int, exhaustive: bool, /) -> None: ...
    def stop(self) -> None: ...
    def progress(self) -> tuple[str, float]: ...
    def take_notes(self) -> list[str]: ...

class Graph:
    nodes: int
    edges: int
    directed: bool
    weighted: bool
    two_mode: bool
    summary: str
    def names(self, nodes: _Array, /) -> list[str]: ...
    def numbers(self) -> _Array: ...
    def parts(self) -> dict[str, Any]: ...
    @staticmethod
    def from_parts(parts: dict[str, Any], /) -> Graph: ...
    def statistics(self, call: Call, /) -> list[tuple[str, bool | int | float]]: ...

class Index:
    def __init__(self, graph: Graph, /) -> None: ...
    def find(self, names: list[str], /) -> _Array: ...

class Direction(Enum):
    unstated = 0
    directed = 1
    undirected = 2

class Duplicates(Enum):
    sum = 1
    max = 2
    first = 3
    last = 4
    count = 5

class Negative(Enum):
    skip = 1
    abs = 2

class Naming(Enum):
    id = 1
    label = 2

class BuildOptions:
    direction: Direction
    unweighted: bool
    duplicates: Duplicates
    negative: Negative
    min_weight: float | None

class ReadOptions:
    format: str
    encoding: str
    member: str
    two_mode: bool | None
    columns: list[str]
    time_column: str
    skip_missing_weights: bool
    naming: Naming
    build: BuildOptions

sample_rows: int

class DataColumn:
    @staticmethod
    def integers(values: _Array, /) -> DataColumn: ...
    @staticmethod
    def reals(values: _Array, /) -> DataColumn: ...
    @staticmethod
    def arrow(offsets: _Array, text: _Array, /) -> DataColumn: ...
    @staticmethod
    def texts(texts: list[str], codes: _Array | None = None) -> DataColumn: ...

class ColumnRoles:
    source: int
    target: int
    weight: int | None
    time: int | None
    others: list[int]
    two_mode: bool

class FrameReader:
    roles: ColumnRoles
    def __init__(
        self, name: str, header: list[str], head: list[DataColumn], options: ReadOptions, /
    ) -> None: ...
    def read(self, columns: list[DataColumn], call: Call, /) -> Graph: ...

def choose_pair_columns(
    header: list[str], head: list[DataColumn], graph: Graph, /
) -> ColumnRoles: ...
def read_nodes_and_edges(
    name: str,
    options: ReadOptions,
    ids: DataColumn,
    sides: _Array,
    sources: _Array,
    targets: _Array,
    weights: DataColumn | None,
    directed: bool | None,
    remarks: list[str],
    call: Call,
) -> Graph: ...

class SmallWorld:
    nodes: int
    neighbours: int
    shortcut: float
    def generate(self, call: Call, /) -> Graph: ...

class PowerLaw:
    nodes: int
    edges: int
    triad: float
    spread: float
    def generate(self, call: Call, /) -> Graph: ...

class Measure:
    label: str

class Selection:
    count: int
    overall: bool
    sources: _Array | None
    candidates: _Array | None
    min_score: float | None
    max_divergence: float | None

class Ranker:
    largest_divergence: float | None
    def __init__(
        self, prepared: Prepared, links: bool, selection: Selection, call: Call, /
    ) -> None: ...
    def part(self, begin: int, end: int, call: Call, /) -> tuple[_Columns, int, int]: ...

class Prepared:
    def similar(self, selection: Selection, call: Call, /) -> _Columns: ...
    def predict(self, selection: Selection, call: Call, /) -> _Columns: ...
    def match(self, other: Prepared, selection: Selection, call: Call, /) -> _Columns: ...
    def matrix(self, sources: _Array, call: Call, /) -> _Array: ...
    def explain(self, source: int, target: int, call: Call, /) -> _Columns: ...
    def embed(self, nodes: _Array, call: Call, /) -> _Columns: ...

class LookupOptions:
    def __init__(self, encoding: str, skip_unknown: bool, /) -> None: ...

class LinkProtocol:
    runs: int
    holdout: float
    keep_connected: bool
    temporal: bool
    samples: int
    splits: int
    test: _Pairs | None
    def hold_out(self, pairs: _Pairs, /) -> None: ...

class NoiseProtocol:
    runs: int
    drop: float
    jitter: float

class Output:
    def __init__(self, path: bytes, inputs: list[bytes], /) -> None: ...
    def finish(self, content: bytes, call: Call, /) -> None: ...

def version() -> str: ...
def positions_in(places: dict[Any, int], items: Iterable[Any], /) -> _Array: ...
def printable(text: str, /) -> str: ...
def read_graph(path: bytes, options: ReadOptions, call: Call, /) -> Graph: ...
def find_nodes(graph: Graph, names: list[str], how: LookupOptions, call: Call, /) -> list[int]: ...
def require_nodes(graph: Graph, names: list[str], call: Call, /) -> list[int]: ...
def read_nodes(path: bytes, graph: Graph, how: LookupOptions, call: Call, /) -> _Array: ...
def read_pairs(path: bytes, graph: Graph, how: LookupOptions, call: Call, /) -> _Pairs: ...
def read_links(path: bytes, graph: Graph, how: LookupOptions, call: Call, /) -> _Pairs: ...
def read_labels(
    path: bytes, graph: Graph, how: LookupOptions, call: Call, /
) -> list[tuple[int, bytes]]: ...
def parse_measure(text: str, /) -> Measure: ...
def parse_measures(texts: list[str], /) -> list[Measure]: ...
def default_for_similar(graph: Graph, /) -> Measure: ...
def default_for_predict(graph: Graph, /) -> Measure: ...
def default_for_pair(graph: Graph, source: int, target: int, /) -> Measure: ...
def default_for_links(graph: Graph, /) -> list[Measure]: ...
def default_role_measure() -> Measure: ...
def check_crosses_sides(graph: Graph, measure: Measure, /) -> None: ...
def check_joins_a_side(graph: Graph, measure: Measure, /) -> None: ...
def check_comparable(measure: Measure, /) -> None: ...
def check_has_signatures(measure: Measure, /) -> None: ...
def announce(measure: Measure, call: Call, /) -> Measure: ...
def describe_measures() -> _Columns: ...
def describe_measure(measure: Measure, /) -> _Columns: ...
def select(
    sources: _Array | None,
    candidates: _Array | None,
    each: int,
    top: int,
    default_top: int,
    min_score: float | None,
    max_divergence: float | None,
    /,
) -> Selection: ...
def prepare(graph: Graph, measure: Measure, call: Call, /) -> Prepared: ...
def score(measures: list[Prepared], pairs: _Pairs, call: Call, /) -> _Columns: ...
def evaluate_links(
    graph: Graph, name: str, predictors: list[Any], protocol: LinkProtocol, call: Call, /
) -> tuple[_Tables, dict[str, _Columns]]: ...
def overview(
    graphs: list[str],
    measures: list[str],
    metrics: list[str],
    means: list[float],
    deviations: list[float],
    /,
) -> _Columns: ...
def query_seconds(graph: Graph, measure: Measure, call: Call, /) -> tuple[float, float]: ...
def run_seconds(graph: Graph, measure: Measure, protocol: LinkProtocol, call: Call, /) -> float: ...
def link_split(
    graph: Graph, protocol: LinkProtocol, run: int, call: Call, /
) -> tuple[Graph, _Pairs, _Pairs]: ...
def evaluate_mutual(graph: Graph, name: str, measures: list[Measure], call: Call, /) -> _Tables: ...
def evaluate_labels(
    graph: Graph, name: str, measures: list[Measure], labels: list[tuple[int, bytes]], call: Call, /
) -> _Tables: ...
def evaluate_noise(
    graph: Graph, name: str, measures: list[Measure], protocol: NoiseProtocol, call: Call, /
) -> _Tables: ...
def check_selection(selection: Selection, measure: Measure, /) -> None: ...
def merge_overall(
    graph: Graph,
    sources: _Array,
    targets: _Array,
    values: _Array,
    count: int,
    largest_divergence: float | None,
    /,
) -> _Columns: ...
def note_outcome(
    measure: Measure, selection: Selection, results: int, empty: int, tied: int, call: Call, /
) -> None: ...
def scans_rows(measure: Measure, call: Call, /) -> bool: ...
def source_work(graph: Graph, measure: Measure, call: Call, /) -> _Array: ...
def plan_runs(
    graph: Graph, measures: list[Measure], protocol: LinkProtocol, call: Call, /
) -> list[float]: ...
def evaluate_runs(
    graph: Graph,
    measures: list[Measure],
    protocol: LinkProtocol,
    predictors: tuple[int, int],
    runs: tuple[int, int],
    call: Call,
    /,
) -> list[tuple[str, list[_Outcome]]]: ...
def compare_runs(
    findings: list[tuple[str, str, list[_Outcome]]], holdout: float, call: Call, /
) -> dict[str, _Columns]: ...
def summarize_runs(findings: list[tuple[str, str, list[_Outcome]]], /) -> _Tables: ...
def save_table(
    output: Output, columns: _Columns, graph: Graph | None, kind: str, call: Call, /
) -> None: ...
def simd_levels() -> list[str]: ...
def use_simd_level(level: str, /) -> None: ...
