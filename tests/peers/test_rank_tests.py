"""The tests over several graphs against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from nodekin.evaluations import Evaluation
from nodekin.ids import objects


def evaluation_of(means):
    graphs, measures = np.indices(means.shape).reshape(2, -1)
    texts = {"graph": graphs, "measure": measures, "metric": ["auc"] * means.size}
    cells = {name: objects(map(str, column)) for name, column in texts.items()}
    return Evaluation(cells | {"mean": means.ravel()}, [])


@pytest.mark.parametrize("levels", [6, 10**9])
@pytest.mark.parametrize(("graphs", "measures"), [(5, 3), (9, 4), (14, 5), (50, 8), (51, 3)])
def test_the_tests_are_scipys(graphs, measures, levels):
    random = np.random.default_rng(graphs)
    means = random.integers(levels, size=(graphs, measures)) + np.arange(measures) * (levels // 6)
    evaluation = evaluation_of(means.astype(float))
    (*_, statistic, p, _), *pairs = evaluation.tests()
    assert (statistic, p) == pytest.approx(tuple(stats.friedmanchisquare(*means.T)), rel=1e-9)

    assert len(pairs) == measures * (measures - 1) / 2
    ordered = sorted(row[-2] for row in pairs)
    for _, measure, rival, _, statistic, p, adjusted in pairs:
        theirs = stats.wilcoxon(means[:, int(measure)], means[:, int(rival)])
        assert (statistic, p) == pytest.approx(tuple(theirs), rel=1e-9)
        holm = max((len(pairs) - step) * one for step, one in enumerate(ordered) if one <= p)
        assert adjusted == pytest.approx(min(holm, 1))
    *_, (_, *ranks) = evaluation.networks()
    assert ranks == pytest.approx(stats.rankdata(-means, axis=1).mean(axis=0))
