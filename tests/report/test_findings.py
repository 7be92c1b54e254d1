"""What a report says of ordinary and awkward graphs, and what it leaves out of large ones."""

import base64
import html
import json
import re

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nodekin
from nodekin import report
from nodekin.report import (
    budget,
    comparison,
    directory,
    downloads,
    figures,
    findings,
    missing,
    papers,
    verdict,
    wording,
)
from nodekin.report.study import Study

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def few_figures(monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])
    monkeypatch.setattr(papers, "SWEPT", [])


def gather(network, measures=("ra",), runs=5, **reading):
    graph = network if isinstance(network, nodekin.Graph) else nodekin.Graph(network, **reading)
    return findings.gather(Study(graph, {}), list(measures), runs)


def plain(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup, flags=re.DOTALL)).split())


def said(found):
    judged = verdict.of(found)
    return plain(" ".join([judged.headline, *judged.sentences]))


def left_out(found):
    return plain(" ".join(wording.omission(w, why) for why, w in found.study.left_out.items()))


def signed():
    network = nx.karate_club_graph()
    network[0][1]["weight"] = -2
    return network


def pieces():
    return nx.disjoint_union_all([nx.karate_club_graph(), nx.path_graph(3), nx.empty_graph(2)])


@pytest.mark.parametrize(
    ("network", "reading", "sayings"),
    [
        (nx.Graph(), {}, ["has no edges"]),
        (nx.empty_graph(1), {}, ["has no edges", "Isolated nodes1"]),
        (nx.path_graph(4), {}, ["has no cycle", "Take these as guesses"]),
        (
            nx.star_graph(9),
            {},
            [
                "has no cycle",
                "Other pairs tie",
                "Role 1 Members typically have 1 neighbour, fewer than in role 2.",
            ],
        ),
        (
            nx.complete_graph(5),
            {},
            ["no link can be missing", "no other role", "none is unexpected"],
        ),
        (
            nx.DiGraph([(1, 2), (2, 1), (2, 3)]),
            {},
            ["too small", "3 → 2 The reverse arc exists", "Arcs3"],
        ),
        (nx.gnm_random_graph(60, 200, seed=1), {}, ["No measure clearly beats", "as guesses"]),
        (nx.davis_southern_women_graph(), {"two_mode": True}, ["left side", "right side"]),
        (signed(), {}, ["roles ignore the weights", "1 negative weight", "look alike by profile"]),
        (pieces(), {}, ["no role, which leaves out 2", "Components4"]),
    ],
)
def test_awkward_graphs_get_an_honest_page(network, reading, sayings, tmp_path):
    report.write(nodekin.Graph(network, **reading), tmp_path / "page.html", runs=5)
    text = plain((tmp_path / "page.html").read_text())
    assert [saying for saying in sayings if saying not in text] == []
    assert not re.search(r"\b(nan|inf)\b", text)


def test_leads_with_the_hit_rate_and_is_only_as_sure_as_the_splits_allow():
    graph = nodekin.Graph(nx.les_miserables_graph())
    means = graph.evaluate_links("ra", runs=10, keep_connected=True).means("precision@100")
    found = gather(graph, ["ra", "lhn"], 10)
    assert verdict.of(found).trusted
    assert said(found).startswith(
        f"In a test, {means['ra']:.0%} of the top 26 pairs were right. "
        f"Guessing gets {means['chance']:.0%}."
    )
    assert "beat every other measure" in said(found)
    assert "cannot tell it apart" in said(gather(graph, ["ra", "wra"], 10))
    assert not verdict.of(gather(graph, runs=1)).trusted


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (0.00004, "0.004%"), (0.0094, "0.9%"), (0.0096, "1%"), (0.999, "over 99%")],
)
def test_a_small_share_keeps_a_digit(share, text):
    assert wording.percent(share) == text


def test_the_default_is_listed_unless_clearly_beaten():
    evaluation = nodekin.Graph(nx.les_miserables_graph()).evaluate_links("ra,wra,lhn", runs=10)
    first, second, last = (
        one for one in evaluation.overview()["measure"] if one not in ("pa", "chance")
    )
    kept, beaten = (comparison.Comparison(evaluation, 10, False, 26, one) for one in (second, last))
    assert (kept.chosen, beaten.chosen) == (second, first)
    assert "that of the default" in verdict.choice(kept)[0]
    assert not verdict.choice(beaten)


def test_a_thin_sample_is_judged_by_each_nodes_list():
    graph = nodekin.generate.powerlaw(1500)
    evaluation = graph.evaluate_links("ra,lhn", runs=3, sources=30, keep_connected=True)
    found = findings.Findings(Study(graph, {}), graph.info())
    found.links = comparison.Comparison(evaluation, 3, False, 100, "auto")
    assert found.links.ranked == evaluation.overview()["measure"].tolist()
    recall = wording.percent(evaluation.means("recall@20")[found.links.chosen])
    assert f"For each node, the top 20 held {recall} of its hidden links" in said(found)
    assert "pairs were right" not in said(found)


