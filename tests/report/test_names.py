"""How the page names nodes that have a side, or attributes to show."""

import html
import re

import numpy as np

import nodekin
from nodekin import report
from nodekin.report import outliers, papers
from nodekin.report.study import Study


def test_names_have_their_side_and_attributes_as_text(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])
    monkeypatch.setattr(papers, "SWEPT", [])
    users, items = np.random.default_rng(1).integers(12, size=(2, 60))
    titles = {"item": range(12), "title": [f"<script>{n}</script>" for n in range(12)]}
    graph = nodekin.Graph({"user": users, "item": items}, attributes=titles)
    report.write(graph, tmp_path / "page.html", ["l3"], runs=2, show="title")
    page = (tmp_path / "page.html").read_text()
    names = set(map(html.unescape, re.findall(r"<bdi[^>]*>(.*?)</bdi>", page))) - {
        "table",
        "user",
        "item",
    }
    source, target, *_ = next(iter(graph.predict("l3")))
    assert {f"user {source}", f"item {target} (<script>{target}</script>)"} <= names
    assert all(re.fullmatch(r"user \d+|item (\d+) \(<script>\1</script>\)", one) for one in names)
    assert page.count("<script") == page.count("</script>") == 2


def test_an_odd_nodes_reason_has_the_shown_names():
    edges = [(user, f"i{item}") for user in range(4) for item in range(5)]
    edges += [(user, f"i{user}") for user in range(4, 30)]
    names = {"node": range(30), "label": [f"u{user}" for user in range(30)]}
    study = Study(nodekin.Graph(edges, attributes=names), {}, show="label")
    reasons = [odd.because for odd in outliers.nodes(study).first]
    assert any("5 with 1 (u1), 5 with 2 (u2), 5 with 3 (u3)" in one for one in reasons)
