"""Draws a panel with bqplot. An HTML frame above it holds the title, the colour bar and the cursors."""

import math
from typing import Any

import bqplot
import ipywidgets
import numpy as np

from ..plot.palette import GRADIENT, Style, gradient_colors, gradient_steps
from ..plot.panel import Area, Axis, Dots, Line, Mark, Panel
from ..stats.point import Point
from ..text import fixed, significant
from .parts import Frame, Handler

_SHADES = gradient_colors(32)
_MARGIN = {"top": 34, "bottom": 40, "left": 46, "right": 10}
_LONGEST_NAME = 26


def look(style: Style) -> dict[str, Any]:
    return {"color": style.color, "shape": style.shape, "dash": style.dash, "hollow": style.hollow}


class Canvas:
    def __init__(self, name: str, handle: Handler) -> None:
        self._scales = {key: bqplot.LinearScale(min=0, max=1, allow_padding=False) for key in "xy"}
        self._axes = {
            "x": bqplot.Axis(scale=self._scales["x"], label_offset="34px"),
            "y": bqplot.Axis(scale=self._scales["y"], side="left", label_offset="34px"),
        }
        self._figure = bqplot.Figure(
            axes=list(self._axes.values()),
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            fig_margin=_MARGIN,
            padding_y=0,
            display_toolbar=False,
        )
        self.frame = Frame(handle)
        self.box = ipywidgets.Box([self._figure, self.frame]).add_class("rw-canvas").add_class(f"rw-{name}")
        self._drawn: list[dict[str, Any]] = []
        self.panel: Panel | None = None

    def draw(self, panel: Panel, **frame: Any) -> None:
        left = self._draw_axes(panel)
        margin = _MARGIN | {"left": left}
        self._figure.fig_margin = margin
        self.box.layout.height = f"{max(22 * panel.rows, 110) + 74}px" if panel.rows else None
        wanted = [_traits(mark, panel) for mark in panel.marks]
        marks = list(self._figure.marks)
        # Marks are reused, and only what changed is sent: a new view costs far more than new data.
        for mark, old, new in zip(marks, self._drawn, wanted, strict=False):
            with mark.hold_sync():
                for name, value in new.items():
                    if not _same(old[name], value):
                        setattr(mark, name, value)
        added = [bqplot.Lines(scales=self._scales, enable_hover=False, **new) for new in wanted[len(marks) :]]
        self._figure.marks = [*marks[: len(wanted)], *added]
        for mark in marks[len(wanted) :]:
            mark.close()
        self._drawn, self.panel = wanted, panel

        color = panel.color and {
            "label": panel.color.label,
            "ends": _ends(*panel.color.limits),
            "stops": GRADIENT,
        }
        keys = [{"text": key.text, "kind": key.kind, **look(key.style)} for key in panel.keys if key.style]
        description = f"{panel.title or 'Plot'}: {panel.y.label or 'rows'} against {panel.x.label}"
        self.frame.state = {
            "title": panel.title,
            "description": description,
            "margin": margin,
            "color": color,
            "keys": keys,
            **frame,
        }

    def _draw_axes(self, panel: Panel) -> int:
        """Returns the left margin that the labels need."""
        for key, axis in (("x", panel.x), ("y", panel.y)):
            if self.panel is None or getattr(self.panel, key) != axis:
                # bqplot works in fractions of the axis, so single precision is always enough.
                labels = {round(axis.fraction(at), 6): _shortened(name) for at, name in axis.ticks.items()} or {0.5: ""}
                with self._axes[key].hold_sync():
                    self._axes[key].tick_values = np.array(list(labels))
                    self._axes[key].tick_labels = {
                        f"{at:.6f}".rstrip("0").rstrip("."): name for at, name in labels.items()
                    }
                    self._axes[key].label = axis.label
        longest = max((len(_shortened(name)) for name in panel.y.ticks.values()), default=0)
        left = max(round(6.4 * longest) + (26 if panel.y.label else 16), _MARGIN["left"])
        self._axes["y"].label_offset = f"{left - 12}px"
        return left

    def move(self, point: Point) -> None:
        if panel := self.panel:
            self.frame.cursors = [
                [
                    round(panel.x.fraction(c.x), 4),
                    None if c.y is None else round(panel.y.fraction(c.y), 4),
                    *_cursor_look(c.style),
                ]
                for c in panel.cursors(point)
                if 0 <= panel.x.fraction(c.x) <= 1
            ]


def _ends(low: float, high: float) -> list[str]:
    """A colour bar's two labels, as precise as the distance between them needs."""
    decimals = 1 - math.floor(math.log10(high - low))
    return [fixed(end, max(decimals, 0)) if abs(decimals) < 5 else significant(end, 2) for end in (low, high)]


def _cursor_look(style: Style) -> list[Any]:
    return [style.color, style.shape, style.hollow]


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _same(old: Any, new: Any) -> bool:
    return np.array_equal(old, new, equal_nan=True) if isinstance(new, np.ndarray) else old == new


def _traits(mark: Mark, panel: Panel) -> dict[str, Any]:
    """Every kind of mark is a `Lines`, so that any can be reused for any other."""
    x, y = (axis.fraction(values).astype(np.float32) for axis, values in ((panel.x, mark.x), (panel.y, mark.y)))
    colors, is_area = [mark.style.color], isinstance(mark, Area)
    if isinstance(mark, Line) and mark.values is not None and panel.color:
        x, y, colors = _by_shade(x, y, mark.values, panel.color)
    return {
        "x": x,
        "y": y,
        "colors": colors,
        "stroke_width": mark.width if isinstance(mark, Line) else 0,
        "line_style": mark.style.dash if isinstance(mark, Line) and mark.values is None else "solid",
        "marker": mark.style.shape if isinstance(mark, Dots) else None,
        "marker_size": round(mark.size**2) if isinstance(mark, Dots) else 0,
        "opacities": [mark.opacity] if isinstance(mark, Dots) else [1],
        "fill": "inside" if is_area else "none",
        "fill_colors": colors if is_area else [],
        "fill_opacities": [mark.opacity] if isinstance(mark, Area) else [],
    }


def _by_shade(
    x: np.ndarray, y: np.ndarray, values: np.ndarray, scale: Axis
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Rows of one shade each, with NaN between its runs. A row per segment would be ten times slower."""
    steps = gradient_steps(values, scale.limits, len(_SHADES))
    # Rows must be equally long, so a common shade takes several rather than padding all the others.
    length = max(len(steps) // 48, 8)
    rows, colors = [], []
    for step in np.unique(steps):
        starts = np.flatnonzero(steps == step)
        ends_run = np.r_[starts[1:] != starts[:-1] + 1, True]
        # Each segment gives its first point; the last of a run adds its second, and a gap.
        path = np.column_stack([starts, starts + 1, np.full(len(starts), -1)])
        path = path[np.column_stack([np.ones(len(starts), dtype=bool), ends_run, ends_run])][:-1]
        places = np.minimum(np.add.outer(np.arange(0, len(path) - 1, length), np.arange(length + 1)), len(path) - 1)
        rows.append(path[places])
        colors += [_SHADES[step]] * len(places)
    picks = np.concatenate(rows)
    # bqplot places a hidden label at each row's last point, which must not be a gap.
    picks[:, -1] = np.where(picks[:, -1] < 0, picks[:, -2], picks[:, -1])
    x, y = (np.append(along, np.float32("nan"))[picks] for along in (x, y))
    return x, y, colors
