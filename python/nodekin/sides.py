"""Ids as pickles of format 1 have them: one that both sides had was "left:1" and "right:1"."""

from collections.abc import Hashable, Sequence

import numpy as np

from nodekin.ids import SIDES, Array

PREFIXES = tuple(f"{side}:" for side in SIDES)


class SharedId(str):
    """Equal to its name, such as "left:1". Those pickles refer to this class by its place."""

    plain: Hashable


def without_prefixes(ids: Sequence[Hashable]) -> tuple[list[Hashable], Array]:
    """The plain ids, and the side that each prefix gave, or -1.

    A file's ids were only names, so there a prefix is known by its twin.
    """
    present = set(ids)
    plain, sides = list(ids), np.full(len(ids), -1, np.int8)
    for place, one in enumerate(ids):
        if not isinstance(one, str) or not one.startswith(PREFIXES):
            continue
        side, _, name = one.partition(":")
        if isinstance(one, SharedId) or all(prefix + name in present for prefix in PREFIXES):
            plain[place], sides[place] = getattr(one, "plain", name), SIDES.index(side)
    return plain, sides
