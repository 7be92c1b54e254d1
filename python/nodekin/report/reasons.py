"""Why a pair is a likely link, in words that need no knowledge of the measure."""

from markupsafe import Markup

from nodekin.report.budget import describe
from nodekin.report.missing import NAMED, Link, Lookalikes, Missing
from nodekin.report.wording import counted, listed, name

# For each group of features that `explain` gives for a learned score.
GROUPS = {
    "short walks": "the short paths between them",
    "degrees": "their numbers of links",
    "clustering": "how close-knit their neighbours are",
    "weights": "the weights around them",
    "signs": "the signs around them",
    "direction": "the way that nearby arcs point",
    "the links of similar nodes": "the links of nodes like them",
    "longer walks": "the longer paths between them",
    "recent activity": "their recent activity",
    "attributes": "their attributes",
}


def some(names: list[str], count: int) -> Markup:
    first: list[str] = [*map(name, names[:NAMED])]
    return listed(first + [f"{count - len(first):,} more"] * (count > len(first)))


def reason(link: Link, *, directed: bool) -> Markup:
    if link.lookalikes:
        text = by_lookalikes(link, link.lookalikes, directed=directed)
    elif link.common:
        text = Markup("They share {}: {}.")
        text = text.format(counted(link.common, "neighbour"), some(link.via, link.common))
    elif link.via:
        text = Markup("Paths of three steps join them{}, through {}.")
        text = text.format(" if direction is ignored" * directed, listed(map(name, link.via)))
    elif link.returned:
        text = Markup("They share no neighbour.")
    else:
        text = Markup("No short path joins them. They have {:,} and {:,} links.")
        text = text.format(*link.degrees)
    return "The reverse arc exists. " + text if link.returned else text


def by_lookalikes(link: Link, alike: Lookalikes, *, directed: bool) -> Markup:
    end, other = (link.source, link.target) if alike.of_source else (link.target, link.source)
    relation = ("an arc to" if alike.of_source else "an arc from") if directed else "a link with"
    return Markup("Of the {} linked most like {}, {} {} {} {}: {}.").format(
        counted(alike.count, "node"),
        name(end),
        len(alike.linked),
        "has" if len(alike.linked) == 1 else "have",
        relation,
        name(other),
        some(alike.linked, len(alike.linked)),
    )


def parts(link: Link) -> Markup:
    if link.groups:
        return Markup("Raised most by {}.").format(listed(GROUPS[one] for one in link.groups[:2]))
    # A lone part is the whole score, and tells nothing more.
    if len(link.parts) < 2 or link.parts == link.via:
        return Markup()
    return Markup("Raised most by {}.").format(listed(map(name, link.parts)))


def meaning(missing: Missing, *, directed: bool) -> str:
    """Of the scores. The catalog's formulas are those for an undirected graph."""
    fields = describe(missing.measure)
    if any(link.groups for link in missing.links):
        return f"{fields['formula']}; 0 is an even chance, if one link in ten is missing at random"
    return fields["title" if directed else "formula"]
