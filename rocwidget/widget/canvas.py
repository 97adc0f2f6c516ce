"""Draws a panel with bqplot. An HTML frame above it holds the title, the colour bar and the cursors."""

from typing import Any

import bqplot
import ipywidgets
import numpy as np

from ..plot.palette import GRADIENT, Style
from ..plot.panel import Panel
from ..stats.point import Point
from .lines import line_traits
from .parts import Frame, Handler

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
        wanted = [self._unchanged(at, panel) or line_traits(mark, panel) for at, mark in enumerate(panel.marks)]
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
            "ends": [
                f"{sign * over}{end:z.10g}"
                for sign, over, end in zip("≤≥", panel.color_overflow, panel.color.limits, strict=True)
            ],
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

    def _unchanged(self, position: int, panel: Panel) -> dict[str, Any] | None:
        """The traits of a mark that is as it was, as a pin is after most ticks."""
        before, mark = self.panel, panel.marks[position]
        if (
            before is None
            or position >= len(before.marks)
            or (before.x, before.y, before.color) != (panel.x, panel.y, panel.color)
        ):
            return None
        old, new = vars(before.marks[position]), vars(mark)
        is_same = old.keys() == new.keys() and all(_same(old[name], new[name]) for name in new)
        return self._drawn[position] if is_same else None

    def _draw_axes(self, panel: Panel) -> int:
        """Returns the left margin that the labels need."""
        for key, axis in (("x", panel.x), ("y", panel.y)):
            if self.panel is None or getattr(self.panel, key) != axis:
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


def _cursor_look(style: Style) -> list[Any]:
    return [style.color, style.shape, style.hollow]


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return old is new or np.array_equal(old, new, equal_nan=True)
    return type(old) is type(new) and old == new
