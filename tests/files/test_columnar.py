"""Parquet and Arrow give what the same table gives as text, in the program and in Python."""

import datetime
import decimal
import io
import subprocess
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nodekin as nk
from nodekin.files import columnar

EDGES = {"source": [1, 1, 2, 3, 10], "target": [2, 3, 3, 10, 20], "weight": [0.5, 2, 1, 3, 0.1]}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, columns):
    pq.write_table(pa.table(columns), name)
    return name


def edges_of(graph):
    names, weights = list(map(str, graph.nodes)), graph.to_scipy().tocoo()
    found = zip(weights.row, weights.col, weights.data, strict=True)
    return graph.directed, graph.two_mode, [(names[a], names[b], weight) for a, b, weight in found]


def write_stream(frame, path):
    table = pa.table(frame)
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=7)


WRITERS = {
    "pandas": pd.DataFrame.to_parquet,
    "small groups": lambda frame, path: frame.to_parquet(path, row_group_size=7),
    "feather": lambda frame, path: frame.reset_index(drop=True).to_feather(path),
    "stream": write_stream,
    "polars": lambda frame, path: pl.from_pandas(frame).write_parquet(path),
    "polars ipc": lambda frame, path: pl.from_pandas(frame).write_ipc(path),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("seed", range(6))
def test_a_table_is_read_as_its_text_is(writer, seed, monkeypatch):
    monkeypatch.setattr(columnar, "ROWS_A_BATCH", 100)
    random = np.random.default_rng(seed)
    ends = [("source", "target"), ("sender", "receiver"), ("user", "item")][seed % 3]
    frame = pd.DataFrame({end: random.integers(1, 40, 1200) for end in ends})
    if seed > 2:
        frame = ("#n" + frame.astype(str)).astype({ends[1]: "category"})
    frame["amount"] = random.integers(1, 9, len(frame)) / 4
    frame["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(len(frame)), "h")
    frame["remark"] = 'a "b",\tc\nd'
    frame = frame[frame["amount"] < 2][random.permutation(frame.columns)]
    frame.to_csv("edges.csv", index=False)
    WRITERS[writer](frame, "edges.data")
    for options in ({}, {"since": "2024-01-10", "until": "2024-01-20"}, {"unweighted": True}):
        graph = nk.read("edges.data", **options)
        assert edges_of(graph) == edges_of(nk.read("edges.csv", **options))
        assert graph.nodes.dtype == (object if seed > 2 else np.int64)


@pytest.mark.parametrize(
    ("values", "kind", "ids"),
    [
        ([7, 8], pa.int16(), [7, 8]),
        ([2**53 + 1, 2**62], pa.int64(), [2**53 + 1, 2**62]),
        ([7, 2**63], pa.uint64(), ["7", str(2**63)]),
        ([7.0, 12345678901.0], pa.float64(), [7, 12345678901]),
        ([decimal.Decimal(7), decimal.Decimal(8)], pa.decimal128(38, 0), [7, 8]),
        (["007", "7"], pa.string(), ["007", "7"]),
        (["7", "8"], pa.dictionary(pa.int8(), pa.string()), ["7", "8"]),
        ([b"a", b"b"], pa.binary(), ["a", "b"]),
        (
            [uuid.UUID(int=n).bytes for n in (1, 2)],
            pa.uuid(),
            [str(uuid.UUID(int=n)) for n in (1, 2)],
        ),
    ],
)
def test_ids_keep_their_type_in_a_graph_and_in_its_pairs(values, kind, ids):
    table = {"source": pa.array(values[:1], kind), "target": pa.array(values[1:], kind)}
    graph = nk.read(saved("edges.parquet", table))
    assert graph.nodes.tolist() == ids
    assert list(graph.score("edges.parquet", "pa")) == [(*ids, 1)]


def test_times_of_every_type_choose_the_same_period():
    days = [datetime.date(1969, 12, 31), datetime.date(2024, 1, 2), datetime.date(2024, 1, 3)]
    stamps = pa.array(days).cast(pa.timestamp("ns"))
    for times in (pa.array(days), stamps, stamps.cast(pa.timestamp("ms", "Asia/Tokyo"))):
        saved("log.parquet", {"a": list("xyz"), "b": list("yzw"), "when": times})
        assert nk.read("log.parquet", until="2024-01-02").nodes.tolist() == list("xyz")


def test_what_text_refuses_is_refused():
    with pytest.raises(nk.Error, match=r"row 1.*lacks a node in 'target'"):
        nk.read(saved("a.parquet", {"source": [1, 2], "target": [2, None]}))
    saved("b.parquet", EDGES | {"weight": [1, None, 1, 1, 1]})
    with pytest.raises(nk.Error, match="missing_weight"):
        nk.read("b.parquet")
    assert nk.read("b.parquet", missing_weight="skip").edge_count == 4
    with pytest.raises(nk.Error, match="cannot be read as gml"):
        nk.read("b.parquet", format="gml")
    with pytest.raises(nk.Error, match="no edges"):
        nk.read(saved("c.parquet", pa.table(EDGES)[:0]))


def test_a_matrix_is_not_taken_for_a_list_of_edges():
    names = ["w", "x", "y", "z"]
    cells = np.array([[0, 1, 2, 0], [1, 0, 3, 4], [2, 3, 0, 0], [0, 4, 0, 0]])
    pd.DataFrame(cells, names, names).to_parquet("matrix.parquet")
    assert (nk.read("matrix.parquet").to_scipy().toarray() == cells).all()


def test_a_pandas_index_is_a_column():
    pd.DataFrame(EDGES).set_index("source").to_parquet("edges.parquet")
    people = pd.DataFrame({"name": ["Ann", "Bo", "Cy"]}, pd.RangeIndex(1, 4, name="id"))
    people.to_parquet("people.parquet")
    graph = nk.read("edges.parquet", attributes="people.parquet")
    assert edges_of(graph) == edges_of(nk.Graph(EDGES))
    assert graph.attributes["name"].tolist() == ["Ann", "Bo", "Cy", "", ""]


def test_nodes_labels_and_attributes(tmp_path):
    table = {
        "id": [1, 2, 99],
        "title": ['=A, "B"\tC', None, "#3"],
        "year": [1999.5, float("nan"), 2001],
        "genres": [["war", "love"], [], None],
    }
    graph = nk.read(saved("edges.parquet", EDGES), attributes=saved("nodes.parquet", table))
    assert graph.nodes.tolist() == [1, 2, 3, 10, 20, 99]
    rows = list(graph.attributes)
    assert rows[0] == (1, '=A, "B"\tC', 1999.5, "war|love")
    assert rows[-1] == (99, "#3", 2001, "")
    assert np.isnan(rows[1][2])
    # A heading is a heading, though it is no known one and a node has its name.
    for heading in ("chosen", "1"):
        chosen = tmp_path / saved("some.parquet", {heading: [20, 3]})
        assert graph.embed(nodes=chosen)["node"].tolist() == [20, 3]
    pairs = saved("pairs.parquet", {"1": [3], "2": [20]})
    assert list(graph.score(pairs, "cn")) == [(3, 20, 1)]
    labels = {1: "a", 2: "a", 3: "b", 10: "b"}
    saved("labels.parquet", {"kind": list(labels.values()), "node": list(labels)})
    from_file, given = (graph.evaluate_labels(one, "cn") for one in ("labels.parquet", labels))
    assert from_file["mean"].tolist() == given["mean"].tolist()


@pytest.mark.parametrize("writer", ["pandas", "feather"])
def test_a_file_cut_short_is_named(tmp_path, writer):
    path = tmp_path / "edges.data"
    WRITERS[writer](pd.DataFrame(EDGES), path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(nk.Error, match=r"edges\.data: cannot decode it"):
        nk.read(path)


def test_page_checksums_are_verified(tmp_path):
    path = tmp_path / "edges.parquet"
    pq.write_table(pa.table(EDGES), path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(np.float64(0.1).tobytes(), bytes(8), 1))
    with pytest.raises(nk.Error, match="cannot decode it"):
        nk.read(path)


def test_declared_rows_are_held_to_the_memory_limit():
    saved("same.parquet", {"source": np.zeros(10**6, np.int8), "target": np.ones(10**6, np.int8)})
    with pytest.raises(nk.Error) as refused:
        nk.read("same.parquet", memory="4M")
    assert refused.value.args[0].code == "memory_limit"


def test_text_that_starts_as_parquet_does(write):
    assert nk.read(write("genes.txt", "PAR1 F2\nF2 PAR1")).nodes.tolist() == ["F2", "PAR1"]


@pytest.mark.parametrize(
    "words",
    [
        ["predict", "edges.X", "-m", "aa", "--nodes", "nodes.X", "-k", 2],
        ["score", "edges.X", "--pairs", "edges.X", "-m", "cn,redd"],
        ["match", "edges.X", "edges.X", "-k", 1],
        ["matrix", "edges.X", "-m", "jaccard"],
        ["evaluate", "mutual", "edges.X", "-m", "cn"],
    ],
    ids=lambda words: words[0],
)
def test_a_command_gives_the_rows_that_it_gives_with_text(nodekin, words):
    for name, columns in {"edges": EDGES, "nodes": {"node": [1, 20]}}.items():
        saved(f"{name}.parquet", columns)
        pd.DataFrame(columns).to_csv(f"{name}.csv", index=False)
    text = nodekin(*(str(word).replace("X", "csv") for word in words))
    binary = nodekin(*(str(word).replace("X", "parquet") for word in words), "-o", "out.parquet")
    assert binary.err.replace(".parquet", ".csv") == text.err.replace(" (edgelist)", "")
    expected = pd.read_csv(io.StringIO(text.out), sep="\t")
    found = pd.read_parquet("out.parquet")
    assert found["source"].dtype == np.int64 if "source" in found else len(found)
    pd.testing.assert_frame_equal(
        found.replace("edges.parquet", "edges.csv"), expected, check_dtype=False, rtol=1e-14
    )


def test_each_side_keeps_the_type_of_its_column(nodekin):
    saved("shop.parquet", {"user": [1, 1, 2], "item": ["7", "8", "7"]})
    nodekin("predict", "shop.parquet", "-m", "l3", "-o", "out.feather")
    [row] = pa.ipc.open_file("out.feather").read_all().to_pylist()
    assert (row["source"], row["target"]) == (2, "8")


def test_pipes_carry_parquet(nodekin):
    made = subprocess.check_output([nodekin.path, "generate", "nw", "--format", "parquet", "-q"])
    read = [nodekin.path, "info", "-", "--from", "parquet", "--timings"]
    answer = subprocess.run(read, input=made, capture_output=True, check=True)
    assert f"edges\t{pq.read_metadata(pa.py_buffer(made)).num_rows}\n".encode() in answer.stdout
    assert b"timing read" in answer.stderr


def test_a_failed_run_leaves_the_old_file(nodekin, write):
    old = write("out.parquet", "old")
    saved("edges.parquet", EDGES)
    failed = nodekin("similar", "edges.parquet", "--node", 5, "-o", "out.parquet", status=1)
    assert "5 nodes" in failed.err
    assert old.read_text() == "old"
    assert "overwrite" in nodekin("similar", "edges.parquet", "-o", "edges.parquet", status=2).err


def test_a_list_of_neighbours_is_not_taken_for_one_node():
    path = saved("lists.parquet", {"source": ["a", "b"], "target": [["b", "c"], ["c"]]})
    with pytest.raises(nk.Error, match="'target' holds several values"):
        nk.read(path)


def test_float32_weights_are_those_that_text_would_hold():
    weights = np.array([0.7, 0.69, 123456792, np.nan], np.float32)
    columns = {"source": [1, 1, 2, 3], "target": [2, 3, 3, 4], "weight": weights}
    with_null = columns | {"weight": pa.array(weights, from_pandas=True)}
    tables = columns, pd.DataFrame(columns), pl.DataFrame(columns), pa.table(with_null)
    rows = list(zip(*columns.values(), strict=True))
    for source in (saved("narrow.parquet", with_null), *tables, rows):
        graph = nk.Graph(source, min_weight=0.7, missing_weight="skip")
        assert sorted(set(graph.to_scipy().data)) == [0.7, 123456792], type(source)
    assert nk.Graph(np.eye(4, k=1, dtype=np.float32) * weights[0], min_weight=0.7).edge_count == 3


@pytest.mark.parametrize("rounded", [np.float64(1234567890123456789), np.float32(20000001)])
def test_ids_that_became_reals_and_were_rounded_are_refused(rounded):
    columns = {"source": np.array([rounded, 1], rounded.dtype), "target": [2.0, 3.0]}
    for source in (saved("reals.parquet", columns), pd.DataFrame(columns)):
        with pytest.raises(nk.Error, match="has been rounded"):
            nk.Graph(source)
