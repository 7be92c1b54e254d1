"""A result's `save` writes what the program's -o writes."""

import pickle

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nodekin as nk
from nodekin.files import encoder

EDGES = 'a,b\n=1+1,b\n=1+1,"c,""d"""\nb,"c,""d"""\nb,é\né,@f\n@f,a\n'
TEXT = ["tsv", "csv", "json", "md", "tex"]
QUERIES = {
    "predict": (["predict", "-m", "aa"], lambda graph: graph.predict("aa"), [*TEXT, "graphml"]),
    "match": (["match", "edges.csv"], lambda graph: graph.match(nk.read(graph.name)), ["csv"]),
    "matrix": (["matrix", "-m", "cn"], lambda graph: graph.matrix("cn"), ["csv", "npy", "arrow"]),
    "embed": (["embed"], lambda graph: graph.embed(), ["json", "npy", "parquet"]),
    "evaluate": (
        ["evaluate", "mutual", "-m", "cn"],
        lambda graph: graph.evaluate_mutual("cn"),
        ["tsv", "md"],
    ),
}


@pytest.fixture
def graph(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return nk.read(write("edges.csv", EDGES).name)


@pytest.mark.parametrize("query", QUERIES)
def test_the_file_is_the_program_s(graph, nodekin, tmp_path, query):
    words, ask, extensions = QUERIES[query]
    result = ask(graph)
    for extension in extensions:
        ours, theirs = tmp_path / f"ours.{extension}", tmp_path / f"theirs.{extension}"
        nodekin(*words, "edges.csv", "-o", theirs)
        result.save(ours)
        assert ours.read_bytes() == theirs.read_bytes(), extension


def test_formulas_are_guarded_with_or_without_the_graph(graph, tmp_path):
    links = graph.similar("cn")
    links.save("a.csv")
    pickle.loads(pickle.dumps(links)).save("b.txt", format="csv")
    assert "\n'=1+1," in (tmp_path / "a.csv").read_text()
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.txt").read_text()


def test_a_result_of_many_groups_keeps_its_rows_and_types(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "CELLS_A_GROUP", 1)
    shop = nk.Graph({"user": np.arange(1500), "item": [f"i{n % 7}" for n in range(1500)]})
    links, nodes = shop.similar("cn", k=2), shop.embed()
    for table, kind in ((links, pa.int64()), (nodes, pa.large_string())):
        table.save(tmp_path / "out.parquet")
        table.save(tmp_path / "out.arrow")
        assert pq.read_metadata(tmp_path / "out.parquet").num_row_groups > 1
        assert table.to_arrow().schema.types[0] == kind
        assert pq.read_table(tmp_path / "out.parquet") == table.to_arrow()
        assert pa.ipc.open_file(tmp_path / "out.arrow").read_all() == table.to_arrow()


def test_a_result_without_rows_has_its_columns(tmp_path):
    nk.Graph([(1, 2)]).predict("cn").save(tmp_path / "none.parquet")
    table = pq.read_table(tmp_path / "none.parquet")
    assert (len(table), table.schema.field("source").type) == (0, pa.int64())


def test_a_refusal_or_a_failure_leaves_the_old_file(graph, write, tmp_path, monkeypatch):
    def fail(self):
        raise MemoryError
        yield

    monkeypatch.setattr(encoder.Encoder, "finish", fail)
    links = graph.predict("aa")
    for name, error in {
        "a.xlsx": nk.UsageError,
        "a.npy": nk.UsageError,
        "a.pq": MemoryError,
    }.items():
        old = write(name, "old")
        with pytest.raises(error):
            links.save(old)
        assert old.read_text() == "old"
    with pytest.raises(nk.UsageError, match="unknown format"):
        links.save("a", format="yaml")
    assert len(list(tmp_path.iterdir())) == 4


def test_no_input_is_overwritten(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "days").mkdir()
    edges, names = write("days/1.csv", EDGES), write("names.csv", "node,name\nb,Bo\n")
    pairs, other = write("pairs.csv", "source,target\nb,a\n"), write("other.csv", EDGES)
    before = {path: path.read_bytes() for path in (edges, names, pairs, other)}
    graph = nk.read("days", attributes="names.csv")
    monkeypatch.chdir(tmp_path / "days")
    links, evaluation = graph.predict("aa"), graph.evaluate_mutual("cn")
    results = links, evaluation, evaluation.overview(), graph.matrix("cn"), graph.attributes
    writers = [one.save for one in (*results, nk.concat(graph.batches("similar", "cn", size=2)))]
    writers.append(lambda path: graph.predict(save_model=path))
    cases = [(save, path) for save in writers for path in ("1.csv", names)]
    cases += [(graph.score(pairs, "cn").save, pairs), (graph.match(nk.read(other)).save, other)]
    for save, path in cases:
        with pytest.raises(nk.UsageError, match="would overwrite the input"):
            save(path)
    assert {path: path.read_bytes() for path in before} == before
    links.save(pairs)
    assert pairs.read_bytes() != before[pairs]
    assert b"names.csv" not in pickle.dumps(links)
