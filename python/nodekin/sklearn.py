"""Node pairs as features for scikit-learn."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from nodekin import _core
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
        """Prepares the measures, and notes the columns of `X`. The pairs teach it nothing."""
        self._check_columns(X, reset=True)
        self.measures_ = self.measures if isinstance(self.measures, str) else list(self.measures)
        scores = self.graph.score([], self.measures_, threads=self.threads)
        self.columns_ = tuple(scores._scores())
        return self

    def transform(self, X: Pairs) -> Array:  # noqa: N803
        check_is_fitted(self)
        self._check_columns(X, reset=False)
        scores = self.graph.score(X, self.measures_, threads=self.threads)
        return np.column_stack([scores[name] for name in self.columns_])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        if input_features is not None:
            seen = getattr(self, "feature_names_in_", input_features)
            if not np.array_equal(seen, input_features):
                raise _core.UsageError("input_features is not equal to feature_names_in_")
            if len(input_features) != getattr(self, "n_features_in_", len(input_features)):
                raise _core.UsageError("input_features should have length equal to n_features_in_")
        return objects(self.columns_)

    def _check_columns(self, pairs: Any, *, reset: bool) -> None:
        # A result, a path or an iterator has no columns that scikit-learn could count.
        if hasattr(pairs, "shape") or (isinstance(pairs, list | tuple) and pairs):
            validate_data(self, pairs, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = []
        return tags
