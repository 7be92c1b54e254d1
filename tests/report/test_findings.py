"""What a report says of ordinary and awkward graphs, and what it leaves out of large ones."""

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
    figures,
    findings,
    missing,
    papers,
    reasons,
    wording,
)
from nodekin.report.study import Study

pytestmark = pytest.mark.filterwarnings("error")


def gather(network, measures=("ra",), runs=5, **reading):
    graph = network if isinstance(network, nodekin.Graph) else nodekin.Graph(network, **reading)
    return findings.gather(Study(graph, {}), list(measures), runs)


def plain(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup, flags=re.DOTALL)).split())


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
        (nx.complete_graph(5), {}, ["no link can be missing", "no other role", "None stands"]),
        (
            nx.DiGraph([(1, 2), (2, 1), (2, 3)]),
            {},
            ["too small", "3 → 2 The reverse arc exists", "Arcs3"],
        ),
        (nx.gnm_random_graph(60, 200, seed=1), {}, ["No measure clearly beats", "as guesses"]),
        (nx.davis_southern_women_graph(), {"two_mode": True}, ["left side", "right side"]),
        (signed(), {}, ["ignore the weights", "1 negative weight", "look alike by profile"]),
        (pieces(), {}, ["no role, which leaves out 2", "Components4"]),
    ],
)
def test_awkward_graphs_get_an_honest_page(network, reading, sayings, tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])
    monkeypatch.setattr(papers, "SWEPT", [])
    report.write(nodekin.Graph(network, **reading), tmp_path / "page.html", runs=5)
    text = plain((tmp_path / "page.html").read_text())
    assert [saying for saying in sayings if saying not in text] == []
    assert not re.search(r"\b(nan|inf)\b", text)


def test_is_only_as_sure_as_the_splits_allow():
    def said(*measures, runs=10):
        verdict = wording.verdict(gather(nx.les_miserables_graph(), measures, runs))
        return verdict.trusted, plain(" ".join([verdict.headline, *verdict.sentences]))

    trusted, text = said("ra", "lhn")
    assert trusted
    assert re.match("ra predicts links best.* in 10 of 10 splits.*unlikely to be luck", text)
    assert re.match(r"\S+ is among the best.*cannot tell it apart", said("ra", "wra")[1])
    assert said("ra", runs=1)[0] is False


def test_the_p_values_are_scipys():
    graph = nodekin.Graph(nx.les_miserables_graph())
    names = ["ra", "cn", "jaccard", "l3"]
    values = graph.evaluate_links(names, runs=7, keep_connected=True).run_values.to_pandas()
    values = values[values["metric"] == "precision@100"].pivot(index="run", columns="measure")[
        "value"
    ]
    for runs in (2, 3, 6, 7):
        held = comparison.compare(Study(graph, {}), names, runs)
        assert len(held.margins) == 5
        for rival, margin in held.margins.items():
            plain_t = stats.ttest_rel(
                values[held.best].iloc[:runs], values[rival].iloc[:runs]
            ).statistic
            expected = 2 * stats.t.sf(plain_t / np.sqrt(1 + runs / 9), runs - 1)
            assert margin.p == pytest.approx(expected, rel=1e-6, abs=1e-12)


def test_the_links_come_from_the_measure_whose_list_starts_best():
    found = gather(nx.les_miserables_graph(), ["ppr", "lrw"], runs=30)
    assert (found.links.best, found.likeliest.measure) == ("lrw", "lrw")
    assert "only the first, ppr ranks better" in plain(" ".join(wording.verdict(found).sentences))


def test_says_when_returning_arcs_beats_every_measure():
    network = nx.powerlaw_cluster_graph(200, 3, 0.5, seed=1).to_directed()
    said = plain(" ".join(wording.verdict(gather(network)).sentences))
    assert "Guessing that every arc is returned makes a better list" in said


@pytest.mark.parametrize("step", [1, 0])
def test_times_add_a_test_on_the_latest_links(tmp_path, step):
    edges = enumerate(nx.powerlaw_cluster_graph(80, 3, 0.8, seed=1).edges)
    rows = "".join(
        f"{x},{y},{(-1) ** place},{step * (place * 37 % 101)}\n" for place, (x, y) in edges
    )
    (tmp_path / "timed.csv").write_text(f"source,target,weight,time\n{rows}")
    graph, bare = (nodekin.read(tmp_path / "timed.csv", unweighted=flag) for flag in (False, True))
    found = gather(graph, ["auto"])
    said = plain(" ".join(wording.verdict(found).sentences))
    if step:
        expected = bare.evaluate_links("auto", temporal=True).means("precision@100")
        assert found.links.latest == expected
        assert f"latest tenth of the links, auto gets {expected['auto']:.0%} right" in said
    else:
        assert "latest" not in said
        assert "The test on the latest links: " in left_out(found)


