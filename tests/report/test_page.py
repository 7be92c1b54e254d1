"""The page in Chromium, from a file: offline, without errors, and with names as typed."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import nodekin

PROGRAM = Path(__file__).resolve().parents[2] / "build/nodekin"
ODD = {
    "Valjean": "<script>alert(1)</script>",
    "Marius": "$x^2$",
    "Gavroche": "_東京都",
    "Myriel": "</script><!-- {{ 1 }} &amp;",
    "Javert": "Émile محمد",
    "Cosette": "=SUM(A1,B1)",
    "Eponine": "long" * 200,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, lesmis):
    folder = tmp_path_factory.mktemp("page")
    with (folder / "<i>$a$.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.reader(lesmis.read_text().splitlines())
        csv.writer(file).writerows([ODD.get(cell, cell) for cell in row] for row in rows)
    command = [PROGRAM, "report", "<i>$a$.csv", "-o", "page.html", "--runs", "5", "--seed", "3"]
    done = subprocess.run([*command, "-q"], cwd=folder, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    return folder


@pytest.fixture(scope="module")
def graph(folder):
    return nodekin.read(folder / "<i>$a$.csv")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        if os.environ.get("CI"):
            pytest.fail("Chromium is required when CI is set")
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, folder):
    """Fails any test in which the page asks for something, complains, or opens a dialog."""
    page, address, events = browser.new_page(), (folder / "page.html").as_uri(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.goto(address)
    yield page
    page.close()
    assert events == [address]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_names_appear_as_typed(page):
    assert page.title().startswith("<i>$a$.csv")
    assert texts(page, "h1") == ["<i>$a$.csv"]
    assert {ODD["Valjean"], ODD["Marius"]} <= set(texts(page, "#roles bdi"))
    drawn = texts(page, "#figure-drawing text")
    assert {ODD["Valjean"], ODD["Marius"], ODD["Gavroche"]} <= set(drawn)
    assert page.locator("script").count() == 2


def test_every_figure_is_there(page):
    names = {figure.get_attribute("id") for figure in page.locator("figure:has(svg)").all()}
    wanted = (
        "drawing precision curves heat_map sweep_ms sweep_auc cn aa lrw profile redd relrw lre resg"
    )
    assert names == {f"figure-{name}" for name in wanted.split()}
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((one) => one.id)")
    assert len(ids) == len(set(ids))


def test_the_numbers_are_those_of_the_commands(page, graph):
    names = texts(page, ".scores tbody th code")
    precisions = dict(zip(names, texts(page, ".scores tbody td:nth-of-type(1)"), strict=True))
    means = graph.evaluate_links(names[:-1], runs=5, keep_connected=True, seed=3).means(
        "precision@100"
    )
    assert precisions == {name: f"{mean:.3f}" for name, mean in means.items()}
    assert texts(page, "#missing code") == ["auto"]
    assert texts(page, "#verdict h2")[0].startswith(f"In a test, {means['auto']:.0%} of the top 26")
    top = graph.predict(top=10, seed=3)
    ends = [end for row in top for end in row[:2]]
    assert [name[:50] for name in texts(page, "#missing th bdi")] == [end[:50] for end in ends]
    assert texts(page, "#missing td.number") == [f"{one:.0%}" for one in top["probability"]]
    odd = graph.outliers(top=10, seed=3)["node"]
    assert [name[:50] for name in texts(page, "#outliers th bdi")] == [name[:50] for name in odd]


def test_a_role_opens_to_its_members(page, graph):
    roles = graph.roles(seed=3)
    members = page.locator("#roles details").first
    assert members.locator("p").is_hidden()
    members.locator("summary").click()
    listed = {name[:50] for name in members.locator("bdi").all_inner_texts()}
    assert listed == {name[:50] for name in roles["node"][roles["role"] == 1]}


def test_the_downloads_are_the_commands_files(page, folder):
    files = {}
    for link in page.locator("a[download]").all():
        with page.expect_download() as download:
            link.click()
        files[download.value.suggested_filename] = download.value.path().read_text().splitlines()
    assert files.pop("measures.csv")[0] == "graph,measure,metric,mean,sd,runs,protocol"
    assert any(line.startswith('"\'=SUM(A1,B1)",') for line in files["roles.csv"])
    commands = {
        "links.csv": ["predict"],
        "roles.csv": ["roles"],
        "odd-nodes.csv": ["outliers"],
        "odd-links.csv": ["outliers", "--edges"],
    }
    assert files.keys() == commands.keys()
    for name, words in commands.items():
        command = [PROGRAM, *words, "<i>$a$.csv", "--seed", "3", "--format", "csv", "-q"]
        written = subprocess.check_output(command, cwd=folder, text=True).splitlines()
        assert sorted(files[name]) == sorted(written)


def test_looks_up_a_node(page, graph):
    for name in ODD.values():
        page.fill("#query", name)
        assert texts(page, "#chosen bdi") == [name]
        for place, measure in enumerate(("profile", "jaccard"), 1):
            nearest, column = graph.similar(measure, node=name), f"#lists div:nth-child({place})"
            assert texts(page, f"{column} bdi") == nearest["target"].tolist()
            scores = [*map(float, texts(page, f"{column} li span"))]
            assert scores == pytest.approx(nearest["score"], rel=1e-3)
    chances = [float(one[:-1]) / 100 for one in texts(page, "#lists div:nth-child(3) li span")]
    assert chances == pytest.approx(graph.predict(node=name, seed=3)["probability"], rel=0.06)
    page.fill("#query", "EMILE")
    assert texts(page, "#chosen bdi") == [ODD["Javert"]]
    [first, *_] = texts(page, "#lists bdi")
    page.locator("#lists button").first.click()
    assert texts(page, "#chosen bdi") == [first]
    page.fill("#query", "thenardier")
    assert (texts(page, "#chosen bdi"), texts(page, "#matches bdi")) == (
        ["Thenardier"],
        ["MmeThenardier"],
    )
    page.fill("#query", "nobody")
    assert "no lists" in page.inner_text("#chosen")
    assert page.locator("#lists").is_hidden()


@pytest.mark.parametrize("width", [320, 768, 1280])
def test_nothing_is_wider_than_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.fill("#query", "long")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_phone_can_read_the_drawing_and_tap_a_name(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator("#figure-drawing text").first.bounding_box()["height"] >= 8
    assert page.locator("#lists button").first.bounding_box()["height"] >= 40


def test_prints_without_the_box(page):
    page.emulate_media(media="print")
    assert page.locator("#lookup").is_hidden()
    assert page.locator("#verdict").is_visible()


def test_the_policy_forbids_requests(browser, folder):
    page = browser.new_page()
    page.goto((folder / "page.html").as_uri())
    (folder / "beside.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    outcome = """new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
        Object.assign(new Image(), { src: "beside.svg", onload: () => resolve("loaded") });
    })"""
    assert page.evaluate(outcome) == "img-src"


def test_records_how_it_was_made_and_nothing_of_the_machine(page, folder):
    command = "nodekin report '<i>$a$.csv' -o page.html --runs 5 --seed 3 -q"
    assert texts(page, "#command") == [command]
    assert f"nodekin {nodekin.__version__} with seed 3" in page.inner_text("footer")
    source = (folder / "page.html").read_text()
    assert folder.name not in source
    assert str(PROGRAM.parent) not in source
