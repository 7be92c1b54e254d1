"""Which nodes are like this one, which links are missing, and which measure to trust.

graph = nodekin.Graph(networkx_graph)  # or nodekin.read(path)
graph.similar("redd:d=5", k=10).to_pandas()
graph.predict(top=100)
graph.evaluate_links(["aa", "l3"], runs=30)
"""

from nodekin import _core, generate
from nodekin._core import Error, UsageError
from nodekin.evaluations import Evaluation, Split
from nodekin.graph import Graph, measures, read
from nodekin.matrix import Matrix
from nodekin.notes import Note, note_of
from nodekin.table import Table, concat

__version__ = _core.version()
__all__ = [
    "Error",
    "Evaluation",
    "Graph",
    "Matrix",
    "Note",
    "Split",
    "Table",
    "UsageError",
    "concat",
    "generate",
    "measures",
    "read",
]

# Tracebacks then show the names that users can catch.
Error.__module__ = UsageError.__module__ = __name__


def _init_error(self: Error, message: str = "") -> None:
    """Gives a code also to the errors that are raised in Python."""
    code = "bad_usage" if isinstance(self, UsageError) else "bad_input"
    ValueError.__init__(self, message if isinstance(message, Note) else Note(message, code=code))


Error.__init__ = _init_error  # type: ignore[method-assign, assignment]
Error.__str__ = lambda self: note_of(self).in_keywords  # type: ignore[method-assign]
