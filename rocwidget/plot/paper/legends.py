"""Places a legend where it covers nothing."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import offset_copy

from ..panel import Area, Dots, Key, Panel
from .lettering import set_literal
from .marks import line_options, marker_options

_CORNERS: Final = ("lower right", "upper right", "upper left")


def _handle(key: Key) -> Artist:
    if key.style is None:
        return Line2D([], [], linestyle="")
    if key.kind in ("area", "band"):
        return Patch(color=key.style.color, alpha=0.15 if key.kind == "band" else 0.7, linewidth=0)
    line = {"linestyle": ""} if key.kind == "marker" else line_options(key.style)
    return Line2D([], [], **line, **({} if key.kind == "line" else marker_options(key.style, 8)))


def wrapped_legend(owner: Any, keys: Sequence[Key], width: float, **placement: Any) -> Legend:
    """A legend of an axes or a figure, with its text wrapped to `width` pixels."""
    handles = [_handle(key) for key in keys]
    # A dash pattern needs a longer sample, but plain notes need none.
    dashed = any(key.kind == "both" and key.style and key.style.print_dash for key in keys)
    length = 3.4 if dashed else 1.8 if any(key.style for key in keys) else 0
    options = {"frameon": False, "borderpad": 0, "handlelength": length, "labelspacing": 0.55}
    legend: Legend = owner.legend(handles, ["-"] * len(keys), **options, **placement)
    em = legend.get_texts()[0].get_fontproperties().get_size_in_points() * owner.figure.dpi / 72
    room = width - (length + 0.9) * em
    for label, key in zip(legend.get_texts(), keys, strict=True):
        set_literal(label, key.text, room)
    return legend


def place(panel: Panel, ax: Axes, position: str | None) -> None:
    """`position` is a matplotlib location, `"below"`, or `"auto"`: a free corner, else below."""
    if not panel.keys or position is None:
        return
    box = ax.get_window_extent()
    if position not in ("auto", "below"):
        wrapped_legend(ax, panel.keys, 0.92 * box.width, loc=position)
        return
    for share in (0.9, 0.68) if position == "auto" else ():
        legend = wrapped_legend(ax, panel.keys, share * box.width, loc=_CORNERS[0])
        for corner in _CORNERS:
            legend.set_loc(corner)
            if _is_clear(legend, panel, ax):
                return
    labels = ax.xaxis.get_tightbbox() or box
    under = offset_copy(ax.transAxes, ax.get_figure(root=True), y=(labels.y0 - box.y0) / ax.figure.dpi - 0.08)
    placement = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": under, "borderaxespad": 0}
    wrapped_legend(ax, panel.keys, box.width, **placement)


def _is_clear(legend: Legend, panel: Panel, ax: Axes) -> bool:
    frame = legend.get_window_extent()
    if frame.height > 0.9 * ax.get_window_extent().height:
        return False
    frame = frame.padded(0.04 * ax.figure.dpi)
    for mark in panel.marks:
        vertices = ax.transData.transform(np.column_stack([mark.x, mark.y]))
        if isinstance(mark, Dots):
            if frame.count_contains(vertices):
                return False
        elif len(vertices) and Path(vertices).intersects_bbox(frame, filled=isinstance(mark, Area)):
            return False
    # The cutoff's line is drawn apart from the marks.
    upright = [line for line in ax.lines if line.get_transform() is not ax.transData]
    return not any(frame.overlaps(line.get_window_extent()) for line in upright)
