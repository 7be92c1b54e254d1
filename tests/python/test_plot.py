"""The figures hold the engine's numbers, show names as typed, and change no global state."""

import io
import math
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import nodekin
from nodekin import plot

ODD = ["$x^2$", "_hidden", r"$\nonsense{$", "<b>&"]


@pytest.fixture(scope="module")
def graph():
    return nodekin.Graph(nx.relabel_nodes(nx.karate_club_graph(), dict(enumerate(ODD))), name="_a")


@pytest.fixture(scope="module")
def links(graph):
    mine = {name: lambda _, pairs: pairs.positions("source") for name in ODD}
    return graph.evaluate_links(["aa", "redd:d=2..4", mine], runs=3)


def texts(figure):
    picture = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, format="svg")
    return [one.text for one in ElementTree.fromstring(picture.getvalue()).findall(".//{*}text")]


def test_measures_are_ranked_with_their_deviations(links):
    [ax] = plot.measures(links).axes
    rows = {row[1]: row[3:5] for row in links if row[2] == "auc"}
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == sorted(rows, key=lambda name: -rows[name][0])
    for name, bars in zip(names, ax.containers, strict=True):
        mean, deviation = rows[name]
        [segment] = bars.lines[2][0].get_segments()
        assert segment[:, 0] == pytest.approx([mean - deviation, mean + deviation])


def test_several_graphs_give_groups_of_bars(graph):
    other = nodekin.Graph(nx.les_miserables_graph(), name="$b$")
    both = nodekin.concat(one.evaluate_mutual("lre,cn") for one in (graph, other))
    figure = plot.measures(both, "ms")
    bars = sorted(figure.axes[0].patches, key=lambda bar: bar.get_x())
    assert [bar.get_height() for bar in bars] == both["mean"].tolist()
    assert {"_a", "$b$", "lre", "cn"} <= set(texts(figure))


@pytest.fixture(scope="module")
def twelve():
    graphs = (
        nodekin.Graph(nx.powerlaw_cluster_graph(50, 4, 0.9, n), name=f"${n}$") for n in range(12)
    )
    return nodekin.concat(one.evaluate_links("ra,aa,sorensen,jaccard", runs=2) for one in graphs)


def test_twelve_graphs_get_a_grid_of_numbers_and_a_panel_each(twelve):
    written = [text.get_text() for text in plot.measures(twelve).axes[0].texts]
    assert written == [f"{row[3]:.3f}" for row in twelve if row[2] == "auc"]
    panels = plot.precision_recall(twelve)
    assert [len(ax.lines) for ax in panels.axes] == [6] * 12
    assert {"$11$", "jaccard"} <= set(texts(panels))


def test_a_bar_joins_just_the_measures_that_the_tests_cannot_part(twelve):
    figure = plot.critical_difference(twelve, "auc")
    table = twelve.networks("auc")
    ranks = {name: table[name][-1] for name in table.columns[1:]}
    assert {f"{name} ({rank:.2f})" for name, rank in ranks.items()} <= set(texts(figure))
    bars = [line.get_xdata() for line in figure.axes[0].lines if line.get_linewidth() > 2]
    _, *pairs = twelve.tests("auc")
    assert {row[-1] < 0.05 for row in pairs} == {False, True}
    for _, measure, rival, *_, p in pairs:
        low, high = sorted((ranks[measure], ranks[rival]))
        assert any(start <= low and high <= end for start, end in bars) == (p >= 0.05)


def test_curves_are_the_engines(links):
    [line] = plot.precision_recall(links, ["aa"]).axes[0].lines
    assert list(line.get_ydata()) == [row[3] for row in links.curves if row[1] == "aa"]
    [line] = plot.over_parameter(links).axes[0].lines
    assert line.get_xydata().tolist() == [[d, links.means("auc")[f"redd:d={d}"]] for d in (2, 3, 4)]


def test_the_scatter_plot_has_each_first_choice(graph):
    [dots] = plot.most_similar(graph.similar("lre", k=3)).axes[0].collections
    number = {node: place + 1 for place, node in enumerate(graph.nodes)}
    expected = [[number[row[0]], number[row[1]]] for row in graph.similar("lre", k=1)]
    assert dots.get_offsets().tolist() == expected


