"""The methods that give a result piece by piece: batches of sources, and splits."""

from collections.abc import Iterator
from typing import Any, Literal, Self

import numpy as np

from nodekin import _core
from nodekin.base import Base
from nodekin.evaluations import Split
from nodekin.keywords import only_running
from nodekin.running import Run, whole
from nodekin.table import Table, to_cells

CELLS_A_BATCH = 2**22


class Iterators(Base):
    def batches(
        self,
        query: Literal["similar", "predict", "matrix"],
        measure: str | None = None,
        *,
        size: int | None = None,
        **options: Any,
    ) -> Iterator[Table]:
        """A query's result for `size` sources at a time, for one too large to hold.

        The options are the query's, without `top`. The default size gives about four million
        results a batch.
        """
        if query not in ("similar", "predict", "matrix"):
            raise _core.UsageError(f"batches serves similar, predict and matrix, not {query!r}")
        if options.get("top") is not None:
            raise _core.UsageError("batches go by source, so they take k and not top")
        first = Run(only_running(options))
        request = self._request(query, {"measure": measure, **options}, first)
        if query != "matrix":
            # Without a count, `predict` would list the best pairs overall.
            request.set_text("k", b"%d" % request.get("k"))
        request = first(self._engine.resolve, request)
        sources, among = request.get("nodes"), request.get("among")
        if sources is None:
            sources = np.arange(len(self), dtype=np.uint32)
        width = len(self) if among is None else len(among)
        if query != "matrix":
            sources, width = np.sort(sources), min(width, request.get("k"))
        height = whole("size", size) or max(1, CELLS_A_BATCH // max(width, 1))

        def batch(start: int) -> Table:
            run = Run(only_running(options))
            run.notes.extend(first.notes)
            run.inputs = first.inputs
            # A copy, since several threads may take batches from one iterator.
            own = request.copy()
            own.set_nodes("nodes", sources[start : start + height])
            result: Table = self._converted(own, run(self._engine.run, own), run)
            return result

        return map(batch, range(0, max(len(sources), 1), height))

    def link_splits(self, **options: Any) -> Iterator[Split[Self]]:
        """The splits that `evaluate_links` makes with the same options, one at a time."""
        run = Run(only_running(options))
        request = run(self._engine.resolve, self._request("link split", options, run))

        def splits() -> Iterator[Split[Self]]:
            while (training := (result := run(self._engine.run, request)).graph) is not None:
                ends = result.take_table(), result.take_details()["negatives"]
                positives, negatives = (
                    Table(to_cells(some, self._ids))._read_from(run.inputs) for some in ends
                )
                yield Split(self._with_edges(training), positives, negatives)
                request.set_text("run", b"%d" % (request.get("run") + 1))

        return splits()