def test_a_signed_graph_is_studied_without_its_weights():
    found, bare = (gather(signed(), ["auto"], unweighted=flag) for flag in (False, True))
    assert found.links.metrics == bare.links.metrics
    assert found.lookup.data == bare.lookup.data
    assert found.statistics["negative_weights"] == 1


def test_a_role_is_described_against_its_own_side():
    roles = gather(nx.complete_bipartite_graph(3, 12), ["l3"], two_mode=True).kinds
    assert sorted(role.description for role in roles.typical) == [
        f"Members typically have {count} neighbours. There is no other role to compare it with."
        for count in (12, 3)
    ]


def test_the_page_has_every_role_of_the_command(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])
    monkeypatch.setattr(papers, "SWEPT", [])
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
    assert len(links) == 8
    for link in links:
        common = set(nx.common_neighbors(network, link.source, link.target))
        assert not network.has_edge(link.source, link.target)
        assert link.common == len(common)
        assert len(common & set(link.via)) == min(3, len(common))


@pytest.mark.parametrize("flipped", [False, True])
def test_a_food_web_link_is_explained_by_the_nodes_that_feed_alike(flipped):
    # Each hunter eats all the prey of its own habitat, but for one.
    pairs = [(prey, hunter) for prey in range(40) for hunter in range(24) if prey % 4 == hunter % 4]
    network = nx.DiGraph((f"prey {prey}", f"hunter {hunter}") for prey, hunter in pairs[1:])
    network = network.reverse() if flipped else network
    found = gather(network, ["auto"])
    link = found.likeliest.links[0]
    assert {link.source, link.target} == {"prey 0", "hunter 0"}
    assert plain(reasons.reason(link, directed=True)).startswith(
        f"Of the 5 nodes linked most like {link.source}, 5 have an arc to {link.target}: "
    )
    assert {network.has_edge(node, link.target) for node in link.lookalikes.linked} == {True}
    assert "nodes like them" in reasons.parts(link)


def test_every_group_of_features_has_plain_words():
    graph = nodekin.Graph(nx.karate_club_graph().to_directed())
    rows = list(graph.explain(0, 9, "auto"))
    groups = {item: value for step, item, *_, value in rows if step == "group"}
    assert groups.keys() == reasons.GROUPS.keys() >= set(missing.GROUPS_OF_LOOKALIKES)
    totals = {item: value for _, item, *_, value in rows}
    assert sum(groups.values()) + totals["baseline"] == pytest.approx(totals["score"])


def test_finds_planted_roles_and_the_odd_one_out():
    network = nx.cycle_graph(12)
    network.add_edges_from((hub, f"leaf {hub}.{leaf}") for hub in range(12) for leaf in range(5))
    network.add_edges_from(("odd", f"own {leaf}") for leaf in range(30))
    graph = nodekin.Graph(network)
    roles = gather(graph).kinds
    kinds = [{re.sub(r"[\d. ]", "", str(n)) for n in graph.nodes[r.members]} for r in roles.typical]
    assert kinds == [{"leaf"}, {"own"}, {""}, {"odd"}]
    assert [len(role.members) for role in roles.typical] == [60, 30, 12, 1]
    [outlier] = roles.unusual
    assert outlier.summary.name == "odd"
    assert "links than 99%" in wording.traits(outlier.summary)


def test_a_tight_budget_samples_and_says_so(monkeypatch):
    monkeypatch.setattr(budget, "limit", lambda _: 1e-3)
    monkeypatch.setattr(budget, "MOST_SEARCHED", 100)
    found = gather(nodekin.generate.powerlaw(1500), measures=[], runs=0)
    assert found.links.ranked == ["pa", "chance"]
    assert sum(len(role.members) for role in found.kinds.typical) == 1500
    assert {scatter.mutual for scatter in found.scatters[2:]} == {None}
    assert not found.sweeps
    for gap in ("auto, cn", "among 100 random ones", "redd over d", "look-up", "A drawing"):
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


def test_one_seed_gives_the_same_bytes_at_any_thread_count(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "SCATTERED", ["cn"])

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
    link = missing.evidence(Study(graph, {}), "ra", 0, 1, 52.0)
    assert link.via == link.parts == ["2", "3", "4"]
