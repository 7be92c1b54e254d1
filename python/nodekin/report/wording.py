"""The findings in plain words. Everything here returns markup in which users' text is escaped."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup, escape

from nodekin.report.budget import describe
from nodekin.report.comparison import P_OF_RIVALS, TOP, Comparison
from nodekin.report.findings import Findings
from nodekin.report.roles import NodeSummary
from nodekin.table import shown

LONGEST_NAME = 100
# The best of several measures must pass a stricter test against chance than against its rivals.
P_OF_CHANCE = 0.01
WEAK_AUC = 0.6
# With fewer edges to hide or pairs to rank them against, the splits keep repeating each other.
FEWEST_CASES = 20

BASELINES = {
    "chance": "Guessing",
    "reverse_arc": "The reverse arc exists",
    "recent_activity": "Recent activity alone",
    "pa": "Degree alone",
}
# What a low and a high entry of a signature mean, and the degree from which it means anything.
TRAITS = {
    "degree": ("fewer links", "more links", 1),
    "clustering": ("looser-knit neighbours", "closer-knit neighbours", 2),
    "neighbour_degree": ("less connected neighbours", "better connected neighbours", 1),
    "weight": ("lighter links", "heavier links", 1),
    "weight_spread": ("more even weights", "more uneven weights", 2),
    "balance": ("a larger share of arcs coming in", "a larger share of arcs going out", 1),
}
# The entries of `profile`.
ENTRIES = {
    "degree": "its number of links",
    "clustering": "how close-knit its neighbours are",
    "neighbour_degree": "its neighbours' degrees",
    "neighbour_degree_spread": "how much its neighbours' degrees vary",
    "two_step_degree": "the degrees two steps away",
    "two_step_degree_spread": "how much the degrees two steps away vary",
    "weight": "the weight of its links",
    "weight_spread": "how even its weights are",
    "neighbour_weight_spread": "how even its neighbours' weights are",
    "two_step_weight": "the weights two steps away",
    "partner_degree": "whether its heavy links lead to hubs",
    "partner_clustering": "whether its heavy links lead into close-knit groups",
    "partner_weight": "the weights at its main partners",
    "balance": "the balance of its arcs in and out",
    "flow": "the balance of weight in and out",
    "neighbour_balance": "the balance of its neighbours' arcs",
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
    return number(value) if abs(value) >= 100 else f"{value:#.3g}".replace("-", "−", value < 0)


def percent(share: float) -> str:
    """Never rounds to all or nothing."""
    if 0.995 <= share < 1:
        return "over 99%"
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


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
    if not values["weighted"]:
        del values["mean_strength"], values["weighted_clustering"]
    return [
        (labels.get(key, key.replace("_", " ").capitalize()), number(value))
        for key, value in values.items()
        if not isinstance(value, bool) and (value or isinstance(value, float))
    ]


@dataclass
class Verdict:
    headline: str
    sentences: list[str]
    trusted: bool = False
    """Whether the test gives reason to believe the missing links."""


def verdict(found: Findings) -> Verdict:
    comparison = found.links
    if comparison is None:
        return Verdict("No measure can be tested on this graph.", [found.untested])
    best, auc = code(comparison.best), comparison.mean("auc", comparison.best)
    result = Markup(
        "Of the first guesses of {}, {} were hidden links, where guessing gets {}. "
        "Its AUC is {:.3f}."
    ).format(
        best, *(percent(comparison.mean(TOP, name)) for name in (comparison.best, "chance")), auc
    )
    unlinked = found.study.graph.edge_count * (1 / found.statistics["density"] - 1)
    if min(found.spare_edges, round(unlinked)) < FEWEST_CASES:
        scarce = "edges to spare" if found.spare_edges < FEWEST_CASES else "unlinked pairs"
        caveat = f"With so few {scarce}, that could be luck."
        return Verdict("This graph is too small a test to choose a measure.", [result, caveat])
    if comparison.runs == 1:
        headline = Markup("{} did best in a single split.").format(best)
        return Verdict(
            headline, [result, "One split cannot say how sure that is.", *marks(comparison)]
        )
    chance = comparison.auc_margins["chance"]
    if chance.difference <= 0 or chance.p >= P_OF_CHANCE:
        caveat = f"No other did better, and {comparison.runs} splits cannot tell that from luck."
        return Verdict(
            "No measure clearly beats chance here.", [result, caveat, *marks(comparison)]
        )
    sentences = [result, *sureness(comparison), *marks(comparison)]
    if auc < WEAK_AUC:
        return Verdict("No measure does much better than chance here.", sentences)
    claim = "{} is among the best predictors of links here."
    if not close_rivals(comparison):
        claim = "{} predicts links best here."
    return Verdict(Markup(claim).format(best), sentences, trusted=True)


def close_rivals(comparison: Comparison) -> list[str]:
    return [rival for rival in comparison.rivals if comparison.margins[rival].p >= P_OF_RIVALS]


def sureness(comparison: Comparison) -> list[str]:
    if not comparison.rivals:
        return []
    margin = comparison.margins[comparison.rivals[0]]
    gap = f"{margin.difference:.3f}" if margin.difference >= 0.001 else "under 0.001"
    lead = Markup("It beat the runner-up, {}, in {} of {} splits, by {} on average.").format(
        code(comparison.rivals[0]), margin.wins, comparison.runs, gap
    )
    if close := close_rivals(comparison):
        doubt = Markup("<strong>The splits cannot tell it apart from {}.</strong>")
        return [lead, doubt.format(listed([code(one) for one in close]))]
    p = max(comparison.margins[rival].p for rival in comparison.rivals)
    odds = f"p ≤ {math.ceil(1000 * p) / 1000 or 0.001:.3f}".replace(" ", "\N{NO-BREAK SPACE}")
    sure = Markup("<strong>Its lead is unlikely to be luck</strong> ({} against every measure).")
    return [lead, sure.format(odds)]


def marks(comparison: Comparison) -> list[str]:
    """What else someone should know before taking the winner."""

    def precision(measure: str) -> str:
        return percent(comparison.mean(TOP, measure))

    sentences: list[str] = []
    if "pa" in comparison.rivals:
        sentences.append(f"Degree alone gets {precision('pa')}.")
    if comparison.ranked[0] == "reverse_arc":
        text = Markup(
            "<strong>Guessing that every arc is returned makes a better list than the one "
            "below</strong>, with {} right."
        )
        sentences.append(text.format(precision("reverse_arc")))
    return [*sentences, *whole_ranking(comparison), *in_time(comparison)]


def whole_ranking(comparison: Comparison) -> list[str]:
    """Names the measure with the highest AUC, if that is clearly another."""
    leader = max(
        [comparison.best, *comparison.rivals], key=lambda name: comparison.mean("auc", name)
    )
    if leader == comparison.best or comparison.auc_margins[leader].p >= P_OF_RIVALS:
        return []
    text = Markup("Over all pairs, and not only the first, {} ranks better (AUC {:.3f}).")
    return [text.format(code(leader), comparison.mean("auc", leader))]


def in_time(comparison: Comparison) -> list[str]:
    latest = comparison.latest
    if not latest:
        return []
    leader = next(name for name in latest if name != "chance")
    text = Markup("Asked to foresee the latest tenth of the links, {} gets {} right")
    text = text.format(code(comparison.best), percent(latest[comparison.best]))
    if latest[leader] == latest[comparison.best]:
        return [text + ", and no measure more."]
    return [text + Markup(", and {} {}.").format(code(leader), percent(latest[leader]))]


def traits(summary: NodeSummary) -> str:
    """A sentence on up to three ways in which a node differs from two thirds of the nodes."""
    shares = {
        phrase: share
        for entry, (low, high, fewest_links) in TRAITS.items()
        if entry in summary.standing and summary.degree >= fewest_links
        for phrase, share in zip((low, high), summary.standing[entry], strict=True)
        if share >= 2 / 3
    }
    clearest = sorted(shares, key=lambda phrase: -shares[phrase])[:3]
    # A sample cannot show that it is all of them.
    said = [f"{phrase} than {percent(min(shares[phrase], 0.999))}" for phrase in clearest]
    return f"{listed([f'{said[0].capitalize()} of nodes', *said[1:]])}." if said else ""


def omission(things: list[str], why: str) -> Markup:
    """Measures, commands and keywords stand between backticks, as in the engine's messages."""
    what = listed([things[0][0].upper() + things[0][1:], *things[1:]])
    parts = (Markup(re.sub("`(.*?)`", r"<code>\1</code>", str(one))) for one in (what, escape(why)))
    return Markup("<strong>{}:</strong> {}.").format(*parts)
