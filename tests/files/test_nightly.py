"""The nightly job of docs/formats.md and of examples/nightly.py."""

import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]


def commands():
    job = (ROOT / "docs/formats.md").read_text().split("### A nightly job")[1]
    return job.split("```sh\n")[1].split("```")[0].splitlines()


def write_a_week():
    """A file for each day of who watched what, and a table of titles."""
    random = np.random.default_rng(1)
    Path("days").mkdir()
    for day in range(1, 8):
        users = random.integers(100, size=200)
        films = 20 * (users % 5) + random.integers(30, size=200)
        pd.DataFrame({"user": users, "movie": films}).to_parquet(f"days/2024-01-0{day}.parquet")
    titles = {"movie": range(110), "title": [f"Film {number}" for number in range(110)]}
    pd.DataFrame(titles).to_parquet("films.parquet")


def test_each_user_gets_ten_new_films_with_their_titles(nodekin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_a_week()
    for line in commands():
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
