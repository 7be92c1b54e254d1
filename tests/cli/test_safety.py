"""No result is lost or garbled: by a full disk, a signal, a closed pipe, or an odd name."""

import contextlib
import csv
import io
import json
import os
import pty
import resource
import select
import signal
import time
from pathlib import Path

import pytest

# Minutes of work on the large graph.
SLOW = ["-m", "resg", "--exhaustive", "--threads", 1]
NAMES = ["=1+1", "@cmd", "-1", "a,b", 'say "hi"', "Zoë", "007", "NA", "red\x1b[31m"]


@pytest.fixture
def odd_names(write):
    text = io.StringIO()
    csv.writer(text).writerows([("source", "target"), *(("hub", name) for name in NAMES)])
    return write("odd.csv", text.getvalue())


@contextlib.contextmanager
def running(nodekin, *words, **options):
    with nodekin.start(*words, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def on_terminal(nodekin, *words):
    """Yields the process and `read_until`, which returns all that the terminal has shown."""
    screen, device = pty.openpty()
    shown = bytearray()

    def read_until(wanted=None):
        with contextlib.suppress(OSError):  # The program has closed the terminal.
            while not (wanted and wanted in shown) and select.select([screen], [], [], 60)[0]:
                shown.extend(os.read(screen, 1 << 16))
        return shown.decode()

    environment = os.environ | {"TERM": "xterm"}
    with running(nodekin, *words, stdout=device, stderr=device, env=environment) as process:
        os.close(device)
        yield process, read_until
    os.close(screen)


def wait_until_blocked(process):
    """Until the program has set up Ctrl-C and has been asleep for a few looks in a row."""
    asleep = 0
    while asleep < 5:
        assert process.poll() is None
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        status = dict(line.split(":", 1) for line in lines)
        catches = int(status["SigCgt"], 16) >> (signal.SIGINT - 1) & 1
        asleep = asleep + 1 if catches and "sleeping" in status["State"] else 0
        time.sleep(0.02)


def interrupt(process):
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=5) == 130


@pytest.mark.parametrize("name", ["out.tsv", "out.json", "out.npy"])
def test_a_full_disk_leaves_the_old_file(nodekin, write, lesmis, tmp_path, name):
    old = write(name, "old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = nodekin("matrix", lesmis, "-m", "cn", "-o", name, status=1, preexec_fn=limit)
    assert name in done.err
    assert old.read_text() == "old"
    assert list(tmp_path.iterdir()) == [old]


def test_a_full_standard_output_is_an_error(nodekin, lesmis):
    with Path("/dev/full").open("wb") as full:
        assert "space" in nodekin("similar", lesmis, status=1, stdout=full).err


@pytest.mark.parametrize("command", ["similar", "matrix"])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_old_file(nodekin, write, large, tmp_path, command, sent):
    old = write("out.tsv", "old")
    write("some.txt", "\n".join(map(str, range(100))))
    with running(
        nodekin,
        command,
        large,
        *SLOW,
        "--among=some.txt" if command == "matrix" else "-k1",
        "-o",
        old,
    ) as process:
        process.stderr.readline()
        time.sleep(0.3)
        process.send_signal(sent)
        assert process.wait(timeout=5) == (130 if sent == signal.SIGINT else -sent)
    assert old.read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"out.tsv", "some.txt"}


def test_notes_stay_out_of_the_result_when_standard_error_is_closed(nodekin, lesmis, tmp_path):
    nodekin("similar", lesmis, "-o", "out.tsv", preexec_fn=lambda: os.close(2))
    assert (tmp_path / "out.tsv").read_text() == nodekin("similar", lesmis).out


def test_ctrl_c_while_waiting_for_input(nodekin):
    with running(nodekin, "info", "-") as process:
        wait_until_blocked(process)
        interrupt(process)


def test_ctrl_c_while_waiting_for_the_reader(nodekin):
    with running(nodekin, "generate", "powerlaw") as process:
        wait_until_blocked(process)
        interrupt(process)


