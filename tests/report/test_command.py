"""`nodekin report` writes a whole page or nothing, and never over its input."""

import signal

import pytest


def test_reads_standard_input_and_writes_standard_output(nodekin):
    done = nodekin("report", "-", "-o", "-", "--directed", "--timings", text="a,b\nb,c\nc,a\n")
    assert "<title>Standard input" in done.out
    assert "3 arcs" in done.out
    assert done.out.endswith("</html>")
    assert "timing query" in done.err
    assert "ignores" not in done.err


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["edges", "-o", "./edges"], 2, "input"),
        (["edges", "-o", "page.pdf"], 2, "print the page"),
        (["edges", "-o", "absent/page.html"], 1, "absent"),
        (["absent.csv", "-o", "page.html"], 1, "absent.csv"),
        (["edges", "-o", "page.html", "-m", "ra", "--two-mode", "--columns", "1,2"], 1, "two-mode"),
    ],
)
def test_a_refusal_changes_no_file(nodekin, write, tmp_path, words, status, message):
    before = {"edges": "a,b,1\nb,c,-1\nc,a,2\nc,d,1\n", "page.html": "old"}
    for name, content in before.items():
        write(name, content)
    done = nodekin("report", *words, status=status)
    assert message in done.err
    assert "Traceback" not in done.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_an_interrupt_keeps_the_old_page(nodekin, write, tmp_path, large):
    write("page.html", "old")
    with nodekin.start("report", large, "-o", "page.html") as process:
        assert any(line.startswith(b"comparing") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"page.html": "old"}
