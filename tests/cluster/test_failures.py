"""Workers and clients that die, join late, differ or run short of memory."""

import json
import signal
import socket
import sys
from functools import partial

import dask
import psutil
import pytest
from distributed import Client, LocalCluster

import nodekin as nk
from nodekin import _core, cluster
from nodekin.cluster import plugin
from nodekin.cluster.scheduled import ScheduledWorkers

QUERIES = [("similar", "redd"), ("predict", "aa"), ("predict", "auto")]
WEAK = """
from nodekin import _core
lowest = _core.simd_levels()[-1]
_core.use_simd_level(lowest)
_core.simd_levels = lambda: [lowest]
"""


def replace_one(farm):
    """Kills a worker at its part, and waits until a new one is at a part too."""
    farm.kill(farm.held()[0])
    newcomer = farm.add_worker()
    farm.until(lambda: newcomer in farm.held())


@pytest.mark.parametrize(("command", "measure"), QUERIES)
def test_a_worker_is_killed_and_replaced(farm, graph, same, tmp_path, command, measure):
    ask = partial(getattr(cluster, command), graph, measure, k=5, client=farm.client, parts=6)
    folder = farm.interrupted(partial(ask, folder=tmp_path / "out"), partial(replace_one, farm))
    same(folder, getattr(graph, command)(measure, k=5))
    assert list(farm.events("load").values()) == list(farm.events("prepare").values()) == [1] * 3


def test_every_worker_is_killed(farm, graph, same):
    """No worker has the graph then."""

    def replace_all():
        for pid in farm.held():
            farm.kill(pid)
        farm.add_worker()

    ask = partial(cluster.predict, graph, "aa", client=farm.client, parts=6)
    same(farm.interrupted(ask, replace_all), graph.predict("aa"))


def test_a_late_worker_gets_a_part_that_waits_on_a_busy_one(farm, graph, same):
    """Dask has no task in its queue, as it has given two to the worker with two threads."""

    def add_one():
        newcomer = farm.add_worker()
        farm.until(lambda: newcomer in farm.held())

    ask = partial(cluster.predict, graph, "aa", client=farm.client, parts=3)
    same(farm.interrupted(ask, add_one, after=0), graph.predict("aa"))
    assert farm.events("part") == dict.fromkeys(farm.workers, 1)


def test_eight_workers_all_work_and_none_is_lost(farm, graph, same):
    for _ in range(6):
        farm.add_worker()
    farm.settle()
    ask = partial(cluster.predict, graph, "aa", client=farm.client)
    found = farm.interrupted(ask, lambda: farm.until(lambda: len(farm.held()) == 8), after=0)
    same(found, graph.predict("aa"))
    assert found.notes == graph.predict("aa").notes
    assert farm.events("load") == farm.events("prepare") == dict.fromkeys(farm.workers, 1)
    assert farm.events("part").total() == 16


