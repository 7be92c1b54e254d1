"""The page's tables as CSV files inside it, from the engine's writer and its formula guard."""

import base64
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nodekin.report.findings import Findings
from nodekin.report.roles import Roles
from nodekin.report.study import rows_of
from nodekin.report.wording import counted
from nodekin.table import Table

# Keeps the page to a few megabytes.
MOST_MEMBERS = 20_000


@dataclass
class Download:
    label: str
    address: str


def of(found: Findings) -> dict[str, Download]:
    """By the file's name, without its extension."""
    tables: dict[str, tuple[str, Table]] = {}
    if found.links:
        tables["measures"] = "every metric", found.links.evaluation
    for name, noun, part in (
        ("links", "pair", found.likeliest),
        ("odd-nodes", "node", found.odd_nodes),
        ("odd-links", "link", found.odd_links),
    ):
        if part:
            tables[name] = f"the first {counted(len(part.table), noun)}", part.table
    if found.kinds:
        tables["roles"] = members(found.kinds)
    return {name: Download(label, address_of(table)) for name, (label, table) in tables.items()}


def members(kinds: Roles) -> tuple[str, Table]:
    if len(kinds.table) <= MOST_MEMBERS:
        return "every node's role", kinds.table
    most = MOST_MEMBERS // len(kinds.roles)
    places = np.concatenate([np.arange(len(role.members)) for role in kinds.roles])
    return f"up to {most:,} members of each role", rows_of(kinds.table, places < most)


def address_of(table: Table) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table.save(path)
        return "data:text/csv;base64," + base64.b64encode(path.read_bytes()).decode()
