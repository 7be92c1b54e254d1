"""The stored form of graphs and results: its checksum, and bringing an earlier one up to date.

Format 1 (0.1.0 and 0.2.0) put a prefix on an id that both sides had. Format 2 has none, and adds
the sides' headings and the nodes' attributes. Format 3 adds a checksum of everything. Whoever opens
any of them also checks its structure.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Any
from uuid import UUID

import numpy as np

from nodekin import _core
from nodekin.cells import NodeColumn
from nodekin.ids import to_ids
from nodekin.sides import PREFIXES, SharedId, without_prefixes

FORMAT = 3
Parts = dict[str, Any]
LITERALS = {str, bytes, int, float, bool, type(None)}


def as_literal(value: object) -> object:
    """Something that prints alike in every process. None for an id of the user's own class."""
    if type(value) in LITERALS:
        return value
    if isinstance(value, tuple):
        return tuple(map(as_literal, value))
    if isinstance(value, np.generic):
        return value.tobytes()
    if isinstance(value, str):
        return str.__str__(value)
    return str(value) if isinstance(value, date | Decimal | UUID) else None


def checksum(part: object, total: int = 0) -> int:
    """The CRC-32 of what `part` holds, continued from `total`."""
    if isinstance(part, dict):
        for name, value in part.items():
            total = checksum(value, checksum(name, total))
        return total
    if isinstance(part, NodeColumn):
        return checksum(dict(enumerate(part.__reduce__()[1])), total)
    if not isinstance(part, np.ndarray):
        return zlib.crc32(ascii(as_literal(part)).encode(), total)
    total = checksum((part.dtype.str, part.shape), total)
    if part.dtype != object:
        return zlib.crc32(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data, total)
    cells = part.tolist()
    if not set(map(type, cells)) <= LITERALS:
        cells = list(map(as_literal, cells))
    return zlib.crc32(ascii(cells).encode(), total)


def stored(parts: Parts) -> tuple[int, Parts]:
    return FORMAT, parts | {"checksum": checksum(parts)}


def require(sound: bool) -> None:
    """For use inside `opened`."""
    if not sound:
        raise ValueError


@contextmanager
def opened(state: tuple[int, Parts], what: str) -> Iterator[Parts]:
    """The parts, if they match their checksum. Any failure in the block counts as damage too."""
    version, parts = state
    if version not in range(1, FORMAT + 1):
        raise _core.Error(
            f"this {what} was pickled in format {version}, but nodekin {_core.version()} reads "
            f"formats up to {FORMAT}; make it again from its source, or upgrade nodekin"
        )
    try:
        content = {name: part for name, part in parts.items() if name != "checksum"}
        require(version != 1 or "checksum" not in parts)
        require(version < 3 or parts["checksum"] == checksum(content))
        yield content
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        raise _core.Error(
            f"this pickled {what} is damaged; make it again from its source"
        ) from None


def from_format_1(parts: Parts) -> Parts:
    """A graph's parts."""
    parts = parts | {"source_heading": "", "target_heading": ""}
    if not len(parts["sides"]):
        return parts
    ids = parts["ids"]
    if ids is not None and ids.dtype == object:
        plain = [one.plain if isinstance(one, SharedId) else one for one in ids.tolist()]
        parts["ids"] = to_ids(plain)
    for kind in ("name", "alias"):
        text, starts = parts[f"{kind}_bytes"].tobytes(), parts[f"{kind}_offsets"].tolist()
        require(starts == sorted(starts) and starts[0] == 0 and starts[-1] == len(text))
        names = [text[a:b].decode(errors="surrogateescape") for a, b in pairwise(starts)]
        sides = without_prefixes(names)[1].tolist()
        encoded = [
            name.removeprefix(PREFIXES[side] if side == own else "").encode(
                errors="surrogateescape"
            )
            for name, side, own in zip(names, sides, parts["sides"].tolist(), strict=False)
        ]
        parts[f"{kind}_bytes"] = np.frombuffer(b"".join(encoded), np.uint8)
        parts[f"{kind}_offsets"] = np.cumsum([0, *map(len, encoded)], dtype=np.uint64)
    return parts
