"""What the figures share: colours, a place to draw, and text that stays as it was typed.

Everything is set on the artists themselves, so Matplotlib's global settings stay the user's.
"""

import io
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nodekin.table import shown

# Okabe and Ito's palette, which the common kinds of colour blindness can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222", "#f0e442")
MARKERS = "osD^vPX"
DASHES = ("-", "--", "-.")
BLUE, RED = COLOURS[0], COLOURS[5]
GREY, FAINT = "#7b848c", "#e3e6e9"

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
WIDEST_LABEL = 26


class Shown(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def canvas(ax: Axes | None, width: float = 6, height: float = 3.8) -> tuple[Figure, Axes]:
    if ax is None:
        ax = Shown(figsize=(width, height), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(GREY)
    ax.tick_params(color=GREY)
    ax.set_axisbelow(True)
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure, ax


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def widths(text: str) -> list[int]:
    return [2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text]


def label(name: object) -> str:
    """A name that leaves room for the figure. Long ones often differ only at the end."""
    text = shown(str(name))
    if sum(widths(text)) <= WIDEST_LABEL:
        return text
    head = sum(width <= WIDEST_LABEL - 9 for width in accumulate(widths(text)))
    tail = sum(width <= 8 for width in accumulate(widths(text[::-1])))
    return f"{text[:head]}…{text[-tail:]}"


def legend(
    ax: Axes | Figure, handles: Sequence[Artist], names: Sequence[str], **placing: Any
) -> None:
    box = ax.legend(handles, [*map(shown, names)], frameon=False, fontsize="small", **placing)
    for text in box.get_texts():
        text.set(**AS_TYPED)
