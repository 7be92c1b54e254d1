"""Which measure finds hidden links best, and which others the splits cannot tell from it."""

from dataclasses import dataclass
from typing import NamedTuple

from nodekin.evaluations import Evaluation
from nodekin.report.study import Study

# These only mark a level, and cannot list links.
MARKS = ("chance", "reverse_arc")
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
    """By AUC, with the baselines."""
    best: str
    margins: dict[str, Margin]
    """Of the best one's AUC over each other's."""
    sharper: list[str]
    """Those with a clearly higher average precision than the best one, the highest first."""
    latest: dict[str, float]
    """If the edges have times, each measure's AUC on the latest, the highest first."""
    metrics: dict[str, dict[str, tuple[float, float]]]
    """For each metric and measure, the mean and the standard deviation."""

    @property
    def rivals(self) -> list[str]:
        return [name for name in self.ranked if name not in (self.best, *MARKS)]

    @property
    def lister(self) -> str:
        """The AUC judges the whole ranking, and the page shows only the top of one."""
        return next((name for name in self.sharper if name not in MARKS), self.best)

    @property
    def sampled(self) -> list[str]:
        protocols = dict(zip(self.evaluation["measure"], self.evaluation["protocol"], strict=True))
        return [name for name in self.ranked if "samples=" in protocols[name]]

    def mean(self, metric: str, measure: str) -> float:
        return self.metrics[metric][measure][0]


def compare(study: Study, measures: list[str], runs: int) -> Comparison:
    # No bridge is hidden: a node left without edges would give its hidden one away.
    evaluation = study.graph.evaluate_links(
        measures, runs=runs, keep_connected=True, **study.running
    )
    metrics: dict[str, dict[str, tuple[float, float]]] = {}
    for _, measure, metric, mean, deviation, *_ in evaluation:
        metrics.setdefault(metric, {})[measure] = mean, deviation
    ranked = sorted(metrics["auc"], key=lambda name: -metrics["auc"][name][0])
    best = next(name for name in ranked if name not in MARKS)
    sharper = [
        name
        for name, margin in margins_of(best, "average_precision", evaluation).items()
        if margin.difference < 0 and margin.p < P_OF_RIVALS
    ]
    sharper.sort(key=lambda name: -metrics["average_precision"][name][0])
    latest = on_latest(study, measures) if study.timed else {}
    margins = margins_of(best, "auc", evaluation)
    return Comparison(evaluation, runs, ranked, best, margins, sharper, latest, metrics)


def margins_of(measure: str, metric: str, evaluation: Evaluation) -> dict[str, Margin]:
    return {
        rival: Margin(*margin)
        for _, judged, leader, rival, *margin in evaluation.differences or ()
        if (judged, leader) == (metric, measure)
    }


def on_latest(study: Study, measures: list[str]) -> dict[str, float]:
    """Future links are harder to find than random ones, and may favour another measure."""
    with study.attempt("the test on the latest links"):
        means = study.graph.evaluate_links(measures, temporal=True, **study.running).means("auc")
        return dict(sorted(means.items(), key=lambda item: -item[1]))
    return {}
