"""What the program passes to the Python package, and what it says without one."""

import json
import shutil
import subprocess
import sys

import pytest

from nodekin import UsageError, handover


@pytest.fixture
def alone(nodekin, tmp_path):
    """A copy of the program with nothing beside it, run with one folder on the path."""
    for folder in ("alone", "path"):
        (tmp_path / folder).mkdir()
    nodekin.path = shutil.copy(nodekin.path, tmp_path / "alone")
    return lambda *words, **options: nodekin(*words, env={"PATH": tmp_path / "path"}, **options)


@pytest.fixture
def handed(alone, write):
    """The request that a stand-in for the package receives."""
    for name in ("report", "cluster"):
        script = f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))\n"
        write(f"path/nodekin-{name}", script).chmod(0o755)
    return lambda *words: handover.parse(json.loads(alone(*words).out))


@pytest.mark.parametrize(
    ("words", "extra"),
    [
        (["report", "-o", "page.html"], "plot"),
        (["similar", "--scheduler", "local"], "cluster"),
        (["similar", "-o", "out.parquet"], "files"),
    ],
)
def test_says_how_to_install_the_package(alone, lesmis, words, extra):
    assert f"pip install '.[{extra}]'" in alone(*words, lesmis, status=1).err


def test_a_folder_of_text_needs_no_package_but_parquet_does(alone, write):
    write("path/1.csv", "a,b\n")
    assert "2 nodes" in alone("info", "path").err
    write("path/2", b"PAR1\x15\0")
    assert "Parquet, Arrow and workbooks need" in alone("info", "path", status=1).err


@pytest.mark.usefixtures("handed")
def test_looks_beside_the_script_that_started_it(nodekin, lesmis, tmp_path):
    """A wheel installs such a script, and its folder need not be on the path."""
    words = [tmp_path / "path/nodekin", "report", lesmis, "-o", "page.html"]
    answer = subprocess.check_output(words, executable=nodekin.path, env={"PATH": "/nowhere"})
    assert handover.parse(json.loads(answer)).requests[0].command.name == "report"


def test_checks_the_options_first(alone, lesmis):
    assert "did you mean" in alone("report", lesmis, "-o", "x", "-m", "jacard", status=2).err
    assert "--output is required" in alone("report", lesmis, status=2).err


def test_the_request_arrives_whole(handed):
    words = ["report", "caf\udce9 x.csv", "-o", "page.html", "-m", "aa", "-m", "cn", "-q"]
    words += ["--undirected", "--duplicates=MAX", "--min-weight", "0.5", "--memory", "2G"]
    line = handed(*words, "--seed", "7")
    [request] = line.requests
    assert request.command.name == "report"
    assert line.words == [*words, "--seed", "7"]
    expected = {"graph": "caf\udce9 x.csv", "measure": ["aa", "cn"], "directed": False}
    expected |= {"duplicates": "max", "min-weight": 0.5, "memory": 2e9, "seed": 7, "quiet": True}
    assert {name: request.get(name) for name in expected} == expected


def test_a_request_longer_than_one_argument_may_be(handed, lesmis):
    names = [f"nœud {number}" for number in range(12_000)]
    line = handed("similar", lesmis, *(f"--node={one}" for one in names), "--scheduler", "local")
    assert line.requests[0].get("node") == names


def test_a_manifest_row_overrides_the_command_line(handed, write):
    write("a.csv", "1,2\n")
    write("list.csv", "name,file,options\nFirst,a.csv,--directed\nSecond,a.csv,\n")
    words = ["--manifest", "list.csv", "--undirected", "--scheduler", "local"]
    requests = handed("evaluate", "links", *words).requests
    found = [(request.get("name"), request.get("directed")) for request in requests]
    assert found == [("First", True), ("Second", False)]


def test_refuses_another_version_and_direct_use(nodekin):
    with pytest.raises(ValueError, match="install both from one source"):
        handover.parse(["0.0.1", "0", "[]"])
    with pytest.raises(UsageError):
        handover.parse(["--help"])
    launcher = nodekin.path.with_name("nodekin-report")
    assert subprocess.run([launcher], capture_output=True, check=False).returncode == 2
