"""The folder of parts: its format, what it refuses, and how the work is divided among its parts."""

import json
import os
import pickle
import resource
import shutil
from functools import partial
from itertools import pairwise
from pathlib import Path

import duckdb
import networkx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nodekin as nk
from nodekin import cluster
from nodekin.cluster import folder as folder_format
from nodekin.cluster import parquet
from nodekin.cluster.division import Division
from nodekin.cluster.serialised import fingerprint
from nodekin.running import Run

STORED = Path(__file__).resolve().parent.parent / "stored/0.2.0"
# A worker's own directory, by a path that is the same for all.
OWN_DIRECTORY = "/proc/self/cwd"


def test_what_release_0_2_0_wrote_is_read_whole():
    rows = cluster.read(STORED / "parts").to_pydict()
    assert rows == pq.read_table(STORED / "parts").to_pydict()
    assert rows["source"] == ["left:1", "left:2", "3", "right:1", "right:2", "7", "left:9"]
    assert (rows["target"][-1], rows["rank"], rows["score"]) == ("right:2", [1] * 7, [1] * 7)


def test_a_fingerprint_is_as_it_was_unless_the_nodes_have_attributes():
    graph = pickle.loads((STORED / "graphs.pickle").read_bytes())["log"]
    assert fingerprint(graph) == "62c78132174df4a834bd8b634d5ebda5477acf59f97b3aadcc252f7b160b1efb"
    tables = (False, {"id": [1], "a": ["x"]}, {"id": [1], "a": ["y"]}, {"id": [1], "b": ["x"]})
    assert len({fingerprint(nk.Graph([(1, 2)], attributes=table)) for table in tables}) == 4


def test_a_folder_of_0_2_0_is_checked_and_never_changed(tmp_path, snapshot):
    out = shutil.copytree(STORED / "parts", tmp_path / "out")
    before = snapshot(out)
    with pytest.raises(nk.Error, match="format 1, which can be read but not added to"):
        cluster.similar(nk.Graph([(1, 2)]), "cn", k=1, folder=out)
    assert snapshot(out) == before
    part = out / "part-000001.parquet"
    scores = pq.read_metadata(part).row_group(0).column(3)
    flip(part, 8 * (scores.data_page_offset + scores.total_compressed_size - 3))
    with pytest.raises(nk.Error, match=r"part-000001\.parquet is damaged"):
        cluster.read(out)


