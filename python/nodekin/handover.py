"""The commands that the `nodekin` program hands over: `report`, `--paper`, `--scheduler`, and any
that reads or writes Parquet, Arrow or a workbook.

Its arguments are its version, the number of words on its command line, those words, and then a
JSON array of checked requests, one for each graph, in pieces.
"""

import importlib
import json
import logging
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nodekin import _core
from nodekin.notes import note_of
from nodekin.running import LOG

FAILED, BAD_USAGE, INTERRUPTED = 1, 2, 130
# What to install when a module is missing: all that its feature needs. A user who installed from a
# wheel or a git URL has no folder from which to ask for an extra.
PACKAGES = {
    **dict.fromkeys(["dask", "distributed"], "distributed pyarrow"),
    **dict.fromkeys(["pyarrow", "python_calamine"], "pyarrow python-calamine"),
}
REPORT_PACKAGES = "jinja2 matplotlib networkx scipy"


@dataclass
class CommandLine:
    words: list[str]
    """As typed, after the program's name."""
    requests: list[_core.Request]


def parse(arguments: Sequence[str]) -> CommandLine:
    if len(arguments) < 3 or not arguments[1].isdecimal():
        raise _core.UsageError("this program serves `nodekin`; see `nodekin --help`")
    version, count, *rest = arguments
    if version != _core.version():
        raise _core.Error(
            f"the program is version {version} and the Python package {_core.version()}; "
            "install both from one source"
        )
    requests = json.loads("".join(rest[int(count) :]))
    return CommandLine(
        rest[: int(count)], [_core.Request.from_json(json.dumps(one)) for one in requests]
    )


class Notes(logging.Handler):
    """Prints notes as the program does."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def say(text: str) -> None:
    readable = os.fsencode(text).decode(errors="replace")
    print(*map(_core.printable, readable.split("\n")), sep="\n", file=sys.stderr)


def say_timings(request: _core.Request, seconds: Mapping[str, float]) -> None:
    for phase, spent in seconds.items() if request.get("timings") else ():
        say(f"timing {phase} {spent:.6f}")


def perform(line: CommandLine) -> None:
    first = line.requests[0]
    if first.given("paper"):
        module = "paper"
    elif first.given("scheduler"):
        module = "cluster"
    else:
        module = "report" if first.command.gives == _core.Gives.page else "files.command"
    if not first.get("quiet"):
        LOG.addHandler(Notes())
        LOG.setLevel(logging.INFO)
        LOG.propagate = False
    try:
        importlib.import_module(f"nodekin.{module}").run(line)
    except ModuleNotFoundError as error:
        packages = PACKAGES.get((error.name or "").partition(".")[0], REPORT_PACKAGES)
        raise _core.Error(
            f"this needs the Python package {error.name}; run `pip install {packages}`"
        ) from None


def main() -> int:
    """Returns the program's exit status."""
    try:
        perform(parse(sys.argv[1:]))
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        say("nodekin: interrupted")
        return INTERRUPTED
    except _core.Error as error:
        say(f"nodekin: {note_of(error)}")
        return BAD_USAGE if isinstance(error, _core.UsageError) else FAILED
    except (OSError, MemoryError) as error:
        say(f"nodekin: {str(error) or 'out of memory'}")
        return FAILED
    return 0
