"""Every kind of input gives the graph that its file gives, and its ids come back unchanged."""

import datetime
import io

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import nodekin as nk


def content(graph):
    """All of the summary but the source's name, the names in node order, and the weights."""
    names = list(map(str, graph.nodes))
    return graph.summary.split(": ", 1)[1], names, graph.to_scipy().toarray().tolist()


TABLES = {
    "pandas": lambda frame: frame,
    "objects": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype(dict.fromkeys(frame.columns[:2], "category")),
    "polars": pl.from_pandas,
    "arrow": lambda frame: pa.concat_tables([pa.table(frame)[:1], pa.table(frame)[1:]]),
    "batch": lambda frame: pa.record_batch(pa.table(frame).to_pydict()),
    "dictionary": lambda frame: frame.to_dict("list"),
}
FILES = [
    ("source,target\nb,a\nc,a\nb,a\nÉ,c\nc,c\n", {}),
    ("from,to,weight\n10,9,1.5\n-3,10,2\n9,10,1\n9000000000000,9,0\n", {"directed": True}),
    ("to,id,from,Amount (EUR)\n1,7,2,3\n2,8,3,4\n2,9,3,1\n", {"duplicates": "max"}),
    ("sender,receiver,date\na,b,2024-01-31\na,b,2024-02-01\nb,c,2024-02-02\n", {}),
    ("user,item,rating\n1,1,5\n1,2,3\n3,2,4\n", {}),
    ("user,item\nann,x\nbob,x\nx,ann\n", {}),
    ("p,q,r,s\n1,2,3,x\n2,3,-4,y\n3,4,1,z\n", {"columns": ["q", "p", "r"], "negative": "abs"}),
    ("source,target,weight\na,b,1\nb,c,\nb,d,3\n", {"missing_weight": "skip", "min_weight": 2}),
    ("source,target,weight\na,b,1\nb,c,\n", {"unweighted": True}),
    ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", {}),
    ("source,target,weight\na,b,2\nb,a,2\n", {}),
    ("from,to,amount\na,b,100\nb,a,5\nb,c,7\n", {}),
    ("who,verb,thing\nash,shades,elm\nelm,shades,fir\noak,shades,fir\n", {"columns": ["who", 3]}),
    ("source,target,date\na,b,2023-05-01\nb,c,2024-02-01\nc,d,2025-01-01\n", {"since": 2024}),
    ("source,target,time,weight\na,b,1,2\nb,c,,\nc,d,9,3\n", {"missing_time": "skip", "until": 5}),
    ("source,target,weight\na,b,2\nb,,\nNA,c,1\nc,a,3\n", {"missing_node": "skip"}),
]


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize(("text", "options"), FILES)
def test_a_table_is_read_as_its_file_is(write, kind, text, options):
    table = TABLES[kind](pd.read_csv(io.StringIO(text)))
    expected = nk.read(write("edges.csv", text), **options)
    assert content(nk.Graph(table, **options)) == content(expected)


@pytest.mark.parametrize("name", [int, lambda node: node * 10**12 - 5, "n{}".format, str])
def test_row_order_and_threads_change_nothing(tmp_path, name):
    ends = np.random.default_rng(1).integers(3000, size=(2, 40_000)).tolist()
    frame = pd.DataFrame({"source": map(name, ends[0]), "target": map(name, ends[1])})
    frame.to_csv(tmp_path / "edges.csv", index=False)
    expected = nk.read(tmp_path / "edges.csv")
    for threads in (1, 4):
        graph = nk.Graph(frame.sample(frac=1, random_state=threads), threads=threads)
        assert list(map(str, graph.nodes)) == list(expected.nodes)
        assert (graph.to_scipy() != expected.to_scipy()).nnz == 0


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize(
    "text",
    [
        "paper,author\n1,2\n2,1\n",
        "source,target,label\na,b,1\na,c,0\n",
        "source,target,art\n1,2,0\n2,3,0\n3,4,2\n4,5,1\n",
        "from,to,amount,count\na,b,1,2\n",
    ],
)
def test_a_table_gets_the_question_that_its_file_gets(write, kind, text):
    with pytest.raises(nk.Error) as of_file:
        nk.read(write("edges.csv", text))
    with pytest.raises(nk.Error) as of_table:
        nk.Graph(TABLES[kind](pd.read_csv(io.StringIO(text))))
    assert of_table.value.args[0].code == "ambiguous_input"
    assert "\ntry: " in str(of_table.value)
    assert str(of_table.value).split(": ", 1)[1] == str(of_file.value).split(": ", 1)[1]


