"""A folder or a pattern of files is one table."""

import gzip
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nodekin as nk


@pytest.fixture(autouse=True)
def days(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "days/later").mkdir(parents=True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", ["csv", "headless", "parquet"])
def test_the_parts_give_the_graph_of_the_whole(write, kind, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(1, 30, (200, 2)), columns=["from", "to"])
    frame["weight"] = random.random(len(frame))
    cuts = [0, *sorted(random.integers(1, 200, 3)), 200]

    def store(rows, name):
        if kind == "parquet":
            return rows[random.permutation(rows.columns)].to_parquet(name)
        text = rows.to_csv(index=False, header=kind == "csv", lineterminator="\r\n").rstrip()
        pack = gzip.compress if text and random.random() < 0.5 else bytes
        return write(name, pack(text.encode("utf-8-sig" if text else "utf-8")))

    store(frame, "whole")
    for number, name in enumerate(["1", "2", "3", "later/1"]):
        store(frame[cuts[number] : cuts[number + 1]], f"days/{name}")
    for name in ("_SUCCESS", ".1.crc", "README.md", "~$1.xlsx"):
        write(f"days/{name}", "5,6,7\n")
    whole = nk.read("whole", duplicates="last")
    for path in ("days", "days/*"):
        parts = nk.read(path, duplicates="last")
        assert (parts.directed, parts.nodes.tolist()) == (whole.directed, whole.nodes.tolist())
        assert (parts.to_scipy() != whole.to_scipy()).nnz == 0


def test_backups_do_not_count_twice_and_what_is_left_out_is_named(nodekin, write):
    for name in ("1.csv", "1.csv.bak", "1.csv~", "_2.csv", "meta.csv"):
        write(f"days/{name}", "source,target,weight\na,b,1\n")
    for name in ("3.csv", "_SUCCESS", ".DS_Store"):
        write(f"days/{name}", "")
    assert nk.read("days").to_scipy().max() == 1
    [note] = [line for line in nodekin("info", "days").err.splitlines() if "left out" in line]
    assert re.findall(r"days/([^ ,]+)", note) == [
        "1.csv.bak",
        "1.csv~",
        "3.csv",
        "_2.csv",
        "meta.csv",
    ]


def test_an_error_names_the_file_and_its_line(nodekin, write):
    write("days/1.csv", "source,target,weight\na,b,1\n")
    write("days/2.csv", "# Tuesday\nsource,target,weight\nb,c,2\nc,d,x\n")
    assert "days/2.csv:4: " in nodekin("info", "days", status=1).err
    assert "days, 2 files (" in nodekin("info", "days", "--missing-weight", "skip").err


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("target,source\nc,d\n", "it has the columns 'target, source'"),
        ("c,d\nd,e\n", "it has the columns 'c, d'"),
        ("source;target\nc;d\n", "its separator"),
        ("graph { a -- b }", "only edge lists can be joined"),
        (b"PAR1\x15\0", "this is Parquet or Arrow, but days/1.csv is text"),
    ],
)
def test_a_file_unlike_the_first_is_named(write, second, message):
    write("days/1.csv", "source,target\na,b\n")
    write("days/2.csv", second)
    with pytest.raises(nk.Error, match=f"days/2.csv: {message}"):
        nk.read("days")


def test_a_row_that_starts_every_file_is_asked_about(write):
    write("days/1.csv", "wer,wen\nAnn,Bo\n")
    write("days/2.csv", "wer,wen\nBo,Cy\n")
    with pytest.raises(nk.Error, match="header=True"):
        nk.read("days")
    assert nk.read("days", header=True).nodes.tolist() == ["Ann", "Bo", "Cy"]
    assert len(nk.read("days", header=False)) == 5


def test_each_file_may_end_with_its_totals(nodekin, write):
    for day in (1, 2):
        write(f"days/{day}.csv", f"source,target,weight\n1,2,3\n2,3,4\n3,{day + 3},5\nTotal,3,12\n")
    write("list.csv", "file\ndays/*.csv\n")
    done = nodekin("evaluate", "mutual", "--manifest", "list.csv", "-m", "cn")
    assert "totals skipped in 2 files" in done.err
    assert "5 nodes, 4 edges" in done.err


def test_pairs_may_be_a_pattern(write):
    write("1.csv", "source,target\na,b\n")
    write("2.csv", "source,target\nb,c\n")
    assert list(nk.read("?.csv").score("?.csv", "pa")) == [("a", "b", 2), ("b", "c", 2)]


def test_types_may_differ_from_day_to_day_but_not_columns():
    first = pa.table({"source": pa.array([1], pa.int32()), "target": [2], "weight": [1]})
    pq.write_table(first, "days/1.parquet")
    pq.write_table(pa.table({"source": [2], "target": [3.0], "weight": [0.5]}), "days/2.parquet")
    pd.DataFrame().to_parquet("days/3.parquet")
    graph = nk.read("days")
    assert (graph.nodes.tolist(), graph.to_scipy().sum()) == ([1, 2, 3], 3)
    pq.write_table(pa.table({"source": ["x"], "target": ["3"], "weight": [1]}), "days/4.parquet")
    assert nk.read("days").nodes.tolist() == ["1", "2", "3", "x"]
    pq.write_table(first.drop_columns("weight"), "days/5.parquet")
    with pytest.raises(nk.Error, match=r"5\.parquet.* the column 'weight'"):
        nk.read("days")


def test_hive_s_folders_are_columns_unless_they_were_named():
    log = {"user": [1, 1, 2], "item": ["a", "b", "a"], "date": ["2024-01-01", *["2024-01-02"] * 2]}
    pq.write_to_dataset(pa.table(log), "run=3/log", partition_cols=["date", "user"])
    graph = nk.read("run=3/log", since="2024-01-02")
    assert (graph.nodes.tolist(), graph.edge_count) == ([1, 2, "a", "b"], 2)
    assert "run'" not in graph.summary


def test_a_link_does_not_make_a_file_count_twice(write, tmp_path):
    (tmp_path / "days/latest.csv").symlink_to(write("days/1.csv", "a,b,2\n"))
    (tmp_path / "days/later/up").symlink_to("..")
    assert nk.read("days").to_scipy().max() == 2


def test_what_cannot_be_one_table_is_refused(nodekin, write, tmp_path):
    for path in ("days", "days/*.csv"):
        with pytest.raises(FileNotFoundError, match="no data file"):
            nk.read(path)
    for name in "12":
        write(f"days/{name}.csv", f"a,{name}\n")
    assert "pattern in quotes" in nodekin("info", "days/1.csv", "days/2.csv", status=2).err
    assert "**" in nodekin("info", "days/**/*.csv", status=2).err
    assert "overwrite" in nodekin("info", "days", "-o", "days/2.csv", status=2).err
    (tmp_path / "days/_delta_log").mkdir()
    assert "deleted rows" in nodekin("info", "days", status=1).err


def test_a_file_s_own_name_is_no_pattern(write):
    write("a1.csv", "x,y\n")
    assert nk.read(write("a[1].csv", "p,q\n")).nodes.tolist() == ["p", "q"]
