"""`roles`: its tables, and that its words are true."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def wheel_of_stars(write):
    """Twelve hubs in a ring, with five leaves each, and a node without links."""
    rows = [f"hub{hub},hub{(hub + 1) % 12}" for hub in range(12)]
    rows += [f"hub{hub},leaf{hub}.{leaf}" for hub in range(12) for leaf in range(5)]
    return write("stars.csv", "\n".join(["source,target", *rows, "alone,alone"]))


@pytest.mark.parametrize("measure", ["profile", "resg", "lre"])
def test_finds_planted_roles(nodekin, wheel_of_stars, measure):
    rows = nodekin("roles", wheel_of_stars, "-m", measure).rows
    assert len(rows) == 73
    assert {(row["node"][:3], row["role"], row["divergence"]) for row in rows} == {
        ("lea", "1", "0"),
        ("hub", "2", "0"),
        ("alo", "0", ""),
    }


def test_says_when_there_are_fewer_roles_than_asked(nodekin, wheel_of_stars):
    done = nodekin("roles", wheel_of_stars, "-k", 5, "--summary")
    assert list(done.rows[0]) == ["role", "size", "exemplar", "typical", "description"]
    assert [row["size"] for row in done.rows] == ["60", "12", "1"]
    assert "allow no more" in done.err


def test_the_descriptions_are_true(nodekin, lesmis):
    network = nx.les_miserables_graph()
    roles = {row["node"]: row["role"] for row in nodekin("roles", lesmis).rows}
    facts = {
        "more": dict(network.degree),
        "Their links are heavier": {
            n: network.degree(n, "weight") / network.degree(n) for n in network
        },
        "Their neighbours are better connected": {
            n: np.mean([np.log(network.degree(other)) for other in network[n]]) for n in network
        },
    }
    medians = pd.DataFrame(facts).groupby(roles).median()
    checked = set()
    for row in nodekin("roles", lesmis, "--summary").rows:
        degrees = [network.degree(node) for node in network if roles[node] == row["role"]]
        bounds = [*map(int, re.findall(r"\d+", row["description"].split("neighbour")[0]))]
        assert np.mean([bounds[0] <= degree <= bounds[-1] for degree in degrees]) >= 0.5
        for phrase in facts:
            pattern = phrase + r" than in (any other role|roles? (?:\d+|, | and )+)"
            if said := re.search(pattern, row["description"]):
                others = re.findall(r"\d+", said[1]) or medians.index.drop(row["role"])
                assert (medians[phrase][others] < medians[phrase][row["role"]]).all()
                checked.add(phrase)
    assert checked == set(facts)


def test_chosen_nodes_limit_the_rows_and_not_the_roles(nodekin, lesmis):
    [whole] = (row for row in nodekin("roles", lesmis).rows if row["node"] == "Javert")
    assert nodekin("roles", lesmis, "--node", "Javert").rows == [whole]
    [summary] = nodekin("roles", lesmis, "--node", "Javert", "--summary").rows
    assert summary["role"] == whole["role"]


def test_a_role_stays_on_one_side(nodekin):
    ring = "user,item\n" + "".join(f"{n},{n}\n{n},{(n + 1) % 5}\n" for n in range(5))
    rows = nodekin("roles", "-", text=ring).rows
    assert {(row["side"], row["role"]) for row in rows} == {("left", "1"), ("right", "2")}
    assert {row["role"] for row in nodekin("roles", "-", "--side", "item", text=ring).rows} == {"2"}


def test_signed_graphs_need_a_measure_that_ignores_weights(nodekin):
    signed = "source,target,weight\na,b,1\nb,c,-1\n"
    assert "negative" in nodekin("roles", "-", text=signed, status=1).err
    assert [row["role"] for row in nodekin("roles", "-", "-m", "lre", text=signed).rows] == [*"121"]


@pytest.mark.parametrize("words", ["-m aa", "-k 0", "-k 101"])
def test_refuses_bad_usage_before_reading(nodekin, words):
    nodekin("roles", "absent.csv", *words.split(), status=2)
