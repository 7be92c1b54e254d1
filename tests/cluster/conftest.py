"""A real `dask scheduler` and real `dask worker` processes, all on free ports of loopback."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from distributed import Client

import nodekin as nk

PACKAGE = str(Path(nk.__file__).parent.parent)
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition):
    """The deadline only ends a test that has failed."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "this never came true"
        time.sleep(0.02)


class Farm:
    until = staticmethod(until)

    def __init__(self, folder):
        self.folder = folder
        self.control = folder / "control"
        self.control.mkdir()
        self.processes = []
        self.workers = {}
        self.usual = {}
        self.client = None

    def start(self, **variables):
        # The scheduler has no nodekin.
        file = self.folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", 0, "--scheduler-file", file, **variables)
        until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def _dask(self, *words, **variables):
        home = self.folder / f"process-{len(self.processes)}"
        home.mkdir()
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        environment |= {"DASK_TEMPORARY_DIRECTORY": str(self.folder), **variables}
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def add_worker(self, threads=1, *, nodekin=True, before=""):
        """Returns its process id. `before` is code for it to run before it joins."""
        words = ["worker", self.address, "--no-nanny", "--nthreads", threads]
        words += ["--memory-limit", "4GB"]
        variables = {}
        if nodekin:
            words += ["--preload", Path(__file__).with_name("probe.py")]
            variables = {"PYTHONPATH": PACKAGE, "NODEKIN_TEST_CONTROL": str(self.control)}
        if before:
            words += ["--preload", before]
        process = self._dask(*words, **variables)
        self.workers[process.pid] = process
        return process.pid

    def kill(self, pid):
        process = self.workers.pop(pid)
        process.kill()
        process.wait()

    def addresses(self):
        return sorted(self.client.nthreads())

    def settle(self):
        until(lambda: len(self.addresses()) == len(self.workers))

    def reset(self):
        """Two idle workers, of one thread and of two."""
        (self.control / "allowed").unlink(missing_ok=True)
        for pid in self.workers.keys() - self.usual.values():
            self.kill(pid)
        for threads in (1, 2):
            if self.usual.get(threads) not in self.workers:
                self.usual[threads] = self.add_worker(threads)
        self.settle()
        until(self.is_idle)
        for file in self.control.iterdir():
            file.unlink()

    def is_idle(self):
        """Whether no worker runs a task, stores data or has a graph in memory."""

        def remains(dask_worker):
            held = len(dask_worker.live_graphs)
            return held + len(dask_worker.data) + dask_worker.state.executing_count

        return not any(self.client.run(remains).values())

    def events(self, kind):
        """How often each worker did this."""
        file = self.control / "events"
        lines = file.read_text().splitlines() if file.exists() else []
        return Counter(int(pid) for event, pid in map(str.split, lines) if event == kind)

    def held(self):
        return [int(file.name[5:]) for file in self.control.glob("held-*")]

    @contextmanager
    def holding_after(self, parts):
        (self.control / "allowed").write_text(str(parts))
        try:
            yield
        finally:
            (self.control / "allowed").unlink()

    def interrupted(self, call, action, after=2):
        """The result of `call`, with `action` done while both workers are held at a part."""
        with ThreadPoolExecutor(1) as pool:
            with self.holding_after(after):
                running = pool.submit(call)
                until(lambda: len(self.held()) >= 2 or running.done())
                if not running.done():
                    action()
            result = running.result()
        assert self.held(), "the run ended before it could be held"
        return result

    def close(self):
        if self.client:
            self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@contextmanager
def running_farm(folder, **variables):
    farm = Farm(folder)
    try:
        farm.start(**variables)
        yield farm
    finally:
        farm.close()


@pytest.fixture(name="until")
def until_without_a_farm():
    return until


@pytest.fixture(scope="session")
def lasting_farm(tmp_path_factory):
    with running_farm(tmp_path_factory.mktemp("farm")) as farm:
        yield farm


@pytest.fixture
def farm(lasting_farm):
    lasting_farm.reset()
    return lasting_farm


@pytest.fixture
def empty_farm(tmp_path):
    """A scheduler of its own, without workers, where a task waits a second for one."""
    with running_farm(tmp_path, DASK_DISTRIBUTED__SCHEDULER__NO_WORKERS_TIMEOUT="1s") as farm:
        yield farm


@pytest.fixture(scope="session")
def graph_file(tmp_path_factory):
    """Weighted, with hubs, and large enough for `auto` to search a pool of candidates."""
    path = tmp_path_factory.mktemp("graph") / "graph.tsv"
    words = ["generate", "powerlaw", "--nodes", "5000", "--edges", "2", "-o", path]
    subprocess.run([Path(PACKAGE).parent / "nodekin", *words], check=True, capture_output=True)
    return path


@pytest.fixture(scope="session")
def graph(graph_file):
    return nk.read(graph_file)


@pytest.fixture(scope="session")
def same():
    """Checks that a folder or a table has exactly this table's rows, in its order."""

    def check(actual, expected):
        wanted = expected.to_arrow()
        found = actual.to_arrow() if isinstance(actual, nk.Table) else pq.read_table(Path(actual))
        assert found.column_names == wanted.column_names
        assert found.to_pydict() == wanted.to_pydict()

    return check


@pytest.fixture(scope="session")
def snapshot():
    """What would show that a folder's files had been touched."""
    return lambda folder: {
        file.name: (file.stat().st_ino, file.stat().st_mtime_ns, file.read_bytes())
        for file in folder.iterdir()
    }
