"""The experiment that suggests why the weighted columns of the REDD paper's Table 5 differ.

These predictors cheat on purpose: each scores pairs on the training graph, and then doubles the
score of every held-out edge. They model a slip in an evaluation, and predict nothing.
"""

from collections.abc import Iterable
from functools import partial

from numpy.typing import ArrayLike

import nodekin
from nodekin.base import ScoreFunction


def predictors(whole: nodekin.Graph, measures: Iterable[str]) -> dict[str, ScoreFunction]:
    # Of the pairs that an evaluation asks about, only the held-out ones are edges of the whole.
    factors = 1 + (whole.to_scipy().toarray() != 0)

    def doubled(measure: str, training: nodekin.Graph, pairs: nodekin.Table) -> ArrayLike:
        cells = pairs.positions("source"), pairs.positions("target")
        scores: ArrayLike = training.matrix(measure).values[cells] * factors[cells]
        return scores

    return {measure: partial(doubled, measure) for measure in measures}