def test_an_input_cut_short_by_ctrl_c_is_not_taken_as_whole(nodekin, write):
    old = write("out.tsv", "old")
    with running(nodekin, "info", "-", "-o", old) as process:
        process.stdin.write(b"a b\n")
        process.stdin.flush()
        wait_until_blocked(process)
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert process.wait(timeout=5) == 130
    assert old.read_text() == "old"


def test_a_closed_pipe_ends_quietly(nodekin, large):
    with running(nodekin, "similar", large, "-m", "pa", "--quiet") as process:
        assert process.stdout.readline().startswith(b"source")
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0


@pytest.mark.parametrize(
    "line",
    [
        "info graph.txt -o graph.txt",
        "similar graph.txt -o ./link.txt",
        "similar - -o graph.txt",
        "predict graph.txt --nodes list.txt -o list.txt",
        "matrix graph.txt -m cn --among list.txt -o list.txt",
        "score graph.txt -m cn --pairs list.txt -o list.txt",
    ],
)
def test_no_input_is_overwritten(nodekin, write, tmp_path, line):
    graph, listed = write("graph.txt", "a b\nb c\n"), write("list.txt", "a\n")
    (tmp_path / "link.txt").symlink_to(graph)
    with graph.open() as file, running(nodekin, *line.split(), stdin=file) as process:
        assert "input" in process.stderr.read().decode()
        assert process.wait() == 2
    assert (graph.read_text(), listed.read_text()) == ("a b\nb c\n", "a\n")


def test_json_and_tsv_hold_names_verbatim(nodekin, odd_names):
    command = ["similar", odd_names, "-m", "cn", "-k", 1]
    rows = json.loads(nodekin(*command, "--format", "json").out)
    assert {row["source"] for row in rows} == set(NAMES)
    assert {row["source"] for row in nodekin(*command).rows} == set(NAMES)


def test_csv_guards_formulas_and_reads_back(nodekin, odd_names, tmp_path):
    nodekin("similar", odd_names, "-m", "cn", "-k", 1, "-o", "pairs.csv")
    matrix = nodekin("matrix", odd_names, "-m", "cn", "--format", "csv").out
    for text in (matrix, (tmp_path / "pairs.csv").read_text()):
        cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
        assert {"-1", "a,b", 'say "hi"'} <= cells
        assert not any(cell.startswith(("=", "@")) for cell in cells)
    again = nodekin("score", odd_names, "--pairs", "pairs.csv", "-m", "cn")
    assert {row["source"] for row in again.rows} == set(NAMES)


@pytest.mark.parametrize("command", ["similar", "matrix"])
@pytest.mark.parametrize("form", [[], *(["--format", name] for name in ("tsv", "csv", "json"))])
def test_no_control_code_reaches_a_terminal(nodekin, odd_names, command, form):
    with on_terminal(nodekin, command, odd_names, "-m", "cn", *form) as (_, read_until):
        shown = read_until()
    assert "[31m" in shown
    assert "\x1b" not in shown
    assert ("\t" in shown) == ("tsv" in form)


def test_long_work_on_a_terminal_shows_the_time_left(nodekin, large):
    with on_terminal(nodekin, "similar", large, *SLOW) as (process, read_until):
        assert "%" in read_until(b" left")
        interrupt(process)
        assert read_until().endswith("\r\x1b[Knodekin: interrupted\r\n")


def test_a_wait_with_no_bar_shows_how_long_it_has_lasted(nodekin):
    with on_terminal(nodekin, "info", "-") as (process, read_until):
        assert "working" in read_until(b" so far")
        process.stdin.write(b"a b\n")
        process.stdin.close()
        before, table = read_until().split("statistic")
    assert before.rsplit("so far")[-1].startswith("\r\x1b[K")
    assert "\x1b" not in table


def test_no_bar_is_drawn_into_a_pipe(nodekin, large):
    with running(nodekin, "similar", large, *SLOW) as process:
        process.stderr.readline()
        time.sleep(1.5)
        interrupt(process)
        assert b"\r" not in process.stderr.read()