def test_the_heat_map_has_the_matrix(graph):
    matrix = graph.matrix("jaccard", nodes=[5, 9, 7])
    [image] = plot.heat_map(matrix).axes[0].images
    np.testing.assert_array_equal(image.get_array().filled(np.nan), matrix.values)


def test_the_drawing_joins_the_right_dots(graph):
    predicted = graph.predict("aa", top=3)
    [ax] = plot.drawing(graph, predicted).axes
    edges, dots = ax.collections
    node_at = dict(zip(map(tuple, dots.get_offsets().tolist()), graph.nodes, strict=True))

    def nearest(point):
        return node_at[min(node_at, key=lambda place: math.dist(place, point))]

    drawn = {frozenset(map(nearest, line)) for line in edges.get_segments()}
    assert drawn == set(map(frozenset, graph.to_networkx().edges))
    dashed = [tuple(map(nearest, patch.get_path().vertices[[0, -1]])) for patch in ax.patches]
    assert dashed == [row[:2] for row in predicted]


@pytest.mark.parametrize("seed", range(3))
def test_no_name_hides_an_arrowhead(seed):
    graph = nodekin.Graph(nx.gnm_random_graph(20, 50, seed, directed=True))
    figure = plot.drawing(graph, graph.predict("aa", top=3))
    figure.draw_without_rendering()
    [ax] = figure.axes
    # A path ends with the three corners of its head, and a mark that closes it.
    heads = [ax.transData.transform(arrow.get_path().vertices[-4:-1]) for arrow in ax.patches]
    assert len(heads) == 53
    assert len(ax.texts) >= 18
    for name in ax.texts:
        assert not name.get_window_extent().count_contains([head.mean(0) for head in heads])


def test_names_appear_as_typed(graph, links):
    for figure in (
        plot.measures(links),
        plot.precision_recall(links),
        plot.heat_map(graph.matrix("cn")),
        plot.drawing(nodekin.Graph(nx.path_graph(ODD, nx.DiGraph))),
        plot.drawing(graph, groups=dict(zip([5, 6, 7, 8], ODD, strict=True)), names=0),
    ):
        assert set(ODD) <= set(texts(figure))


def test_long_names_keep_both_ends():
    graph = nodekin.Graph([("a" * 500 + "1", "a" * 500 + "2")])
    figure = plot.drawing(graph)
    for name in figure.axes[0].texts:
        assert figure.bbox.count_contains(name.get_window_extent().corners()) == 4
    names = texts(figure)
    assert sorted(name[-1] for name in names) == ["1", "2"]
    assert max(map(len, names)) < 30


def test_figures_go_on_the_given_axes_and_save(links):
    figure = Figure()
    ax = figure.subfigures(1, 2)[1].add_subplot()
    assert plot.measures(links, ax=ax) is figure
    for kind, start in (("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")):
        picture = io.BytesIO()
        figure.savefig(picture, format=kind)
        assert picture.getvalue().startswith(start)


def test_global_state_is_left_alone():
    program = f"""
import sys; sys.path[:] = {sys.path!r}
import matplotlib
before = repr(dict.items(matplotlib.rcParams))
import nodekin.plot
figure = nodekin.plot.drawing(nodekin.Graph([(1, 2)]))
assert figure._repr_png_().startswith(b"\\x89PNG")
assert "matplotlib.pyplot" not in sys.modules
assert repr(dict.items(matplotlib.rcParams)) == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_wrong_requests_say_what_there_is(graph, links):
    for draw, message in (
        (lambda: plot.measures(links, "ms"), "among precision@100"),
        (lambda: plot.precision_recall(links, ["ra"]), "among aa"),
        (lambda: plot.precision_recall(graph.evaluate_mutual("lre")), "no curves"),
        (lambda: plot.over_parameter(links, parameter="steps"), "no measure sets steps"),
        (lambda: plot.drawing(nodekin.generate.nw(2000)), "not 2,000"),
    ):
        with pytest.raises(nodekin.UsageError, match=message):
            draw()
