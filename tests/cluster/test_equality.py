"""A cluster gives exactly what one machine gives."""

import copy
from functools import partial
from types import SimpleNamespace

import networkx
import numpy as np
import pyarrow as pa
import pytest

import nodekin as nk
from nodekin import _core, cluster
from nodekin.cluster import filling, scheduled, serialised

QUERIES = [("similar", "redd"), ("similar", "resg"), ("predict", "aa"), ("predict", "auto")]


@pytest.mark.parametrize(("command", "measure"), QUERIES)
def test_each_source(farm, graph, same, tmp_path, command, measure):
    expected = getattr(graph, command)(measure, k=5)
    folder = getattr(cluster, command)(
        graph, measure, k=5, folder=tmp_path / "out", client=farm.client, parts=7
    )
    same(folder, expected)
    assert (folder.rows, folder.parts, folder.written) == (len(expected), 7, 7)
    assert folder.notes[:-1] == expected.notes
    assert measure != "auto" or any("pool" in note for note in folder.notes)
    # One of the workers has two threads.
    for step in ("load", "prepare"):
        assert farm.events(step) == dict.fromkeys(farm.workers, 1)
    assert farm.events("part").total() == 7
    farm.until(farm.is_idle)


@pytest.mark.parametrize(("command", "measure"), [*QUERIES, ("predict", "cn"), ("similar", "cn")])
def test_the_best_overall(farm, graph, same, command, measure):
    expected = getattr(graph, command)(measure, top=300)
    found = getattr(cluster, command)(graph, measure, top=300, client=farm.client, parts=5)
    same(found, expected)
    assert found.notes == expected.notes
    assert measure != "cn" or len(set(found["score"])) < 30, "this case is for its ties"


@pytest.mark.parametrize(
    "options",
    [
        {"k": 3, "nodes": range(900, 0, -7), "among": range(0, 4000, 3)},
        {"top": 50, "nodes": range(900, 0, -7), "among": range(0, 4000, 3)},
        {"k": 3, "min_score": 0.99999, "seed": 5},
        {"top": 9, "max_divergence": -1.0},
        {"k": 2, "node": 7, "exhaustive": True, "threads": 1},
        {"k": 2, "nodes": []},
    ],
)
def test_options(farm, graph, same, tmp_path, options):
    folder = None if "top" in options else tmp_path / "out"
    found = cluster.similar(graph, "redd", folder=folder, client=farm.client, **options)
    expected = graph.similar("redd", **options)
    same(found, expected)
    assert (len(expected) == 0) == (options.get("nodes") == [] or "max_divergence" in options)
    assert found.notes[: len(expected.notes)] == expected.notes


def kinds_of_graph():
    women = nk.Graph(networkx.davis_southern_women_graph(), two_mode=True)
    arcs = nk.Graph(networkx.gnp_random_graph(60, 0.08, seed=1, directed=True))
    light = nk.Graph(networkx.les_miserables_graph(), min_weight=2)
    return {"two-mode": women, "directed": arcs, "light": light}


@pytest.mark.parametrize("kind", ["two-mode", "directed", "light"])
def test_kinds_of_graph_with_default_measures(farm, same, tmp_path, kind):
    graph = kinds_of_graph()[kind]
    for command in ("similar", "predict"):
        ours, theirs = getattr(cluster, command), getattr(graph, command)
        same(ours(graph, k=4, folder=tmp_path / command, client=farm.client), theirs(k=4))
        same(ours(graph, top=40, client=farm.client), theirs(top=40))


@pytest.mark.parametrize("side", [None, "item", "both"])
def test_sides_and_attributes(farm, same, tmp_path, side):
    edges = np.random.default_rng(1).integers(30, size=(2, 150))
    films = {"item": range(32), "title": [f"={n}" for n in range(32)], "year": range(1990, 2022)}
    graph = nk.Graph({"user": edges[0], "item": edges[1]}, attributes=films)
    options = {"side": side, "show": ["title", "year"]}
    where = {"client": farm.client, "parts": 5}
    each = graph.predict("l3", k=2, **options)
    assert ("side" in each.columns, "target_title" in each.columns) == (side == "both", True)
    same(cluster.predict(graph, "l3", k=2, folder=tmp_path / "out", **options, **where), each)
    same(
        cluster.predict(graph, "l3", top=9, **options, **where),
        graph.predict("l3", top=9, **options),
    )
    scores = cluster.score(graph, each, "pa", show="title", folder=tmp_path / "scores", **where)
    same(scores, graph.score(each, "pa", show="title"))


def test_integer_ids_stay_integers(farm, tmp_path):
    graph = nk.Graph(networkx.relabel_nodes(networkx.karate_club_graph(), lambda n: 100 - 3 * n))
    folder = cluster.similar(graph, "lre", folder=tmp_path / "out", client=farm.address, parts=12)
    assert cluster.read(folder).equals(graph.similar("lre").to_arrow())
    assert cluster.read(folder)["source"].type == pa.int64()


def test_one_side_s_integers_stay_so_beside_the_other_s_text(tmp_path):
    shop = nk.Graph({"user": [7, 7, 8, 8, 9], "item": ["a", "b", "b", "c", "a"]})
    for number, (command, options, integers) in enumerate(
        [
            ("predict", {"measure": "l3", "k": 2}, [True, False]),
            ("predict", {"measure": "l3", "k": 2, "side": "item"}, [False, True]),
            ("similar", {}, [True, True]),
            ("score", {"pairs": [(9, "c")], "measures": "l3"}, [True, False]),
        ]
    ):
        folder = getattr(cluster, command)(shop, **options, folder=tmp_path / str(number), parts=3)
        table = cluster.read(folder)
        assert [kind == pa.int64() for kind in table.schema.types[:2]] == integers
        assert table.to_pydict() == getattr(shop, command)(**options).to_arrow().to_pydict()


