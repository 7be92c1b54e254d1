"""The nightly job of docs/files.md and of examples/nightly.py."""

import runpy
import shlex
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[2]


def block(language):
    page = (ROOT / "docs/files.md").read_text()
    return page.split(f"```{language}\n")[1].split("```")[0]


def test_each_user_gets_ten_new_films_with_their_titles(nodekin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block("python"), {})
    for line in block("sh").splitlines():
        nodekin(*shlex.split(line)[1:])
    for model, output in [("model.json", "python.parquet"), ("new.json", "refitted.parquet")]:
        monkeypatch.setattr(sys, "argv", ["nightly.py", "days", "films.parquet", model, output])
        runpy.run_path(str(ROOT / "examples/nightly.py"))
    assert Path("new.json").read_text() != Path("model.json").read_text()
    found, watched = pd.read_parquet("tonight.parquet"), pd.read_parquet("days")
    assert found.equals(pd.read_parquet("python.parquet"))
    assert found["source"].value_counts().to_dict() == dict.fromkeys(watched["user"], 10)
    assert found.merge(watched, left_on=["source", "target"], right_on=["user", "movie"]).empty
    assert found["target_title"].tolist() == [f"Film {movie}" for movie in found["target"]]
    # A user watches only among 30 of the 110 films.
    assert (found["target"] - 20 * (found["source"] % 5)).between(0, 29).mean() > 0.8
