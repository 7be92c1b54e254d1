"""How the page names nodes that have a side, or attributes to show."""

import html
import re

import numpy as np

import nodekin
from nodekin import report
from nodekin.report import papers


def test_names_have_their_side_and_attributes_as_text(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])
    monkeypatch.setattr(papers, "SWEPT", [])
    users, items = np.random.default_rng(1).integers(12, size=(2, 60))
    titles = {"item": range(12), "title": [f"<script>{n}</script>" for n in range(12)]}
    graph = nodekin.Graph({"user": users, "item": items}, attributes=titles)
    report.write(graph, tmp_path / "page.html", ["l3"], runs=2, show="title")
    page = (tmp_path / "page.html").read_text()
    names = set(map(html.unescape, re.findall(r"<bdi[^>]*>(.*?)</bdi>", page))) - {"table"}
    source, target, *_ = next(iter(graph.predict("l3")))
    assert {f"user {source}", f"item {target} (<script>{target}</script>)"} <= names
    assert all(re.fullmatch(r"user \d+|item (\d+) \(<script>\1</script>\)", one) for one in names)
    assert page.count("<script") == page.count("</script>") == 2
