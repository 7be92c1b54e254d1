"""The result of `matrix`: a table that is one two-dimensional array."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from nodekin.cells import Cells, NodeColumn, from_format_1, is_sound
from nodekin.ids import Array, to_names
from nodekin.table import Table


class Matrix(Table):
    """`values[i, j]` is the score of `sources[i]` and `targets[j]`, or NaN if they have none.

    `numpy.asarray(matrix)` is `values`. As a table, it has the sources and then a column a target.
    """

    def __init__(
        self, values: Array, rows: Mapping[str, Cells], targets: NodeColumn, notes: Iterable[str]
    ) -> None:
        """`rows` has the column source, and any that describe it."""
        super().__init__(rows, notes)
        self.values = values
        self._targets = targets

    @property
    def sources(self) -> Array:
        return self._stored["source"][:]

    @property
    def targets(self) -> Array:
        return self._targets[:]

    @cached_property
    def _cells(self) -> dict[str, Cells]:
        sides = self._targets.sides
        mixed = sides is not None and sides.min(initial=1) < sides.max(initial=0)
        names = to_names([*(self._targets.captions() if mixed else self.targets), *self._stored])
        first = zip(names[len(self._targets) :], self._stored.values(), strict=True)
        return dict(first) | dict(zip(names, self.values.T, strict=False))

    def _is_sound(self) -> bool:
        shape = len(self), len(self._targets)
        return super()._is_sound() and is_sound(self._targets) and self.values.shape == shape

    def _as_array(self) -> Array:
        return self.values

    def _migrate(self) -> None:
        super()._migrate()
        self._targets = Table(from_format_1({"target": self._targets}))._nodes("target")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return self.values.astype(dtype or float, copy=bool(copy))

    def to_pandas(self) -> Any:
        """A DataFrame over `values`, with the ids as its index and columns."""
        import pandas as pd

        return pd.DataFrame(self.values, self.sources, self.targets, copy=False)

    def to_scipy(self, column: None = None) -> Any:  # type: ignore[override]
        """A CSR array of the same shape, without the zeros and the missing scores."""
        from scipy import sparse

        return sparse.csr_array(np.where(np.isnan(self.values), 0, self.values))
