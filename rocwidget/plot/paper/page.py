"""Lays panels out on a figure of an exact width, as tall as they and their legends need."""

import io
import logging
import math
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ...stats.point import Point
from ..panel import Key, Panel
from . import legends
from .lettering import journal_family
from .marks import draw, entitle

ONE_COLUMN, TWO_COLUMNS = 89, 183
_INCH, _GAP, _EDGE = 25.4, 0.16, 0.06
_LOOK = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 7.5,
    "text.hinting": "no_hinting",
    **{
        f"{axis}tick.{name}": size
        for axis in "xy"
        for name, size in {"major.width": 0.6, "major.size": 2.5, "labelsize": 7.5}.items()
    },
}
# Fonts are embedded whole in a PDF, and text stays text in an SVG.
_SAVING: Any = {
    "savefig.bbox": "standard",
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "text.hinting": "no_hinting",
}


# Embedding some Korean fonts logs a warning for each of the editing tables that it rightly drops.
logging.getLogger("fontTools.subset").addFilter(lambda record: "NOT subset" not in str(record.msg))


class PaperFigure(Figure):
    """A figure that pyplot does not know of, so that a notebook shows it exactly once."""

    def savefig(self, fname: Any, **options: Any) -> None:
        with mpl.rc_context(_SAVING):
            super().savefig(fname, **{"dpi": 300, "facecolor": "white", **options})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=200)
        return buffer.getvalue(), {"width": round(self.get_figwidth() * 110)}


def draw_on(ax: Axes, panel: Panel, point: Point | None, legend: str | None) -> Axes:
    if not panel.rows:
        ax.set_box_aspect(1)
        ax.apply_aspect()
    draw(panel, ax, point)
    legends.place(panel, ax, legend)
    return ax


def compose(
    panels: Sequence[Panel], point: Point | None, keys: Sequence[Key], width: float | None, legend: str | None = "auto"
) -> PaperFigure:
    """`keys` make one legend under all the panels. `width` is in millimetres."""
    width = (ONE_COLUMN if len(panels) == 1 else TWO_COLUMNS) if width is None else width
    if not 60 <= width <= 1000:
        raise ValueError(f"width is in millimetres, from 60 to 1000 (a journal's column is about 89), not {width!r}.")
    columns = max(min(int(width // 58), len(panels), 2 if len(panels) == 4 else 3), 1)
    if columns == 3 and (any(panel.rows for panel in panels) or not _share_colors(panels)):
        columns = 2
    with style.context(["default", {**_LOOK, "font.family": journal_family()}]):
        figure = PaperFigure(figsize=(width / _INCH, width / _INCH), dpi=144)
        FigureCanvasAgg(figure)
        axes = [figure.add_axes((0.2, 0.2, 0.7 / columns, 0.7 / columns)) for _ in panels]
        for number, (panel, ax) in enumerate(zip(panels, axes, strict=True), start=1):
            ends_row = number % columns == 0 or number == len(panels)
            draw(panel, ax, point, color_bar=ends_row or not _share_colors(panels))
        _arrange(figure, panels, axes, columns, keys, legend)
    return figure


def _share_colors(panels: Sequence[Panel]) -> bool:
    return len({panel.color for panel in panels}) == 1


def _margins(ax: Axes) -> tuple[float, float, float, float]:
    """How many inches an axes' labels reach to its left, bottom, right and top."""
    inner = ax.get_window_extent()
    outer = ax.get_tightbbox(for_layout_only=False) or inner
    left, bottom, right, top = np.subtract(outer.extents, inner.extents) * [-1, -1, 1, 1] / ax.figure.dpi
    return left, bottom, right, top


def _arrange(
    figure: Figure, panels: Sequence[Panel], axes: list[Axes], columns: int, keys: Sequence[Key], legend: str | None
) -> None:
    width = figure.get_figwidth()
    margins = [_margins(ax) for ax in axes]
    # A panel of named rows finds room for its names within its own cell.
    lefts = [0.45 if panel.rows else margin[0] for panel, margin in zip(panels, margins, strict=True)]
    left = [max(lefts[column::columns]) for column in range(columns)]
    right = [max(margin[2] for margin in margins[column::columns]) for column in range(columns)]
    side = (width - 2 * _EDGE - sum(left) - sum(right) - _GAP * (columns - 1)) / columns

    boxes = []
    for number, (panel, ax) in enumerate(zip(panels, axes, strict=True)):
        column = number % columns
        indent = min(max(margins[number][0] - left[column], 0), 0.75 * side)
        x = _EDGE + sum(left[: column + 1]) + sum(right[:column]) + column * (side + _GAP) + indent
        lines = max((label.get_text().count("\n") for label in ax.get_yticklabels()), default=0) + 1
        height = max(panel.rows * (0.08 + 0.12 * lines), 1.0) if panel.rows else side
        boxes.append((x, side - indent, height))
        ax.set_position((x / width, 0, (side - indent) / width, height / width))
        entitle(panel, ax)
        legends.place(panel, ax, legend)

    margins = [_margins(ax) for ax in axes]
    tops, depth = [], _EDGE
    for row in range(math.ceil(len(axes) / columns)):
        members = range(row * columns, min((row + 1) * columns, len(axes)))
        tops.append(depth + max(margins[member][3] for member in members))
        depth = tops[-1] + max(boxes[member][2] + margins[member][1] for member in members) + _GAP
    total = depth - _GAP + _EDGE
    if keys:
        anchor = {"bbox_to_anchor": (_EDGE, _EDGE), "bbox_transform": figure.dpi_scale_trans, "borderaxespad": 0}
        shared = legends.wrapped_legend(figure, keys, (width - 2 * _EDGE) * figure.dpi, loc="lower left", **anchor)
        total += shared.get_window_extent().height / figure.dpi + _GAP
    figure.set_figheight(total)
    for number, (ax, (x, box_width, height)) in enumerate(zip(axes, boxes, strict=True)):
        ax.set_position((x / width, 1 - (tops[number // columns] + height) / total, box_width / width, height / total))