def test_a_header_that_was_loaded_as_a_row_is_no_edge():
    text = "source,target\na,b\nb,c\n"
    headless = pd.read_csv(io.StringIO(text), header=None)
    for frame in (headless, pd.read_csv(io.StringIO("Exported,3 March\n" + text))):
        with pytest.raises(nk.Error, match="row 0, counted from 0, looks like the header"):
            nk.Graph(frame)
    assert nk.Graph(headless, columns=[0, 1]).edge_count == 3
    for pair in [("source", "sink"), ("BRCA1", "BRCA2"), ("user1", "item1")]:
        assert nk.Graph([pair, ("a", "b"), ("b", "c")]).edge_count == 3


def test_graphs_and_matrices_agree():
    theirs = nx.les_miserables_graph()
    theirs.add_node("alone")
    weights = nx.to_scipy_sparse_array(theirs)
    expected = nk.Graph(theirs)
    assert list(expected.nodes) == list(theirs)
    assert nx.utils.edges_equal(expected.to_networkx().edges(data=True), theirs.edges(data=True))
    named = [igraph.Graph.from_networkx(theirs, vertex_attr_hashable="name")]
    named.append(nx.to_pandas_adjacency(theirs).iloc[::-1])
    for source in [*named, weights, sparse.coo_matrix(weights), weights.toarray()]:
        graph = nk.Graph(source)
        assert not graph.directed
        assert (graph.to_scipy() != weights).nnz == 0
    assert [list(nk.Graph(source).nodes) for source in named] == [list(theirs)] * 2


def test_ids_of_any_type_come_back():
    ids = [(0, 1), 1, "1", frozenset({2}), datetime.date(2024, 1, 31), b"x", "\udc80", 2**70]
    edges = [("hub", one) for one in ids]
    for source in (nx.Graph(edges), edges):
        graph = nk.Graph(source)
        for one in ids:
            table = graph.similar("cn", node=one, k=99)
            assert table["source"][0] is one
            assert set(table["target"]) == set(ids) - {one}
        assert list(graph.score(edges, "pa")) == [(*edge, len(ids)) for edge in edges]
        assert len(set(graph.similar("cn").to_polars()["source"])) == len(ids)
    assert nk.Graph(nx.path_graph(["", "a", "b"])).predict()["source"][0] == ""


def test_integer_ids_are_found_wherever_they_lie():
    for ids in ([5, 3, 4], [3, 4, 5], [-1, 0, 1], [2**40 - 1, 2**40, 2**40 + 1], [10**15, -7, 0]):
        graph = nk.Graph(nx.path_graph(ids))
        assert graph.nodes.dtype == np.int64
        assert list(graph.score(np.array([ids[::2]]), "cn")) == [(ids[0], ids[2], 1)]
        for absent in (2, 6, 2**32 + 3, -(2**63), 10**16):
            with pytest.raises(nk.Error, match="1 unknown node"):
                graph.similar("cn", node=absent)