def test_the_p_values_are_scipys():
    graph = nodekin.Graph(nx.les_miserables_graph())
    names = ["ra", "cn", "jaccard", "l3"]
    values = graph.evaluate_links(names, runs=7, keep_connected=True).run_values.to_pandas()
    values = values[values["metric"] == "precision@100"].pivot(index="run", columns="measure")[
        "value"
    ]
    for runs in (2, 3, 6, 7):
        held = comparison.compare(Study(graph, {}), names, runs)
        assert len(held.ranked) == 6
        for rival in held.ranked[1:]:
            plain_t = stats.ttest_rel(
                values[held.chosen].iloc[:runs], values[rival].iloc[:runs]
            ).statistic
            expected = 2 * stats.t.sf(plain_t / np.sqrt(1 + runs / 9), runs - 1)
            assert held.p_value(held.chosen, rival, held.metric) == pytest.approx(
                expected, rel=1e-6, abs=1e-12
            )


def test_the_links_come_from_the_measure_whose_list_starts_best():
    found = gather(nx.les_miserables_graph(), ["ppr", "lrw"], runs=30)
    assert (found.links.chosen, found.likeliest.measure) == ("lrw", "lrw")
    assert "only the first, ppr ranks better" in said(found)


def test_says_when_returning_arcs_beats_every_measure():
    network = nx.powerlaw_cluster_graph(200, 3, 0.5, seed=1).to_directed()
    assert "“the reverse arc exists” makes a better list" in said(gather(network))


def timed(tmp_path, step=1):
    edges = enumerate(nx.powerlaw_cluster_graph(120, 3, 0.8, seed=1).edges)
    rows = "".join(f"{x},{y},{step * (place * 37 % 101)}\n" for place, (x, y) in edges)
    (tmp_path / "timed.csv").write_text(f"source,target,time\n{rows}")
    return nodekin.read(tmp_path / "timed.csv")


def test_one_split_is_tested_against_chance_by_the_binomial(tmp_path):
    held = comparison.compare(Study(timed(tmp_path), {}), ["ra"], 1)
    means = held.means[comparison.TOP]
    hits = round(means["ra"] * held.listed)
    assert hits > 1
    expected = stats.binomtest(hits, held.listed, means["chance"], alternative="greater").pvalue
    assert held.p_value("ra", "chance", comparison.TOP) == pytest.approx(2 * expected)


def test_a_timed_graph_is_tested_on_its_latest_links(tmp_path):
    graph = timed(tmp_path)
    found = gather(graph, ["auto"], runs=0)
    expected = graph.evaluate_links("auto", temporal=True).means("precision@100")
    assert found.links.means["precision@100"] == expected
    assert f"{wording.percent(expected['auto'])} of the top {found.links.hidden} pairs" in said(
        found
    )
    assert "latest tenth" in said(found)
    assert list(found.likeliest.table) == list(graph.predict())
    ours, theirs = expected["auto"], expected["pa"]
    moments = [(one, np.sqrt(one * (1 - one)), found.links.hidden) for one in (ours, theirs)]
    z = stats.ttest_ind_from_stats(*moments[0], *moments[1]).statistic
    assert found.links.p_value("auto", "pa", "precision@100") == pytest.approx(
        2 * stats.norm.sf(abs(z))
    )


@pytest.mark.parametrize(("step", "runs"), [(0, 0), (1, 3)])
def test_random_splits_go_with_a_list_that_ignores_the_times(tmp_path, step, runs):
    graph = timed(tmp_path, step)
    found = gather(graph, ["auto"] if runs else ["ra"], runs)
    assert "at random" in said(found)
    assert "The times, and so a forecast of the next links: " in left_out(found)
    assert not any("past link" in note for note in found.likeliest.notes)


def test_the_links_of_a_signed_graph_are_those_of_predict():
    graph = nodekin.Graph(signed())
    found = gather(graph, ["auto"], runs=2)
    assert list(found.likeliest.table) == list(graph.predict())
    assert list(found.kinds.table) == list(gather(signed(), unweighted=True).kinds.table)


def test_the_test_does_not_read_what_is_only_shown():
    network = nx.planted_partition_graph(12, 10, 0.3, 0.01, seed=1)
    bare = nodekin.Graph(network, attributes=False)
    nx.set_node_attributes(network, {node: f"g{node // 10}" for node in network}, "block")
    graph = nodekin.Graph(network)
    shown, read, without = (
        comparison.compare(Study(one, {}, show=show), ["auto"], 2).means
        for one, show in ((graph, "block"), (graph, None), (bare, None))
    )
    assert shown == without != read


def test_a_role_is_described_against_its_own_side():
    roles = gather(nx.complete_bipartite_graph(3, 12), ["l3"], two_mode=True).kinds
    assert sorted(role.description for role in roles.roles) == [
        f"Members typically have {count} neighbours. There is no other role to compare it with."
        for count in (12, 3)
    ]


