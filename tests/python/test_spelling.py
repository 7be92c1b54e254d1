"""Messages name options as Python spells them, and leave the user's own words alone."""

import re
from pathlib import Path

import pytest

import nodekin as nk
from nodekin.spelling import for_python


@pytest.mark.parametrize(
    ("engine", "python"),
    [
        ("use --negative abs or --unweighted", 'use negative="abs" or unweighted=True'),
        ("(see --directed or --duplicates max)", '(see directed=True or duplicates="max")'),
        ("use l3, or --one-mode if", "use l3, or two_mode=False if"),
        ("--from takes gml; or --from edgelist.", 'format takes gml; or format="edgelist".'),
        ("example: --columns a,b.c,3 --time day", 'example: columns="a,b.c,3" time="day"'),
        ("--columns and --time are for edge lists", "columns and time are for edge lists"),
        ("and --names id|label chooses", "and names chooses"),
        ("no '--runs', 'it's --runs' or 'a'; --runs", "no '--runs', 'it's --runs' or 'a'; runs"),
        ("a--runs.csv, my --runs.csv, --runs/a, `iconv --list`", None),
    ],
)
def test_options_become_keywords(engine, python):
    assert for_python(engine) == (python or engine)


def test_every_option_that_the_engine_names_is_known():
    root = Path(__file__).parents[2]
    texts = (path.read_text() for path in (root / "src").rglob("*.[ch]pp"))
    literals = [found for text in texts for found in re.findall(r'".*"', text)]
    sources = " ".join(path.read_text() for path in (root / "src").rglob("*.cpp"))
    references = re.findall(r'option\("[a-z-]+"', sources)
    options = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", " ".join(literals)))
    options |= {"--" + name for name in re.findall(r'"([a-z][a-z-]+)"', " ".join(references))}
    assert len(options) > 25
    left = {option for option in options if for_python(option) == option}
    assert left <= {"--list"}  # That one is iconv's.


def test_what_is_shown_is_respelt():
    graph = nk.Graph([("--directed", "a"), ("a", "b")])
    assert "see directed=True" in repr(graph)
    assert "measure= chooses another" in repr(graph.predict())
    with pytest.raises(nk.Error, match=r"(?s)'--undirected'.*skip_unknown=True"):
        graph.similar(node="--undirected")
