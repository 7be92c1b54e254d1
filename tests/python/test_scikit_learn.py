"""scikit-learn takes our matrices, and `PairFeatures` keeps its contract for estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import SpectralClustering
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import nodekin as nk
from nodekin.sklearn import PairFeatures

PAIRS = pd.DataFrame({"source": [0, 0, 1, 2, 3, 4], "target": [2, 9, 3, 11, 5, 14]}, list("abcdef"))


@pytest.fixture(scope="module")
def graph():
    return nk.generate.nw(20)


def test_spectral_methods_take_the_matrices(graph):
    scores = graph.similar("jaccard", k=19).to_scipy()
    for matrix in (graph.to_scipy(), scores, graph.matrix("jaccard").to_scipy()):
        clusters = SpectralClustering(2, affinity="precomputed", random_state=0).fit_predict(matrix)
        assert set(clusters) == {0, 1}


# The other checks pass random reals, which are not nodes.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_valid_tag_types",
        "check_transformers_unfitted",
    ],
)
def test_its_own_checks(graph, check):
    getattr(estimator_checks, check)("PairFeatures", PairFeatures(graph, "cn"))


def test_only_fitting_changes_what_it_gives(graph):
    features = PairFeatures(graph, ["cn", "pa"])
    for method in (features.transform, features.get_feature_names_out):
        with pytest.raises(NotFittedError):
            method(PAIRS)
    expected = features.fit(PAIRS).transform(PAIRS)
    assert (features.n_features_in_, *features.feature_names_in_) == (2, "source", "target")
    assert (features.set_params(measures="aa").transform(PAIRS) == expected).all()
    assert (pickle.loads(pickle.dumps(features)).transform(PAIRS) == expected).all()
    assert clone(features).fit_transform(PAIRS).shape == (6, 1)
    with pytest.raises(ValueError, match="feature names"):
        features.transform(PAIRS.rename(columns={"target": "other"}))
    with pytest.raises(ValueError, match="feature_names_in_"):
        features.get_feature_names_out(["a", "b"])


def test_the_names_are_those_of_the_columns(graph):
    found = PairFeatures(graph, "cn,redd").set_output(transform="pandas").fit_transform(PAIRS)
    assert list(found) == ["cn", "redd", "redd.divergence"]
    assert list(found.index) == list(PAIRS.index)
    shop = nk.Graph({"user": [1, 1, 2], "item": [1, 2, 1]})
    features = PairFeatures(shop, "l3,pa").fit([(2, 2)])
    assert features.get_feature_names_out().tolist() == ["l3", "pa"]
    assert features.transform(shop.predict("l3")).shape == (1, 2)


def test_a_grid_search_over_measures(graph):
    model = make_pipeline(PairFeatures(graph, "cn"), LogisticRegression())
    search = GridSearchCV(
        model, {"pairfeatures__measures": ["pa", "cn"]}, cv=3, error_score="raise"
    )
    search.fit(np.array(PAIRS), [1, 0, 1, 0, 1, 0])
    assert len(search.predict([(0, 2)])) == 1
