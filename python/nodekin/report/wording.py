"""The findings in plain words. Everything here returns markup in which users' text is escaped."""

import math
import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from nodekin.report.budget import describe
from nodekin.report.findings import Findings
from nodekin.report.missing import NAMED, Link
from nodekin.table import shown

LONGEST_NAME = 100

BASELINES = {
    "chance": "Guessing",
    "reverse_arc": "The reverse arc exists",
    "recent_activity": "Recent activity alone",
    "pa": "Degree alone",
}
STATISTICS = {
    "max_degree": "Largest degree",
    "weighted_clustering": "Weighted clustering (unscaled)",
    "self_loops": "Self-loops dropped",
    "duplicates": "Repeated edges merged",
    "zero_weights": "Zero weights dropped",
}


def name(text: str) -> Markup:
    """Kept apart from the sentence around it, even if it runs from right to left."""
    text = shown(text)
    if len(text) > LONGEST_NAME:
        text = f"{text[: LONGEST_NAME - 20]}…{text[-19:]}"
    return Markup("<bdi>{}</bdi>").format(text)


def code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def listed(items: Iterable[str]) -> Markup:
    *first, last = items
    return Markup("{} and {}").format(Markup(", ").join(first), last) if first else escape(last)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def score(value: float) -> str:
    return number(value) if abs(value) >= 100 else f"{value:#.3g}".replace("-", "−", int(value < 0))


def percent(share: float) -> str:
    """Never rounds to all or nothing."""
    if 0.995 <= share < 1:
        return "over 99%"
    if not 0 < share < 0.0095:
        return f"{share:.0%}"
    return f"{share:.{-math.floor(math.log10(share)) - 2}%}"


def title(measure: str) -> str:
    return BASELINES.get(measure) or describe(measure)["title"]


def statistics(found: Findings) -> list[tuple[str, str]]:
    """Without what the heading says, and without counts of things that did not happen."""
    values = dict(found.statistics)
    del values["mean_distance_sources"]
    labels = dict(STATISTICS)
    if values["mean_distance_sampled"]:
        labels["mean_distance"] = "Mean distance (sampled)"
    if values["directed"]:
        # Elsewhere the page counts a node's links, of which a returned arc makes two.
        labels |= {
            "edges": "Arcs",
            "mean_degree": "Mean number of neighbours",
            "max_degree": "Most neighbours",
        }
    if found.study.graph.two_mode:
        # There are no triangles to count.
        del values["clustering"]
        values.pop("weighted_clustering")
    if not values["weighted"]:
        del values["mean_strength"]
        values.pop("weighted_clustering", None)
    return [
        (labels.get(key, key.replace("_", " ").capitalize()), number(value))
        for key, value in values.items()
        if not isinstance(value, bool) and (value or isinstance(value, float))
    ]


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{shown(text[1:])}." if text else ""


def some(names: list[str], count: int) -> Markup:
    first: list[str] = [*map(name, names[:NAMED])]
    return listed(first + [f"{count - len(first):,} more"] * (count > len(first)))


def reason(link: Link, *, directed: bool, two_mode: bool) -> Markup:
    """What joins the pair, in words that need no knowledge of the measure."""
    if link.common:
        text = Markup("They share {}: {}.")
        text = text.format(counted(link.common, "neighbour"), some(link.via, link.common))
    elif link.via:
        text = Markup("{} is linked to {}, as are {} {}{}.").format(
            name(link.source),
            listed(map(name, link.via)),
            "others that have" if two_mode else "neighbours of",
            name(link.target),
            ", if direction is ignored" * directed,
        )
    elif link.returned:
        text = Markup("They share no neighbour.")
    else:
        text = Markup("No short path joins them. They have {:,} and {:,} links.")
        text = text.format(*link.degrees)
    return "The reverse arc exists. " + text if link.returned else text


def meaning(measure: str, *, directed: bool) -> str:
    """Of the scores. The catalog's formulas are those for an undirected graph."""
    return describe(measure)["title" if directed else "formula"]


def omission(things: list[str], why: str) -> Markup:
    """Measures, commands and keywords stand between backticks, as in the engine's messages."""
    what = listed([things[0][0].upper() + things[0][1:], *things[1:]])
    parts = (Markup(re.sub("`(.*?)`", r"<code>\1</code>", str(one))) for one in (what, escape(why)))
    return Markup("<strong>{}:</strong> {}.").format(*parts)