def flip(file, bit):
    content = bytearray(file.read_bytes())
    content[bit // 8] ^= 1 << bit % 8
    file.write_bytes(content)


def test_every_flipped_bit_of_a_part_is_refused(lesmis, tmp_path):
    out = tmp_path / "out"
    ask = partial(cluster.similar, nk.read(lesmis), "redd", k=3, folder=out, parts=2)
    rows = cluster.read(ask())
    (out / "_SUCCESS").unlink()
    part = out / "part-000001.parquet"
    at, _ = folder_format.checksum(part.read_bytes())
    anywhere = np.random.default_rng(1).choice(8 * part.stat().st_size, 200, replace=False)
    for bit in [*anywhere.tolist(), *range(8 * (at - 2), 8 * (at + 9))]:
        flip(part, bit)
        for attempt in (ask, partial(cluster.read, out)):
            with pytest.raises(nk.Error, match=r"part-000001\.parquet is damaged"):
                attempt()
        flip(part, bit)
    assert not (out / "_SUCCESS").exists()
    part.unlink()
    assert ask().written == 1
    assert cluster.read(out).equals(rows)


@pytest.mark.parametrize("name", [int, "n{}".format])
def test_other_programs_read_the_folder_as_the_docs_say(tmp_path, name):
    """The first part has no rows, one column has nulls, and a killed writer has left a file."""
    edges = [(0, 1), *((a + 2, b + 2) for a, b in networkx.karate_club_graph().edges)]
    titles = {"node": [name(2), name(35)], "title": ["first", "last"]}
    graph = nk.Graph([(name(a), name(b)) for a, b in edges], attributes=titles)
    options = {"measure": "katz", "k": 2, "min_score": 1e-9, "show": "title"}
    out = cluster.predict(graph, **options, folder=tmp_path / "out", parts=18).path
    assert pq.read_metadata(out / "part-000000.parquet").num_rows == 0
    (out / ".nodekin-0123456789abcdef").write_bytes(b"PAR1")
    expected = graph.predict(**options).to_arrow().to_pylist()
    assert pa.Table.from_pandas(pd.read_parquet(out)).to_pylist() == expected
    assert pl.read_parquet(f"{out}/*.parquet").to_dicts() == expected
    found = duckdb.sql(f"SELECT * FROM '{out}/*.parquet'")
    assert [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()] == expected


@pytest.fixture
def ask(farm, lesmis, tmp_path):
    options = {"measure": "redd", "k": 3, "folder": tmp_path / "out", "client": farm.client}
    return partial(cluster.similar, graph=nk.read(lesmis), **options)


def test_the_same_graph_from_elsewhere_finds_the_folder_finished(ask, farm, lesmis, snapshot):
    out = ask().path
    before = snapshot(out)
    farm.reset()
    copy = nk.read(shutil.copy(lesmis, out.parent / "copy.csv"))
    assert ask(graph=copy, threads=1).written == 0
    assert snapshot(out) == before
    assert not farm.events("load")


def test_another_request_is_refused(ask, farm, lesmis, write, snapshot):
    out = ask().path
    before = snapshot(out)
    text = lesmis.read_text()
    for change, reason in [
        ({"graph": nk.read(write("weight.csv", text.rstrip() + "0\n"))}, "another graph"),
        ({"graph": nk.read(write("name.csv", text.replace("Myriel", "Myriem")))}, "another graph"),
        ({"graph": nk.read(lesmis, directed=True)}, "another graph"),
        ({"measure": "redd:d=2"}, "measures"),
        ({"k": 4}, "k 3, not 4"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"exhaustive": True}, "exhaustive"),
        ({"min_score": 0.5}, "min_score"),
        ({"max_divergence": 0.5}, "max_divergence"),
        ({"node": "Valjean"}, "other sources"),
        ({"among": ["Valjean"]}, "other candidates"),
    ]:
        with pytest.raises(nk.Error, match=f"holds results for {reason}"):
            ask(**change)
    with pytest.raises(nk.Error, match='command "similar", not "predict"'):
        cluster.predict(nk.read(lesmis), "redd", k=3, folder=out, client=farm.client)
    assert snapshot(out) == before


def test_other_files_are_refused(ask, tmp_path, snapshot):
    out, other = ask().path, ask(folder=tmp_path / "other", k=2).path
    description = json.loads((out / "_nodekin.json").read_text())
    part = "part-000001.parquet"
    moved = [0, description["bounds"][1] + 1, *description["bounds"][2:]]
    for name, content, reason in [
        ("notes.txt", b"mine", "no part of this result"),
        (part, (other / part).read_bytes(), "no part of this result"),
        (part, (out / "part-000002.parquet").read_bytes(), "no part of this result"),
        (part, (out / part).read_bytes()[:-9], "is damaged"),
        ("_nodekin.json", b"[]", "is damaged"),
        ("_nodekin.json", json.dumps(description | {"bounds": [0, 5, 3]}).encode(), "is damaged"),
        ("_nodekin.json", json.dumps({"format": 3}).encode(), "is in format 3"),
        ("_nodekin.json", json.dumps(description | {"bounds": moved}).encode(), "is damaged"),
    ]:
        copy = shutil.copytree(out, tmp_path / "copy")
        (copy / name).write_bytes(content)
        before = snapshot(copy)
        for attempt in (partial(ask, folder=copy), partial(cluster.read, copy)):
            with pytest.raises(nk.Error, match=reason):
                attempt()
        assert snapshot(copy) == before
        shutil.rmtree(copy)


def test_a_full_disk_leaves_no_part_of_a_part(ask, farm, lesmis, same, tmp_path):
    def limit_files(size):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))

    usual, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    farm.client.run(limit_files, 20_000)
    try:
        with pytest.raises(nk.Error, match=r"cannot write .*part-"):
            ask(k=70)
        farm.until(farm.is_idle)
    finally:
        farm.client.run(limit_files, usual)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["_nodekin.json"]
    same(ask(k=70), nk.read(lesmis).similar("redd", k=70))


def test_a_second_client_is_refused_while_a_folder_fills(ask, farm, lesmis, same):
    def intrude():
        with pytest.raises(nk.Error, match="k 3, not 4"):
            ask(k=4, client=None)

    same(farm.interrupted(ask, intrude), nk.read(lesmis).similar("redd", k=3))


