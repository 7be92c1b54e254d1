"""Filling the template. The page holds all it needs, and its policy forbids any request."""

import base64
import hashlib
from importlib.resources import files
from pathlib import PurePath

import jinja2
from markupsafe import Markup

from nodekin import _core
from nodekin.plot.evaluations import title_of
from nodekin.plot.network import has_arrows
from nodekin.plot.style import COLOURS
from nodekin.report import downloads, figures, verdict, wording
from nodekin.report.findings import Findings
from nodekin.report.study import STEPS
from nodekin.table import shown

COLUMNS = (
    "precision@100",
    "ndcg@20",
    "recall@20",
    "auc",
    "degree_corrected_auc",
    "average_precision",
)


def render(found: Findings, command: str) -> bytes:
    STEPS.info("drawing")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("nodekin.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(name=wording.name, code=wording.code, number=wording.number)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = (files("nodekin.report") / "templates/lookup.js").read_text(encoding="utf-8")
    graph = found.study.as_read
    page = environment.get_template("page.html").render(
        found=found,
        graph=graph,
        title="Standard input" if graph.name == "-" else PurePath(graph.name).name or "Graph",
        verdict=verdict.of(found),
        figures=figures.draw(found),
        words=wording,
        downloads=downloads.of(found),
        sides=[graph._ids.side_name(side) for side in (0, 1)] if graph.two_mode else [],
        sides_in_names=graph._ids.shared,
        shown=shown,
        has_arrows=has_arrows,
        metrics={one: title_of(one) for one in COLUMNS if found.links and one in found.links.means},
        colours=COLOURS,
        command=shown(command),
        version=_core.version(),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="backslashreplace")
