"""Real graphs on which an evaluation can flatter a measure, and published figures."""

import pytest


@pytest.fixture
def evaluate(nodekin, shared):
    """Returns each metric's mean for each measure, and the protocols."""

    def run(name, *words):
        rows = nodekin("evaluate", "links", shared / "data/links" / name, *words).rows
        found = {"protocols": {row["protocol"] for row in rows}}
        for row in rows:
            found.setdefault(row["metric"], {})[row["measure"]] = float(row["mean"])
        return found

    return run


def test_the_nodes_of_the_future_are_not_in_the_training_graph(evaluate):
    # Without the times, which the formulas lack too, any large lead can only come from a leak.
    auto = "auto:future=false"
    words = ["--temporal", "--undirected", "-m", f"{auto},l3,lrw", "--sources", 100]
    fair, published = (
        evaluate("bitcoin-otc.tsv.gz", *words, *more) for more in ([], ["--all-nodes"])
    )

    def lead(found):
        return found["auc"][auto] - max(found["auc"][name] for name in ("l3", "lrw", "pa"))

    assert abs(lead(fair)) < 0.04
    assert lead(published) > 0.2
    assert fair["left_out"][auto] > 0.25


def test_a_stranded_node_does_not_give_its_edge_away(evaluate):
    words = ["--two-mode", "--runs", 3, "-m", "auto,l3"]
    fair, published = (
        evaluate("drug-target.tsv.gz", *words, *more) for more in ([], ["--all-nodes"])
    )
    assert fair["auc"]["auto"] - fair["auc"]["l3"] < 0.05
    assert published["auc"]["auto"] - published["auc"]["l3"] > 0.1


def test_a_sample_serves_every_measure(evaluate):
    found = evaluate("grqc.tsv.gz", "--runs", 1, "-m", "auto,ra", "--sources", 100)
    [protocol] = found.pop("protocols")
    samples = protocol.partition("samples=")[2].split()[0]
    alone = evaluate("grqc.tsv.gz", "--runs", 1, "-m", "ra", "--sources", 100, "--samples", samples)
    for metric, means in found.items():
        assert "auto" in means
        assert means["ra"] == alone[metric]["ra"]


def test_the_shared_pattern_beats_degree_on_a_food_web(evaluate):
    found = evaluate("mangrove.tsv.gz", "--directed", "--runs", 3)
    for name in ("l3:direction=shared", "ease"):
        assert found["precision@100"][name] > found["precision@100"]["pa"]
    assert found["auc"]["pa"] > found["auc"]["l3"]


def test_ogbl_ddi_gives_the_leaderboards_figures(evaluate, shared):
    test = shared / "data/links/ddi.test.tsv.xz"
    found = evaluate(
        "ddi.train.tsv.xz", "--test", test, "-m", "cn,aa", "--sources", 10, "--samples", 10
    )
    assert found["ogb_hits@20"]["cn"] == pytest.approx(0.1773, abs=5e-5)
    assert found["ogb_hits@20"]["aa"] == pytest.approx(0.1861, abs=5e-5)
