"""Results that are written in parts while the search goes on, and lists that stay short of -k."""

import json

import pytest

NODES = 30_000


@pytest.fixture
def path(write):
    return write("path.tsv", "".join(f"{node}\t{node + 1}\n" for node in range(NODES - 1)))


@pytest.mark.parametrize("threads", [1, 7])
@pytest.mark.parametrize("format_", ["tsv", "json"])
def test_parts_make_up_the_whole(nodekin, path, threads, format_):
    # Room for so many rows makes four parts, and room for two a node makes one.
    words = ["similar", path, "-m", "cn", "--format", format_, "--threads", threads, "-k"]
    parts, whole = nodekin(*words, 100_000), nodekin(*words, 2)
    assert parts.out == whole.out
    rows = json.loads(parts.out) if format_ == "json" else parts.rows
    assert len(rows) == 2 * NODES - 4


def test_the_notes_count_every_part(nodekin, path):
    done = nodekin("predict", path, "-m", "jaccard", "--min-score", 0.4, "-k", 100, "--threads", 7)
    assert len(done.rows) == 4
    assert f"{NODES - 4:,} sources had no result" in done.err


def test_memory_is_needed_only_for_the_results_found(nodekin, path):
    done = nodekin("similar", path, "-m", "cn", "-k", 100_000, "--memory", "20M", "--threads", 2)
    assert len(done.rows) == 2 * NODES - 4
