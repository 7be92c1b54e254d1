"""`expand` and `evaluate sets` as a user runs them."""

import pytest

STUDENTS = "Enjolras Combeferre Courfeyrac Bahorel Joly Grantaire Feuilly Bossuet Prouvaire Marius"
FILMS = "user,film\n1,1\n1,2\n1,3\n2,1\n2,3\n3,2\n3,4\n4,4\n4,5\n"


@pytest.fixture
def sets(write):
    rows = [f"{name},students\n" for name in STUDENTS.split()]
    return write("sets.csv", "".join(["node,label\n", *rows, "Marius,home\n", "Cosette,home\n"]))


def test_each_of_several_sets_gets_its_own_list(nodekin, lesmis, sets, write):
    both = nodekin("expand", lesmis, "--sets", sets, "-k", 8)
    assert list(both.rows[0]) == ["label", "node", "rank", "score", "because"]
    for label, members in {"students": STUDENTS.split(), "home": ["Marius", "Cosette"]}.items():
        path = write("one.txt", "\n".join([*reversed(members), members[0]]))
        alone = nodekin("expand", lesmis, "--nodes", path, "-k", 8).rows
        assert [{"label": label} | row for row in alone] == [
            row for row in both.rows if row["label"] == label
        ]
        assert len(alone) == 8
        for row in alone:
            assert row["node"] not in members
            assert set(row["because"].split(", ")) <= set(members)


def test_the_reported_recall_is_that_of_the_evaluation(nodekin, lesmis, sets, write):
    said = nodekin(
        "expand", lesmis, "--nodes", write("one.txt", STUDENTS.replace(" ", "\n")), "-k", 2
    ).err
    judged = nodekin("evaluate", "sets", lesmis, "--sets", sets, "-k", 2)
    assert "left out 1 set" in judged.err
    recalls = {row["measure"]: row["mean"] for row in judged.rows if row["metric"] == "recall@2"}
    assert list(recalls) == ["default", "diffusion:weighted=true", "diffusion", "cosine", "profile"]
    chosen = said.split("measure: ")[1].split(";")[0]
    assert f"recall@2 {float(recalls[chosen]):.3f}" in said


def test_a_basket_gets_items_or_the_users_who_would_like_it(nodekin, write):
    basket = ["expand", write("films.csv", FILMS), "--nodes", write("basket.csv", "film\n1\n")]
    assert [row["node"] for row in nodekin(*basket).rows] == ["3", "2"]
    users = nodekin(*basket, "--target-side", "user").rows
    assert [row["node"] for row in users] == ["1", "2", "3"]
    assert [
        row["node"] for row in nodekin(*basket, "--among", write("few.txt", "2\n5\n")).rows
    ] == ["2"]
    assert "on one side" in nodekin(*basket, "-m", "l3", status=1).err


def test_with_signs_a_stranger_ranks_above_an_enemy(nodekin, write):
    text = "source,target,weight\nr,bad,-5\nr,worse,-9\nr,good,8\ns,stranger,3\n"
    ratings = ["expand", write("ratings.csv", text), "--directed", "--node", "bad"]
    scores = {row["node"]: float(row["score"]) for row in nodekin(*ratings).rows}
    assert scores == {"worse": 1, "r": 0, "s": 0, "stranger": 0, "good": -1}
    assert "negative weight" in nodekin(*ratings, "-m", "redd", status=1).err


def test_a_role_measure_gives_the_nearest_member(nodekin, lesmis):
    [row] = nodekin("expand", lesmis, "--node", "Valjean", "-m", "resg", "-k", 1).rows
    [same] = nodekin("similar", lesmis, "--node", "Valjean", "-m", "resg", "-k", 1).rows
    assert [row["node"], row["score"], row["divergence"]] == [
        same["target"],
        same["score"],
        same["divergence"],
    ]


def test_refusals(nodekin, lesmis, sets, write):
    assert "--nodes" in nodekin("expand", lesmis, status=2).err
    nodekin("expand", lesmis, "--sets", sets, "--node", "Marius", status=2)
    assert "Marius" in nodekin("expand", lesmis, "--node", "Marios", status=1).err
    nobody = ["--nodes", write("nobody.txt", "nobody\n"), "--skip-unknown"]
    assert "no node" in nodekin("expand", lesmis, *nobody, status=1).err
    assert (
        "--folds"
        in nodekin("evaluate", "sets", lesmis, "--sets", sets, "--folds", 11, status=1).err
    )


@pytest.mark.parametrize("measure", [[], ["-m", "ppr"]])
def test_threads_change_nothing(nodekin, large, write, measure):
    members = write("members.txt", "".join(f"{node}\n" for node in range(100, 130)))
    words = ["expand", large, "--nodes", members, *measure, "--threads"]
    assert nodekin(*words, 1).out == nodekin(*words, 3).out
