"""The folder of results as a stored format, which docs/architecture.md describes.

All of this runs on a worker, since the client need not see the folder; `read` runs anywhere.

Format 2 gives each part a checksum of the whole file, and its range of items. Format 1 (0.2.0) has
only Parquet's checksums of its pages. It is read, but no run adds to it.
"""

import json
import os
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from nodekin import _core
from nodekin.running import Run

FORMAT = 2
DESCRIPTION = "_nodekin.json"
FINISHED = "_SUCCESS"
# What a killed `_core.Output` can leave. Readers of Parquet skip names that start with . or _.
LEFTOVER = ".nodekin-"
FOOTER = "nodekin"
# In the footer's JSON, this comes before the checksum's eight hexadecimal digits.
BEFORE_CHECKSUM, DIGITS = b'"crc32": "', 8
ELSEWHERE = "name another folder, or remove this one"
REMAKE = "move it away and run again"


class Place(NamedTuple):
    """Where a part belongs: the folder's id, its own number, and its range of items."""

    id: str
    part: int
    begin: int
    end: int


@dataclass(frozen=True)
class Description:
    id: str
    request: dict[str, Any]
    """All that the rows depend on. A rerun must ask for the same."""
    simd: str
    witness: str
    bounds: list[int]
    """Part i has the sources, or the pairs, from place `bounds[i]` up to `bounds[i + 1]`."""
    format: int = FORMAT

    @property
    def parts(self) -> int:
        return len(self.bounds) - 1

    def place(self, index: int) -> Place:
        return Place(self.id, index, self.bounds[index], self.bounds[index + 1])


class Counts(NamedTuple):
    rows: int
    empty: int
    """Sources without a result."""
    tied: int
    """Sources with a tie at the last place."""


def part_name(index: int) -> str:
    return f"part-{index:06}.parquet"


def footer(place: Place, empty: int, tied: int) -> dict[str, str]:
    """`sealed` fills in the checksum."""
    mark = {**place._asdict(), "empty": empty, "tied": tied, "crc32": "0" * DIGITS}
    return {FOOTER: json.dumps(mark)}


def checksum(content: bytes) -> tuple[int, bytes]:
    """Where a part's checksum stands, and what it should be: the CRC-32 of every other byte."""
    at, view = content.rindex(BEFORE_CHECKSUM) + len(BEFORE_CHECKSUM), memoryview(content)
    return at, b"%08x" % zlib.crc32(view[at + DIGITS :], zlib.crc32(view[:at]))


def sealed(content: bytes) -> bytes:
    (at, digits), view = checksum(content), memoryview(content)
    return b"".join([view[:at], digits, view[at + DIGITS :]])


def save(path: Path, content: bytes, call: _core.Call | None = None) -> None:
    """Whole or not at all."""
    _core.Output(os.fsencode(path), []).finish(content, call or Run({}).call)


def describe(path: Path) -> Description | None:
    """None if there is no folder, or no description in it."""
    # Listing also makes NFS look again at a folder that another machine has changed.
    if not path.is_dir() or DESCRIPTION not in (entry.name for entry in path.iterdir()):
        return None
    try:
        stored = json.loads((path / DESCRIPTION).read_bytes())
        if (version := stored["format"]) in range(1, FORMAT + 1):
            description = Description(**stored)
            bounds = description.bounds
            if isinstance(description.request, dict) and [0, *sorted(bounds[1:])] == bounds:
                return description
            raise ValueError
    except (ValueError, TypeError, KeyError, AttributeError):
        raise _core.Error(f"{path / DESCRIPTION} is damaged; {ELSEWHERE}") from None
    raise _core.Error(
        f"{path} is in format {version}, but nodekin {_core.version()} reads formats up to "
        f"{FORMAT}; upgrade nodekin, or name another folder"
    )


def parts_in(path: Path, description: Description) -> list[int]:
    """Refuses any other file that a reader would take for data."""
    indices = {part_name(index): index for index in range(description.parts)}
    names = sorted(file.name for file in path.iterdir() if not file.name.startswith("."))
    for name in names:
        if name not in indices and name not in (DESCRIPTION, FINISHED):
            raise _core.Error(f"{path / name} is no part of this result; {REMAKE}")
    return [indices[name] for name in names if name in indices]


