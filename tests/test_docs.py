"""Runs every example in the docs, and checks their links and their table of measures.

Each block is fenced and names its language. A page's `sh` and `python` blocks run in order, in one
new folder that holds `examples/`, with `nodekin` on the path; its Python blocks share their
variables. Output goes in `text` blocks. A comment on the line above a block changes that:

    <!-- not run: REASON -->     for set-up commands and the like
    <!-- needs ../shared -->     run only if the outside data is there
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
READMES = [ROOT / "bench/README.md", ROOT / "reproduce/README.md"]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *READMES])
BLOCK = re.compile(
    r"^(?:<!-- ([^\n]*) -->\n)?( *)```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL
)
RUN = {"sh", "python"}
SHOWN = {"text", "cpp", "cmake", "json", "csv", "tsv", "toml", "bibtex", "math"}
NEEDS_SHARED = "needs ../shared"


@dataclass
class Example:
    line: int
    language: str
    code: str
    needs_shared: bool


def examples_in(text):
    """Raises ValueError for a block that would escape being run."""
    if stray := re.search(r"\n\n(    |\t)[^\s].*", BLOCK.sub("fence", text)):
        raise ValueError(f"fence this block and name its language: {stray[0].strip()}")
    examples = []
    for found in BLOCK.finditer(text):
        mark, indent, language, code = found.groups()
        line = text.count("\n", 0, found.start(4)) + 1
        if language not in RUN | SHOWN:
            raise ValueError(f"line {line}: the language must be one of {sorted(RUN | SHOWN)}")
        if mark not in (None, NEEDS_SHARED) and not re.fullmatch("not run: .+", mark):
            raise ValueError(f"line {line}: unknown mark {mark!r}")
        if language in RUN and mark in (None, NEEDS_SHARED):
            code = re.sub(f"(?m)^{indent}", "", code)
            examples.append(Example(line, language, code, mark == NEEDS_SHARED))
    return examples


def run(example, page, variables):
    # Blank lines make an error name the line of the page.
    code = "\n" * (example.line - 1) + example.code
    if example.language == "python":
        exec(compile(code, page, "exec"), variables)
    else:
        command = ["bash", "-euo", "pipefail", "-c", code, page]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, timeout=300)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    (folder / "build").mkdir(parents=True)
    for name in ("examples", "build/nodekin"):
        (folder / name).symlink_to(ROOT / name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(folder / "build"), prepend=os.pathsep)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, folder, request):
    variables = {}
    # Those that may be skipped go last.
    for example in sorted(examples_in(page.read_text()), key=lambda one: one.needs_shared):
        if example.needs_shared and not (folder.parent / "shared").exists():
            (folder.parent / "shared").symlink_to(request.getfixturevalue("shared"))
        run(example, str(page), variables)


def test_the_examples_are_found():
    languages = [example.language for page in PAGES for example in examples_in(page.read_text())]
    assert languages.count("sh") > 20
    assert languages.count("python") > 10


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("```sh\nnodekin simliar | cat\ntrue\n```\n", subprocess.CalledProcessError),
        ("- item\n\n  ```python\n  missing\n  ```\n", NameError),
        ("So:\n\n    nodekin measures\n", ValueError),
        ("```bash\nnodekin measures\n```\n", ValueError),
        ("<!-- not run -->\n```sh\nfalse\n```\n", ValueError),
    ],
)
def test_a_wrong_example_is_caught(folder, text, error):
    with pytest.raises(error):
        run(examples_in(text)[0], "page", {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    links = [
        (page, path, anchor)
        for page in [*PAGES, ROOT / "examples/README.md"]
        for path, anchor in re.findall(
            r"\]\(([^:#)]*)#?([^:)]*)\)", BLOCK.sub("", page.read_text())
        )
    ]
    assert len(links) > 50
    for page, path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def test_the_table_of_measures_is_current():
    table = subprocess.check_output([sys.executable, ROOT / "scripts/measures_table.py"], text=True)
    assert (ROOT / "docs/measures/README.md").read_text() == table, "run `make docs`"
