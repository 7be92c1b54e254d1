"""`--scheduler` on the command line: every option works or is refused."""

import contextlib
import json
import os
import re

import pytest

from nodekin import cluster, handover


@pytest.fixture
def spread(farm, nodekin, tmp_path, capfd):
    """Runs the program's request in this process, which saves starting Python for each."""
    stand_in = tmp_path / "bin/nodekin-cluster"
    stand_in.parent.mkdir()
    stand_in.write_text("#!/bin/sh\nprintf '%s\\0' \"$@\"\n")
    stand_in.chmod(0o755)
    program = type(nodekin)(tmp_path)
    program.path = stand_in.with_name("nodekin")
    program.path.write_bytes(nodekin.path.read_bytes())
    program.path.chmod(0o755)

    def run(*words):
        arguments = program(*words, "--scheduler", farm.address).out.split("\0")[:-1]
        with contextlib.chdir(tmp_path):
            cluster.run(handover.parse(arguments))
        return capfd.readouterr().out

    return run


@pytest.fixture
def files(write, lesmis):
    write("graph.csv", lesmis.read_bytes())
    write("nodes.txt", "Cosette\nJavert\nNobody\n")
    write("among.txt", "Marius\nFantine\nValjean\nGavroche\n")
    write("pairs.csv", "Valjean,Marius\nJavert,Javert\nNobody,Valjean\nCosette,Gavroche\n")
    write("jobs.csv", "node,job\nValjean,mayor\nMarius,lawyer\nNobody,none\n")
    write("list.csv", "name,file,options\nFirst,graph.csv,--directed\nSecond,graph.csv,\n")


CHOICE = "--node Valjean --node Myriel --nodes nodes.txt --among among.txt --skip-unknown"


@pytest.mark.parametrize(
    "line",
    [
        "predict graph.csv",
        "predict graph.csv -m aa --top 30 --attributes jobs.csv --show job",
        f"similar graph.csv -m redd --top 7 --format json --max-divergence 0.5 {CHOICE}",
        "predict graph.csv -m aa --top 9 --min-score 3 --unweighted --format table --exhaustive",
        "evaluate links graph.csv -m aa -m l3,cn --runs 3 --holdout 0.2 --keep-connected --seed 4",
        "evaluate links graph.csv -m aa --test pairs.csv --skip-unknown --samples 99 --format csv",
        "evaluate links graph.csv --manifest list.csv -m ra --runs 2 --threads 1 --memory 1G",
        "evaluate links graph.csv -m ra,cn --runs 2 --format table",
    ],
)
@pytest.mark.usefixtures("files")
def test_merged_results_print_as_on_one_machine(nodekin, spread, line):
    assert spread(*line.split()) == nodekin(*line.split()).out


@pytest.mark.parametrize(
    "line",
    [
        f"similar graph.csv -m resg -k 2 --min-score 0.1 {CHOICE}",
        "predict graph.csv --node Valjean",
        "predict graph.csv -m aa --node mayor --attributes jobs.csv --show job",
        "score graph.csv --pairs pairs.csv -m aa -m redd,katz --skip-unknown",
    ],
)
@pytest.mark.usefixtures("files")
def test_folders_hold_the_same_rows(nodekin, spread, tmp_path, line):
    assert not spread(*line.split(), "-o", "out.parquet")
    expected = json.loads(nodekin(*line.split(), "--format", "json").out)
    assert cluster.read(tmp_path / "out.parquet").to_pylist() == expected


def test_parquet_comes_in_and_a_merged_result_is_one_file(nodekin, spread, tmp_path):
    nodekin("generate", "nw", "-o", "graph.parquet")
    spread("predict", "graph.parquet", "-m", "aa", "-o", "spread.parquet")
    nodekin("predict", "graph.parquet", "-m", "aa", "-o", "alone.parquet")
    assert (tmp_path / "spread.parquet").read_bytes() == (tmp_path / "alone.parquet").read_bytes()
    spread("similar", "graph.parquet", "-m", "aa", "-o", "parts")
    assert cluster.read(tmp_path / "parts")["source"][0].as_py() == 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("similar graph.csv", "name a folder with -o, or ask for --top"),
        ("score graph.csv --pairs pairs.csv -m aa -o -", "name a folder with -o$"),
        ("similar graph.csv -o out.tsv", "a folder of Parquet files"),
        ("similar graph.csv -o out --format csv", "a folder of Parquet files"),
        ("predict graph.csv -o graph.csv", "would overwrite the input"),
        ("similar graph.csv -m aa --top 3 --max-divergence 1", "has no divergence"),
    ],
)
@pytest.mark.usefixtures("files")
def test_refusals(spread, tmp_path, line, reason):
    before = set(tmp_path.iterdir())
    with pytest.raises(ValueError, match=reason):
        spread(*line.split())
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("words", [["-o", "out.xlsx"], ["--format", "npy"]])
def test_the_program_refuses_formats_as_usual(nodekin, lesmis, words):
    usual = nodekin("predict", lesmis, *words, status=2).err
    assert nodekin("predict", lesmis, *words, "--scheduler", "local", status=2).err == usual


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("predict - --top 3 --among -", "only one input"),
        ("evaluate links graph.csv --write-split splits", "either --scheduler or --write-split"),
        ("evaluate links graph.csv --runs 1 --scores pairs.csv", "either --scheduler or --scores"),
    ],
)
@pytest.mark.usefixtures("files")
def test_the_program_refuses_before_it_hands_over(nodekin, line, reason):
    assert reason in nodekin(*line.split(), "--scheduler", "local", status=2).err


def test_a_workers_error_reads_as_on_one_machine(farm, nodekin, write):
    words = ["predict", write("signed.csv", "1,2,-1\n2,3,2\n"), "-m", "waa"]
    usual = nodekin(*words, status=1).err
    assert "--negative skip" in usual
    assert nodekin(*words, "--scheduler", farm.address, status=1).err == usual


def test_a_local_cluster_saves_notes_and_timings(nodekin, lesmis, tmp_path):
    words = ["predict", "-", "--top", 5, "--timings"]
    name = os.fsdecode(b"caf\xe9.csv")
    ours = nodekin(*words, "-o", name, "--scheduler", "local", text=lesmis.read_text())
    theirs = nodekin(*words, "-o", "theirs.csv", text=lesmis.read_text())
    assert (tmp_path / name).read_bytes() == (tmp_path / "theirs.csv").read_bytes()
    assert ours.err.partition("timing")[0] == theirs.err.partition("timing")[0]
    phases = re.findall(r"timing (\w+) \d+\.\d+\n", ours.err)
    assert phases == ["connect", "read", "plan", "send", "prepare", "query", "write"]
