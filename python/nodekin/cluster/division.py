"""Cutting a query into consecutive parts of equal estimated work.

Parts are few. The engine searches similar sources together, which is faster, and smaller parts
leave it fewer of those to bring together.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nodekin.ids import Array

PARTS_A_WORKER = 2
# Long queries get more, for workers that join later and so that a killed run loses less.
ITEMS_A_PART, MOST_PARTS_FOR_ITEMS = 2**19, 32
SECONDS_A_PART = 60
MOST_PARTS = 100_000


@dataclass
class Division:
    work: Array
    """Of each item, such as a source or a pair."""
    most_items: int
    """In one part, whose rows a worker holds in memory."""
    seconds: float = 0
    """Of all the work on one core, if the engine can tell."""

    def bounds(self, workers: int, parts: int = 0) -> list[int]:
        """Where each part begins, and the last ends. There is always at least one."""
        items = len(self.work)
        if not items:
            return [0, 0]
        parts = parts or max(
            PARTS_A_WORKER * workers,
            min(items // ITEMS_A_PART, MOST_PARTS_FOR_ITEMS),
            int(self.seconds / SECONDS_A_PART),
        )
        parts = min(parts, items, MOST_PARTS)
        # An item goes where its middle falls, so a hub heavier than a part is one by itself.
        middles = np.cumsum(self.work, dtype=float)
        shares = np.arange(1, parts) * (middles[-1] / parts)
        middles -= self.work / 2
        cuts = sorted({0, *np.searchsorted(middles, shares).tolist(), items})
        most = max(self.most_items, math.ceil(items / MOST_PARTS))
        bounds = [0]
        for begin, end in pairwise(cuts):
            pieces = math.ceil((end - begin) / most)
            bounds += [begin + (end - begin) * piece // pieces for piece in range(1, pieces + 1)]
        return bounds

    def heaviest_first(self, bounds: list[int]) -> list[int]:
        """The parts' numbers, in the order that leaves no long one for last."""
        loads = [self.work[begin:end].sum() for begin, end in pairwise(bounds)]
        return sorted(range(len(loads)), key=lambda index: -loads[index])
