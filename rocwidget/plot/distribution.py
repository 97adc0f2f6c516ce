"""A marker or score by class."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from ..stats.arrays import Floats, Ints, Mask
from ..stats.density import box_statistics, density
from ..stats.point import Point
from ..stats.scores import Classes, Scores
from ..stats.varoc import VAROC
from ..text import require_choice
from .palette import NEUTRAL, Style
from .panel import Area, Axis, Cursor, Dots, Key, Line, Mark, Panel, segments
from .scales import ScoreScale

KINDS = ("density", "box", "dots")
_PLAIN = ScoreScale()
_TAIL_MEAN = Style("#d1333f", shape="diamond")


def _class_styles(style: Style) -> tuple[Style, Style]:
    return replace(NEUTRAL, shape="circle"), Style(style.color)


def _class_keys(classes: Classes, is_case: Mask, style: Style, kind: str) -> list[Key]:
    cases = int(np.count_nonzero(is_case))
    control_style, case_style = _class_styles(style)
    return [
        Key(f"Cases: {classes} (n = {cases:,})", case_style, kind),
        Key(f"Controls: {classes.outcome} = {classes.negative} (n = {len(is_case) - cases:,})", control_style, kind),
    ]


def numbers_panel(
    label: str, values: Floats, is_case: Mask, classes: Classes, style: Style, kind: str, resolution: int
) -> Panel:
    require_choice("kind", kind, KINDS)
    finite = np.isfinite(values)
    groups = [np.sort(values.compress(finite & (is_case == flag))) for flag in (False, True)]
    if not all(map(len, groups)):
        raise ValueError(f"One class has no finite value of {label} to draw.")
    low, high = min(group[0] for group in groups), max(group[-1] for group in groups)
    if kind == "density":
        low, high = _room_for_tails(low, high)
    x = Axis.around(label, low, high)
    marks: list[Mark] = []
    if kind == "density":
        peak = 0.0
        for group, shade in zip(groups, _class_styles(style), strict=True):
            grid, height = density(group, low, high)
            marks += [Area.between(grid, np.zeros(len(grid)), height, shade), Line(grid, height, shade)]
            peak = max(peak, height.max())
        y = Axis("Density", (0, 1.06 * peak))
    else:
        draw = _box if kind == "box" else _jitter
        for row, (group, shade) in enumerate(zip(groups, _class_styles(style), strict=True)):
            marks += draw(group, row, Style(shade.color), resolution)
        y = Axis("", (-0.6, 1.6), {0: "Controls", 1: "Cases"})
    return Panel(
        "Distribution", x, y, marks, _class_keys(classes, is_case, style, "line" if kind == "density" else "area")
    )


def _room_for_tails(low: float, high: float) -> tuple[float, float]:
    """A wider range, but not below 0 for positive values, nor above 1 for proportions."""
    room = 0.1 * (high - low) or 0.1 * abs(low) or 0.1
    return max(low - room, 0 if low >= 0 else -np.inf), min(high + room, 1 if low >= 0 and high <= 1 else np.inf)


def with_cutoff(
    panel: Panel, cutoff: Callable[[Point], float | None], tails: VAROC | None, scale: ScoreScale = _PLAIN
) -> Panel:
    """Adds the cutoff and, given `tails`, each class's mean beyond it."""
    means = (tails.fpm, tails.tpm) if tails else ()

    def cursors(point: Point) -> list[Cursor]:
        at, counts = cutoff(point), (point.fp, point.tp)
        marked = [(mean[point.position], row) for row, mean in enumerate(means) if counts[row]]
        tail_means = [Cursor(float(scale.place(x)), row, _TAIL_MEAN) for x, row in marked]
        return [] if at is None else [Cursor(float(scale.place(at))), *tail_means]

    keys = [*panel.keys, Key("Mean beyond the cutoff", _TAIL_MEAN, "marker")] if tails else panel.keys
    return replace(panel, cursors=cursors, keys=keys)


def scores_panel(scores: Scores, style: Style, kind: str, resolution: int) -> Panel:
    """A marker, or a model's probability, with the cutoff."""
    scale, label = ScoreScale.of(scores), "Predicted probability" if scores.is_probability else scores.name
    panel = numbers_panel(label, scale.place(scores.shown), scores.is_case, scores.classes, style, kind, resolution)
    if scale.spread:
        panel = replace(panel, x=scale.axis(label, *panel.x.limits))
    has_means = kind == "dots" and np.isfinite(scores.ladder).all()
    return with_cutoff(panel, lambda point: point.cutoff, VAROC(scores, scores.unit) if has_means else None, scale)


def _at_most(ascending: Floats, most: int) -> Floats:
    """Evenly spaced order statistics, which look like the whole sample."""
    return ascending if len(ascending) <= most else ascending[np.linspace(0, len(ascending) - 1, most).astype(int)]


def _jitter(group: Floats, row: int, style: Style, resolution: int) -> list[Mark]:
    shown = _at_most(group, resolution // 2)
    # Steps of the golden ratio spread neighbours evenly, and the same way each time.
    offsets = (0.5 + np.arange(len(shown)) * (5**0.5 - 1) / 2) % 1 - 0.5
    return [Dots(shown, row + 0.7 * offsets, style, size=5 if len(shown) < 200 else 3.5, opacity=0.6)]


def _box(group: Floats, row: int, style: Style, resolution: int) -> list[Mark]:
    (low, first, median, third, high), outliers = box_statistics(group)
    outliers = _at_most(outliers, resolution // 4)
    bottom, top = row - 0.25, row + 0.25
    box = np.array([first, third, third, first, first]), np.array([bottom, bottom, top, top, bottom])
    starts, ends = (
        np.array([[low, third, median], [row, row, bottom]]),
        np.array([[first, high, median], [row, row, top]]),
    )
    return [
        Area(*box, style),
        Line(*box, style, width=1.5),
        Line(*segments(*starts, *ends), style, width=1.5),
        Dots(outliers, np.full(len(outliers), float(row)), style, size=4, opacity=0.6),
    ]


def levels_panel(
    label: str, codes: Ints, levels: Sequence[Hashable], is_case: Mask, classes: Classes, style: Style
) -> Panel:
    """Each class's share at each level, as pairs of bars."""
    rows = -np.arange(len(levels), dtype=float)
    marks, longest = [], 0.0
    for flag, shade in enumerate(_class_styles(style)):
        counts = np.bincount(codes.compress(is_case == bool(flag)), minlength=len(levels))
        share, bottom = counts / counts.sum(), rows + (0.02 if flag else -0.36)
        x = np.outer(share, [0, 1, 1, 0, np.nan]).ravel()[:-1]
        y = np.add.outer(bottom, [0, 0, 0.34, 0.34, np.nan]).ravel()[:-1]
        marks.append(Area(x, y, shade, opacity=0.9 if flag else 0.5))
        longest = max(longest, share.max())
    y_axis = Axis("", (rows[-1] - 0.6, 0.6), dict(zip(rows.tolist(), map(str, levels), strict=True)))
    x_axis = Axis(f"Share of the class, by {label}", (0, 1.05 * longest))
    return Panel("Distribution", x_axis, y_axis, marks, _class_keys(classes, is_case, style, "area"), rows=len(levels))
