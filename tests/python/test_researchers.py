"""The user's own scoring functions, the scikit-learn transformer, and NetworkX's functions."""

import inspect
import pickle
import threading

import networkx as nx
import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import nodekin as nk
import nodekin.nx
from nodekin.sklearn import PairFeatures


@pytest.fixture
def graph():
    return nk.Graph(nx.les_miserables_graph())


def test_a_function_meets_the_same_splits(graph):
    seen = []

    def by_networkx(training, pairs):
        seen.append((threading.current_thread(), training.to_scipy()))
        return (score for *_, score in nx.preferential_attachment(training.to_networkx(), pairs))

    own = {"again": lambda training, pairs: training.score(pairs, "ra")["ra"]}
    result = graph.evaluate_links(["ra", by_networkx, own], runs=3)
    for metric in ("auc", "average_precision"):
        means = result.means(metric)
        assert means["again"] == pytest.approx(means["ra"], abs=1e-12)
        assert means["by_networkx"] == pytest.approx(means["pa"], abs=1e-12)
    assert len(result.curves) >= 400
    for (thread, weights), split in zip(seen, graph.link_splits(runs=3), strict=True):
        assert thread is threading.current_thread()
        assert (weights != split.training.to_scipy()).nnz == 0


def test_the_splits_give_the_same_auc(graph):
    [(training, positives, negatives)] = graph.link_splits(runs=1, samples=300)
    scores = training.score(nk.concat([positives, negatives]), "cn")["cn"]
    expected = roc_auc_score([1] * len(positives) + [0] * len(negatives), scores)
    means = graph.evaluate_links("cn", runs=1, samples=300).means("auc")
    assert means["cn"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda training, pairs: 1 / 0, ZeroDivisionError, "division"),
        (lambda training, pairs: [1.0], nk.Error, "gave 1 score for"),
        (lambda training, pairs: None, nk.Error, "a score for each pair"),
        ([lambda *_: [], lambda *_: []], nk.UsageError, "two predictors"),
    ],
)
def test_a_failing_function_ends_the_evaluation(graph, function, error, words):
    with pytest.raises(error, match=words):
        graph.evaluate_links(function)


def test_pairs_become_features(graph):
    [(training, positives, negatives)] = graph.link_splits(runs=1, holdout=0.2, samples=200)
    pairs = nk.concat([positives, negatives]).to_pandas()
    features = PairFeatures(training, ["ra", "lre"]).set_output(transform="pandas")
    expected = training.score(pairs, "ra,lre").to_pandas().iloc[:, 2:]
    assert features.fit_transform(pairs[["target", "source"]]).equals(expected)
    assert pickle.loads(pickle.dumps(features)).fit_transform(pairs.to_numpy()).equals(expected)
    model = make_pipeline(features, SimpleImputer(), LogisticRegression())
    links = np.arange(len(pairs)) < len(positives)
    assert cross_val_score(model, pairs, links, cv=3, scoring="roc_auc").mean() > 0.75


@pytest.mark.parametrize("name", nodekin.nx.__all__)
def test_networkx_gets_its_own_results(name):
    ours, theirs = getattr(nodekin.nx, name), getattr(nx, name)
    assert list(inspect.signature(ours).parameters) == ["G", "ebunch"]
    graph = nx.relabel_nodes(
        nx.gnp_random_graph(40, 0.2, seed=1), lambda n: (n, "x") if n % 2 else n
    )
    nx.add_cycle(graph, list(graph))  # NetworkX divides by 0 for a leaf's neighbour with itself.
    graph.add_nodes_from(["alone", "apart"])
    graph.add_edges_from([(0, 0), (2, 2), (4, 6, {"weight": 0})])
    for pairs in (None, [], [(0, 2)], [(u, v) for u in graph for v in graph]):
        found, expected = list(ours(graph, pairs)), list(theirs(graph, pairs))
        assert [row[:2] for row in found] == [row[:2] for row in expected]
        assert [row[2] for row in found] == pytest.approx([row[2] for row in expected], rel=1e-12)
    for times in (1, 100):
        with pytest.raises(nx.NodeNotFound, match="Node 0 not in G"):
            ours(graph, [("0", 2)] * times)
    with pytest.raises(ValueError, match="two nodes"):
        ours(graph, [(0, 2, 4)] * 100)
    for kind in (nx.DiGraph, nx.MultiGraph):
        with pytest.raises(nx.NetworkXNotImplemented):
            ours(kind(graph))


def two_steps(training, pairs):
    weights = training.to_scipy()
    return (weights @ weights)[pairs.positions("source"), pairs.positions("target")]


def test_an_evaluation_prints_a_row_for_each_measure_and_how_ones_own_stands(graph):
    result = graph.evaluate_links([two_steps, "ra", "aa"], runs=5)
    means = result.means("precision@100")
    head, *lines = repr(result).splitlines()
    assert head.split()[:2] == ["measure", "precision@100"]
    ranked = sorted(means, key=means.get, reverse=True)
    assert [line.split()[:2] for line in lines[:4]] == [[m, f"{means[m]:.3f}"] for m in ranked[:4]]
    assert f"ra leads two_steps by {means['ra'] - means['two_steps']:.2g}" in repr(result)
    assert "±" in result._repr_html_()


def test_joined_evaluations_keep_their_layout_curves_and_differences():
    sources = {"novel": nx.les_miserables_graph(), "club": nx.karate_club_graph()}
    parts = [
        nk.Graph(source, name=name).evaluate_links([two_steps, "ra"], runs=4)
        for name, source in sources.items()
    ]
    study = pickle.loads(pickle.dumps(nk.concat(parts)))
    assert study.overview()["graph"].tolist() == ["novel"] * 4 + ["club"] * 4
    assert set(study.curves["graph"]) == set(sources)
    gaps = {row[:4]: row[4] for row in study.differences}
    for name, part in zip(sources, parts, strict=True):
        means = part.means("mrr")
        assert gaps[name, "mrr", "ra", "pa"] == pytest.approx(means["ra"] - means["pa"])
    with pytest.raises(nk.UsageError, match="one graph"):
        study.means("auc")


def test_profile_says_in_words_what_two_nodes_share_and_what_parts_them(graph):
    notes = "\n".join(graph.explain("Valjean", "Gavroche").notes)
    assert "top 3% by number of neighbours" in notes  # The first two of 77.
    notes = "\n".join(graph.explain("Valjean", "Napoleon").notes)
    assert "differ most in number of neighbours, higher for 'Valjean'" in notes


@pytest.mark.parametrize("temporal", [False, True])
def test_a_function_sees_the_times_of_the_training_edges(temporal):
    edges = list(nx.les_miserables_graph().edges)
    sources, targets = zip(*edges, strict=True)
    graph = nk.Graph({"source": sources, "target": targets, "time": range(len(edges))})
    seen = []

    def remember(training, pairs):
        seen.append(training)
        return np.zeros(len(pairs))

    graph.evaluate_links(remember, runs=1, temporal=temporal, holdout=0.3)
    [training] = seen
    kept = training.to_networkx()
    expected = [(*edge, time) for time, edge in enumerate(edges) if kept.has_edge(*edge)]
    assert list(training.events()) == expected
    assert len(expected) == training.edge_count < graph.edge_count


def test_a_function_sees_the_attributes():
    graph = nk.Graph(nx.karate_club_graph())

    def same_club(training, pairs):
        clubs = training.attributes["club"]
        return clubs[pairs.positions("source")] == clubs[pairs.positions("target")]

    assert graph.evaluate_links(same_club, runs=5).means("auc")["same_club"] > 0.6
