"""What the page leads with: how often the top of the list was right, and how sure that is."""

from dataclasses import dataclass, field

from markupsafe import Markup

from nodekin.report.comparison import MARKS, RECALL, TOP, Comparison
from nodekin.report.findings import FEWEST_CASES, Findings
from nodekin.report.wording import BASELINES, code, counted, listed, name, percent

# The best of several measures must pass a stricter test against chance than against its rivals.
LEVEL_AGAINST_CHANCE = 0.01
WEAK_AUC = 0.6


@dataclass
class Verdict:
    headline: str
    sentences: list[str]
    bars: dict[str, float] = field(default_factory=dict)
    """The headline's share for the chosen measure, its nearest rival and the baselines."""
    trusted: bool = False
    """Whether the test gives reason to believe the list."""


def of(found: Findings) -> Verdict:
    test = found.links
    if test is None:
        return Verdict("No measure can be tested on this graph.", [found.untested])
    shares = test.means[TOP if test.by_precision else RECALL]
    named = {test.chosen, *test.rivals[:1], *BASELINES}
    bars = {
        one: shares[one]
        for one in sorted(test.ranked, key=lambda one: -shares[one])
        if one in named
    }
    result = by_pairs(test) if test.by_precision else by_nodes(found, test)
    each = [by_nodes(found, test)] if found.study.graph.two_mode and test.by_precision else []
    rest = [*each, *warnings(test)]
    if headline := doubt(found, test):
        return Verdict(headline, [method(test), result, *choice(test), *rest], bars)
    return Verdict(result, [method(test), *rivalry(test), *choice(test), *rest], bars, trusted=True)


def by_pairs(test: Comparison) -> str:
    ours, guessed = (percent(test.means[TOP][one]) for one in (test.chosen, "chance"))
    return Markup(
        "In a test, {}{} of the top {} were right. <span>Guessing gets {}.</span>"
    ).format(
        "about " * (test.sampled_lists and ours[0].isdigit()),
        ours,
        counted(test.listed, "pair"),
        guessed,
    )


def by_nodes(found: Findings, test: Comparison) -> str:
    graph = found.study.graph
    side = graph._ids.side_name(0) if graph.two_mode and not graph.directed else "left"
    ours, guessed = (percent(test.means[RECALL][one]) for one in (test.chosen, "chance"))
    return Markup(
        "For each {}, the top 20 held {} of its {} links. <span>Guessing gets {}.</span>"
    ).format(
        "node" if side == "left" else name(side),
        ours,
        "next" if test.temporal else "hidden",
        guessed,
    )


def method(test: Comparison) -> str:
    if test.temporal:
        text = (
            "The test hid the latest tenth of the links, and {0} had to foresee the {1:,} that "
            "join nodes known before."
        )
    else:
        text = "The test hid {1:,} of the links at random, in {2}, and {0} had to find them again."
    return Markup(text).format(code(test.chosen), test.hidden, counted(test.runs, "split"))


def doubt(found: Findings, test: Comparison) -> str:
    """Why the list cannot be trusted, if it cannot."""
    unlinked = found.study.graph.edge_count * (1 / found.statistics["density"] - 1)
    if min(test.hidden if test.temporal else found.spare_edges, round(unlinked)) < FEWEST_CASES:
        return "This graph is too small a test: any result could be luck."
    if test.runs == 1 and not test.temporal:
        return "One split cannot say how far to trust a measure."
    if not test.beats(test.chosen, "chance", "auc", LEVEL_AGAINST_CHANCE):
        return "No measure clearly beats guessing here."
    always = test.runs > 1 and test.wins(test.chosen, "chance") == test.runs
    if not always and not test.beats(test.chosen, "chance"):
        return "The top of the list is not clearly better than guessing."
    if test.means["auc"][test.chosen] < WEAK_AUC and test.means[test.metric][test.chosen] < 0.1:
        return "No measure does much better than guessing here."
    return ""


def rivalry(test: Comparison) -> list[str]:
    if not test.rivals:
        return []
    close = [rival for rival in test.rivals if not test.beats(test.chosen, rival)]
    if not close:
        return ["It beat every other measure by more than luck would."]
    return [Markup("The test cannot tell it apart from {}.").format(listed(map(code, close)))]


def choice(test: Comparison) -> list[str]:
    """Why the list is not that of the measure that came first."""
    if test.rivals and test.ranked.index(test.rivals[0]) < test.ranked.index(test.chosen):
        return ["No measure is clearly better, so the list is that of the default."]
    return []


def warnings(test: Comparison) -> list[str]:
    """What else someone should know before taking the list."""
    sentences: list[str] = []
    first = test.ranked[0]
    if first in MARKS and first != "chance" and test.beats(first, test.chosen):
        text = Markup(
            "<strong>The simple rule “{}” makes a better list than the one below.</strong>"
        )
        sentences.append(text.format(BASELINES[first].lower()))
    auc = test.means["auc"]
    leader = max([test.chosen, *test.rivals], key=lambda one: auc[one])
    if test.beats(leader, test.chosen, "auc"):
        text = Markup(
            "Over all pairs, and not only the first, {} ranks better (AUC {:.3f} against {:.3f})."
        )
        sentences.append(text.format(code(leader), auc[leader], auc[test.chosen]))
    return sentences