def test_what_a_matrix_means():
    assert nk.Graph(np.array([[0, 1], [0, 0]])).directed
    assert not nk.Graph(np.array([[0, 1], [1, 0]], bool)).weighted
    stored = sparse.csr_array(([1, 1, 0], [1, 1, 2], [0, 3, 3, 3]), shape=(3, 3))
    assert nk.Graph(stored).to_scipy().toarray()[0].tolist() == [0, 2, 0]
    assert nk.Graph(stored, unweighted=True).edge_count == 1
    assert stored.nnz == 3
    gaps = np.array([[0, np.nan, 2], [0, 0, 3], [0, 0, 0]])
    np.testing.assert_equal(
        nk.Graph(gaps, missing_weight="skip").to_scipy().toarray(), np.nan_to_num(gaps)
    )
    oblong = nk.Graph(sparse.csr_array(np.array([[1, 1, 0], [0, 1, 1]])))
    assert list(oblong.nodes) == [0, 1, 0, 1, 2]
    assert list(oblong.sides) == [0, 0, 1, 1, 1]
    assert {row[:2] for row in oblong.predict()} == {(0, 2), (1, 0)}
    assert nk.Graph(np.array([[5, 6], [6, 7], [7, 8]]), columns=(1, 2)).edge_count == 3


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_graphs_and_their_views(kind):
    ids = [3, -1, 0, 2**70, 50, "a", (1, 2), 1.5, True]
    random = np.random.default_rng(1)
    whole = kind()
    for first, second, weight in random.integers(len(ids), size=(60, 3)).tolist():
        whole.add_edge(ids[first], ids[second], weight=weight + 0.5)
    whole.add_edge(3.0, np.int64(0))
    for graph in (whole, whole.subgraph(ids[:4]), whole.subgraph(ids[1:])):
        expected = nx.to_numpy_array(graph)
        np.fill_diagonal(expected, 0)
        ours = nk.Graph(graph)
        assert ours.nodes.tolist() == list(graph)
        np.testing.assert_array_equal(ours.to_scipy().toarray(), expected)


def test_what_networkx_states():
    repeated = nx.MultiDiGraph([(1, 2, {"cost": 3}), (1, 2), (2, 1)])
    assert nk.Graph(repeated, weight="cost").to_scipy().toarray().tolist() == [[0, 4], [1, 0]]
    women = nx.davis_southern_women_graph()
    assert not nk.Graph(women).two_mode
    assert [row[:2] for row in nk.Graph(women).score(women.edges, "pa")] == list(women.edges)
    assert nk.Graph(women, two_mode=True).sides.sum() == 14
    assert len(nk.Graph(nx.Graph()).similar("cn")) == 0


def test_networkx_conventions_hold():
    repeated = nx.MultiGraph([(1, 2), (1, 2), (2, 3)])
    for edges in (repeated.edges, repeated.edges(), repeated.edges(keys=True, data=True)):
        assert nk.Graph(edges).edge_count == 2
    assert not nk.Graph(nx.karate_club_graph(), weight=None).weighted
    women = nk.Graph(nx.davis_southern_women_graph(), two_mode=True)
    assert content(nk.Graph(women.to_networkx(), two_mode=True)) == content(women)


@pytest.mark.parametrize("kind", [lambda frame: frame, pl.from_pandas, pa.table])
def test_a_skipped_row_does_not_round_the_other_ids(kind):
    columns = {"source": [2**53 + 1, None], "target": [2, 3], "weight": [1, None]}
    frame = pd.DataFrame({name: pd.array(cells, "Int64") for name, cells in columns.items()})
    assert nk.Graph(kind(frame), missing_weight="skip").nodes.tolist() == [2, 2**53 + 1]


def test_what_would_pass_for_ids_is_refused():
    graph = nk.Graph(nx.karate_club_graph())
    for mask in (graph.nodes > 31, [True, False]):
        with pytest.raises(TypeError, match="not a mask"):
            graph.similar(nodes=mask)
    for ends in (np.arange(8).reshape(2, 4), ([0, 1, 2], [4, 5, 6])):
        with pytest.raises(nk.UsageError, match="the sources and the targets"):
            graph.score(ends, "cn")
    with pytest.raises(TypeError, match="map ids to labels"):
        graph.evaluate_labels([0, 1] * 17)
    with pytest.raises(TypeError, match="one measure"):
        graph.similar(["cn", "aa"])


def test_times_order_a_temporal_split():
    frame = pd.DataFrame({"source": range(10), "target": range(1, 11)})
    days = pd.date_range("2024-01-01", periods=10)[::-1]
    for times in (days, days.tz_localize("UTC"), days.astype(str), range(10, 0, -1)):
        graph = nk.Graph(frame.assign(when=times), time="when")
        [split] = graph.link_splits(temporal=True, all_nodes=True)
        assert list(split.positives) == [(0, 1)]