def test_an_adaptive_cluster_that_starts_with_no_worker(graph, same, tmp_path):
    with (
        dask.config.set(temporary_directory=str(tmp_path)),
        LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        workers.adapt(minimum=0, maximum=2, interval="100ms", wait_count=50)
        folder = cluster.similar(graph, "redd", k=5, folder=tmp_path / "out", client=client)
    same(folder, graph.similar("redd", k=5))
    assert (folder.notes[0], folder.parts) == ("waiting for a worker", 16)


def test_a_worker_is_killed_in_an_evaluation(farm, lesmis, same):
    graph = nk.read(lesmis)
    ask = partial(cluster.evaluate_links, graph, "aa,auto", runs=6, client=farm.client, parts=6)
    found = farm.interrupted(ask, lambda: farm.kill(farm.held()[0]))
    same(found, graph.evaluate_links("aa,auto", runs=6))


def test_a_closing_worker_stops_its_task_without_failing_the_run(farm, graph, same):
    async def close(dask_worker):
        await dask_worker.plugin_remove("nodekin")

    ask = partial(cluster.predict, graph, "aa", client=farm.client)
    same(farm.interrupted(ask, partial(farm.client.run, close)), graph.predict("aa"))


def test_a_task_that_keeps_losing_workers_ends_the_run(farm, graph):
    def allow(failures, dask_scheduler):
        dask_scheduler.allowed_failures = failures

    ask = partial(cluster.predict, graph, "aa", client=farm.client)
    farm.client.run_on_scheduler(allow, 0)
    try:
        with pytest.raises(nk.Error, match=r"died at the same task.*--memory-limit"):
            farm.interrupted(ask, lambda: farm.kill(farm.held()[0]))
    finally:
        farm.client.run_on_scheduler(allow, 3)


def kill_midway(farm, nodekin, *words):
    def makers(dask_worker):
        return len(dask_worker.plugins["nodekin"].by_key)

    with farm.holding_after(2), nodekin.start(*words, "--scheduler", farm.address) as client:
        try:
            farm.until(lambda: len(farm.held()) == 2 or client.poll() is not None)
        finally:
            client.kill()
        assert client.wait() == -signal.SIGKILL, client.stderr.read()
        farm.until(lambda: not any(farm.client.run(makers).values()))
    farm.until(farm.is_idle)


@pytest.mark.parametrize(("command", "measure"), QUERIES)
def test_the_client_is_killed_and_rerun(
    farm, nodekin, graph, graph_file, same, snapshot, tmp_path, command, measure
):
    kill_midway(farm, nodekin, command, graph_file, "-m", measure, "-k", 5, "-o", "out")
    out = tmp_path / "out"
    before = snapshot(out)
    assert len(before) == 3, "the description and two of four parts"
    with pytest.raises(nk.Error, match="2 of its 4 parts"):
        cluster.read(out)

    # Another number of parts is what another number of workers would choose.
    folder = getattr(cluster, command)(graph, measure, k=5, folder=out, client=farm.client, parts=9)
    expected = getattr(graph, command)(measure, k=5)
    same(folder, expected)
    assert set(expected.notes) <= set(folder.notes)
    assert (folder.parts, folder.written) == (4, 2)
    assert before.items() < snapshot(out).items()


def test_the_client_is_killed_in_an_evaluation(farm, nodekin, lesmis, tmp_path):
    words = ["evaluate", "links", *[lesmis] * 4, "-m", "aa", "--runs", 3]
    kill_midway(farm, nodekin, *words, "-o", "out.tsv")
    assert not list(tmp_path.iterdir())
    nodekin(*words, "-o", "out.tsv", "--scheduler", farm.address)
    assert (tmp_path / "out.tsv").read_text() == nodekin(*words).out


def test_ctrl_c_stops_the_workers(farm, nodekin, large, tmp_path):
    words = ["similar", large, "-m", "katz", "-o", "out", "--scheduler", farm.address]
    with nodekin.start(*words) as client:
        try:
            farm.until(lambda: len(farm.events("part")) == 2 or client.poll() is not None)
            client.send_signal(signal.SIGINT)
            assert client.wait(60) == 130
        finally:
            client.kill()
        assert client.stderr.read().endswith(b"nodekin: interrupted\n")
    farm.until(farm.is_idle)
    # A part takes about a minute.
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["_nodekin.json"]


@pytest.fixture
def alter(farm):
    """Sets an attribute of a module on some workers, for one test."""

    def swap(module, name, value):
        owner = sys.modules[module]
        setattr(owner, f"usual_{name}", getattr(owner, name))
        setattr(owner, name, value)

    def restore(module, name):
        owner = sys.modules[module]
        setattr(owner, name, getattr(owner, f"usual_{name}"))

    changes = []

    def change(workers, module, name, value):
        farm.client.run(swap, module, name, value, workers=workers)
        changes.append((workers, module, name))

    yield change
    for workers, module, name in changes:
        farm.client.run(restore, module, name, workers=workers)


def test_all_use_the_level_of_the_weakest(farm, graph, same, tmp_path):
    best, *_, lowest = _core.simd_levels()
    farm.add_worker(before=WEAK)
    farm.settle()
    folder = cluster.similar(graph, "redd", k=3, folder=tmp_path / "out", client=farm.client)
    assert json.loads((folder.path / "_nodekin.json").read_text())["simd"] == lowest
    assert farm.events("prepare").keys() == farm.workers.keys()
    _core.use_simd_level(lowest)
    try:
        graph.forget()
        same(folder, graph.similar("redd", k=3))
    finally:
        _core.use_simd_level(best)
        graph.forget()


def test_late_workers_that_cannot_serve_are_left_out(farm, graph, same, tmp_path, caplog):
    def add_two():
        farm.add_worker(before=WEAK)
        farm.add_worker(nodekin=False)
        farm.until(lambda: caplog.text.count("leaving out") == 2)

    caplog.set_level("INFO", "nodekin")
    ask = partial(cluster.similar, graph, "redd", folder=tmp_path / "out", client=farm.client)
    same(farm.interrupted(partial(ask, parts=8), add_two), graph.similar("redd"))
    assert f"lacks the SIMD level {_core.simd_levels()[0]}" in caplog.text
    assert "cannot use nodekin: No module named 'nodekin'" in caplog.text
    assert len(farm.events("part")) == 2


def test_workers_of_another_version(farm, alter, graph, same):
    first, second = farm.addresses()
    alter([first], "nodekin", "__version__", "0.0.1")
    found = cluster.predict(graph, "aa", client=farm.client)
    same(found, graph.predict("aa"))
    assert f"leaving out the worker {first}" in found.notes[0]
    alter([second], "nodekin", "__version__", "0.0.1")
    with pytest.raises(nk.Error, match=r"no worker can do the work.*has version 0.0.1"):
        cluster.predict(graph, "aa", client=farm.client)


def test_a_worker_with_other_scores_is_left_out(farm, alter, graph, same, tmp_path):
    ask = partial(cluster.similar, graph, "redd", k=2, folder=tmp_path / "out", client=farm.client)
    for part in list(ask().path.glob("part-*"))[1:]:
        part.unlink()

    def start(engine, request, call):
        from nodekin import _core

        request.set_text("measure", b"redd:d=2")
        return _core.usual_start(engine, request, call)

    alter(farm.addresses()[:1], "nodekin._core", "start", start)
    folder = ask()
    assert sum("gives other scores" in note for note in folder.notes) == 1
    same(folder, graph.similar("redd", k=2))


def test_an_engine_error_arrives_as_itself(farm, tmp_path):
    signed = nk.Graph([(1, 2, -1.0), (2, 3, 2.0), (3, 4, 1.0)], name="signed")
    with pytest.raises(nk.Error) as alone:
        signed.similar("redd")
    with pytest.raises(nk.Error) as spread:
        cluster.similar(signed, "redd", folder=tmp_path / "out", client=farm.client)
    assert (spread.type, str(spread.value)) == (alone.type, str(alone.value))
    assert not (tmp_path / "out").exists()
    farm.until(farm.is_idle)
    with pytest.raises(nk.Error, match=r"^signed: waa reads weights"):
        cluster.evaluate_links([signed], "waa", client=farm.client)


def test_the_workers_memory_limit_is_the_engines(farm, large):
    graph = nk.read(large)
    with pytest.raises(nk.Error, match=r"limit is 3\.19 GB .*what the worker's --memory-limit"):
        cluster.predict(graph, "simrank", client=farm.client)
    with pytest.raises(nk.Error, match=r"100 MB \(`memory`\)(?!.*worker)"):
        cluster.predict(graph, "simrank", client=farm.client, memory=10**8)


def test_a_graph_too_large_for_the_workers_is_not_sent(farm, graph, monkeypatch):
    monkeypatch.setattr(plugin, "USABLE_MEMORY", 1e-5)
    with pytest.raises(nk.Error, match="needs a --memory-limit above"):
        cluster.predict(graph, "aa", client=farm.client)
    assert not farm.events("load")


def test_no_workers_and_then_no_scheduler(empty_farm, graph, monkeypatch):
    with pytest.raises(nk.Error, match="had no running worker for 1 seconds"):
        cluster.predict(graph, "aa", client=empty_farm.client)
    submit = ScheduledWorkers._submit

    def submit_and_kill(*arguments):
        future = submit(*arguments)
        empty_farm.scheduler.kill()
        return future

    monkeypatch.setattr(ScheduledWorkers, "_submit", submit_and_kill)
    with (
        Client(empty_farm.address, set_as_default=False) as client,
        pytest.raises(nk.Error, match="the connection to the Dask scheduler is lost"),
    ):
        cluster.predict(graph, "aa", client=client)


def test_an_unreachable_scheduler(graph):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(nk.Error, match="cannot reach a Dask scheduler"):
                cluster.predict(graph, "aa", client=address)


def test_a_local_run_has_no_socket_and_no_child_and_takes_ctrl_c(nodekin, large, until, tmp_path):
    words = ["similar", large, "-m", "katz", "-o", "out", "--scheduler", "local"]
    with nodekin.start(*words) as client:
        try:
            until(lambda: (tmp_path / "out/_nodekin.json").exists() or client.poll() is not None)
            process = psutil.Process(client.pid)
            assert (process.net_connections("all"), process.children()) == ([], [])
            client.send_signal(signal.SIGINT)
            assert client.wait() == 130
        finally:
            client.kill()
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["_nodekin.json"]
