"""The tables of reproduce/README.md are what a full run measures.

A comment above each names the file of the run to copy it from.
"""

import re
from pathlib import Path

from reproduce import networks, redd_tables, resg_comparisons
from reproduce.__main__ import RUNS
from reproduce.exhibits import markdown
from reproduce.study import Study

PAGE = Path(__file__).resolve().parents[2] / "reproduce/README.md"


def test_the_tables_are_the_measured_ones(shared):
    files = networks.find(shared / "data")
    real, directed = Study(networks.undirected(files), RUNS), networks.directed(files)
    _, ties = resg_comparisons.most_similar(directed["CELE"])
    _, auc = resg_comparisons.auc(directed, RUNS)
    exhibits = [
        redd_tables.table_3(real),
        redd_tables.table_4(real),
        redd_tables.table_5(real),
        redd_tables.table_5_gaps(real),
        redd_tables.table_6(Study(networks.small_worlds(), RUNS)),
        ties,
        auc,
    ]
    shown = re.findall(r"<!-- (\S+)\.md -->\n((?:\|.*\n)+)", PAGE.read_text(encoding="utf-8"))
    assert dict(shown) == {exhibit.name: markdown(exhibit.grid) for exhibit in exhibits}
