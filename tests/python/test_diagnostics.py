"""Notes and errors have codes, name options as Python spells them, and leave users' words alone."""

import pickle
import re
from pathlib import Path

import pytest

import nodekin as nk
from nodekin import _core

ROOT = Path(__file__).parents[2]
SOURCES = {path: path.read_text() for path in (ROOT / "src").rglob("*.[ch]pp")}


def test_every_option_that_the_engine_names_exists():
    options = [one for command in _core.commands() for one in command.options]
    known = {"m", *(one.name for one in options), *(one.opposite for one in options)}
    named = set(re.findall(r'\boption\(\s*"([^"]+)"', " ".join(SOURCES.values())))
    assert len(named) > 25
    assert named <= known


def test_no_message_spells_an_option_itself():
    """Only a command's example is written for the command line."""
    flags = {f"--{one.name}" for command in _core.commands() for one in command.options}
    examples = tuple(f'"{command.name.split()[0]} ' for command in _core.commands())
    literals = [
        (path.name, literal)
        for path, text in SOURCES.items()
        for literal in re.findall(r'"(?:[^"\\\n]|\\.)*"', re.sub(r"(?m)//.*$", "", text))
        if not (path.parent.name == "api" and literal.startswith(examples))
    ]
    assert len(literals) > 1000
    assert [one for one in literals if flags & set(re.findall(r"--[a-z-]+", one[1]))] == []


def test_each_kind_of_option_is_spelled_as_a_keyword(write):
    signed = nk.Graph([(1, 2, -1.0), (2, 3, 2.0)])
    with pytest.raises(nk.Error) as refusal:
        signed.similar("redd")
    assert str(refusal.value).endswith('negative="skip", negative="abs" or unweighted=True')
    assert refusal.value.args[0].endswith("--negative skip, --negative abs or --unweighted")
    assert refusal.value.args[0].options == ("negative", "negative", "unweighted")
    with pytest.raises(nk.Error, match="or two_mode=False if"):
        nk.Graph([("a", "x")], two_mode=True).predict("cn")
    with pytest.raises(nk.UsageError, match="`format` takes"):
        nk.read(write("a.csv", "a,b\n"), format="tiff")
    with pytest.raises(nk.UsageError, match=r"`nodekin.measures\(\)` lists them"):
        signed.similar("jacard")


def test_a_users_text_is_not_respelled():
    graph = nk.Graph([("--directed", "a"), ("a", "b")])
    assert "directed=True" in repr(graph)
    assert "`measure` chooses another" in repr(graph.predict())
    with pytest.raises(nk.Error, match=r"(?s)'--undirected'.*skip_unknown=True"):
        graph.similar(node="--undirected")
    with pytest.raises(nk.Error) as refusal:
        graph.similar(node="\x01directed\x03\x04")
    assert refusal.value.args[0].options == ("skip-unknown",)


def test_codes_and_data_survive_pickling(lesmis):
    graph = nk.read(lesmis)
    notes = pickle.loads(pickle.dumps(graph.similar("cn", k=1))).notes
    assert [note.code for note in notes] == ["ignored_input", "tie"]
    assert notes[1].startswith(f"{notes[1].data['sources']:.0f} sources had a tie")
    with pytest.raises(nk.Error) as refusal:
        graph.matrix("katz", memory=1000)
    again = pickle.loads(pickle.dumps(refusal.value))
    assert (again.args[0].code, again.args[0].data["limit"]) == ("memory_limit", 1000)
    assert str(again) == str(refusal.value) != again.args[0]


def test_every_error_has_a_code(lesmis):
    with pytest.raises(FileNotFoundError) as absent:
        nk.read("absent.csv")
    with pytest.raises(nk.UsageError) as from_python:
        nk.read(lesmis).batches("embed")
    assert [one.value.args[0].code for one in (absent, from_python)] == [
        "missing_file",
        "bad_usage",
    ]