def test_numbered_labels_are_labels():
    frame = pd.DataFrame([[1, 2, 9], [2, 3, 9]])
    assert list(nk.Graph(frame, columns=(0, 1)).nodes) == [1, 2, 3]
    assert nk.Graph(frame).weighted
    assert list(nk.Graph(pd.DataFrame([[1, 2], [2, 3]])).nodes) == [1, 2, 3]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), {}, "row 1.* in 'source'"),
        (pl.DataFrame({"source": ["a", "b"], "target": ["", "c"]}), {}, "row 0.* in 'target'"),
        (pl.DataFrame({"source": [1, None], "target": [2, 3]}), {}, "row 1.* in 'source'"),
        (pd.DataFrame({"a": [1, None], "b": [2, 3]}, dtype="Int64"), {}, "row 1.* in 'a'"),
        ({"source": [1], "target": [2], "weight": [None]}, {}, "weight is missing"),
        ([(1, 2, "heavy"), (2, 3, 1), (3, 4, 2)], {}, "'heavy' is not a finite number"),
        ({"p": [1], "q": [2], "r": [3], "s": [4]}, {}, "not clear which columns"),
        ({"p": [1], "q": [2]}, {"columns": ["p", "x"]}, "no column 'x'"),
        ({"p": [1], "q": [2], "t": ["soon"]}, {"time": "t"}, "neither a number nor a date"),
        ({"p": [1], "q": [2, 3]}, {}, "same length"),
        ({1: [2, 3], 2: [1, 3], 3: [1, 2]}, {}, "seems to list neighbours"),
        ([(1, 2), (1, 2, 3)], {}, "differ in length"),
        (np.ones((5, 2)), {}, "list of edges or a two-mode matrix"),
        (np.ones((2, 5)), {}, "give array.T and columns"),
        ([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]], {}, "a matrix or a list"),
        (nx.to_pandas_adjacency(nx.path_graph(3)), {}, "a matrix or a list"),
        (pd.crosstab(pd.Series([*"xxyz"]), pd.Series([*"abbc"])), {}, "cross table"),
        ({"source": {0: "a"}, "target": {0: "b"}}, {}, "a list for each column"),
        ({("a", "b"): 2, ("b", "c"): 3}, {}, "a list for each column"),
        (pd.DataFrame({"source": [1, 2], "target": ["2", "x"]}), {}, "number 2 .* text '2'"),
        (pa.table({"a": pa.array([7, None]).dictionary_encode(), "b": [1, 2]}), {}, "row 1"),
        (pa.table({"a": pa.array(["x", None]).dictionary_encode(), "b": [1, 2]}), {}, "row 1"),
        (np.ma.masked_equal([[0, 1, 9], [1, 2, 3]], 9), {"columns": (1, 2, 3)}, "is missing"),
        ([(1, 2, 10**400), (2, 3, 1), (3, 4, 2)], {}, "not a finite number"),
        (np.ones(5), {}, "two dimensions"),
        (nx.path_graph(3), {"weight": "cost"}, "no edge has the attribute"),
        (nx.path_graph(3), {"two_mode": True}, "0 or 1 on every node"),
        (nx.path_graph(3), {"columns": (1, 2)}, "does not apply"),
        (nx.path_graph(3), {"duplicates": "mean"}, "one of sum, max"),
    ],
)
def test_bad_input_is_refused(source, options, words):
    with pytest.raises(nk.Error, match=words):
        nk.Graph(source, **options)


def test_a_diet_matrix_may_lack_some_rows_and_columns():
    diet = pd.DataFrame({"fox": [None, 2], "hare": [3, None]}, index=["grass", "hare"])
    arcs = nk.Graph(diet).to_networkx().edges(data="weight")
    assert sorted(arcs) == [("grass", "hare", 3), ("hare", "fox", 2)]
    with pytest.raises(nk.Error, match=r"set_index\('species'\)"):
        nk.Graph(pd.DataFrame({"species": ["a", "b"], "a": [0, 1], "b": [2, 0]}))


def test_directed_makes_two_arcs_of_an_undirected_graphs_edge():
    graph = nk.Graph(nx.path_graph(3), directed=True)
    assert graph.directed
    assert graph.info()["edges"] == 4


def test_an_index_of_floats_does_not_choose_the_first_rows():
    """pandas 2 slices such an index by label."""
    frame = pd.DataFrame({"source": ["a", "b", "c"], "target": ["b", "c", "d"]}, [2.5, 0.5, 1e4])
    assert nk.Graph(frame).edge_count == nk.Graph(frame.astype("string")).edge_count == 3
