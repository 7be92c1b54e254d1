"""Which measure finds hidden links best, and which others the splits cannot tell from it."""

from dataclasses import dataclass
from typing import NamedTuple

from nodekin.evaluations import Evaluation
from nodekin.report.study import Study

# These only mark a level, and cannot list links.
MARKS = ("chance", "reverse_arc", "recent_activity")
TOP = "precision@100"
# What the measures are ranked by, and what settles a tie.
ORDER = (TOP, "ndcg@20", "recall@20", "auc")
P_OF_RIVALS = 0.05


class Margin(NamedTuple):
    """Of one measure over another, split by split."""

    difference: float
    wins: int
    losses: int
    p: float


@dataclass
class Comparison:
    evaluation: Evaluation
    runs: int
    ranked: list[str]
    """By the top of the list, with the baselines."""
    best: str
    margins: dict[str, Margin]
    """Of the best one's precision over each other's."""
    auc_margins: dict[str, Margin]
    latest: dict[str, float]
    """If the edges have times, each measure's precision on the latest, the highest first."""
    metrics: dict[str, dict[str, tuple[float, float]]]
    """For each metric and measure, the mean and the standard deviation."""

    @property
    def rivals(self) -> list[str]:
        return [name for name in self.ranked if name not in (self.best, *MARKS)]

    @property
    def sampled(self) -> bool:
        """Whether the AUC comes from a sample of the pairs, as it then does for every measure."""
        return "samples=" in self.evaluation["protocol"][0]

    @property
    def sampled_lists(self) -> bool:
        return "sources=all" not in self.evaluation["protocol"][0]

    def mean(self, metric: str, measure: str) -> float:
        return self.metrics[metric][measure][0]


def compare(study: Study, measures: list[str], runs: int) -> Comparison:
    # No bridge is hidden, so that some path always joins the ends of a hidden edge.
    evaluation = study.graph.evaluate_links(
        measures, runs=runs, keep_connected=True, **study.running
    )
    metrics: dict[str, dict[str, tuple[float, float]]] = {}
    for _, measure, metric, mean, deviation, *_ in evaluation:
        metrics.setdefault(metric, {})[measure] = mean, deviation
    ranked = sorted(metrics[TOP], key=lambda name: [-metrics[one][name][0] for one in ORDER])
    best = next(name for name in ranked if name not in MARKS)
    latest = on_latest(study, measures) if study.timed else {}
    margins, auc_margins = (margins_of(best, metric, evaluation) for metric in (TOP, "auc"))
    return Comparison(evaluation, runs, ranked, best, margins, auc_margins, latest, metrics)


def margins_of(measure: str, metric: str, evaluation: Evaluation) -> dict[str, Margin]:
    return {
        rival: Margin(*margin)
        for _, judged, leader, rival, *margin in evaluation.differences or ()
        if (judged, leader) == (metric, measure)
    }


def on_latest(study: Study, measures: list[str]) -> dict[str, float]:
    """Future links are harder to find than random ones, and may favour another measure."""
    with study.attempt("the test on the latest links"):
        means = study.graph.evaluate_links(measures, temporal=True, **study.running).means(TOP)
        return dict(sorted(means.items(), key=lambda item: -item[1]))
    return {}