def test_the_page_has_every_role_of_the_command(tmp_path):
    graph = nodekin.Graph(nx.les_miserables_graph())
    report.write(graph, tmp_path / "page.html", ["ra"], runs=5)
    text = plain((tmp_path / "page.html").read_text())
    roles = graph.roles(summary=True)
    assert len(roles) > 4
    for number, _, exemplar, _, description in roles:
        assert f"Role {number} {description} Most typical: {exemplar}," in text


def test_the_reasons_are_facts_of_the_graph():
    network = nx.les_miserables_graph()
    links = gather(network, ["l3"]).likeliest.links
    assert len(links) == 10
    for link in links:
        common = set(nx.common_neighbors(network, link.source, link.target))
        assert not network.has_edge(link.source, link.target)
        assert link.common == len(common)
        assert len(common & set(link.via)) == min(3, len(common))


@pytest.mark.parametrize("two_mode", [False, True])
def test_a_link_without_common_neighbours_is_explained_by_paths_of_three(two_mode):
    network = nx.davis_southern_women_graph()
    found = gather(network, ["auto"], runs=2, two_mode=two_mode)
    links = [link for link in found.likeliest.links if not link.common]
    assert links
    for link in links:
        assert len(link.via) > 1
        for node in link.via:
            assert network.has_edge(link.source, node)
            assert set(nx.common_neighbors(network, node, link.target))
        assert not any(link.source in sentence for sentence in link.because)


def test_finds_planted_roles_and_the_odd_one_out():
    network = nx.cycle_graph(12)
    network.add_edges_from((hub, f"leaf {hub}.{leaf}") for hub in range(12) for leaf in range(5))
    network.add_edges_from(("odd", f"own {leaf}") for leaf in range(30))
    graph = nodekin.Graph(network)
    found = gather(graph)
    roles = found.kinds
    kinds = [{re.sub(r"[\d. ]", "", str(n)) for n in graph.nodes[r.members]} for r in roles.roles]
    assert kinds == [{"leaf"}, {"own"}, {""}, {"odd"}]
    assert [len(role.members) for role in roles.roles] == [60, 30, 12, 1]
    assert list(found.odd_nodes.table) == list(graph.outliers())
    assert "odd" in found.study.names(odd.nodes[0] for odd in found.odd_nodes.first)


def test_a_long_table_of_roles_keeps_each_roles_most_typical(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_MEMBERS", 20)
    found = gather(nx.les_miserables_graph())
    most = 20 // len(found.kinds.roles)
    file = downloads.of(found)["roles"]
    assert file.label == f"up to {most} members of each role"
    _, *rows = base64.b64decode(file.address.partition(",")[2]).decode().splitlines()
    expected = [
        name for role in found.kinds.roles for name in found.study.names(role.members[:most])
    ]
    assert [row.split(",")[0] for row in rows] == expected


def test_a_tight_budget_samples_and_says_so(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(budget, "limit", lambda _: 1e-3)
    monkeypatch.setattr(budget, "MOST_SEARCHED", 100)
    found = gather(nodekin.generate.powerlaw(400), measures=[], runs=0)
    assert found.links.ranked == ["auto", "pa", "chance"]
    assert found.links.runs == budget.FEWEST_RUNS
    assert sum(len(role.members) for role in found.kinds.roles) == 400
    assert {scatter.mutual for scatter in found.scatters[2:]} == {None}
    assert not found.sweeps
    for gap in ("cn, aa", "those of 100 random nodes", "redd over d", "look-up", "A drawing"):
        assert gap in left_out(found)


def test_the_look_up_keeps_to_its_size(monkeypatch):
    monkeypatch.setattr(directory, "MOST_BYTES", 10_000)
    found = gather(nx.les_miserables_graph())
    data = found.lookup.data
    assert len(json.dumps(data, separators=(",", ":"))) <= 10_000
    assert f"lists for {77 - len(found.lookup)} nodes" in left_out(found)
    listed = [data["names"][place] for place in data["lists"][0][-1][::2]]
    last = data["names"][len(found.lookup) - 1]
    assert listed == found.study.graph.similar(node=last)["target"].tolist()


def test_one_seed_gives_the_same_bytes_at_any_thread_count(tmp_path):
    def page(**options):
        graph = nodekin.Graph(nx.karate_club_graph())
        report.write(graph, tmp_path / "page.html", "auto", runs=3, **options)
        return (tmp_path / "page.html").read_bytes()

    first = page(threads=1)
    with figures.matplotlib.rc_context({"lines.linewidth": 9, "text.usetex": True}):
        assert page(threads=2) == first
    assert page(seed=2).partition(b"<footer>")[0] != first.partition(b"<footer>")[0]


def test_the_last_row_of_a_cut_list_is_not_taken_for_a_neighbour():
    graph = nodekin.Graph(nx.complete_bipartite_graph(2, 104), two_mode=False)
    assert "55 more rows" in graph.explain(0, 1, "ra")["item"]
    link = missing.evidence(Study(graph, {}), 0, 1)
    assert link.via == ["2", "3", "4"]
