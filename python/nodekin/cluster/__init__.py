"""Any command that has parts, on a Dask cluster, with exactly the results of one machine.

cluster.similar(graph, "redd", k=10, folder="/shared/roles", client=client)
cluster.read("/shared/roles").to_pandas()
cluster.predict(graph, "aa", top=100, client=client)
cluster.evaluate_links(graphs, ["aa", "l3"], client=client)

`client` is a `distributed.Client` or a scheduler's address. Without one, this process makes the
parts itself. The other keywords are those of the graph's own methods.
"""

from nodekin import _cluster_commands
from nodekin._cluster_commands import *  # noqa: F403
from nodekin.cluster.command import run
from nodekin.cluster.filling import Folder
from nodekin.cluster.folder import read

__all__ = ["Folder", "read", "run", *_cluster_commands.__all__]  # noqa: PLE0604
