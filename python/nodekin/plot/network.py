"""A drawing of a small graph. NetworkX places the nodes."""

from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import Bbox

from nodekin import _core
from nodekin.graph import Graph
from nodekin.ids import Array
from nodekin.plot import style
from nodekin.table import NodeColumn, Table

MOST_NODES = 1000
MOST_ARROWS = 400
LABEL_POINTS = 8
HEAD_POINTS = 5
NAME_LOOK: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "va": "center",
    "size": LABEL_POINTS,
    "bbox": {"fc": "white", "alpha": 0.7, "lw": 0, "pad": 0.5},
    "zorder": 4,
    "in_layout": False,
}


def drawing(
    graph: Graph,
    links: Table | None = None,
    *,
    groups: Mapping[Hashable, str] | None = None,
    names: int = 30,
    ax: Axes | None = None,
) -> Figure:
    """The graph, with larger dots for more edges, and the pairs of `links` dashed in red.

    `groups` maps the nodes of `graph.to_networkx()` to the names of their groups, each of which
    gets a colour and a shape; the default is the sides of a two-mode graph. Up to `names` nodes are
    named where there is room: the ends of `links` first, and then by degree. Over 400 arcs are
    drawn without their heads.
    """
    if not 0 < len(graph) <= MOST_NODES:
        raise _core.UsageError(f"a drawing takes 1 to {MOST_NODES:,} nodes, not {len(graph):,}")
    network = nx.convert_node_labels_to_integers(graph.to_networkx())
    places = layout(network.to_undirected())
    degrees = np.array([degree for _, degree in network.degree])
    sizes = min(1, 12 / np.sqrt(len(graph))) * (22 + 130 * degrees / max(degrees.max(), 8))
    figure, ax = style.canvas(ax, 7, 5.6)
    ax.set_axis_off()
    arrows = list(network.edges) if has_arrows(graph) else []
    draw_edges(ax, network, places, sizes, arrows=bool(arrows))
    key: dict[str, Line2D] = {}
    nodes = graph._ids.keys()
    if groups is None and graph.sides is not None:
        groups = dict(zip(nodes, map(graph._ids.side_name, graph.sides.tolist()), strict=True))
    member = [(groups or {}).get(node) for node in nodes]
    for index, group in enumerate([*dict.fromkeys((groups or {}).values()), None]):
        mine = [node for node, its in enumerate(member) if its == group]
        colour = style.GREY if groups and group is None else style.colour(index)
        shape = "o" if group is None else style.MARKERS[index % len(style.MARKERS)]
        x, y = places[mine].T
        ax.scatter(x, y, sizes[mine], colour, marker=shape, ec="white", lw=0.6, zorder=3)
        if group is not None:
            key[group] = Line2D([], [], color=colour, marker=shape, linestyle="")
    ends = np.empty((0, 2), int)
    if links is not None and len(links):
        ends = np.column_stack([links.positions("source"), links.positions("target")])
        # Bent, so that they hide no edge that runs the same way.
        look = {"color": style.RED, "lw": 1.3, "ls": "--", "connectionstyle": "arc3,rad=0.15"}
        for source, target in ends:
            connect(ax, places[[source, target]], sizes[target], look, directed=graph.directed)
        arrows += ends.tolist() if graph.directed else []
        key["predicted link"] = Line2D([], [], color=style.RED, linestyle="--")
    ax.margins(0.07)
    if key:
        below = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 5}
        style.legend(ax, list(key.values()), [*map(style.label, key)], **below)
    wanted = dict.fromkeys([*ends.ravel().tolist(), *np.argsort(-degrees, kind="stable").tolist()])
    # Lays the figure out, so that distances on the page are known.
    figure.draw_without_rendering()
    points = ax.transData.transform(places) * 72 / figure.dpi
    page = Bbox.from_bounds(0, 0, *72 * figure.get_size_inches())
    spots = Spots(page, points, np.sqrt(sizes) / 2, arrows)
    captions = NodeColumn(np.arange(len(graph), dtype=np.uint32), graph._ids).captions()
    for node in wanted:
        name = style.label(captions[node])
        if spots.names < names and (offset := spots.take(node, name)):
            ax.annotate(name, tuple(places[node]), offset, **NAME_LOOK | style.AS_TYPED)
    return figure


def has_arrows(graph: Graph) -> bool:
    return graph.directed and graph.edge_count <= MOST_ARROWS


def layout(network: nx.Graph) -> Array:
    """Distances on the page follow those in the graph, with components set just apart."""
    steps = dict(nx.all_pairs_shortest_path_length(network))
    apart = 1 + max(max(row.values()) for row in steps.values())
    distances = {node: dict.fromkeys(network, apart) | row for node, row in steps.items()}
    places = nx.kamada_kawai_layout(network, distances)
    return np.array([places[node] for node in network])


def connect(ax: Axes, ends: Array, size: float, look: dict[str, Any], *, directed: bool) -> None:
    """Stops at the rim of the second dot, whose area is `size`."""
    head: dict[str, Any] = {"arrowstyle": "-|>" if directed else "-", "mutation_scale": 8}
    ax.add_patch(FancyArrowPatch(*map(tuple, ends), shrinkB=np.sqrt(size) / 2, **head | look))


def draw_edges(ax: Axes, network: nx.Graph, places: Array, sizes: Array, *, arrows: bool) -> None:
    count = network.number_of_edges()
    look = {"color": style.GREY, "alpha": min(0.7, 7 / np.sqrt(count + 1)), "lw": 0.7, "zorder": 1}
    if arrows:
        for source, target in network.edges:
            connect(ax, places[[source, target]], sizes[target], look, directed=True)
    else:
        lines = [places[list(edge)] for edge in network.edges]
        ax.add_collection(LineCollection(lines, rasterized=count > 2000, **look))


def box(centre: Array, width: float, height: float) -> Bbox:
    return Bbox.from_bounds(centre[0] - width / 2, centre[1] - height / 2, width, height)


class Spots:
    """Finds room for names, in points. None covers another name, a dot or an arrowhead."""

    def __init__(
        self, page: Bbox, centres: Array, radii: Array, arrows: list[tuple[int, int]]
    ) -> None:
        self.page, self.centres, self.radii, self.names = page, centres, radii, 0
        self.taken = [box(at, 1.5 * r, 1.5 * r) for at, r in zip(centres, radii, strict=True)]
        for source, target in arrows:
            back = centres[source] - centres[target]
            back *= (radii[target] + HEAD_POINTS / 2) / max(np.hypot(*back), 1)
            self.taken.append(box(centres[target] + back, HEAD_POINTS, HEAD_POINTS))

    def take(self, node: int, name: str) -> tuple[float, float] | None:
        """From the node to its name's centre: above, below or beside it, or else beyond its heads.

        Widths are guessed from the letters, since a browser may set them in another font.
        """
        width, height = 0.6 * LABEL_POINTS * sum(style.widths(name)), 1.1 * LABEL_POINTS
        for gap in (self.radii[node] + 1, self.radii[node] + HEAD_POINTS + 1):
            up, right = gap + height / 2, gap + width / 2 + 1
            for offset in ((0, up), (0, -up), (right, 0), (-right, 0)):
                spot = box(self.centres[node] + offset, width, height)
                if self.page.count_contains(spot.corners()) == 4 and not spot.count_overlaps(
                    self.taken
                ):
                    self.taken.append(spot)
                    self.names += 1
                    return offset
        return None
