"""Gathering every result that a page shows, and the reason for each that it cannot."""

from dataclasses import dataclass, field

from nodekin.evaluations import Evaluation
from nodekin.report import budget, comparison, directory, missing, outliers, papers, roles
from nodekin.report.directory import Listing
from nodekin.report.study import STEPS, Study, without_notes

# With fewer links to find or pairs to rank them against, a test shows little.
FEWEST_CASES = 20
MOST_NODES_DRAWN = 200
MOST_EDGES_DRAWN = 3000


@dataclass
class Findings:
    study: Study
    statistics: dict[str, bool | int | float]
    untested: str = ""
    """Why there is no comparison."""
    links: comparison.Comparison | None = None
    likeliest: missing.Missing | None = None
    kinds: roles.Roles | None = None
    odd_nodes: outliers.Outliers | None = None
    odd_links: outliers.Outliers | None = None
    scatters: list[papers.Scatter] = field(default_factory=list)
    sweeps: dict[str, Evaluation] = field(default_factory=dict)
    lookup: directory.Directory | None = None
    drawn: bool = False

    @property
    def spare_edges(self) -> int:
        """How many can go before the graph falls into more pieces."""
        graph = self.study.graph
        return graph.edge_count - len(graph) + int(self.statistics["components"])


def gather(study: Study, measures: list[str], runs: int) -> Findings:
    """No `measures`, or 0 `runs`, leaves the choice to the budget."""
    graph = study.graph
    with without_notes():
        found = Findings(study, study.as_read.info(**study.running))
        found.drawn = 0 < len(graph) <= MOST_NODES_DRAWN and graph.edge_count <= MOST_EDGES_DRAWN
        if graph.edge_count:
            gather_links(found, measures, runs)
            gather_roles(found)
            gather_outliers(found)
            gather_lookup(found)
            # Last, since its many measures push the others out of the engine's cache.
            gather_papers(found)
        else:
            found.untested = "The graph has no edges, so there is nothing to learn from."
            study.leave_out("every measure, and the roles", "the graph has no edges")
    if len(graph) and not found.drawn:
        most = f"{MOST_NODES_DRAWN} nodes or {MOST_EDGES_DRAWN:,} edges"
        study.leave_out("a drawing of the graph", f"with more than {most} it would be a tangle")
    return found


def gather_links(found: Findings, measures: list[str], runs: int) -> None:
    study = found.study
    if study.timed and not can_test_in_time(study, measures, runs):
        study.ignore_times()
    measures = measures or budget.predictors(study)
    seconds = budget.run_seconds(study, measures)
    if found.statistics["density"] == 1:
        found.untested = "Every possible pair is linked already, so no link can be missing."
        study.leave_out("the comparison of measures, and missing links", "the graph is complete")
        return
    if found.spare_edges == 0 and not study.timed:
        found.untested = (
            "The graph has no cycle, so hiding any edge would cut it apart, and leave no path "
            "by which a measure could find that edge again."
        )
        study.leave_out("the comparison of measures", "every edge is a bridge")
    else:
        runs = 1 if study.timed else runs or budget.runs(study, seconds)
        STEPS.info("comparing %s (runs: %d)", ", ".join(measures), runs)
        found.links = comparison.compare(study, measures, runs)
    best = found.links.chosen if found.links else measures[0]
    STEPS.info("finding missing links with %s", best)
    with study.attempt("missing links"):
        found.likeliest = missing.find(study, best)


def can_test_in_time(study: Study, measures: list[str], runs: int) -> bool:
    what = "the times, and so a forecast of the next links"
    if runs or any("future=false" in measure for measure in measures):
        study.leave_out(what, "a number of runs, or `auto:future=false`, asks for random splits")
        return False
    with study.attempt(what):
        if comparison.hidden_links(study, temporal=True) >= FEWEST_CASES:
            return True
        study.leave_out(what, "too few of the latest links join nodes that were known before")
    return False


def gather_roles(found: Findings) -> None:
    STEPS.info("finding roles")
    with found.study.attempt("the roles and their heat map"):
        found.kinds = roles.find(found.study.unsigned)


def gather_outliers(found: Findings) -> None:
    STEPS.info("finding outliers")
    with found.study.attempt("the odd nodes"):
        found.odd_nodes = outliers.nodes(found.study)
    with found.study.attempt("the unexpected links"):
        found.odd_links = outliers.links(found.study)


def gather_papers(found: Findings) -> None:
    STEPS.info("comparing the role measures")
    study = found.study.unsigned
    found.scatters = papers.scatters(study)
    found.sweeps = papers.sweeps(study, found.links.runs if found.links else 0)


def gather_lookup(found: Findings) -> None:
    listings = [Listing("Closest in neighbours", "similar", "jaccard")]
    mentioned: list[int] = []
    if found.kinds:
        listings.insert(0, Listing("Closest in role", "similar", found.kinds.measure))
        mentioned += [int(role.members[0]) for role in found.kinds.roles]
    if found.odd_nodes:
        mentioned += found.odd_nodes.table.positions("node").tolist()
    if found.likeliest:
        title = "Likeliest next links" if found.study.timed else "Likeliest missing links"
        title += " from it" * found.study.graph.directed
        listings.append(Listing(title, "predict", found.likeliest.measure))
        for end in ("source", "target"):
            mentioned += found.likeliest.table.positions(end).tolist()
    STEPS.info("listing each node's nearest nodes")
    with found.study.attempt("the look-up"):
        found.lookup = directory.make(found.study, listings, mentioned)
