"""Draws a flow diagram. Positions are in inches, from the top left."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..flow import Flow
from . import sheet
from .lettering import set_literal, small_print
from .sheet import PaperFigure

_WIDTH, _BOX_WIDTH, _PADDING, _GAP = 5.8, 2.0, 0.09, 0.3
_INK, _FILL = "#1a1a1a", "#eef3f8"


def draw_flow(flow: Flow) -> PaperFigure:
    figure = sheet.blank_figure(_WIDTH)
    ax = figure.add_axes((0, 0, 1, 1))
    sheet.dress(ax)
    ax.set_axis_off()
    middle, bottom = _WIDTH / 2, _PADDING
    if flow.left_out:
        top = _boxes(ax, [flow.start], [middle], bottom, _BOX_WIDTH)
        side_width = middle - 0.55
        side_bottom = _boxes(ax, [flow.left_out], [middle + 0.45 + side_width / 2], top + _GAP / 2, side_width, "white")
        level = (top + _GAP / 2 + side_bottom) / 2
        _arrow(ax, (middle, level), (middle + 0.45, level))
        bottom = side_bottom + _GAP / 2
        _arrow(ax, (middle, top), (middle, bottom))
    fork = _boxes(ax, [flow.analysed], [middle], bottom, _BOX_WIDTH) + _GAP / 2
    share = _WIDTH / len(flow.branches)
    centres, width = [share * (place + 0.5) for place in range(len(flow.branches))], min(share - 0.2, _BOX_WIDTH)
    _line(ax, [middle, middle], [fork - _GAP / 2, fork])
    _line(ax, [centres[0], centres[-1]], [fork, fork])
    top = fork
    for row, fill in zip(zip(*flow.branches, strict=True), (_FILL, "white"), strict=True):
        for centre in centres:
            _arrow(ax, (centre, top), (centre, top + 0.7 * _GAP))
        top = _boxes(ax, row, centres, top + 0.7 * _GAP, width, fill)
    figure.set_figheight(top + _PADDING)
    ax.set(xlim=(0, _WIDTH), ylim=(top + _PADDING, 0))
    sheet.remove_effects(figure)
    return figure


def _boxes(
    ax: Axes, texts: Sequence[str], centres: Sequence[float], top: float, width: float, fill: str = _FILL
) -> float:
    """A row of boxes of one height. Returns where they end."""
    dpi = ax.figure.dpi
    labels = [
        ax.text(centre, top, "", ha="center", va="center", linespacing=1.35, **small_print(ax)) for centre in centres
    ]
    for label, words in zip(labels, texts, strict=True):
        label.set_fontsize(8.5)
        set_literal(label, words, (width - 2 * _PADDING) * dpi)
    height = max(label.get_window_extent().height for label in labels) / dpi + 2 * _PADDING
    for label, centre in zip(labels, centres, strict=True):
        label.set_y(top + height / 2)
        ax.add_patch(Rectangle((centre - width / 2, top), width, height, facecolor=fill, edgecolor=_INK, linewidth=0.6))
    return top + height


def _line(ax: Axes, x: Sequence[float], y: Sequence[float]) -> None:
    ax.plot(x, y, color=_INK, linewidth=0.7, linestyle="-", marker="")


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    look = {"arrowstyle": "-|>", "color": _INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 7}
    ax.annotate("", end, start, arrowprops=look, annotation_clip=False, **small_print(ax))
