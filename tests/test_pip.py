"""Each way of installing gives the package and the program, in a clean environment elsewhere."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
USE = """
import importlib.resources, sys, nodekin
assert nodekin.__file__.startswith(sys.prefix)
assert all((importlib.resources.files(nodekin) / n).is_file() for n in ("py.typed", "_core.pyi"))
assert len(nodekin.read(sys.argv[1]).predict("lo", top=1)) == 1  # This loads OpenBLAS.
print(*nodekin.read(sys.argv[1]).predict("cn", top=1)["target"])
"""


def run(*words, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(words, cwd=folder, env=environment, text=True)


def newest_wheel():
    return max((ROOT / "dist").glob("*.whl"), key=lambda path: path.stat().st_mtime)


@pytest.mark.install
@pytest.mark.parametrize("way", ["folder", "git", "wheel"])
def test_pip_installs(way, lesmis, tmp_path):
    source = (
        newest_wheel() if way == "wheel" else {"folder": ROOT, "git": f"git+file://{ROOT}"}[way]
    )
    run(sys.executable, "-m", "venv", "clean", folder=tmp_path)
    tools = tmp_path / "clean/bin"
    run(tools / "pip", "install", source, folder=tmp_path)
    # Reading this goes through libarchive.
    with zipfile.ZipFile(tmp_path / "graph.zip", "w", zipfile.ZIP_LZMA) as archive:
        archive.write(lesmis, lesmis.name)
    target = run(tools / "python", "-c", USE, "graph.zip", folder=tmp_path).strip()
    rows = run(tools / "nodekin", "predict", "graph.zip", "-m", "cn", "--top", "1", folder=tmp_path)
    assert target == rows.splitlines()[1].split("\t")[1]
    report = [tools / "nodekin", "report", "graph.zip", "--runs", "2", "-o", "page.html"]
    lacking = subprocess.run(report, cwd=tmp_path, capture_output=True, text=True, check=False)
    [advice] = re.findall("`pip (install .*)`", lacking.stderr)
    if way == "wheel":
        run(tools / "pip", *advice.split(), folder=tmp_path)
        run(*report, folder=tmp_path)
        assert "Valjean" in (tmp_path / "page.html").read_text()


@pytest.mark.install
def test_the_wheel_carries_its_libraries_and_their_notices():
    with zipfile.ZipFile(newest_wheel()) as wheel:
        names = wheel.namelist()
    libraries = " ".join(name for name in names if name.startswith("nodekin.libs/"))
    notices = " ".join(name for name in names if "/licenses/third-party/" in name)
    for library in ("libtbb", "libhwy", "libfmt", "libpugixml", "libzstd", "libopenblas"):
        assert library in libraries
        assert library in notices
    assert "libicu" not in libraries
    assert all(name in notices for name in ("libarchive", "nanobind", "robin-map", "Apache-2.0"))


def test_a_missing_library_is_named_with_its_command(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "pugixml")]
    command = ["cmake", "-S", ROOT, "-B", tmp_path, *hidden]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode != 0
    assert "sudo apt-get install libhwy-dev libpugixml-dev\n" in finished.stderr
