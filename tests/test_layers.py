"""Includes run one way, and each heavy library stays behind its own layer."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CHAIN = ["core", "graph", "kernels", "measures", "query", "learned", "catalog", "tasks"]
CHAIN += ["eval", "api"]
MAY_INCLUDE = {layer: set(CHAIN[: index + 1]) for index, layer in enumerate(CHAIN)}
MAY_INCLUDE["io"] = {"core", "graph", "io"}
MAY_INCLUDE["eval"].add("io")
MAY_INCLUDE["api"].add("io")
FRONT_ENDS = ("cli/", "python/")

PUBLIC_HEADERS = {
    "core": ["buffer", "codes", "context", "diagnostic", "error", "simd", "text", "version"],
    "graph": ["builder", "generate", "graph", "names", "statistics", "table"],
    "io": ["attributes", "codec", "columns", "node_index", "read", "soundness", "write"],
    "measures": ["measure"],
    "query": ["query"],
    "eval": ["evaluate", "overview"],
    "api": ["engine", "execute", "option_types", "request"],
}
PUBLIC_LAYER = {name: layer for layer, names in PUBLIC_HEADERS.items() for name in names}
HOMES = {
    "hwy/": ("src/kernels/",),
    "oneapi/": ("src/core/", "cli/main.cpp"),
    "CLI/": ("cli/parser.cpp",),
}


def layer_of(path):
    """Of a path as the checkout or an #include spells it; None for another library's."""
    folder, *rest = path.removeprefix("src/").removeprefix("include/").split("/")
    if folder == "nodekin":
        return PUBLIC_LAYER[Path(rest[0]).stem]
    return folder if folder in MAY_INCLUDE else None


def fault(path, included):
    if included.startswith(".."):
        return "a relative path hides the layer"
    if path.startswith("include/") and "." in included and not included.startswith("nodekin/"):
        return "a public header may need only public headers and the standard library"
    for library, homes in HOMES.items():
        if included.startswith(library) and not path.startswith(homes):
            return f"that library belongs in {' or '.join(homes)}"
    if path.startswith(FRONT_ENDS):
        private = layer_of(included) and not included.startswith("nodekin/")
        return "a front end may include only public headers" if private else None
    if layer_of(included) not in MAY_INCLUDE[layer_of(path)] | {None}:
        return "that runs against the order of the layers"
    return None


def test_every_include_keeps_the_order():
    includes = [
        (file.relative_to(ROOT).as_posix(), included)
        for folder in ("include", "src", "cli", "python")
        for file in (ROOT / folder).rglob("*.[ch]pp")
        for included in re.findall(r'^#\s*include ["<](.+?)[">]', file.read_text(), re.MULTILINE)
    ]
    assert len(includes) > 100
    assert [(*include, fault(*include)) for include in includes if fault(*include)] == []


@pytest.mark.parametrize(
    ("path", "included"),
    [
        ("src/core/a.cpp", "nodekin/graph.hpp"),
        ("src/graph/a.cpp", "kernels/scorer.hpp"),
        ("src/io/a.cpp", "nodekin/measure.hpp"),
        ("src/query/a.cpp", "io/scanner.hpp"),
        ("src/measures/walk/a.cpp", "hwy/highway.h"),
        ("cli/main.cpp", "core/wording.hpp"),
        ("python/bindings/engine.cpp", "api/command.hpp"),
        ("include/nodekin/query.hpp", "core/lazy.hpp"),
    ],
)
def test_a_wrong_include_is_caught(path, included):
    assert fault(path, included)


def types_in(header: str) -> list[str]:
    """The qualified names of the classes that a header defines at namespace scope."""
    scope: list[str] = []
    names = []
    for line in header.splitlines():
        if opened := re.fullmatch(r"namespace ([\w:]+) \{", line):
            scope.append(opened[1])
        elif line.startswith("}  // namespace"):
            scope.pop()
        elif defined := re.match(r"(?:struct|class) (\w+)[^;]*\{", line):
            names.append("::".join([*scope, defined[1]]))
    return names


def test_a_type_is_named_with_its_namespaces():
    header = "namespace a {\nnamespace b::c {\nclass T {\n}  // namespace b::c\nstruct T {};"
    assert types_in(header) == ["a::b::c::T", "a::T"]


def test_no_two_headers_define_one_type():
    """The linker would pick one's inline functions for both, and say nothing."""
    names = Counter(
        name
        for folder in ("include", "src")
        for file in (ROOT / folder).rglob("*.hpp")
        for name in types_in(file.read_text())
    )
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []
