"""A failure gives one short message, the right status, and no partial output."""

import gzip

import pytest

USAGE = [
    ("", "choose a command"),
    ("simlar GRAPH", "did you mean similar"),
    ("similar", "GRAPH is required"),
    ("similar GRAPH more", "unexpected word"),
    ("similar GRAPH --thraeds 2", "did you mean --threads"),
    ("similar GRAPH -m reed", "redd"),
    ("similar GRAPH -m redd:d=1", "from 2 to 10000"),
    ("similar GRAPH -m redd:d=many", "many"),
    ("similar GRAPH -m redd:depth=3", "depth"),
    ("similar GRAPH -m redd,lre", "this takes one"),
    ("similar GRAPH -k 0", "-k: expected a whole number"),
    ("similar GRAPH -k -3", "-k: expected a whole number"),
    ("similar GRAPH -k 2.5", "-k: expected a whole number"),
    ("similar GRAPH -k 2 -k 3", "give it once"),
    ("predict GRAPH -k 2 --top 3", "not both"),
    ("similar GRAPH --min-score nan", "--min-score: expected a number"),
    ("similar GRAPH -m cn --max-divergence 1", "role measure"),
    ("similar GRAPH --threads 0", "--threads"),
    ("similar GRAPH --memory lots", "such as 500M"),
    ("similar GRAPH --format xml", "one of table"),
    ("similar GRAPH --format npy", "not an .npy array"),
    ("similar - --nodes -", "only one input"),
    ("info GRAPH --directed --undirected", "not both"),
    ("info GRAPH --duplicates mean", "one of sum"),
    ("info GRAPH --columns a", "SOURCE,TARGET"),
    ("info GRAPH --from tiff", "unknown format 'tiff'"),
    ("score GRAPH -m cn", "--pairs is required"),
    ("matrix GRAPH", "--measure is required"),
    ("generate nw --nodes 4 --neighbours 2", "more than twice"),
    ("generate powerlaw --triad 2", "from 0 to 1"),
]
FAILED = [
    ("similar absent.csv", "absent.csv"),
    ("similar none/*.csv", "no data file"),
    ("similar empty.csv", "empty.csv"),
    ("similar gap.csv", "gap.csv:2"),
    ("similar cut.gml", "cut.gml"),
    ("similar cut.gz", "cut.gz"),
    ("similar GRAPH --node Valjaen", "Valjean"),
    ("similar GRAPH --nodes absent.txt", "absent.txt"),
    ("similar GRAPH --among unknown.txt", "--skip-unknown"),
    ("score GRAPH -m cn --pairs gap.csv", "--skip-unknown"),
    ("similar signed.csv -m redd", "--negative"),
    ("similar GRAPH -m katz:beta=0.9", "beta=0.9 is too large"),
    ("similar GRAPH --memory 1k", "--memory"),
    ("generate powerlaw --nodes 4000000000 --memory 4G", "--memory"),
]


@pytest.mark.parametrize(
    ("line", "words", "status"), [(*case, 2) for case in USAGE] + [(*case, 1) for case in FAILED]
)
def test_one_clear_error_and_the_old_output(nodekin, write, lesmis, tmp_path, line, words, status):
    write("empty.csv", "")
    write("gap.csv", "a,x,2\nb,x,\n")
    write("cut.gml", "graph [ node [ id 1 ] edge [ source 1")
    write("cut.gz", gzip.compress(lesmis.read_bytes())[:-9])
    write("unknown.txt", "Valjean\nNobody\n")
    write("signed.csv", "a,b,1\nb,c,-1\n")
    old = write("old.tsv", "old")
    before = set(tmp_path.iterdir())
    command = [lesmis if word == "GRAPH" else word for word in line.split()]
    for target in ("old.tsv", "new.tsv"):
        extra = ["--quiet", "-o", target] if command else []
        done = nodekin(*command, *extra, status=status)
        assert done.out == ""
        assert done.err.startswith("nodekin: ")
        assert words in done.err
        assert len(done.err.splitlines()) <= 2
    assert old.read_text() == "old"
    assert set(tmp_path.iterdir()) == before


def test_unknown_names_come_in_one_error(nodekin, lesmis):
    done = nodekin("similar", lesmis, "--node", "Cosete", "--node", "Javret", status=1)
    assert "Cosette" in done.err
    assert "Javert" in done.err


@pytest.mark.parametrize("target", ["absent/out.tsv", "."])
def test_a_bad_output_path_fails_before_any_reading(nodekin, target):
    with nodekin.start("similar", "-", "-o", target) as process:
        assert process.wait(timeout=30) == 1  # Standard input is still open.
        assert target in process.stderr.read().decode()


@pytest.mark.parametrize("extension", [".xlsx", ".sif", ".dot", ".html", ".tsv.gz"])
def test_text_is_not_written_under_another_format_s_extension(nodekin, lesmis, extension):
    done = nodekin("predict", lesmis, "-o", "out" + extension, status=2)
    assert f"cannot write a .{extension.split('.')[-1]} file" in done.err
    assert not list(nodekin.folder.iterdir())


def test_an_absurd_matrix_is_refused_at_once(nodekin):
    nodekin("generate", "nw", "--nodes", 150_000, "--shortcut", 0, "-o", "ring.tsv")
    done = nodekin("matrix", "ring.tsv", "-m", "cn", "-o", "all.npy", status=1)
    assert "180 GB" in done.err
    assert "--nodes" in done.err


def test_a_dense_measure_that_cannot_fit_is_refused_with_the_estimate(nodekin, large):
    done = nodekin("predict", large, "-m", "simrank", "--memory", "1GiB", status=1)
    assert "needs about" in done.err
    assert "1.07 GB" in done.err


@pytest.mark.parametrize(
    "words", [["\x1b[2Jabsent"], ["-", "--\x1b[2J"], ["-", "-m", "\x1b[2J"], ["-", "-k", "\x1b[2J"]]
)
def test_messages_escape_control_codes(nodekin, words):
    with nodekin.start("similar", *words) as process:
        message = process.communicate()[1]
    assert b"[2J" in message
    assert b"\x1b" not in message
