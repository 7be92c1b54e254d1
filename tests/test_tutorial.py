"""What docs/tutorial.md says about the answers planted in its files is true."""

import runpy
from collections import Counter
from pathlib import Path

import pytest

import nodekin

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples/tutorial.py"), run_name="__main__")


def test_the_biologist_beats_guessing_and_finds_planted_genes():
    screen = nodekin.read("screen.csv")
    study = screen.evaluate_links("auto,l3,cn", test=Path("second-screen.csv"), top=20)
    precision = study.means("precision@20")
    assert min(precision["auto"], precision["l3"]) > 100 * precision["chance"]
    assert precision["cn"] == 0
    assert max(screen.expand(Path("disease.csv"), k=3)["node"]) <= "P029"


def test_the_analyst_recommends_chess_and_finds_five_planted_accounts():
    shop = nodekin.read("purchases.csv", attributes="products.csv")
    titles = shop.predict(node=2, k=3, show="title")["target_title"]
    assert [title.split()[0] for title in titles] == ["Chess"] * 3
    planted = {"A007", "A067", "A127", "A187", "A247", "A100", "A200"}
    assert len(planted & set(nodekin.read("payments.csv").outliers(top=10)["node"])) == 5


def test_the_ecologists_roles_are_the_guilds_but_for_two_grazers():
    roles = nodekin.read("web.csv").roles(k=4)
    guilds = [node.rstrip("0123456789") for node in roles["node"]]
    assert Counter(zip(guilds, roles["role"], strict=True)) == {
        ("fish", 1): 12,
        ("grazer", 1): 2,
        ("grazer", 2): 14,
        ("alga", 3): 10,
        ("bird", 4): 6,
    }