def test_scores(farm, graph, same, tmp_path):
    pairs = [(3, 3), *np.random.default_rng(1).integers(4000, size=(999, 2)).tolist()]
    measures = ["aa", "redd:d=2..3", "auto"]
    folder = cluster.score(
        graph, pairs, measures, folder=tmp_path / "out", client=farm.client, parts=10
    )
    same(folder, graph.score(pairs, measures))
    assert folder.parts == 10
    assert farm.events("prepare") == dict.fromkeys(farm.workers, 1)


def test_a_graph_in_many_pieces(farm, graph, same, monkeypatch):
    monkeypatch.setattr(serialised, "BYTES_A_PIECE", 30_000)
    sizes = [serialised.size_of([piece]) for piece in serialised.pack(graph._graph, None)]
    assert len(sizes) > 8
    assert max(sizes) <= 30_000
    same(cluster.predict(graph, "waa", client=farm.client), graph.predict("waa"))


def test_unpacked_pieces_share_the_graphs_memory(graph, monkeypatch):
    monkeypatch.setattr(serialised, "BYTES_A_PIECE", 30_000)
    pieces = serialised.pack(graph._graph, "order")
    arrived = copy.deepcopy(pieces)
    built, extra = serialised.unpack(arrived)
    assert extra == "order"
    np.testing.assert_equal(arrived, pieces)
    targets = [piece["targets"] for piece in arrived if "targets" in piece]
    assert len(targets) > 1
    assert all(np.shares_memory(one, built.parts()["targets"]) for one in targets)


def test_a_request_is_planned_once_and_travels_with_the_graph(farm, graph, tmp_path, monkeypatch):
    """Planning puts a megabyte into the request here, as a fitted model would."""
    plan, message_of, pack = _core.Engine.plan, scheduled.message_of, scheduled.pack
    plans, messages, orders, texts = [], [], [], [b"m" * 10**6]

    def planned(*arguments):
        plans.append(usual := plan(*arguments))
        request = usual.request
        request.set_text("graph", texts[0])
        kept = ("measures", "most_items", "seconds", "take_work")
        return SimpleNamespace(request=request, **{name: getattr(usual, name) for name in kept})

    def recorded(task):
        messages.append(message_of(task))
        return messages[-1]

    monkeypatch.setattr(_core.Engine, "plan", planned)
    monkeypatch.setattr(scheduled, "message_of", recorded)
    monkeypatch.setattr(scheduled, "pack", lambda *given: orders.append(given[1]) or pack(*given))
    monkeypatch.setattr(filling, "ASIDE", filling.ASIDE - {"graph"})
    ask = partial(cluster.predict, graph, "aa", k=2, folder=tmp_path / "out", client=farm.client)
    out = ask(parts=9).path
    assert len(plans) == len(orders) == 1
    assert max(map(len, messages)) < 5000 < 10**6 < len(orders[0].json)
    assert set(farm.events("load").values()) == {1}
    assert (out / "_nodekin.json").stat().st_size < 5000
    (out / "part-000003.parquet").unlink()
    assert (ask().written, len(plans)) == (1, 2)
    texts[0] += b"!"
    with pytest.raises(nk.Error, match="holds results for"):
        ask()


@pytest.mark.parametrize("parts", [None, 2, 99])
def test_an_evaluation(farm, same, lesmis, parts):
    graph = nk.read(lesmis)
    options = {"runs": 5, "holdout": 0.2, "keep_connected": True, "seed": 3}
    expected = graph.evaluate_links("aa,redd,auto", **options)
    found = cluster.evaluate_links(
        graph, "aa,redd,auto", client=farm.client, parts=parts, **options
    )
    same(found, expected)
    same(found.curves, expected.curves)
    same(found.differences, expected.differences)
    assert found.notes == expected.notes
    assert parts is None or farm.events("part").total() == min(parts, 5 * 5)
    assert set(farm.events("load").values()) == {1}


def test_a_study_of_several_graphs(farm, same):
    graphs = list(kinds_of_graph().values())
    found = cluster.evaluate_links(iter(graphs), client=farm.client, runs=4, samples=50, parts=3)
    same(found, nk.concat(graph.evaluate_links(runs=4, samples=50) for graph in graphs))
    farm.until(farm.is_idle)


def test_a_study_reads_only_the_graphs_that_keep_the_workers_busy(farm, lesmis):
    read, counts = [], []

    def graphs():
        for number in range(9):
            read.append(number)
            yield nk.read(lesmis)

    ask = partial(cluster.evaluate_links, graphs(), "aa", runs=1, client=farm.client)
    farm.interrupted(ask, lambda: counts.append(len(read)), after=0)
    assert counts[0] <= 4 < len(read)
    farm.until(farm.is_idle)


def test_given_and_temporal_splits(farm, same):
    edges = np.array(networkx.karate_club_graph().edges)
    log = {"source": edges[:, 0], "target": edges[:, 1], "when": np.arange(len(edges))}
    graph = nk.Graph(log, time="when")
    for options in ({"temporal": True}, {"test": edges[::9]}):
        found = cluster.evaluate_links(graph, "ra", client=farm.client, parts=2, **options)
        same(found, graph.evaluate_links("ra", **options))
