"""Tables are read rightly or asked about, and the options of each `try:` line can be pasted."""

import csv
import json
import shlex

import pytest


def run_info(nodekin, path, options=""):
    """The facts, or None; and the options that the error offers."""
    with nodekin.start("info", path, "--format", "json", *shlex.split(options)) as process:
        out, err = process.communicate()
    assert process.returncode in (0, 1), err
    lines = err.decode().splitlines()
    offers = [line.removeprefix("try:") for line in lines if line.startswith("try:")]
    return json.loads(out) if process.returncode == 0 else None, offers


def is_expected(facts, row):
    return (
        (facts["nodes"], facts["edges"]) == (int(row["nodes"]), int(row["edges"]))
        and row["directed"] in ("-", "yes" if facts["directed"] else "no")
        and (
            row["mean_strength"] == "-"
            or facts["mean_strength"] == pytest.approx(float(row["mean_strength"]))
        )
    )


def test_every_sample_table_is_read_asked_about_or_refused(nodekin, shared):
    folder = shared / "data/tables"
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) > 40
    for row in rows:
        path = folder / row["file"]
        facts, offers = run_info(nodekin, path)
        if row["must"] == "refuse":
            assert (facts, offers) == (None, []), path
        elif row["must"] == "read" or facts:
            assert facts, path
            assert is_expected(facts, row), path
        else:
            readings = [run_info(nodekin, path, offer)[0] for offer in offers]
            assert all(readings), path
            assert any(is_expected(facts, row) for facts in readings), path


@pytest.mark.parametrize(
    ("text", "options", "edges"),
    [
        ("a,b a,c\na,b a,d\n", "--separator space", 2),
        ("a,b\nb,c\n", "--header", 1),
        ("source,target\na,b\n", "--no-header", 2),
        ("x y\ny z\na b\n", "--skip-rows 2", 1),
        ("from,to,time\na,b,1\nb,c,2\nc,d,3\nd,e,\n", "--since 2 --until 2 --missing-time skip", 1),
    ],
)
def test_an_option_overrules_each_guess(nodekin, write, text, options, edges):
    assert run_info(nodekin, write("edges", text), options)[0]["edges"] == edges
