"""Any command of the program, run with this package as the engine's codec."""

import importlib

from nodekin import _core
from nodekin.handover import CommandLine, say_timings
from nodekin.keywords import running_keywords
from nodekin.running import Run


def run(line: CommandLine) -> None:
    first = line.requests[0]
    # A missing library should be told before the work, not after it.
    if (
        output := _core.find_table_format(_core.output_format(first))
    ) is not None and _core.is_binary(output):
        importlib.import_module("nodekin.files.encoder")
    running = Run(running_keywords(first))
    try:
        seconds = running(_core.execute, line.requests)
    finally:
        running.flush_notes()
    say_timings(first, dict(zip(("read", "prepare", "query", "write"), seconds, strict=True)))
