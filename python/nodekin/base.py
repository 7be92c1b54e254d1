"""What a graph holds, and how any command is asked of it: ids become positions, and back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nodekin import _core
from nodekin._core import Gives, OptionType
from nodekin.evaluations import Evaluation
from nodekin.ids import Array, Ids, to_text
from nodekin.keywords import RUNNING, only_running, option_of, set_plain
from nodekin.lookup import Ends, Lookup, is_file
from nodekin.matrix import Matrix
from nodekin.notes import Note
from nodekin.running import Run
from nodekin.table import NodeColumn, Table, to_cells

Measures = str | Iterable[str]
ScoreFunction = Callable[[Any, Table], ArrayLike | Iterable[float]]
Predictor = str | ScoreFunction | Mapping[str, ScoreFunction]
Predictors = Predictor | Iterable[Predictor]

NAME_NODES = (
    OptionType.node,
    OptionType.nodes,
    OptionType.pairs,
    OptionType.links,
    OptionType.labels,
)


def set_nodes(request: _core.Request, option: _core.Option, value: Any, lookup: Lookup) -> None:
    match option.type:
        case OptionType.node:
            request.set_nodes(option.name, *lookup.find(lookup.one(value)))
        case OptionType.nodes:
            request.set_nodes(option.name, lookup.nodes(value))
        case OptionType.pairs:
            request.set_pairs(option.name, lookup.pairs(value))
        case OptionType.links:
            request.set_pairs(option.name, lookup.links(value))
        case OptionType.labels:
            request.set_labels(option.name, lookup.labels(value, as_sets=option.name == "sets"))


class Base:
    def _adopt(
        self,
        graph: _core.Graph,
        ids: Ids,
        name: str,
        encoding: str = "",
        files: Sequence[bytes] = (),
    ) -> Self:
        self._graph = graph
        self._engine = _core.Engine(graph, files)
        self._inputs = self._engine.inputs(_core.Request("read"))
        self._ids = ids
        self._encoding = encoding
        self.name = name
        return self

    def _with_edges(self, graph: _core.Graph) -> Self:
        made = object.__new__(type(self))
        return made._adopt(graph, self._ids, self.name, self._encoding, self._inputs)

    @property
    def nodes(self) -> Array:
        """The ids in node order, which breaks ties and numbers the rows of matrices.

        In a two-mode graph an id may come twice, once for each of `sides`.
        """
        return self._ids.values

    @property
    def edge_count(self) -> int:
        """Arcs if directed; otherwise each edge counts once."""
        return self._graph.edges

    @property
    def directed(self) -> bool:
        return self._graph.directed

    @property
    def weighted(self) -> bool:
        return self._graph.weighted

    @property
    def two_mode(self) -> bool:
        return self._graph.two_mode

    @property
    def summary(self) -> Note:
        """How the graph was read, and what was dropped or merged."""
        summary: Note = self._graph.summary
        return summary

    def __len__(self) -> int:
        return self._graph.nodes

    def __repr__(self) -> str:
        return f"<nodekin.Graph {self.summary.in_keywords}>"

    def forget(self) -> None:
        """Frees the measures that earlier queries prepared."""
        self._engine.forget()

    def _ask(self, command: str, keywords: Mapping[str, Any]) -> Any:
        run = Run(only_running(keywords))
        request = self._request(command, keywords, run)
        others = [value for value in keywords.values() if isinstance(value, Base)]
        return self._converted(request, run(self._engine.run, request), run, *others)

    def _converted(
        self, request: _core.Request, result: _core.Result, run: Run, other: "Base | None" = None
    ) -> Any:
        """`other` is the graph of the column `target`, if the request names a second one."""
        match request.command.gives:
            case Gives.statistics:
                return dict(result.statistics())
            case Gives.evaluation:
                return Evaluation.of(result, run)
            case Gives.matrix:
                rows, columns, values = result.take_matrix()
                cells = to_cells(result.take_table(), self._ids)
                shaped = values.reshape(len(rows), len(columns))
                targets = NodeColumn(columns, self._ids)
                return Matrix(shaped, cells, targets, run.notes)._read_from(run.inputs)
        target_ids = None if other is None else other._ids
        cells = to_cells(result.take_table(), self._ids, target_ids)
        return Table(cells, run.notes)._read_from(run.inputs)

    def _request(self, command: str, keywords: Mapping[str, Any], run: Run) -> _core.Request:
        request = _core.Request(command)
        if self._encoding:
            request.set_text("encoding", self._encoding.encode())
        if request.command.takes_several and self.name:
            request.set_text("name", to_text(self.name).encode())
        options = {keyword: option_of(command, keyword) for keyword in keywords.keys() - RUNNING}
        given = [
            (options[k], one) for k, one in keywords.items() if one is not None and k in options
        ]
        graphs = {"": self}
        for option, value in given:
            if option.type == OptionType.graph:
                if not isinstance(value, Base):
                    kind = type(value).__name__
                    raise TypeError(f"{command} needs another nodekin.Graph, not a {kind}")
                graphs[option.name] = value
                request.set_graph(option.name, value._engine)
            elif option.type == OptionType.measures and not isinstance(value, str):
                self._set_predictors(request, option, value, run)
            elif option.type not in NAME_NODES or is_file(option.type, value):
                set_plain(request, option, value)
        run.inputs += self._engine.inputs(request)

        def lookup(option: _core.Option) -> Lookup:
            ask = partial(self._engine.lookup, request, option.name)
            # Only for the candidates may it have a file of sources to read.
            how = run(ask) if option.name == "among" else ask(run.call)
            required = option.required and option.type == OptionType.node
            return Lookup(graphs[option.of_graph]._ids, run, how, required)

        rest = [
            (o, value) for o, value in given if o.type in NAME_NODES and not request.given(o.name)
        ]
        # The nodes that the command cannot do without go together, so one error lists them all.
        if needed := [(o, value) for o, value in rest if o.type == OptionType.node and o.required]:
            found = lookup(needed[0][0]).find(*(lookup(o).one(value) for o, value in needed))
            for (option, _), position in zip(needed, found, strict=True):
                request.set_nodes(option.name, position)
        # The side of the candidates follows from that of the sources.
        for option, value in sorted(rest, key=lambda pair: pair[0].name == "among"):
            if option.type == OptionType.pairs and option.of_graph:
                theirs = lookup(option)
                ours = replace(theirs, ids=self._ids)
                request.set_pairs(option.name, ours.partners(value, theirs))
            elif not request.given(option.name):
                set_nodes(request, option, value, lookup(option))
        return request

    def _set_predictors(
        self, request: _core.Request, option: _core.Option, given: Predictors, run: Run
    ) -> None:
        """Names of measures and, where the command takes them, the user's own functions."""
        chosen = [given] if isinstance(given, str | Mapping) or callable(given) else list(given)
        names = [one for one in chosen if isinstance(one, str)]
        if names or not any(chosen):
            set_plain(request, option, names)
        callbacks = {}
        for one in chosen:
            if isinstance(one, str):
                continue
            named = one if isinstance(one, Mapping) else {getattr(one, "__name__", "function"): one}
            for label, function in named.items():
                if not callable(function) or not request.command.takes_functions:
                    raise TypeError(f"expected the name of a measure, not {function!r}")
                if label in callbacks or label in (request.get(option.name) or ()):
                    raise _core.UsageError(
                        f"two predictors are called {label}; name yours, as in {{'mine': function}}"
                    )
                callbacks[label] = self._callback(function, run)
        if callbacks:
            request.set_functions("functions", callbacks)

    def _callback(self, function: ScoreFunction, run: Run) -> Callable[[_core.Graph, Ends], Array]:
        def score(training: _core.Graph, ends: Ends) -> Array:
            sources, targets = (NodeColumn(positions, self._ids) for positions in ends)
            pairs = Table({"source": sources, "target": targets})
            scores = function(self._with_edges(training), pairs)
            values = np.asarray(list(scores) if isinstance(scores, Iterator) else scores, float)
            if values.ndim != 1:
                raise _core.Error(f"expected a score for each pair, not the shape {values.shape}")
            return np.ascontiguousarray(values)

        return lambda training, ends: run.on_caller(lambda: score(training, ends))
