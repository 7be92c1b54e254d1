"""Preloaded by the tests' workers. It logs what a worker does, and can hold it at a part.

While the file `allowed` exists, only that many parts may begin. A worker at any later one says so
in a file `held-PID`, and waits. So a test can act at an exact point of a run.
"""

import gc
import os
import time
import weakref
from pathlib import Path

from nodekin import _core
from nodekin.cluster import maker, plugin

CONTROL = Path(os.environ["NODEKIN_TEST_CONTROL"])


def take_ticket(ticket=0):
    try:
        (CONTROL / f"ticket-{ticket}").touch(exist_ok=False)
    except FileExistsError:
        return take_ticket(ticket + 1)
    return ticket


def wait_at_gate():
    try:
        allowed = int((CONTROL / "allowed").read_text())
    except FileNotFoundError:
        return
    if take_ticket() >= allowed:
        (CONTROL / f"held-{os.getpid()}").touch()
        while (CONTROL / "allowed").exists():
            time.sleep(0.01)


def watch(owner, name, event):
    original = getattr(owner, name)

    def watched(*arguments, **keywords):
        with (CONTROL / "events").open("a") as log:
            log.write(f"{event} {os.getpid()}\n")
        if event == "part":
            wait_at_gate()
        return original(*arguments, **keywords)

    setattr(owner, name, watched)


def dask_setup(dask_worker):
    # A graph must be freed at once, and not whenever cycles are next collected.
    gc.disable()
    dask_worker.live_graphs = weakref.WeakSet()

    class PartMaker(maker.PartMaker):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            dask_worker.live_graphs.add(self)

    plugin.PartMaker = PartMaker
    watch(plugin, "unpack", "load")
    watch(_core, "start", "prepare")
    watch(maker.PartMaker, "part", "part")