def test_places_that_are_not_ours(ask, tmp_path, write, snapshot):
    file = write("part-000000.parquet", "someone's")
    before = snapshot(tmp_path)
    for place, reason in [
        (tmp_path, "holds other files"),
        (file, "is a file"),
        (tmp_path / "no/such", "the workers have no folder"),
    ]:
        with pytest.raises(nk.Error, match=reason):
            ask(folder=place)
    assert snapshot(tmp_path) == before


def test_a_removed_part_is_made_again_and_leftovers_are_no_data(ask, farm, lesmis, same):
    out = ask().path
    expected = nk.read(lesmis).similar("redd", k=3)
    shutil.copy(out / "part-000001.parquet", out / ".nodekin-0123456789abcdef")
    same(out, expected)
    for index in (1, 2):
        (out / f"part-00000{index}.parquet").unlink()
    marked = []
    folder = farm.interrupted(ask, lambda: marked.append((out / "_SUCCESS").exists()), after=0)
    same(folder, expected)
    assert marked == [False]
    assert (out / "_SUCCESS").exists()
    assert not list(out.glob(".*"))


def test_a_part_that_vanishes_is_no_success(ask, farm, tmp_path):
    with pytest.raises(nk.Error, match="has only 3 of its 4 parts"):
        farm.interrupted(ask, lambda: next(tmp_path.glob("out/part-*")).unlink())
    assert not (tmp_path / "out/_SUCCESS").exists()


def test_workers_that_do_not_share_the_folder(ask, farm):
    with pytest.raises(nk.Error, match="the workers do not share the folder"):
        ask(folder=f"{OWN_DIRECTORY}/apart")
    assert not list(farm.folder.glob("*/apart/_SUCCESS"))


def test_a_client_that_does_not_see_the_folder(ask, farm, lesmis, same, tmp_path):
    homes = farm.client.run(os.getcwd)
    farm.client.run(os.chdir, tmp_path)
    try:
        folder = ask(folder=f"{OWN_DIRECTORY}/theirs")
    finally:
        for address, home in homes.items():
            farm.client.run(os.chdir, home, workers=[address])
    assert any("this machine does not see" in note for note in folder.notes)
    same(tmp_path / "theirs", nk.read(lesmis).similar("redd", k=3))


def test_a_part_of_several_row_groups(graph, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_A_GROUP", 999)
    run = Run({})
    request = graph._request("similar", {"measure": "redd", "k": 4}, run)
    columns = run(graph._engine.run, request).take_table()
    content = parquet.encode(columns, graph._graph, {}, {})
    file = pq.ParquetFile(pa.BufferReader(content))
    assert file.num_row_groups == 21
    assert file.read().to_pydict() == graph.similar("redd", k=4).to_arrow().to_pydict()


def test_sources_are_divided_by_work():
    """A clique's nodes, which come first, have nearly all the two-step walks."""
    graph = nk.Graph(networkx.lollipop_graph(100, 900))

    def sizes(measure):
        run = Run({})
        request = graph._request("similar", {"measure": measure}, run)
        work = run(graph._engine.plan, request).take_work()
        return np.diff(Division(work, len(work)).bounds(workers=2)).tolist()

    assert sizes("katz") == [250] * 4
    for measure in ("aa", "resg"):
        assert sizes(measure)[0] < 60 < 400 < sizes(measure)[-1]


@pytest.mark.parametrize("seed", range(20))
def test_any_division_covers_the_items_evenly(seed):
    random = np.random.default_rng(seed)
    work = 1 + random.pareto(0.8, random.integers(1, 500))
    most, parts = random.integers(1, 300), random.integers(1, 40)
    division = Division(work, most)
    bounds = division.bounds(1, parts)
    assert (bounds[0], bounds[-1]) == (0, len(work))
    assert 1 <= min(np.diff(bounds)) <= max(np.diff(bounds)) <= most
    loads = [work[begin:end].sum() for begin, end in pairwise(bounds)]
    for begin, end in pairwise(bounds):
        inner = work[begin:end].sum() - (work[begin] + work[end - 1]) / 2
        assert inner <= work.sum() / min(parts, len(work)) * (1 + 1e-9)
    assert [loads[index] for index in division.heaviest_first(bounds)] == sorted(loads)[::-1]
