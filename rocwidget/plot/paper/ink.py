"""How styles look on paper, in colour or in grey."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.colors import Colormap, ListedColormap, to_hex

from ..palette import GUIDE, Style, gradient_colors
from ..panel import Key, Label, Line, Panel

# Marks are sized in screen pixels, which look right at this many points each.
POINTS = 0.62
# Markers along a curve are smaller than the one at its cutoff.
ALONG_SIZE = 6.5
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v", "cross": "P"}
_MARKER_SCALES = {"circle": 1, "square": 0.88, "diamond": 0.85}
_DASHES = {"solid": (), "dashed": (4, 3), "dotted": (1, 1.2), "dash_dotted": (4, 2, 1, 2)}
_MOST_BY_COLOR_ALONE = 4
_GUIDE_GREY, _LIGHTEST_GREY = "#999999", 0.62
_GRADIENT_STEPS = 128


@dataclass(frozen=True)
class Ink:
    """One figure's choices, so that a curve looks the same in each panel and in the legend.

    `greys` replaces each colour when `greyscale`. The curves of the `marked` styles have markers along them.
    """

    greyscale: bool
    greys: Mapping[str, str]
    marked: Sequence[Style]

    @classmethod
    def of(cls, panels: Sequence[Panel], shared_keys: Sequence[Key], greyscale: bool) -> "Ink":
        keys = [*shared_keys, *(key for panel in panels for key in panel.keys)]
        marks = [mark for panel in panels for mark in (*panel.marks, *panel.cursors) if not isinstance(mark, Label)]
        styles = [item.style for item in (*keys, *marks) if item.style and item.style != GUIDE]
        marked: list[Style] = []
        for panel in panels:
            curves = _curve_styles(panel, keys)
            is_crowded = len(curves) > (1 if greyscale else _MOST_BY_COLOR_ALONE)
            marked += [style for style in curves if is_crowded or style.hollow]
        return cls(greyscale, _greys(styles), list(dict.fromkeys(marked)))

    def color(self, style: Style) -> str:
        if not self.greyscale:
            return style.color
        return _GUIDE_GREY if style == GUIDE else self.greys[style.color]

    def gradient(self) -> Colormap:
        if self.greyscale:
            return ListedColormap([str(level) for level in np.linspace(0, 0.82, _GRADIENT_STEPS)])
        return ListedColormap(gradient_colors(_GRADIENT_STEPS))

    def line(self, style: Style, width: float = 2) -> dict[str, Any]:
        # Dots on a step curve look broken, so new data take a thin line with open markers instead.
        is_open = style.hollow and style in self.marked
        dashes = () if is_open else style.print_dash or _DASHES[style.dash]
        return {
            "color": self.color(style),
            "linewidth": width * POINTS * (0.6 if is_open else 1),
            "linestyle": (0, dashes) if dashes else "-",
            "marker": "",
            "solid_capstyle": "butt",
            "solid_joinstyle": "round",
            "dash_capstyle": "butt",
        }

    def marker(self, style: Style, size: float = 9) -> dict[str, Any]:
        color = self.color(style)
        points = size * POINTS * _MARKER_SCALES.get(style.shape, 1.15)
        return {
            "marker": _MARKERS[style.shape],
            "markersize": points,
            "markerfacecolor": "white" if style.hollow else color,
            "markeredgecolor": color if style.hollow else "white",
            "markeredgewidth": 0.7 if style.hollow else points / 14,
            "fillstyle": "full",
        }


def _greys(styles: Sequence[Style]) -> dict[str, str]:
    """A grey for each colour. The eye tells only three apart, so more take turns, and never twice for one shape."""
    shapes: dict[str, str] = {}
    # The neutral colour goes last, to be the lightest of a few.
    for style in sorted(styles, key=lambda style: style.color == GUIDE.color):
        shapes.setdefault(style.color, style.shape)
    levels = [to_hex(str(level)) for level in np.linspace(0, _LIGHTEST_GREY, min(len(shapes), 3))]
    greys: dict[str, str] = {}
    for position, (color, shape) in enumerate(shapes.items()):
        in_turn = levels[position % 3 :] + levels[: position % 3]
        used = {grey for other, grey in greys.items() if shapes[other] == shape}
        greys[color] = next((grey for grey in in_turn if grey not in used), in_turn[0])
    return greys


def is_curve(line: Line) -> bool:
    """Whether a line is one open path in one colour, unlike a guide, a box or a set of error bars."""
    if line.style == GUIDE or line.values is not None or len(line.x) < 2:
        return False
    is_closed = line.x[0] == line.x[-1] and line.y[0] == line.y[-1]
    return not is_closed and not np.isnan(line.x).any()


def _curve_styles(panel: Panel, keys: Sequence[Key]) -> list[Style]:
    """The styles of the curves that a reader must tell apart: those that a key or a label names."""
    if panel.rows:
        return []
    named = {key.style for key in keys if key.kind in ("line", "both")}
    curves = [mark for mark in panel.marks if isinstance(mark, Line) and is_curve(mark)]
    return list(dict.fromkeys(curve.style for curve in curves if curve.style in named or curve.label))