def open_part(path: Path, description: Description, index: int) -> tuple[Any, Counts]:
    """As a pyarrow ParquetFile, once it is known to be whole and in its place."""
    file = path / part_name(index)
    content = file.read_bytes()
    is_old = description.format == 1
    place = description.place(index)._asdict()
    try:
        if not is_old:
            at, digits = checksum(content)
            if content[at : at + DIGITS] != digits:
                raise ValueError
        part = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=is_old)
        mark = json.loads((part.metadata.metadata or {})[FOOTER.encode()])
        if any(mark[key] != place[key] for key in (("id", "part") if is_old else place)):
            raise ValueError
        return part, Counts(part.metadata.num_rows, mark["empty"], mark["tied"])
    except (KeyError, ValueError, OSError):
        raise _core.Error(f"{file} is damaged, or is no part of this result; {REMAKE}") from None


def check_request(path: Path, description: Description, request: dict[str, Any]) -> None:
    if description.format != FORMAT:
        raise _core.Error(
            f"{path} is in format {description.format}, which can be read but not added to; "
            f"{ELSEWHERE}"
        )
    for name in {**request, **description.request}:
        ours, theirs = request.get(name), description.request.get(name)
        if ours == theirs:
            continue
        difference = f"{name} {json.dumps(theirs)}, not {json.dumps(ours)}"
        if name in ("graph", "sources", "candidates", "pairs"):
            difference = "another graph" if name == "graph" else f"other {name}"
        raise _core.Error(f"{path} holds results for {difference}; {ELSEWHERE}")


def earlier_parts(
    path: Path, request: dict[str, Any]
) -> tuple[Description | None, dict[int, Counts]]:
    """What an earlier run of this request left, verified. Refuses anything else, untouched."""
    if description := describe(path):
        check_request(path, description, request)
        found = parts_in(path, description)
        return description, {index: open_part(path, description, index)[1] for index in found}
    if path.is_dir():
        for file in sorted(path.iterdir()):
            if not file.name.startswith(LEFTOVER):
                raise _core.Error(
                    f"{path} holds other files, such as {file.name}; name a new folder"
                )
    elif os.path.lexists(path):
        raise _core.Error(f"{path} is a file; the results need a folder")
    elif not path.parent.is_dir():
        raise _core.Error(
            f"the workers have no folder {path.parent}; name a place that all of them share"
        )
    return None, {}


def create(path: Path, description: Description) -> None:
    # The task may be a second try, after a worker was lost.
    if earlier_parts(path, description.request)[0] not in (None, description):
        raise _core.Error(f"another run has just begun to fill {path}")
    path.mkdir(exist_ok=True)
    text = json.dumps({"format": FORMAT} | asdict(description), indent=1)
    save(path / DESCRIPTION, f"{text}\n".encode())


def enter(path: Path, folder_id: str) -> Description:
    """Checks that this machine sees the folder that the run began."""
    description = describe(path)
    if description is None or description.id != folder_id:
        raise _core.Error(
            f"the workers do not share the folder {path}, or it was replaced meanwhile; name one "
            "on a file system that all of them mount at the same path"
        )
    return description


def reopen(path: Path, folder_id: str) -> None:
    """Before parts are added, in case some were removed from a finished folder."""
    enter(path, folder_id)
    (path / FINISHED).unlink(missing_ok=True)


def finish(path: Path, folder_id: str) -> None:
    """Marks the folder as finished if every part is there. The run has verified or made each."""
    description = enter(path, folder_id)
    found = parts_in(path, description)
    if len(found) < description.parts:
        raise _core.Error(
            f"{path} has only {len(found)} of its {description.parts} parts, although all were "
            "written; the workers must share the folder"
        )
    if not (path / FINISHED).exists():
        for leftover in path.glob(f"{LEFTOVER}*"):
            leftover.unlink(missing_ok=True)
        save(path / FINISHED, b"")


def read_part(path: Path, description: Description, index: int) -> Any:
    part, _ = open_part(path, description, index)
    try:
        return part.read()
    except (OSError, pa.ArrowInvalid) as error:
        raise _core.Error(f"{path / part_name(index)} is damaged ({error}); {REMAKE}") from None


def read(folder: str | os.PathLike[str]) -> Any:
    """The rows of a finished folder, as a pyarrow Table. An unfinished one is refused."""
    path = Path(folder)
    if (description := describe(path)) is None:
        raise FileNotFoundError(f"there is no folder of nodekin's results at {path}")
    found = parts_in(path, description)
    if len(found) < description.parts:
        raise _core.Error(
            f"{path} has {len(found)} of its {description.parts} parts; run the same query again "
            "to finish it"
        )
    return pa.concat_tables(read_part(path, description, index) for index in found)
