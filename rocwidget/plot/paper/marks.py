"""Draws one panel on a matplotlib axes."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize

from ...stats.point import Point
from ..palette import Style, gradient_colors
from ..panel import Area, Axis, Dots, Mark, Panel
from .lettering import set_literal

# Marks are sized in screen pixels, which look right at this many points each.
POINTS = 0.62
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v", "cross": "P"}
_DASHES = {"solid": (), "dashed": (4, 3), "dotted": (1, 1.2), "dash_dotted": (4, 2, 1, 2)}


def line_options(style: Style, width: float = 2) -> dict[str, Any]:
    dashes = style.print_dash or _DASHES[style.dash]
    return {"color": style.color, "linewidth": width * POINTS, "linestyle": (0, dashes) if dashes else "-"}


def marker_options(style: Style, size: float = 9) -> dict[str, Any]:
    face, edge = ("white", style.color) if style.hollow else (style.color, "white")
    size *= POINTS * (0.85 if style.shape in ("square", "diamond") else 1)
    return {
        "marker": _MARKERS[style.shape],
        "ms": size,
        "mfc": face,
        "mec": edge,
        "mew": 0.9 if style.hollow else size / 12,
    }


def draw(panel: Panel, ax: Axes, point: Point | None, color_bar: bool = True) -> None:
    scale = (
        ScalarMappable(Normalize(*panel.color.limits), ListedColormap(gradient_colors(256))) if panel.color else None
    )
    for mark in panel.marks:
        _draw_mark(mark, ax, scale)
    for cursor in panel.cursors(point) if point else ():
        if cursor.y is None:
            ax.axvline(cursor.x, color="0.2", linewidth=0.7)
        else:
            ax.plot(cursor.x, cursor.y, linestyle="", zorder=4, **marker_options(cursor.style))
    _set_ticks(ax.xaxis, panel.x)
    _set_ticks(ax.yaxis, panel.y, 0.7 * ax.get_window_extent().width)
    ax.set(xlim=panel.x.limits, ylim=panel.y.limits)
    entitle(panel, ax)
    if panel.color and scale and color_bar:
        below, above = panel.color_overflow
        arrows = ("neither", "min", "max", "both")[below + 2 * above]
        bar = ax.figure.colorbar(scale, cax=ax.inset_axes((1.04, 0, 0.04, 1)), extend=arrows, extendfrac=0.03)
        bar.outline.set_linewidth(0)
        _set_ticks(bar.ax.yaxis, panel.color)
        set_literal(bar.ax.yaxis.label, panel.color.label, ax.get_window_extent().height)


def _draw_mark(mark: Mark, ax: Axes, scale: ScalarMappable | None) -> None:
    if isinstance(mark, Area):
        for polygon in np.split(np.column_stack([mark.x, mark.y]), np.flatnonzero(np.isnan(mark.x))):
            ax.fill(*polygon[~np.isnan(polygon[:, 0])].T, color=mark.style.color, alpha=mark.opacity, linewidth=0)
    elif isinstance(mark, Dots):
        ax.plot(mark.x, mark.y, linestyle="", alpha=mark.opacity, zorder=3, **marker_options(mark.style, mark.size))
    elif mark.values is None or scale is None:
        ax.plot(mark.x, mark.y, **line_options(mark.style, mark.width))
    else:
        # One path for each run of a colour keeps vector files small and joins smooth.
        colors, vertices = scale.to_rgba(mark.values), np.column_stack([mark.x, mark.y])
        starts = np.flatnonzero(np.r_[True, np.any(colors[1:] != colors[:-1], axis=1)])
        runs = [vertices[start : stop + 1] for start, stop in zip(starts, [*starts[1:], len(colors)], strict=True)]
        options: dict[str, Any] = {
            "linewidths": mark.width * POINTS,
            "capstyle": "round",
            "joinstyle": "round",
            "zorder": 2,
        }
        ax.add_collection(LineCollection(runs, colors=colors[starts], **options))


def _set_ticks(target: MatplotlibAxis, axis: Axis, width: float = math.inf) -> None:
    target.set_ticks(list(axis.ticks))
    labels = target.get_ticklabels()
    for label, name in zip(labels, axis.ticks.values(), strict=True):
        set_literal(label, name, width, most_lines=3)
    target.set_ticklabels([label.get_text() for label in labels], parse_math=False, usetex=False)


def entitle(panel: Panel, ax: Axes) -> None:
    """Set the title and the axes' labels, wrapped to the axes' present size."""
    box = ax.get_window_extent()
    set_literal(ax.set_title("", loc="left"), panel.title, box.width)
    set_literal(ax.xaxis.label, panel.x.label, box.width)
    set_literal(ax.yaxis.label, panel.y.label, box.height)
