"""Writes the package's typed functions from the engine's tables of commands. The build runs it.

Usage: generate_methods.py FOLDER, where FOLDER holds the module `_core` and receives:

    _keywords.py          the keywords for running and reading, as TypedDicts
    _commands.py          a method of Graph for each command
    _cluster_commands.py  a function for each command that has parts
    generate.py           a function for each model of `generate`

Each function only passes its arguments on, so a new command or option needs no Python code.
"""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

FOLDER = Path(sys.argv[1])
if TYPE_CHECKING:
    from nodekin import _core
else:
    # The package itself cannot be imported before these files exist.
    sys.path.insert(0, str(FOLDER))
    import _core

TYPES = {
    "flag": "bool",
    "whole": "int",
    "size": "int | str",
    "real": "float",
    "text": "str",
    "texts": "str | Iterable[str]",
    "column": "Hashable",
    "columns": "Sequence[Hashable]",
    "file": "Path",
    "files": "Iterable[Path]",
    "measure": "str",
    "measures": "Measures",
    "node": "Hashable",
    "nodes": "Nodes",
    "pairs": "Pairs",
    "links": "Pairs",
    "labels": "Labels",
    "graph": "Base",
}
RESULTS = {
    "matrix": "Matrix",
    "statistics": "dict[str, bool | int | float]",
    "evaluation": "Evaluation",
    "edges": "Graph",
}
IMPORTS = """\
import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypedDict, Unpack
"""
METHOD_IMPORTS = f"""{IMPORTS}
from nodekin._keywords import Running
from nodekin.base import Base, Measures, Predictors
from nodekin.evaluations import Evaluation
from nodekin.lookup import Labels, Nodes, Pairs
from nodekin.matrix import Matrix
from nodekin.running import Path
from nodekin.table import Table
"""


def annotation(command: _core.Command, option: _core.Option) -> str:
    kind = f"Literal{option.choices}" if option.choices else TYPES[option.type.name]
    if option.name == "attributes":  # Also any kind of data frame.
        return "Any"
    if kind == "Measures" and command.takes_functions:
        kind = "Predictors"
    return kind if option.required else f"{kind} | None"


def explained(option: _core.Option) -> str:
    default = f" (default: {option.default_text})" if option.default_text else ""
    return f"{option.help}{default}."


def own_options(command: _core.Command) -> list[_core.Option]:
    return [one for one in command.options if one.offered and one.group != "Running"]


def function(command: _core.Command, name: str, call: str, first: str = "", more: str = "") -> str:
    """`call` has {} for the name and the keywords. `first` and `more` are extra parameters."""
    options = own_options(command)
    by_position = [one for name in command.arguments for one in options if one.name == name]

    def parameter(option: _core.Option) -> str:
        default = "" if option.required else " = None"
        return f"{option.keyword}: {annotation(command, option)}{default}"

    named = [parameter(one) for one in options if one.name not in command.arguments]
    named += filter(None, [more])
    parameters = [*filter(None, [first]), *map(parameter, by_position), *(["*"] if named else [])]
    parameters += [*named, "**running: Unpack[Running]"]
    result = RESULTS.get(command.gives.name, "Folder | Table" if more else "Table")
    keywords = ", ".join(f"{one.keyword!r}: {one.keyword}" for one in options)
    helps = "".join(f"    {one.keyword}: {explained(one)}\n" for one in options)
    return (
        f"def {name}({', '.join(parameters)}) -> {result}:\n"
        f'    """{command.summary}.\n\n{helps}    """\n'
        f"    result: {result} = {call.format(f'{command.name!r}, {{{keywords}, **running}}')}\n"
        f"    return result\n"
    ).replace("{, ", "{")


def typed_keywords(name: str, base: str, command: _core.Command, groups: set[str]) -> str:
    rows = "".join(
        f'    {one.keyword}: {annotation(command, one)}\n    """{explained(one)}"""\n'
        for one in command.options
        if one.offered and one.group in groups
    )
    return f"class {name}({base}, total=False):\n{rows}"


def write(name: str, about: str, *pieces: str) -> None:
    heading = f'"""{about} Generated from the tables of commands; do not edit."""\n'
    (FOLDER / name).write_text("\n\n".join([heading, *pieces]), encoding="utf-8")


def main() -> None:
    offered = [one for one in _core.commands() if one.offered and one.gives.name != "nothing"]
    on_graph = {one.name.replace(" ", "_"): one for one in offered if one.takes_graph}
    [read] = (one for one in _core.commands() if one.name == "read")
    write(
        "_keywords.py",
        "The keywords that every call takes, and those for reading a graph.",
        IMPORTS,
        "Path = str | os.PathLike[str]\n",
        typed_keywords("Running", "TypedDict", read, {"Running"}),
        typed_keywords("Reading", "Running", read, {one.group for one in own_options(read)}),
    )

    methods = (function(one, name, "self._ask({})", "self") for name, one in on_graph.items())
    body = textwrap.indent("\n".join(methods), "    ")
    write("_commands.py", "A graph's commands.", METHOD_IMPORTS, f"class Commands(Base):\n{body}")

    with_parts = {name: one for name, one in on_graph.items() if one.has_parts}
    where = "folder: Path | None = None, client: Connection = None, parts: int | None = None"
    functions = []
    for name, one in with_parts.items():
        given = "graphs" if one.takes_several else "graph"
        first = f"{given}: Graph" + (" | Iterable[Graph]" if one.takes_several else "")
        call = f"on_cluster({given}, {{}}, folder, client, parts)"
        functions.append(function(one, name, call, first, where))
    write(
        "_cluster_commands.py",
        "The commands that run on a cluster.",
        METHOD_IMPORTS + "from nodekin.cluster.dispatch import on_cluster\n"
        "from nodekin.cluster.filling import Folder\n"
        "from nodekin.cluster.session import Connection\n"
        "from nodekin.graph import Graph\n",
        f"__all__ = {list(with_parts)}\n",
        *functions,
    )

    models = {one.name.split()[-1]: one for one in offered if one.gives.name == "edges"}
    write(
        "generate.py",
        "Seeded synthetic graphs, on the nodes 0 to n − 1.",
        METHOD_IMPORTS + "from nodekin.graph import Graph, generated\n",
        f"__all__ = {list(models)}\n",
        *(function(one, name, "generated({})") for name, one in models.items()),
    )


main()
