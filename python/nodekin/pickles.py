"""The stored form of a graph, and bringing that of an earlier release up to date.

Format 1 (0.1.0 and 0.2.0) put a prefix on an id that both sides had. Format 2 has none, and adds
the sides' headings, the nodes' attributes and a checksum.
"""

import zlib
from itertools import pairwise
from typing import Any

import numpy as np

from nodekin import _core
from nodekin.ids import to_ids
from nodekin.sides import PREFIXES, SharedId, without_prefixes

FORMAT = 2
Parts = dict[str, Any]


def require_known(version: object, what: str) -> None:
    if version not in range(1, FORMAT + 1):
        raise _core.Error(
            f"this {what} was pickled in format {version}, but nodekin {_core.version()} reads "
            f"formats up to {FORMAT}; make it again from its source, or upgrade nodekin"
        )


def checksum(parts: Parts) -> int:
    """CRC-32 of all but the ids that are Python objects, which have no bytes of their own."""
    total = 0
    for name, part in sorted(parts.items()):
        if not isinstance(part, np.ndarray):
            total = zlib.crc32(ascii(part).encode(), total) if name != "checksum" else total
        elif part.dtype != object:
            total = zlib.crc32(np.ascontiguousarray(part).view(np.uint8).data, total)
    return total


def stored(parts: Parts) -> tuple[int, Parts]:
    return FORMAT, parts | {"checksum": checksum(parts)}


def restored(state: tuple[int, Parts]) -> Parts:
    """The parts as today's format has them. Raises Error if they are damaged."""
    version, parts = state
    require_known(version, "graph")
    if not (is_consistent(parts) if version == 1 else parts.get("checksum") == checksum(parts)):
        raise _core.Error("this pickled graph is damaged; make it again from its source")
    return from_format_1(parts) if version == 1 else parts


def is_consistent(parts: Parts) -> bool:
    """Whether every offset and node is in range. Without a checksum, no more can be known."""
    nodes = len(parts["offsets"]) - 1

    def cuts(offsets: str, values: str, *, optional: bool) -> bool:
        starts = parts[offsets]
        return bool(
            len(starts) - 1 in (nodes, 0 if optional else nodes)
            and starts[0] == 0
            and starts[-1] == len(parts[values])
            and (starts[:-1] <= starts[1:]).all()
        )

    ends = "targets", "light_targets", "event_sources", "event_targets"
    return (
        cuts("offsets", "targets", optional=False)
        and cuts("name_offsets", "name_bytes", optional=False)
        and cuts("alias_offsets", "alias_bytes", optional=True)
        and cuts("light_offsets", "light_targets", optional=True)
        and all((parts[name] < nodes).all() for name in ends)
        and len(parts["sides"]) in (0, nodes)
        and bool((parts["sides"] < 2).all())
        and len(parts["weights"]) in (0, len(parts["targets"]))
    )


def from_format_1(parts: Parts) -> Parts:
    parts = parts | {"source_heading": "", "target_heading": ""}
    if not len(parts["sides"]):
        return parts
    ids = parts["ids"]
    if ids is not None and ids.dtype == object:
        plain = [one.plain if isinstance(one, SharedId) else one for one in ids.tolist()]
        parts["ids"] = to_ids(plain)
    for kind in ("name", "alias"):
        text, starts = parts[f"{kind}_bytes"].tobytes(), parts[f"{kind}_offsets"].tolist()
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
