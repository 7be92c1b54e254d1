"""The results of `evaluate`."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

from nodekin import _core
from nodekin.running import Run
from nodekin.table import Columns, Table, concat, shown, to_cells

AnyGraph = TypeVar("AnyGraph")


class Evaluation(Table):
    """The columns graph, measure, metric, mean, sd, runs and protocol. It prints as `overview()`.

    For links, `curves` has the mean precision at each recall, and `differences` compares every two
    predictors run by run: graph, metric, measure, rival, difference, wins, losses and p.
    `run_values` has each run's value of each metric.
    """

    curves: Table
    differences: Table | None = None
    run_values: Table | None = None

    @classmethod
    def of(cls, result: _core.Result, run: Run) -> Self:
        evaluation = cls(to_cells(result.take_table()), run.notes)._read_from(run.inputs)
        for name, columns in result.take_details().items():
            setattr(evaluation, name, evaluation._derived(columns))
        return evaluation

    def _derived(self, columns: Columns) -> Table:
        return Table(to_cells(columns))._read_from(self._inputs)

    def means(self, metric: str) -> dict[str, float]:
        """Each measure's mean of one metric, such as auc."""
        rows = self["metric"] == metric
        if not rows.any():
            known = ", ".join(dict.fromkeys(self["metric"]))
            raise KeyError(f"there is no metric {metric!r} among {known}")
        means = dict(zip(self["measure"][rows], self["mean"][rows].tolist(), strict=True))
        if len(means) < rows.sum():
            raise _core.UsageError("means needs one evaluation of one graph; see overview()")
        return means

    def overview(self) -> Table:
        """For reading: a row for each measure, best first, and each metric's mean ± sd as text."""
        return self._derived(_core.overview(self._summary()))

    @property
    def first_metric(self) -> str:
        """The one that `overview` ranks by: for links, the precision of the best pairs."""
        return _core.first_metric(self._summary())

    def networks(self, metric: str | None = None) -> Table:
        """One metric's means, a row a graph and a column a measure, then their means and ranks."""
        return self._derived(_core.network_table(self._summary(), metric or self.first_metric))

    def tests(self, metric: str | None = None) -> Table:
        """Friedman's test over the graphs, then Wilcoxon's of each two measures, after Holm."""
        return self._derived(_core.rank_tests(self._summary(), metric or self.first_metric))

    def _summary(self) -> list[Any]:
        return [
            (name, False, self[name].tolist() if self[name].dtype == object else self[name])
            for name in self.columns
        ]

    def _for_people(self) -> Table:
        return self.overview()

    def _preview(self) -> list[tuple[str, ...]]:
        table = self.overview()
        return [table.columns, *(tuple(map(shown, row)) for row in table)]

    def _footer(self) -> list[str]:
        legend = "best first, as the mean ± the runs' standard deviation; to_pandas() has the rest"
        return [legend, *super()._footer()[1:]]

    def _joined(self, rows: Table, parts: Sequence[Table]) -> Table:
        evaluations = [part for part in parts if isinstance(part, Evaluation)]
        if len(evaluations) < len(parts):
            return rows
        joined = Evaluation(rows._cells, rows.notes)
        joined.curves = concat(part.curves for part in evaluations)
        for detail in ("differences", "run_values"):
            tables = [table for part in evaluations if (table := getattr(part, detail)) is not None]
            setattr(joined, detail, concat(tables) if tables else None)
        return joined


class Split(NamedTuple, Generic[AnyGraph]):
    training: AnyGraph
    positives: Table
    negatives: Table
    """Empty unless `samples` is given, or the test pairs have non-links."""
