"""How often each measure's list was right in a test, and whose list the page should show."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nodekin.evaluations import Evaluation
from nodekin.report.study import Study

# These only mark a level, and cannot list links.
MARKS = ("chance", "reverse_arc", "recent_activity")
PAIRS = 100
TOP = f"precision@{PAIRS}"
RECALL = "recall@20"
# What settles a tie in the metric that ranks.
ORDER = (TOP, "ndcg@20", RECALL, "auc")
LEVEL = 0.05
# The least that `evaluate links` ranks by, where it samples the nodes.
FEWEST_SAMPLED_PAIRS = 50
FEWEST_SAMPLED_LISTS = 250


@dataclass
class Comparison:
    evaluation: Evaluation
    runs: int
    temporal: bool
    """Whether the one split hid the latest links. Otherwise the splits are random."""
    hidden: int
    """How many links a split asks for."""
    default: str
    """The measure of `predict`, which need not be among those compared."""

    @cached_property
    def metric(self) -> str:
        """The precision or, if too few sampled pairs stand behind that, the NDCG."""
        return self.evaluation.first_metric

    @property
    def by_precision(self) -> bool:
        return self.metric == TOP

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        """By metric, and then by measure."""
        return {name: self.evaluation.means(name) for name in set(self.evaluation["metric"])}

    @cached_property
    def ranked(self) -> list[str]:
        """The best first, with the baselines."""
        order = [self.means[metric] for metric in (self.metric, *ORDER)]
        return sorted(order[0], key=lambda name: [-means[name] for means in order])

    @cached_property
    def chosen(self) -> str:
        """The default, unless another clearly beats it: the first of many owes part to luck."""
        best = next(name for name in self.ranked if name not in MARKS)
        stays = self.default in self.ranked and not self.beats(best, self.default)
        return self.default if stays else best

    @property
    def rivals(self) -> list[str]:
        return [name for name in self.ranked if name not in (self.chosen, *MARKS)]

    @property
    def listed(self) -> int:
        """The length of the list whose precision is measured."""
        return min(PAIRS, self.hidden)

    @property
    def sampled(self) -> bool:
        """Whether the AUC comes from a sample of the pairs, as it then does for every measure."""
        return "samples=" in self.evaluation["protocol"][0]

    @property
    def sampled_lists(self) -> bool:
        return "sources=all" not in self.evaluation["protocol"][0]

    def beats(self, measure: str, rival: str, metric: str = "", level: float = LEVEL) -> bool:
        """Whether by more than luck. The default metric is the one that ranks."""
        metric = metric or self.metric
        means = self.means[metric]
        return means[measure] > means[rival] and self.p_value(measure, rival, metric) < level

    def p_value(self, measure: str, rival: str, metric: str) -> float:
        if not self.temporal:
            return float(self._paired[metric, measure, rival]["p"])
        ours, theirs = (self.means[metric][name] for name in (measure, rival))
        if rival == "chance" and metric == TOP and not self.sampled_lists:
            return min(1, 2 * chance_of_hits(round(ours * self.listed), self.listed, theirs))
        # One split has no spread, so this is a z-test of two shares. No mean of values from 0 to 1
        # varies more than a share does, so it errs towards doubt for the other metrics.
        variance = (ours * (1 - ours) + theirs * (1 - theirs)) / self._cases(metric)
        if variance == 0:
            return float(ours == theirs)
        return math.erfc(abs(ours - theirs) / math.sqrt(2 * variance))

    def wins(self, measure: str, rival: str) -> int:
        """In how many splits it did better."""
        return int(self._paired[self.metric, measure, rival]["wins"])

    def _cases(self, metric: str) -> int:
        """About how many independent cases stand behind a metric of the one split."""
        if not self.sampled_lists:
            return self.listed if metric == TOP else self.hidden
        return min(self.hidden, FEWEST_SAMPLED_PAIRS if metric == TOP else FEWEST_SAMPLED_LISTS)

    @cached_property
    def _paired(self) -> dict[tuple[str, str, str], dict[str, Any]]:
        return {
            (metric, measure, rival): {"wins": wins, "p": p}
            for _, metric, measure, rival, _, wins, _, p in self.evaluation.differences or ()
        }


def chance_of_hits(hits: int, guesses: int, rate: float) -> float:
    """That at least so many guesses are right: the binomial's upper tail."""
    return sum(
        math.comb(guesses, right) * rate**right * (1 - rate) ** (guesses - right)
        for right in range(hits, guesses + 1)
    )


def splitting(*, temporal: bool, runs: int) -> dict[str, Any]:
    # No bridge is hidden, so that some path always joins the ends of a hidden edge.
    return {"temporal": True} if temporal else {"runs": runs, "keep_connected": True}


def hidden_links(study: Study, *, temporal: bool) -> int:
    """Without those that have a new node, which no measure can predict."""
    splits = study.graph.link_splits(**splitting(temporal=temporal, runs=1), **study.running)
    return len(next(splits).positives)


def compare(study: Study, measures: list[str], runs: int) -> Comparison:
    """On the latest links if the study uses times, and otherwise on `runs` random splits."""
    evaluation = study.without_shown().evaluate_links(
        measures, **splitting(temporal=study.timed, runs=runs), **study.running
    )
    hidden = hidden_links(study, temporal=study.timed)
    default = study.default_measure("predict")
    return Comparison(evaluation, 1 if study.timed else runs, study.timed, hidden, default)
