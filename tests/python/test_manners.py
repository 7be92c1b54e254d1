"""Threads, Ctrl-C, progress, notes, pickles, and what the package imports."""

import copy
import io
import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nodekin as nk
from nodekin import running


def test_threads_share_one_graph_and_its_prepared_measure():
    graph = nk.generate.powerlaw(2000)
    with ThreadPoolExecutor(8) as pool:
        tables = list(pool.map(lambda node: graph.similar("lre", node=node), range(64)))
    assert graph._engine.cached() == ["lre"]
    assert list(nk.concat(tables)) == list(graph.similar("lre", nodes=range(64)))


def test_a_graph_keeps_only_recent_measures(lesmis):
    graph = nk.read(lesmis)
    first, second = graph.similar("aa"), graph.similar("aa")
    assert first.notes == second.notes
    assert "aa ignores the weights" in second.notes
    graph.similar("aa", seed=2)
    assert graph._engine.cached() == ["aa", "aa"]
    graph.forget()
    assert graph._engine.cached() == []
    with pytest.raises(nk.Error):
        graph.similar("simrank", memory=100)
    assert graph._engine.cached() == []
    sweep = [f"redd:d={d}" for d in range(11, 1, -1)]
    graph.score([], "redd:d=2..11")
    assert graph._engine.cached() == sweep
    graph.similar("aa")
    assert graph._engine.cached() == ["aa", *sweep[:7]]


def interrupt_when(ready):
    """Sends Ctrl-C from another thread, which needs the GIL to get there."""

    def send():
        ready.wait(60)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=send).start()


def test_long_work_shows_a_bar_and_stops_at_ctrl_c(large, monkeypatch):
    drawn = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "%|" in text:
                drawn.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(running, "SECONDS_BEFORE_BAR", 0)
    graph = nk.read(large)
    interrupt_when(drawn)
    with pytest.raises(KeyboardInterrupt):
        graph.similar("ppr", exhaustive=True, threads=1)
    assert drawn.is_set()
    assert "will take about" in sys.stderr.getvalue()
    assert "nodekin" not in [thread.name for thread in threading.enumerate()]
    assert len(graph.similar("cn", node=1)) == 10


def test_notes_are_logged_and_not_printed(lesmis, caplog, capfd):
    with caplog.at_level(logging.INFO, "nodekin"):
        graph = nk.read(lesmis)
        table = graph.predict()
    assert caplog.messages == [graph.summary, *table.notes]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_pickled_graph_answers_alike(protocol):
    draw = np.random.default_rng(1).integers
    table = {"user": draw(20, size=200), "item": [("film", n) for n in draw(30, size=200).tolist()]}
    table |= {"rating": draw(1, 6, 200), "time": np.arange(200)}
    graph = nk.Graph(table, min_weight=2, duplicates="last", name="ratings")
    again = pickle.loads(pickle.dumps(graph, protocol))
    assert (again.summary, again.info()) == (graph.summary, graph.info())
    assert list(again.predict(k=30)) == list(graph.predict(k=30))
    first, second = (one.evaluate_links("l3", temporal=True) for one in (graph, again))
    assert first.to_pandas().equals(second.to_pandas())
    assert copy.deepcopy(graph) is graph


def test_the_first_stored_format_is_still_read():
    """The state of a pickle in format 1, written out. If this fails, a format has changed."""
    arrays = {
        np.uint64: {"offsets": [0, 1, 2], "name_offsets": [0, 1, 2]}
        | {"alias_offsets": [0], "light_offsets": [0]},
        np.uint32: {
            "targets": [1, 0],
            "light_targets": [],
            "event_sources": [],
            "event_targets": [],
        },
        np.uint8: {"name_bytes": [97, 98], "alias_bytes": [], "sides": []},
        float: {"weights": [2, 2], "event_weights": [], "event_times": []},
    }
    parts = {
        key: np.array(cells, kind) for kind, some in arrays.items() for key, cells in some.items()
    }
    counts = "self_loops duplicates zero_weights negative_weights"
    parts |= dict.fromkeys(f"{counts} event_direction duplicates_rule negative_rule".split(), 0)
    parts |= dict.fromkeys(["directed", "event_mirrored", "unweighted"], False)
    parts |= dict.fromkeys(["negative_example", "summary", "name", "encoding"], "")
    parts |= {"records": 1, "direction_rule": 2, "min_weight": None, "ids": None}
    graph = object.__new__(nk.Graph)
    graph.__setstate__((1, parts))
    assert list(graph.to_networkx().edges(data="weight")) == [("a", "b", 2)]
    version, second = graph.__getstate__()
    assert (version, set(second)) == (3, {*parts, "source_heading", "target_heading", "checksum"})
    with pytest.raises(nk.Error, match="pickled in format 4"):
        graph.__setstate__((4, parts))


def test_only_numpy_is_needed():
    extras = "igraph networkx pandas polars pyarrow scipy sklearn tqdm"
    script = f"""
import sys
sys.modules.update(dict.fromkeys({extras.split()}))
import nodekin
print(*nodekin.Graph([("a", "b"), ("b", "c")]).predict("cn"))
"""
    environment = os.environ | {"PYTHONPATH": str(Path(nk.__file__).parent.parent)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "('a', 'c', 1, 1.0)\n"


@pytest.mark.parametrize("name", ["similar", "explain", "evaluate links", "generate nw"])
def test_a_method_has_its_commands_options(nodekin, name):
    owner = nk.generate if name.startswith("generate") else nk.Graph
    method = getattr(owner, name.removeprefix("generate ").replace(" ", "_"))
    own = nodekin(*name.split(), "--help").out
    own = re.sub(r"(?s)\n(Reading|Output|Running|Tables):.*?\n(?=\n)", "", own)
    flags = {flag.replace("-", "_") for flag in re.findall(r"(?m)^ +(?:-\w, ?)?--?([a-z-]+)", own)}
    keywords = {word.replace("measures", "measure") for word in typing.get_type_hints(method)}
    # The help lists this one under Output.
    flags |= {"save_model"} if "model" in flags else set()
    assert flags - {"help", "manifest"} == keywords - {"return", "running", "source", "target"}
    assert method.__doc__.splitlines()[0].removesuffix(".") in own
