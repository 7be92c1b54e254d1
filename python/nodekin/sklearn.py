"""Node pairs as features for scikit-learn."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from nodekin.base import Measures
from nodekin.graph import Graph
from nodekin.ids import Array, objects
from nodekin.lookup import Pairs

__all__ = ["PairFeatures"]


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each pair of nodes into the columns of `graph.score`, with NaN for no score.

    The graph must lack the links that the model is to predict, or the features give them away.
    """

    def __init__(self, graph: Graph, measures: Measures, *, threads: int | None = None) -> None:
        self.graph = graph
        self.measures = measures
        self.threads = threads

    def fit(self, X: Pairs, y: object = None) -> Self:  # noqa: N803
        """Prepares the measures. The pairs themselves teach it nothing."""
        self.columns_ = self.graph.score([], self.measures, threads=self.threads).columns[2:]
        return self

    def transform(self, X: Pairs) -> Array:  # noqa: N803
        scores = self.graph.score(X, self.measures, threads=self.threads)
        return np.column_stack([scores[name] for name in scores._scores()])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return objects(self.columns_)
