"""Each method gives what its command prints, to the last bit, with the same notes."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nodekin as nk


def records(table):
    def plain(cell):
        return None if isinstance(cell, float) and math.isnan(cell) else cell

    return [dict(zip(table.columns, map(plain, row), strict=True)) for row in table]


@pytest.fixture
def graph(lesmis):
    return nk.read(lesmis)


@pytest.fixture
def agrees(nodekin, graph):
    def check(table, *words):
        finished = nodekin(*words, "--format", "json")
        assert len(table) > 0
        assert records(table) == json.loads(finished.out)
        assert set(table.notes) == set(finished.err.splitlines()) - {graph.summary}

    return check


@pytest.mark.parametrize(
    ("command", "options", "words"),
    [
        ("similar", {}, ""),
        ("similar", {"measure": "redd:d=5", "k": 3}, "-m redd:d=5 -k 3"),
        ("similar", {"measure": "lre", "top": 7}, "-m lre --top 7"),
        ("similar", {"measure": "resg", "max_divergence": 0.1}, "-m resg --max-divergence 0.1"),
        ("predict", {}, ""),
        ("predict", {"node": "Valjean"}, "--node Valjean"),
        ("predict", {"nodes": ["Myriel", "Javert"], "k": 2}, "--node Myriel --node Javert -k 2"),
        ("predict", {"measure": "cn", "min_score": 6}, "-m cn --min-score 6"),
        ("embed", {}, ""),
        ("roles", {"measure": "resg", "k": 3}, "-m resg -k 3"),
        ("roles", {"summary": True}, "--summary"),
        ("embed", {"measure": "redd", "node": "Javert"}, "-m redd --node Javert"),
        ("matrix", {"measure": "aa"}, "-m aa"),
    ],
)
def test_queries(graph, lesmis, agrees, command, options, words):
    agrees(getattr(graph, command)(**options), command, lesmis, *words.split())


def test_every_measure_of_the_engine_scores(graph, lesmis, agrees, write):
    pairs = [("Valjean", "Javert"), ("Myriel", "Myriel"), ("Napoleon", "Cosette")]
    path = write("pairs.csv", "".join(f"{a},{b}\n" for a, b in pairs))
    names = list(nk.measures()[nk.measures().columns[0]])
    assert len(names) > 25
    table = graph.score(pairs, names)
    agrees(table, "score", lesmis, "--pairs", path, "-m", ",".join(names))
    assert records(graph.score(path, names)) == records(table)


def test_explain_and_match(graph, lesmis, agrees, write):
    agrees(graph.explain("Valjean", "Javert"), "explain", lesmis, "Valjean", "Javert")
    agrees(
        graph.explain("Myriel", "Javert", "aa"), "explain", lesmis, "Myriel", "Javert", "-m", "aa"
    )
    other = nk.read(write("other.csv", "source,target\na,b\nb,c\nb,d\nd,e\n"))
    table = graph.match(other, k=2, among=["a", "b", "d"])
    table.notes += (other.summary,)
    agrees(table, "match", lesmis, other.name, "-k", 2, "--among", write("among", "a\nb\nd\n"))


def test_evaluations(graph, lesmis, agrees, write):
    agrees(
        graph.evaluate_links(runs=2, seed=5), "evaluate", "links", lesmis, "--runs=2", "--seed=5"
    )
    links = graph.evaluate_links(["aa", "lrw:steps=2..3"], runs=3, samples=500, keep_connected=True)
    words = "-m aa,lrw:steps=2..3 --runs 3 --samples 500 --keep-connected"
    agrees(links, "evaluate", "links", lesmis, *words.split())
    test = write("test.csv", "Valjean,Javert\n")
    held = graph.evaluate_links("cn", test=[("Valjean", "Javert")])
    agrees(held, "evaluate", "links", lesmis, "-m", "cn", "--test", test)
    agrees(graph.evaluate_mutual(), "evaluate", "mutual", lesmis)
    noise = graph.evaluate_noise("lre", runs=2, drop=0.2)
    agrees(noise, "evaluate", "noise", lesmis, "-m", "lre", "--runs", 2, "--drop", 0.2)
    labels = {node: len(node) % 3 for node in graph.nodes}
    path = write("labels.csv", "node,label\n" + "".join(f"{n},{c}\n" for n, c in labels.items()))
    for given in (labels, path):
        table = graph.evaluate_labels(given, "resg")
        agrees(table, "evaluate", "labels", lesmis, "-m", "resg", "--labels", path)


def test_info_measures_and_generate(graph, lesmis, nodekin, agrees):
    assert graph.info() == json.loads(nodekin("info", lesmis, "--format", "json").out)
    agrees(nk.measures(), "measures")
    agrees(nk.measures("redd"), "measures", "redd")
    assert nk.__version__ in nodekin("--version").out
    for model in ("nw", "powerlaw"):
        nodekin("generate", model, "--nodes", 200, "--seed", 3, "-o", "made.tsv")
        made = getattr(nk.generate, model)(200, seed=3)
        assert (made.to_scipy() != nk.read(nodekin.folder / "made.tsv").to_scipy()).nnz == 0


@pytest.mark.parametrize("query", ["similar", "predict"])
def test_batches_add_up_to_the_whole(graph, query):
    options = {"nodes": graph.nodes[::-2], "among": graph.nodes[:50], "k": 4}
    batches = list(graph.batches(query, "aa", size=10, **options))
    assert len(batches) == 4
    assert list(nk.concat(batches)) == list(getattr(graph, query)("aa", **options))


def test_threads_may_share_one_iterator_of_batches():
    batches = nk.generate.powerlaw(300, edges=3).batches("similar", "aa", k=1, size=1)
    with ThreadPoolExecutor(4) as pool:
        taken = pool.map(lambda _: [one for part in batches for one in part["source"]], range(4))
    assert sorted(source for some in taken for source in some) == list(range(300))


def test_a_matrix_keeps_the_order_given(graph):
    whole = graph.matrix("redd").to_pandas()
    rows, columns = ["Valjean", "Myriel", "Valjean", "Cosette"], ["Javert", "Cosette"]
    part = graph.matrix("redd", nodes=rows, among=columns)
    assert part.to_pandas().equals(whole.loc[["Valjean", "Myriel", "Cosette"], columns])
    blocks = list(graph.batches("matrix", "redd", size=30))
    np.testing.assert_array_equal(np.vstack(blocks), whole)
    assert next(graph.batches("matrix", "redd", nodes=[])).values.shape == (0, 77)


def test_a_measure_that_skips_a_side_is_refused_before_it_is_prepared():
    graph = nk.Graph([("a", "x"), ("a", "y"), ("b", "y")], two_mode=True)
    with pytest.raises(nk.Error, match="0 or undefined for every pair on one side"):
        graph.similar("spm", memory=1)


def test_errors_have_the_command_lines_words(graph, lesmis, nodekin):
    def message(*words, status):
        return nodekin(*words, "-q", status=status).err.removeprefix("nodekin: ").strip()

    with pytest.raises(nk.Error, match="did you mean 'Valjean'") as unknown:
        graph.similar(node="Valjaen")
    assert str(unknown.value).endswith("skip_unknown=True goes on without it")
    assert unknown.value.args[0] == message("similar", lesmis, "--node", "Valjaen", status=1)
    with pytest.raises(nk.Error) as half_a_pair:
        graph.explain("Valjaen", "Javert")
    assert "skip" not in str(half_a_pair.value)
    assert str(half_a_pair.value) == message("explain", lesmis, "Valjaen", "Javert", status=1)
    with pytest.raises(nk.UsageError) as misspelt:
        graph.predict("jacard")
    assert misspelt.value.args[0] in message("predict", lesmis, "-m", "jacard", status=2)
    with pytest.raises(FileNotFoundError) as absent:
        nk.read("absent.csv")
    assert str(absent.value) == message("info", "absent.csv", status=1)
    with pytest.raises(ValueError, match="needs about"):
        graph.matrix("katz", memory=1000)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda g: g.similar(k=0), nk.UsageError, "`k`: expected a whole number, 1 or more"),
        (lambda g: g.similar(threads=10**9), nk.UsageError, "from 1 to 4096"),
        (lambda g: g.similar(k=2.5), TypeError, "integer"),
        (lambda g: g.similar(k=1, top=1), nk.UsageError, "not both"),
        (lambda g: g.similar(nodes="Valjean"), TypeError, "several nodes"),
        (lambda g: g.similar(thread=2), TypeError, "'thread'"),
        (lambda g: g.embed(among=[]), TypeError, "'among'"),
        (lambda g: g.score(["ab"], "aa"), TypeError, "each row"),
        (lambda g: g.score([], []), nk.UsageError, "at least one"),
        (lambda g: g.score([], ["zz"]), nk.UsageError, "^`measures`: unknown measure"),
        (lambda g: g.score([], [len]), TypeError, "name of a measure"),
        (lambda g: g.evaluate_links({}), nk.UsageError, "at least one"),
        (lambda g: g.batches("predict", top=5), nk.UsageError, "not top"),
        (lambda g: g.match("other.csv"), TypeError, "another nodekin.Graph"),
        (lambda g: g.evaluate_links(test=[("a", "b", 0)]), nk.UsageError, "two columns"),
    ],
)
def test_a_wrong_call_is_refused(graph, call, error, words):
    with pytest.raises(error, match=words):
        call(graph)


def test_unknown_nodes_can_be_skipped(graph):
    pairs = [("Valjean", "nobody"), ("Myriel", "Javert")]
    table = graph.score(pairs, "cn", skip_unknown=True)
    assert list(table) == [("Myriel", "Javert", 1)]
    assert "1 unknown node skipped: 'nobody'" in table.notes
    labels = {"nobody": 1, "Myriel": 1, "Javert": 1, "Cosette": None}
    assert graph.evaluate_labels(labels, "lre", skip_unknown=True).means("precision@10")["lre"] == 1


def test_a_name_that_is_also_an_id_is_noted(write):
    graph = nk.read(write("g.net", '*Vertices 3\n1 "2"\n2 "1"\n3 "c"\n*Edges\n1 3\n2 3\n'))
    table = graph.similar("cn", node=1)
    assert list(table) == [("1", "2", 1, 1)]
    assert any("label or another's id" in note for note in table.notes)
    assert graph.score([(3, "c")], "cn")["source"][0] == "c"
